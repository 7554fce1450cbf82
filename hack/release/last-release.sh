#!/usr/bin/env bash
# Reads and writes hack/release/last-release.
#
#   hack/release/last-release.sh record VERSION   names the checked-out commit as that release
#   hack/release/last-release.sh export           puts its files in bin/last-release, and its version in VERSION there
set -euo pipefail

file=hack/release/last-release into=bin/last-release

if [ "$1" = record ]; then
  if ! git diff --quiet HEAD -- . ':!catalog' ":!$file"; then
    echo "This checkout has uncommitted changes, so its commit is not the release. Commit them or revert them." >&2
    exit 1
  fi
  comments=$(grep '^#' "$file") commit=$(git rev-parse HEAD)
  printf '%s\n%s %s\n' "$comments" "$2" "$commit" >"$file"
  exit
fi

line=$(tr -d '\r' <"$file" | grep -Ev '^(#|[[:space:]]*$)' || true)
if [[ ! $line =~ ^([0-9]+\.[0-9]+\.[0-9]+)[[:blank:]]+([0-9a-f]{40})[[:blank:]]*$ ]]; then
  echo "$file must have one line with a version and a commit's full hash. Restore it from Git." >&2
  exit 1
fi
version=${BASH_REMATCH[1]} commit=${BASH_REMATCH[2]}
if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
  echo "$file names the commit '$commit', which this clone lacks. Correct it, or run: git fetch --unshallow --tags" >&2
  exit 1
fi
if [ "$(cat "$into/VERSION" "$into/COMMIT" 2>/dev/null)" != "$version"$'\n'"$commit" ]; then
  rm -rf "$into"
  mkdir -p "$into"
  git archive "$commit" | tar -x -C "$into"
  # All of client-go depends on these helpers. With this tree's versions of them, it need not be compiled a second time.
  awk '$1 ~ /^github.com\/go-openapi\/swag/ { print "-require=" $1 "@" $2 }' go.mod | xargs go -C "$into" mod edit
  cat go.sum >>"$into/go.sum"
  go -C "$into" list -mod=mod -deps ./... >/dev/null
  echo "$version" >"$into/VERSION"
  echo "$commit" >"$into/COMMIT"
fi
