package publish

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/catalog"
	"shipkeeper.dev/shipkeeper/hack/release/oci"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Community writes a published version to dir, in the layout of the community-operators repositories.
// It takes the bundle from the registry, because the checkout may have changed since the release.
func Community(ctx context.Context, catalogDir string, version semver.Version, credits source.Credits, dir string) error {
	releases, err := catalog.Load(catalogDir)
	if err != nil {
		return err
	}
	release, published := releases.Published().Find(version)
	if !published {
		return fmt.Errorf("version %s is not published: run `make publish` first", version)
	}
	reference, err := name.NewDigest(release.BundleImage)
	if err != nil {
		return err
	}
	image, err := remote.Image(reference, remoteOptions(ctx)...)
	if err != nil {
		return fmt.Errorf("pulling %s: %w", reference, err)
	}
	files, err := oci.Extract(image)
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", reference, err)
	}
	if err := bundle.SetCredits(files, credits); err != nil {
		return err
	}

	dir = filepath.Join(dir, "operators", source.Package)
	if err := files.Replace(filepath.Join(dir, version.String())); err != nil {
		return err
	}
	return tree.Files{"ci.yaml": []byte("updateGraph: semver-mode\n")}.Write(dir)
}
