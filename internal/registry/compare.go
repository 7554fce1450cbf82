package registry

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// maxManifestsPerImage bounds the downloads that one index, which may be nested, can cause.
const maxManifestsPerImage = 16

// build is an image that a node might run. It is identified by its config's digest, which stays the same when the index,
// manifest format or compression changes.
type build struct {
	config string
	// labelled is set if an index says that the image is for the node's platform. If not, only its config tells.
	labelled bool
}

// compare reports whether the running image is the build that digest names. It asks only the repository in the pod's spec: the
// imageID may name another one, for which the workload has no credential.
func (r repository) compare(ctx context.Context, running imageinfo.ImageID, digest string, p imageinfo.Platform) (imageinfo.Verdict, *checkError) {
	wanted, err := r.builds(ctx, digest, p)
	if err != nil {
		return imageinfo.Unknown, err
	}
	noPlatform := failf(imageinfo.NoPlatform, "%s@%s in registry %s has no image for %s: push one", r.path, digest, r.host, p)
	if len(wanted) == 0 {
		return imageinfo.Unknown, noPlatform
	}
	if hasConfig(wanted, running.Digest) {
		return imageinfo.Same, nil
	}
	has, err := r.runningBuilds(ctx, running, p)
	if err != nil && !err.public().Unpullable() {
		return imageinfo.Unknown, err
	}
	verdict := verdictOf(has, wanted)
	if verdict == imageinfo.Same {
		return imageinfo.Same, nil
	}
	if ok, err := r.canRun(ctx, wanted, has, p); !ok {
		return imageinfo.Unknown, cmp.Or(err, noPlatform)
	}
	return verdict, nil
}

func hasConfig(builds []build, config string) bool {
	return slices.ContainsFunc(builds, func(b build) bool { return b.config == config })
}

func verdictOf(has, wanted []build) imageinfo.Verdict {
	shared := 0
	for _, b := range has {
		if hasConfig(wanted, b.config) {
			shared++
		}
	}
	switch {
	case len(has) == 0:
		return imageinfo.Unknown
	case shared == len(has):
		return imageinfo.Same
	case shared == 0:
		return imageinfo.Different
	default:
		return imageinfo.Unknown
	}
}

// runningBuilds returns the builds that a container might be running.
func (r repository) runningBuilds(ctx context.Context, running imageinfo.ImageID, p imageinfo.Platform) ([]build, *checkError) {
	if running.Repository != "" {
		return r.builds(ctx, running.Digest, p)
	}
	// A bare digest is a config's, unless the registry knows it as a manifest, as with Docker's containerd store.
	asConfig := []build{{config: running.Digest}}
	_, err := r.describe(ctx, running.Digest)
	if err == nil {
		return r.builds(ctx, running.Digest, p)
	}
	if err.hasStatus(http.StatusNotFound, http.StatusBadRequest) {
		return asConfig, nil
	}
	// Some registries answer with a server error when asked for a config as a manifest. If the config exists, this is no outage.
	if found, configErr := r.platform(ctx, running.Digest); configErr == nil && found.OS != "" {
		return asConfig, nil
	}
	return nil, err
}

// canRun reports whether the node can run one of the wanted builds. A build for another platform counts if the container
// already runs that platform, as under emulation.
func (r repository) canRun(ctx context.Context, wanted, has []build, p imageinfo.Platform) (bool, *checkError) {
	for _, next := range wanted {
		if next.labelled {
			return true, nil
		}
		needs, err := r.platform(ctx, next.config)
		if err != nil || canRunImage(p, needs) {
			return err == nil, err
		}
		if len(has) != 1 || has[0].labelled {
			continue
		}
		current, err := r.platform(ctx, has[0].config)
		if err != nil && !err.public().Unpullable() {
			return false, err
		}
		if canRunImage(imageinfo.Platform{OS: current.OS, Architecture: current.Architecture}, needs) {
			return true, nil
		}
	}
	return false, nil
}

// builds returns each image under digest that the platform might run.
func (r repository) builds(ctx context.Context, digest string, p imageinfo.Platform) ([]build, *checkError) {
	var builds []build
	queue := []indexEntry{{digest: digest}}
	for i := 0; i < len(queue); i++ {
		if i == maxManifestsPerImage {
			return nil, failf(imageinfo.BadResponse, "%s@%s in registry %s has more than %d manifests for %s", r.path, digest, r.host, maxManifestsPerImage, p)
		}
		m, err := r.manifest(ctx, queue[i].digest)
		if err != nil {
			return nil, err
		}
		if m.config != "" {
			builds = append(builds, build{config: m.config, labelled: queue[i].labelled()})
		}
		queue = append(queue, m.candidates(p)...)
	}
	return builds, nil
}
