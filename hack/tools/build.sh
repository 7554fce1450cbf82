#!/usr/bin/env bash
# Prints the path of a tool that hack/tools/go.mod pins, and builds the tool first if needed.
# A build takes minutes, so the result is kept by version in TOOL_CACHE, where other checkouts find it.
#
#   hack/tools/build.sh NAME [OS/ARCH]
#   hack/tools/build.sh olm-source        prints the folder of OLM's source, which holds its manifests
set -euo pipefail

name=$1 platform=${2:-$(go env GOHOSTOS)/$(go env GOHOSTARCH)}
framework=github.com/operator-framework
file=$name link_flags='-s -w'
cd "$(dirname "$0")"
case $name in
  olm | catalog) module=$framework/operator-lifecycle-manager package=/cmd/$name ;;
  cpb) module=$framework/operator-lifecycle-manager package=/util/cpb ;;
  controller-gen) module=sigs.k8s.io/controller-tools package=/cmd/controller-gen ;;
  grpc_health_probe) module=github.com/grpc-ecosystem/grpc-health-probe package= ;;
  opm) module=$framework/operator-registry package=/cmd/opm ;;
  # A checkout of release 0.1.0 caches a program with only the scorecard command under the plain name.
  operator-sdk) module=$framework/operator-sdk package=/cmd/operator-sdk file=operator-sdk-full ;;
  scorecard-test) module=$framework/operator-sdk package=/images/scorecard-test ;;
  olm-source)
    go mod download $framework/operator-lifecycle-manager
    exec go list -m -f '{{.Dir}}' $framework/operator-lifecycle-manager
    ;;
  *)
    echo "$0: no tool is named '$name'" >&2
    exit 2
    ;;
esac

version=$(awk -v module="$module" '$1 == module && $2 ~ /^v/ { print $2 }' go.mod)
cached=${TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shipkeeper}/go/$file-$version-${platform/\//-}

if [ ! -x "$cached" ]; then
  echo "Building $name $version for $platform" >&2
  if [ "$name" = operator-sdk ]; then
    # The SDK writes its version into the bundles and projects that it generates.
    for variable in Version GitVersion ImageVersion; do link_flags+=" -X $module/internal/version.$variable=$version"; done
  fi
  flags=(-trimpath -buildvcs=false -tags 'containers_image_openpgp,json1' -ldflags "$link_flags")
  # The operator uses none of these packages, and they compile faster without optimisation.
  for unshared in $framework/{operator-{lifecycle-manager,registry,sdk,manifest-tools},ansible-operator-plugins} \
    github.com/{openshift,containerd,go-git,itchyny} go.podman.io helm.sh sigs.k8s.io/kubebuilder; do
    flags+=("-gcflags=$unshared/...=-N -l -dwarf=false")
  done
  mkdir -p "$(dirname "$cached")"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build "${flags[@]}" -o "$cached.$$" "$module$package" >&2
  mv -f "$cached.$$" "$cached"
fi
echo "$cached"
