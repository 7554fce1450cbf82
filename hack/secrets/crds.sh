#!/usr/bin/env bash
# Copies the secret providers' CRDs that the tests use out of their Go modules, unless they are in
# TOOL_CACHE already, and prints the folder's path.
#
#   hack/secrets/crds.sh
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shipkeeper}
output=$cache/secret-provider-crds-$(cat "$here/modules.txt" "$here/crds.sh" | cksum | cut -d' ' -f1)

# copy_crds MODULE FILE...
copy_crds() {
  local module file
  module=$1@$(awk -v module="$1" '$1 == module { print $2 }' "$here/modules.txt")
  go mod download "$module"
  for file in "${@:2}"; do
    cat "$(go env GOMODCACHE)/$module/$file" >"${file##*/}"
  done
}

collect() {
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/.crds.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  copy_crds github.com/external-secrets/external-secrets \
    config/crds/bases/external-secrets.io_{externalsecrets,secretstores}.yaml \
    config/crds/bases/generators.external-secrets.io_{generatorstates,passwords}.yaml
  copy_crds github.com/hashicorp/vault-secrets-operator \
    config/crd/bases/secrets.hashicorp.com_vault{static,dynamic,pki}secrets.yaml
  copy_crds sigs.k8s.io/secrets-store-csi-driver \
    config/crd/bases/secrets-store.csi.x-k8s.io_secretproviderclass{es,podstatuses}.yaml
  # Another test binary may have created the folder in the meantime.
  [ -d "$output" ] || mv "$work" "$output"
}

[ -d "$output" ] || (collect) >&2
echo "$output"
