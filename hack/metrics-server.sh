#!/usr/bin/env bash
# Builds metrics-server for the end-to-end suite, unless it is in TOOL_CACHE already, and prints the binary's path.
# Neither Debian nor conda-forge packages it. It keeps its own Kubernetes libraries, whose OpenAPI names its generated code relies on.
set -euo pipefail

version=v0.8.1
cached=${TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shipkeeper}/go/metrics-server-$version

if [ ! -x "$cached" ]; then
  echo "Building metrics-server $version" >&2
  mkdir -p "$(dirname "$cached")"
  work=$(mktemp -d "$cached.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  # The operator shares none of these packages, and they compile faster without optimisation.
  flags=()
  for unshared in k8s.io sigs.k8s.io github.com go.etcd.io google.golang.org; do flags+=("-gcflags=$unshared/...=-N -l -dwarf=false"); done
  GOBIN=$work go install "${flags[@]}" -ldflags '-s -w' "sigs.k8s.io/metrics-server/cmd/metrics-server@$version" >&2
  mv -f "$work/metrics-server" "$cached"
fi
echo "$cached"
