#!/usr/bin/env bash
# Installs the system packages that are missing, and prints their names first. It does not upgrade installed ones.
#
#   hack/system-packages.sh cluster    what a cluster's nodes and registry need
#   hack/system-packages.sh race       what Go's race detector needs
#   hack/system-packages.sh images     what the install suite needs to build the Dockerfiles
#   hack/system-packages.sh alerts     the Alertmanager that the end-to-end suite notifies
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

missing=()

# need PROGRAM PACKAGE
need() {
  command -v "$1" >/dev/null || missing+=("$2")
}

is_static() {
  local path
  path=$(command -v "$1") && ! ldd "$path" >/dev/null 2>&1
}

case ${1:-} in
  cluster)
    need containerd containerd
    need crun crun
    need docker-registry docker-registry
    need iptables iptables
    need ip iproute2
    need curl curl
    is_static busybox || missing+=(busybox-static)
    [ -e /usr/lib/cni/bridge ] || [ -e /usr/libexec/cni/bridge ] || [ -e /opt/cni/bin/bridge ] ||
      missing+=(containernetworking-plugins)
    ;;
  race)
    command -v gcc >/dev/null || missing+=(gcc libc6-dev)
    ;;
  images)
    need buildah buildah
    ;;
  alerts)
    # Debian's build reads its templates from /usr/share, so it does not run if it is only unpacked.
    command -v alertmanager >/dev/null || need prometheus-alertmanager prometheus-alertmanager
    ;;
  *)
    echo "Usage: $0 cluster|race|images|alerts" >&2
    exit 2
    ;;
esac
[ ${#missing[@]} -gt 0 ] || exit 0

if ! command -v apt-get >/dev/null || [ "$(id -u)" != 0 ]; then
  echo "Install these system packages (the names are Debian's), then try again: ${missing[*]}" >&2
  exit 1
fi

echo "Installing these system packages with apt-get: ${missing[*]}"
log=$(mktemp)
trap 'rm -f "$log"' EXIT
export DEBIAN_FRONTEND=noninteractive
# The update fails if any source is unreachable, but another source may still have the packages.
apt-get update >"$log" 2>&1 || true
# --no-remove keeps apt-get from removing a conflicting package, such as the user's Docker.
if ! apt-get install --yes --no-install-recommends --no-remove "${missing[@]}" >>"$log" 2>&1; then
  tail -n 20 "$log" >&2
  echo "Could not install: ${missing[*]}" >&2
  exit 1
fi

# Three of the packages start a service, one of them an open registry. Stop them, because the tests run their own copies.
if [ -d /run/systemd/system ]; then
  for package in "${missing[@]}"; do
    case $package in containerd | docker-registry | prometheus-alertmanager) systemctl disable --now --quiet "$package" ;; esac
  done
fi
