// Package image assembles container images from local files, without a container engine.
// It pushes them to the registry that the caller names. The same input always gives the same digest.
package image

import (
	"fmt"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// NonRoot is the user that images run as unless they say otherwise.
const NonRoot = "65532:65532"

// Spec describes an image. Every image has a writable /tmp, and /bin on its PATH.
type Spec struct {
	// Busybox adds a shell and the usual commands under /bin.
	Busybox bool
	// Copy maps a path in the image to a local file or directory.
	Copy map[string]string
	// Files maps a path in the image to its content.
	Files map[string]string

	Entrypoint, Cmd, Env []string
	Labels               map[string]string
	WorkingDir           string
	// User is NonRoot if empty.
	User string
	// Arch is this machine's if empty. It changes only the image's metadata, not its files.
	Arch string
}

// Build assembles the image.
func (s Spec) Build() (v1.Image, error) {
	config := &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: s.Entrypoint, Cmd: s.Cmd, Env: append([]string{"PATH=/bin"}, s.Env...),
			Labels: s.Labels, WorkingDir: s.WorkingDir, User: NonRoot,
		},
	}
	if s.Arch != "" {
		config.Architecture = s.Arch
	}
	if s.User != "" {
		config.Config.User = s.User
	}
	base, err := mutate.ConfigFile(empty.Image, config)
	if err != nil {
		return nil, err
	}
	layers, err := s.layers()
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layers...)
}

// Push builds an image, pushes it to ref and returns its digest.
func Push(ref string, spec Spec, options ...remote.Option) (string, error) {
	img, err := spec.Build()
	if err != nil {
		return "", fmt.Errorf("building %s: %w", ref, err)
	}
	return push(ref, img, options)
}

// PushIndex pushes a multi-platform image, with one spec for each Arch, and returns the index's digest.
func PushIndex(ref string, specs []Spec, options ...remote.Option) (string, error) {
	index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
	for _, spec := range specs {
		img, err := spec.Build()
		if err != nil {
			return "", fmt.Errorf("building %s: %w", ref, err)
		}
		config, err := img.ConfigFile()
		if err != nil {
			return "", err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: img, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return push(ref, index, options)
}

type artifact interface {
	remote.Taggable
	Digest() (v1.Hash, error)
}

func push(ref string, content artifact, options []remote.Option) (string, error) {
	parsed, err := name.ParseReference(ref)
	if err != nil {
		return "", err
	}
	if err := remote.Push(parsed, content, options...); err != nil {
		return "", fmt.Errorf("pushing %s: %w", ref, err)
	}
	digest, err := content.Digest()
	return digest.String(), err
}
