package registry

import (
	"cmp"
	"context"
	"encoding/json"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const (
	versionLabel  = "org.opencontainers.image.version"
	revisionLabel = "org.opencontainers.image.revision"
)

// labels reads an image's version and revision. It prefers the annotations of the index, then those of the index's first image, and then
// that image's labels, because those may have been inherited from a base image. Nothing is cached: the answer is final.
func (r repository) labels(ctx context.Context, digest string) (answer imageinfo.Answer, _ *checkError) {
	complete := func(values map[string]string) bool {
		answer.Version, answer.Revision = cmp.Or(answer.Version, values[versionLabel]), cmp.Or(answer.Revision, values[revisionLabel])
		return answer.Version != "" && answer.Revision != ""
	}
	for range maxManifestsPerImage {
		got, err := r.get(ctx, opManifest, digest)
		if err != nil {
			return imageinfo.Answer{}, err
		}
		var annotated struct{ Annotations map[string]string }
		m, valid := parseManifest(got)
		if !valid || json.Unmarshal(got.Manifest, &annotated) != nil {
			break
		}
		if complete(annotated.Annotations) {
			return answer, nil
		}
		if m.config == "" {
			digest = m.images[0].digest
			continue
		}
		var config struct {
			Config struct{ Labels map[string]string }
		}
		err = r.decodeConfig(ctx, m.config, func(document []byte) error { return json.Unmarshal(document, &config) })
		complete(config.Config.Labels)
		return answer, err
	}
	return imageinfo.Answer{}, failf(imageinfo.BadResponse, "registry %s sent no OCI or Docker v2 manifest for %s", r.host, r.subject(digest))
}
