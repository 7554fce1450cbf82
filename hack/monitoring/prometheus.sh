#!/usr/bin/env bash
# Puts prometheus, promtool and the Prometheus Operator's CRDs in a folder under TOOL_CACHE, unless
# they are there already, and prints its path. The programs are those on PATH, or else Debian's,
# which are only unpacked, as installing them starts a service. conda-forge's build lacks promtool.
#
#   hack/monitoring/prometheus.sh
set -euo pipefail

operator=github.com/prometheus-operator/prometheus-operator@v0.85.0
cache=${TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shipkeeper}
output=$cache/prometheus-$(cksum <"$0" | cut -d' ' -f1)

from_path() {
  command -v prometheus >/dev/null && command -v promtool >/dev/null || return
  ln -s "$(command -v prometheus)" "$(command -v promtool)" .
}

from_debian() {
  command -v apt-get >/dev/null || return
  apt-get download prometheus || { apt-get update && apt-get download prometheus; } || return
  # Newer releases have promtool in a package of its own.
  apt-get download promtool 2>/dev/null || true
  for package in ./*.deb; do dpkg-deb --extract "$package" debian || return; done
  rm ./*.deb
  ln -s debian/usr/bin/prometheus debian/usr/bin/promtool .
}

collect() {
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/.prometheus.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  if ! from_path && ! from_debian; then
    echo "Put prometheus and promtool on PATH, then try again."
    exit 1
  fi
  go mod download "$operator"
  cat "$(go env GOMODCACHE)/$operator"/example/prometheus-operator-crd/*_{servicemonitors,prometheusrules}.yaml >crds.yaml
  # Another test binary may have created the folder in the meantime.
  [ -d "$output" ] || mv "$work" "$output"
}

[ -d "$output" ] || (collect) >&2
echo "$output"
