package imageinfo

import (
	// The reference parser accepts only digests whose hash is linked in.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/utils/lru" //nolint:depguard // It only caches a pure function.

	"shipkeeper.dev/shipkeeper/internal/policy"
)

// DockerHub is the registry of an image that names none.
const DockerHub = "docker.io"

// Image is a container's image field, read as the kubelet reads it.
type Image struct {
	// Name is the repository as written, such as "redis".
	Name string
	// Registry and Path are its normal form, such as "docker.io" and "library/redis".
	Registry, Path string
	// Tag is "latest" if the field has neither tag nor digest.
	Tag    string
	Digest string
}

// parsedImages caches ParseImage, which would otherwise run its regular expressions for every container at each pod event.
var parsedImages = lru.New(4096)

// ParseImage parses an image reference with the kubelet's own parser. The parser of go-containerregistry accepts names that
// the kubelet refuses, such as "a.example/../b", and drops the tag of "name:tag@digest".
func ParseImage(s string) (Image, error) {
	if known, found := parsedImages.Get(s); found {
		return known.(Image), nil
	}
	named, err := reference.ParseNormalizedNamed(s)
	if err != nil {
		return Image{}, fmt.Errorf("%.256q is not an image reference: %w", s, err)
	}
	image := Image{Registry: strings.ToLower(reference.Domain(named)), Path: reference.Path(named)}
	image.Name, image.Digest, _ = strings.Cut(s, "@")
	if tagged, ok := named.(reference.Tagged); ok {
		image.Tag = tagged.Tag()
		image.Name = strings.TrimSuffix(image.Name, ":"+image.Tag)
	} else if image.Digest == "" {
		image.Tag = "latest"
	}
	parsedImages.Add(s, image)
	return image, nil
}

// Repository returns the repository in its normal form, such as "docker.io/library/redis".
func (i Image) Repository() string { return i.Registry + "/" + i.Path }

// With returns a reference into the same repository, spelt as it was written. Either part may be empty.
func (i Image) With(tag, digest string) string {
	s := i.Name
	if tag != "" {
		s += ":" + tag
	}
	if digest != "" {
		s += "@" + digest
	}
	return s
}

// Matches reports whether a glob matches any spelling of the repository. The empty pattern matches all.
func (i Image) Matches(pattern string) bool {
	spellings := []string{i.Name, i.Repository()}
	if i.Registry == DockerHub {
		for _, path := range []string{i.Path, strings.TrimPrefix(i.Path, "library/")} {
			spellings = append(spellings, path, DockerHub+"/"+path)
		}
		// The index.docker.io name is mapped in the pattern, not added as a spelling, or "i*" would match all of Docker Hub.
		if rest, ok := strings.CutPrefix(pattern, "index."+DockerHub+"/"); ok {
			pattern = DockerHub + "/" + rest
		}
	}
	return pattern == "" || slices.ContainsFunc(spellings, func(s string) bool { return policy.Glob(pattern, s) })
}

// IsDigest reports whether s is a well-formed digest.
func IsDigest(s string) bool {
	algorithm, hex, _ := strings.Cut(s, ":")
	return (algorithm == "sha256" && len(hex) == 64 || algorithm == "sha512" && len(hex) == 128) && strings.Trim(hex, "0123456789abcdef") == ""
}

// ImageID is what a container runtime says that a container runs.
type ImageID struct {
	// Repository is in normal form. It is empty for a bare digest, which is usually that of the image's config
	// and cannot be pulled.
	Repository string
	Digest     string
}

// ParseImageID reads a container status's imageID, or a reference that has a digest.
// It returns false if there is no digest in it.
func ParseImageID(imageID string) (ImageID, bool) {
	if _, rest, ok := strings.Cut(imageID, "://"); ok {
		imageID = rest
	}
	if !strings.Contains(imageID, "@") {
		for _, bare := range []string{imageID, "sha256:" + imageID} {
			if IsDigest(bare) {
				return ImageID{Digest: bare}, true
			}
		}
	}
	image, err := ParseImage(imageID)
	if err != nil || !IsDigest(image.Digest) {
		return ImageID{}, false
	}
	return ImageID{Repository: image.Repository(), Digest: image.Digest}, true
}
