package registry

import (
	"bytes"
	"cmp"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const maxIndexEntries = 1000

// canRunImage reports whether a node can run an image. An image that names no OS or architecture fits any.
func canRunImage(p imageinfo.Platform, image v1.Platform) bool {
	return v1.Platform{OS: p.OS, Architecture: p.Architecture}.Satisfies(v1.Platform{OS: image.OS, Architecture: image.Architecture})
}

var (
	// architectureNames maps the other names that container runtimes accept for an architecture.
	architectureNames = map[string]string{"x86_64": "amd64", "x86-64": "amd64", "aarch64": "arm64"}
	// baseVariants has the variant that a runtime picks when an index offers several for an architecture.
	baseVariants = map[string]string{"amd64": "v1", "arm64": "v8"}
)

// normalPlatform keeps only the OS, architecture and variant, and names the architecture as a node's label does.
func normalPlatform(p *v1.Platform) v1.Platform {
	if p == nil {
		return v1.Platform{}
	}
	return v1.Platform{OS: p.OS, Architecture: cmp.Or(architectureNames[p.Architecture], p.Architecture), Variant: p.Variant}
}

func platformSize(p v1.Platform) int { return stringsSize([]string{p.OS, p.Architecture, p.Variant}) }

// manifest is an image, which has a config, or an index of images.
type manifest struct {
	digest string
	config string
	images []indexEntry
}

type indexEntry struct {
	digest   string
	platform v1.Platform
}

func (e indexEntry) labelled() bool { return e.platform.OS != "" || e.platform.Architecture != "" }

// parseManifest tells an image from an index by the content, because registries do not always send the right media type.
func parseManifest(got *remote.Descriptor) (*manifest, bool) {
	m := &manifest{digest: got.Digest.String()}
	if image, err := v1.ParseManifest(bytes.NewReader(got.Manifest)); err == nil && image.Config.Digest.Hex != "" {
		m.config = image.Config.Digest.String()
		return m, true
	}
	index, err := v1.ParseIndexManifest(bytes.NewReader(got.Manifest))
	if err != nil {
		return nil, false
	}
	for _, image := range index.Manifests {
		if image.Digest.Hex == "" {
			return nil, false
		}
		m.images = append(m.images, indexEntry{digest: image.Digest.String(), platform: normalPlatform(image.Platform)})
	}
	return m, len(m.images) > 0
}

func (m *manifest) size() int {
	size := 0
	if m != nil {
		for _, image := range m.images {
			size += 8*stringBytes + len(image.digest) + platformSize(image.platform)
		}
	}
	return size
}

// candidates returns the entries of an index that a node of the platform might run. There are several when they
// differ in what a node's labels do not tell, such as the ARM variant or the Windows version.
func (m *manifest) candidates(p imageinfo.Platform) []indexEntry {
	var base, variants, unlabelled []indexEntry
	for _, image := range m.images {
		switch on := image.platform; {
		case !image.labelled():
			unlabelled = append(unlabelled, image)
		case !canRunImage(p, on):
		case on.Variant == "" || on.Variant == baseVariants[p.Architecture]:
			base = append(base, image)
		default:
			variants = append(variants, image)
		}
	}
	for _, found := range [][]indexEntry{base, variants} {
		if len(found) > 0 {
			return found
		}
	}
	return unlabelled
}
