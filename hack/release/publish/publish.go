// Package publish builds a release's images and pushes them. It reads the checkout, compiles into bin/, writes the catalog,
// and contacts only the release's registry.
package publish

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/catalog"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Publisher publishes one release.
type Publisher struct {
	Version      semver.Version
	Channels     source.Channels
	ImageTagBase name.Repository
	// Platforms applies to the operator and its scorecard test, and CatalogPlatforms to the catalog image.
	Platforms, CatalogPlatforms []v1.Platform
	Credits                     source.Credits
	CatalogDir                  string
	Bundle                      bundle.Generator
	// OPM is the opm program that renders the catalog.
	OPM      string
	Programs Programs
	// WriteAssets writes the other files that name the release's images. If it fails, the release fails.
	WriteAssets func(release source.Release, bundleFiles tree.Files, catalogImage string) error
	Log         io.Writer

	pendingTags []pendingTag
}

// Run pushes the images, and adds the release to the catalog. It sets the tags only after every other step has succeeded.
func (p *Publisher) Run(ctx context.Context) error {
	if len(p.Version.Pre)+len(p.Version.Build) > 0 {
		return fmt.Errorf("VERSION %q is not MAJOR.MINOR.PATCH, such as 0.2.0", p.Version)
	}
	releases, err := catalog.Load(p.CatalogDir)
	if err != nil {
		return err
	}
	published := releases.Published()
	if err := published.CheckNext(p.Version); err != nil {
		return err
	}
	// Some registries answer 401 or 403 for a repository that does not exist yet.
	if err := p.checkRegistry(ctx, published, http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden); err != nil {
		return err
	}

	release, err := p.pushPrograms(ctx)
	if err != nil {
		return err
	}
	bundleFiles, bundleImage, err := p.pushBundle(ctx, release)
	if err != nil {
		return err
	}
	catalogFiles, err := published.Render(ctx, p.OPM, bundleFiles, bundleImage)
	if err != nil {
		return err
	}
	catalogImage, err := p.pushCatalog(ctx, catalogFiles)
	if err != nil {
		return err
	}
	// The repositories exist now, so a 401 or 403 could hide a published version that the tags would overwrite.
	if err := p.checkRegistry(ctx, published, http.StatusNotFound); err != nil {
		return err
	}
	if err := p.WriteAssets(release, bundleFiles, catalogImage); err != nil {
		return err
	}
	// The catalog is saved before tagging. Once any tag is set, the next release must find this one in the catalog.
	if err := catalog.Save(catalogFiles, p.CatalogDir); err != nil {
		return err
	}
	return p.tagAll(ctx)
}

func (p *Publisher) pushPrograms(ctx context.Context) (source.Release, error) {
	release := source.Release{Version: p.Version, Channels: p.Channels, CreatedAt: time.Now(), Credits: p.Credits}
	for _, platform := range p.Platforms {
		release.Architectures = append(release.Architectures, platform.Architecture)
	}
	operator, err := p.OperatorImage(ctx)
	if err != nil {
		return release, err
	}
	if release.OperatorImage, err = p.pushByDigest(ctx, operatorSuffix, operator); err != nil {
		return release, err
	}
	scorecard, err := p.programImage(ctx, "./hack/release/scorecard", "scorecard")
	if err != nil {
		return release, err
	}
	release.ScorecardImage, err = p.pushByDigest(ctx, scorecardSuffix, scorecard)
	return release, err
}

func (p *Publisher) pushBundle(ctx context.Context, release source.Release) (files tree.Files, reference string, err error) {
	if files, _, err = p.Bundle.Generate(ctx, release); err != nil {
		return nil, "", err
	}
	image, err := bundleImage(files)
	if err != nil {
		return nil, "", err
	}
	reference, err = p.pushByDigest(ctx, bundleSuffix, image)
	return files, reference, err
}

func (p *Publisher) pushCatalog(ctx context.Context, files tree.Files) (string, error) {
	index, err := p.catalogImage(ctx, files)
	if err != nil {
		return "", err
	}
	reference, err := p.pushByDigest(ctx, catalogSuffix, index)
	// A CatalogSource that polls this tag receives every release.
	p.pendingTags = append(p.pendingTags, pendingTag{p.repository(catalogSuffix).Tag("latest"), index})
	return reference, err
}
