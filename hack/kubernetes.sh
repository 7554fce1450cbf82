#!/usr/bin/env bash
# Provides Kubernetes programs, etcd and CoreDNS as bin/kubernetes/NAME.
# It uses the program on PATH if there is one, or else conda-forge's build, or else the upstream release after verifying its checksum.
#
#   hack/kubernetes.sh NAME...
#
# KUBERNETES_VERSION chooses another release. KUBERNETES_MIRROR and GITHUB_MIRROR replace the upstream addresses.
set -euo pipefail

kubernetes=${KUBERNETES_VERSION:-1.34.3}
kubernetes=${kubernetes#v}
# conda-forge's builds of these two are older than the upstream ones that go with this Kubernetes.
etcd=3.6.5 conda_etcd=3.4.16
coredns=1.12.1 conda_coredns=1.8.4
# Kubernetes publishes no API server for macOS. The envtest project does.
envtest=1.34.1

kubernetes_site=${KUBERNETES_MIRROR:-https://dl.k8s.io}
github=${GITHUB_MIRROR:-https://github.com}
os=$(go env GOHOSTOS) arch=$(go env GOHOSTARCH)
cache=${TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shipkeeper}
bin=$PWD/bin/kubernetes

fail() {
  echo "$*" >&2
  exit 1
}

conda_package() {
  case $1 in
    kube-apiserver | kube-controller-manager | kube-scheduler) echo "kubernetes-server=$kubernetes" ;;
    kubelet | kube-proxy) echo "kubernetes-node=$kubernetes" ;;
    kubectl) echo "kubernetes-client=$kubernetes" ;;
    etcd) echo "etcd=$conda_etcd" ;;
    coredns) echo "coredns=$conda_coredns" ;;
    *) fail "$1 is not a program that this script provides" ;;
  esac
}

from_path() {
  local found
  while read -r found; do
    if [[ $found == /* && $found != "$bin"/* ]]; then
      ln -sf "$found" "$bin/$1"
      return
    fi
  done < <(type -ap "$1")
  return 1
}

from_conda() {
  local prefix=$cache/conda/${2/=/-}
  command -v micromamba >/dev/null || return
  if [ ! -e "$prefix/.complete" ]; then
    echo "Installing ${2/=/ } from conda-forge"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$2" || return
    touch "$prefix/.complete"
  fi
  [ -x "$prefix/bin/$1" ] && ln -sf "$prefix/bin/$1" "$bin/$1"
}

fetch() {
  curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --output "$2" "$1" ||
    fail "Cannot download $1. Put the program on PATH, or install micromamba."
}

checksum() {
  if command -v "sha$1sum" >/dev/null; then "sha$1sum" <"$2"; else shasum -a "$1" <"$2"; fi | cut -d' ' -f1
}

# download URL CHECKSUM_URL BITS FILE
download() {
  local want got
  echo "Downloading $1"
  fetch "$1" "$4"
  fetch "$2" "$4.sum"
  # The file holds one bare checksum, or lines of a checksum and a name.
  want=$(awk -v name="${1##*/}" '{ sub(/^.*[*\/]/, "", $2) } $2 == "" || $2 == name { print $1; exit }' "$4.sum")
  got=$(checksum "$3" "$4")
  [ "$got" = "$want" ] || fail "$1 has the checksum $got, but $2 says '$want'. Nothing was installed."
}

from_upstream() {
  local name=$1 url sums bits=256 member='' version
  case $os/$name in
    darwin/kube-apiserver | darwin/etcd)
      version=$envtest bits=512 member=controller-tools/envtest/$name
      url=$github/kubernetes-sigs/controller-tools/releases/download/envtest-v$envtest/envtest-v$envtest-$os-$arch.tar.gz
      sums=$url.sha512
      ;;
    */etcd)
      version=$etcd member=etcd-v$etcd-$os-$arch/etcd
      url=$github/etcd-io/etcd/releases/download/v$etcd/etcd-v$etcd-$os-$arch.tar.gz
      sums=${url%/*}/SHA256SUMS
      ;;
    */coredns)
      version=$coredns member=coredns
      url=$github/coredns/coredns/releases/download/v$coredns/coredns_${coredns}_${os}_$arch.tgz
      sums=$url.sha256
      ;;
    *)
      version=$kubernetes
      url=$kubernetes_site/release/v$kubernetes/bin/$os/$arch/$name
      sums=$url.sha256
      ;;
  esac

  local target=$cache/upstream/$name-$version
  if [ ! -x "$target" ]; then
    mkdir -p "$cache/upstream"
    work=$(mktemp -d "$cache/upstream/.download.XXXXXX")
    download "$url" "$sums" "$bits" "$work/file"
    if [ -n "$member" ]; then tar -xzf "$work/file" -C "$work" "$member"; fi
    chmod +x "$work/${member:-file}"
    mv -f "$work/${member:-file}" "$target"
    rm -rf "$work"
  fi
  ln -sf "$target" "$bin/$name"
}

work=''
trap 'rm -rf "$work"' EXIT
mkdir -p "$bin"
for name; do
  package=$(conda_package "$name")
  if ! from_path "$name" && ! from_conda "$name" "$package"; then
    from_upstream "$name"
  fi
done
