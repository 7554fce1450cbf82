#!/usr/bin/env bash
# Provides one pinned tool as bin/NAME-VERSION, and as bin/NAME for tests that look it up on PATH.
# It uses that version from PATH if there is one, or else conda-forge's build, or else it builds the Go module.
#
#   hack/tool.sh NAME VERSION GO_PACKAGE CONDA_PACKAGE
set -euo pipefail

name=$1 version=$2 package=$3 conda=$4
bin=$PWD/bin
target=$bin/$name-$version
# Downloads and builds are kept outside the checkout, so that a fresh clone need not repeat them.
cache=${TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shipkeeper}

is_pinned_version() {
  local reported
  reported=$(go version -m "$1" 2>/dev/null | awk '$1 == "mod" { print $3 }') || true
  [ "$reported" = "$version" ] && return
  # A packager's build from a source archive records no module version.
  reported=$("$1" --version 2>/dev/null || "$1" version 2>/dev/null) || true
  grep -Eq "(^|[^0-9.])${version#v}([^0-9.]|\$)" <<<"$reported"
}

from_path() {
  local found
  found=$(command -v "$name") && [[ $found != "$bin"/* ]] && is_pinned_version "$found" || return
  ln -sf "$found" "$target"
}

from_conda() {
  local prefix=$cache/conda/$name-$version
  command -v micromamba >/dev/null || return
  if [ ! -e "$prefix/.complete" ]; then
    echo "Installing $name $version from conda-forge"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$conda=${version#v}" || return
    touch "$prefix/.complete"
  fi
  ln -sf "$prefix/bin/$name" "$target"
}

from_source() {
  local built=$cache/go/$name-$version
  if [ ! -x "$built" ]; then
    echo "Building $name $version"
    mkdir -p "$cache/go"
    work=$(mktemp -d "$cache/go/.build.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    GOBIN=$work go install -ldflags '-s -w' "$package@$version"
    mv -f "$work"/* "$built"
  fi
  ln -sf "$built" "$target"
}

mkdir -p "$bin"
if ! from_path && ! from_conda; then
  from_source
fi
ln -sf "$name-$version" "$bin/$name"
