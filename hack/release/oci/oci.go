// Package oci builds container images in memory, with no container engine and no base image. It uses no disk and no network.
//
// ko cannot replace it. ko always installs a program as /ko-app/NAME, while the Deployments written for release 0.1.0
// run /manager. It also needs a base image from a registry, and it builds only images of a Go program, so the bundle,
// the catalog, and a base with a link at /manager would still have to be built here.
package oci

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"maps"
	"path"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Layer holds files by their paths in the image, which have no leading slash. Releases share a layer whose content has not changed.
type Layer struct {
	Programs, Data tree.Files
	// TempDirs lists directories to which every user may write.
	TempDirs []string
	// Symlinks maps the path of each symbolic link to its target.
	Symlinks map[string]string
}

// Build packs the layer. It keeps the compressed form, which the library would otherwise compute for each digest and upload.
func (l Layer) Build(mediaType types.MediaType) (v1.Layer, error) {
	archive, err := l.archive()
	if err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(
		func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil },
		tarball.WithMediaType(mediaType), tarball.WithCompressedCaching,
	)
}

// Image returns an image with the given layers, lowest first.
func Image(platform v1.Platform, config v1.Config, layers ...Layer) (v1.Image, error) {
	image, err := mutate.ConfigFile(
		mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON),
		&v1.ConfigFile{OS: platform.OS, Architecture: platform.Architecture, Config: config, RootFS: v1.RootFS{Type: "layers"}},
	)
	if err != nil {
		return nil, err
	}
	for _, layer := range layers {
		packed, err := layer.Build(types.OCILayer)
		if err != nil {
			return nil, err
		}
		if image, err = mutate.AppendLayers(image, packed); err != nil {
			return nil, err
		}
	}
	return image, nil
}

// Index returns a multi-platform image, and calls build for each platform.
func Index(platforms []v1.Platform, build func(v1.Platform) (v1.Image, error)) (v1.ImageIndex, error) {
	var index v1.ImageIndex = empty.Index
	for _, platform := range platforms {
		image, err := build(platform)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	return index, nil
}

// archive writes no time and no owner, so that the same files give the same digest.
func (l Layer) archive() ([]byte, error) {
	type entry struct {
		header  tar.Header
		content []byte
	}
	entries := map[string]entry{}
	add := func(name string, header tar.Header, content []byte) {
		entries[name] = entry{header, content}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			entries[dir] = entry{header: tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}}
		}
	}
	for mode, files := range map[int64]tree.Files{0o755: l.Programs, 0o644: l.Data} {
		for name, content := range files {
			add(name, tar.Header{Typeflag: tar.TypeReg, Mode: mode, Size: int64(len(content))}, content)
		}
	}
	for name, target := range l.Symlinks {
		add(name, tar.Header{Typeflag: tar.TypeSymlink, Mode: 0o777, Linkname: target}, nil)
	}
	for _, name := range l.TempDirs {
		add(name, tar.Header{Typeflag: tar.TypeDir, Mode: 0o1777}, nil)
	}

	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		header := entries[name].header
		header.Name = name
		if err := writer.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(entries[name].content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

// Extract returns an image's regular files.
func Extract(image v1.Image) (tree.Files, error) {
	flattened := mutate.Extract(image)
	defer flattened.Close()
	files, reader := tree.Files{}, tar.NewReader(flattened)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			files[header.Name], err = io.ReadAll(reader)
		}
		if err != nil {
			return nil, err
		}
	}
}
