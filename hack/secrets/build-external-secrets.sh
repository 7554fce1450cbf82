#!/usr/bin/env bash
# Builds the External Secrets Operator for the tests, unless it is in TOOL_CACHE already,
# and prints the binary's path.
#
#   hack/secrets/build-external-secrets.sh
#
# Its controllers are built unchanged. To keep the build short, it registers only the provider and
# the generator that the tests use, has no webhook command, and takes this project's versions of
# the libraries that both share, which the Go build cache already holds.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
module=github.com/external-secrets/external-secrets
version=$(awk -v module="$module" '$1 == module { print $2 }' "$root/hack/secrets/modules.txt")
cache=${TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shipkeeper}
output=$cache/external-secrets-$version-$(go env GOOS)-$(go env GOARCH)

build() {
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/.build.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  go mod download "$module@$version"
  cp -R "$(go env GOMODCACHE)/$module@$version" source
  chmod -R u+w source
  cd source

  register provider kubernetes
  register generator password
  rm cmd/controller/webhook.go apis/externalsecrets/*/*_webhook.go
  share_libraries

  CGO_ENABLED=0 go build -mod=mod -trimpath -buildvcs=false -ldflags='-s -w' -o "$work/binary" .
  mv "$work/binary" "$output"
}

register() {
  printf 'package register\n\nimport _ "%s/pkg/%s/%s"\n' "$module" "$1" "$2" >"pkg/$1/register/register.go"
}

# Replaces go.mod with this project's, plus the modules that only the operator needs. Its own go.mod names some of them
# at versions that cannot be downloaded everywhere.
share_libraries() {
  cp "$root/go.mod" go.mod
  cat "$root/go.sum" >>go.sum
  go mod edit -module="$module" \
    -require=github.com/Masterminds/sprig/v3@v3.3.0 \
    -require=github.com/lestrrat-go/jwx/v2@v2.1.7 \
    -require=github.com/sethvargo/go-password@v0.4.0 \
    -require=software.sslmate.com/src/go-pkcs12@v0.8.0
}

[ -x "$output" ] || (build) >&2
echo "$output"
