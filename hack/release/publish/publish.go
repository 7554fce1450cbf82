// Package publish builds a release's images, pushes them, and writes what its users apply.
package publish

import (
	"context"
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
	ImageTagBase name.Repository
	// Platforms are those of the operator and its scorecard test; CatalogPlatforms those of the catalog's server.
	Platforms, CatalogPlatforms []v1.Platform
	Credits                     source.Credits
	Input                       bundle.Input
	CatalogDir                  string
	Tools                       Tools
	// Assets writes whatever else names the release's images. If it fails, the release does.
	Assets func(release source.Release, bundleFiles tree.Files, catalogImage string) error
	Log    io.Writer

	staged []stagedTag
}

// Run pushes the images, and adds the release to the catalog. No tag is set until all else has worked.
func (p *Publisher) Run(ctx context.Context) error {
	known, err := catalog.Load(p.CatalogDir)
	if err != nil {
		return err
	}
	if err := known.Admits(p.Version); err != nil {
		return err
	}
	// Some registries refuse to list a repository that the first push will create.
	if err := p.checkRegistry(ctx, known, http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden); err != nil {
		return err
	}

	release, err := p.stagePrograms(ctx)
	if err != nil {
		return err
	}
	bundleFiles, err := bundle.Build(p.Input, release)
	if err != nil {
		return err
	}
	catalogFiles, err := p.stageBundle(ctx, known, bundleFiles)
	if err != nil {
		return err
	}
	catalogImage, err := p.stageCatalog(ctx, catalogFiles)
	if err != nil {
		return err
	}
	// The repositories exist now, so a refusal could hide a published version that the tags would overwrite.
	if err := p.checkRegistry(ctx, known, http.StatusNotFound); err != nil {
		return err
	}
	if err := p.Assets(release, bundleFiles, catalogImage); err != nil {
		return err
	}
	// Once a tag is out, the next release needs this one in the catalog, whatever becomes of the other tags.
	if err := catalog.Save(catalogFiles, p.CatalogDir); err != nil {
		return err
	}
	return p.tagAll(ctx)
}

func (p *Publisher) stagePrograms(ctx context.Context) (source.Release, error) {
	release := source.Release{Version: p.Version, CreatedAt: time.Now(), Credits: p.Credits}
	for _, platform := range p.Platforms {
		release.Architectures = append(release.Architectures, platform.Architecture)
	}
	operator, err := p.programImage(ctx, ".", "manager", trustStore())
	if err != nil {
		return release, err
	}
	if release.OperatorImage, err = p.stage(ctx, operatorSuffix, operator); err != nil {
		return release, err
	}
	scorecard, err := p.programImage(ctx, "./hack/release/scorecard", "scorecard")
	if err != nil {
		return release, err
	}
	release.ScorecardImage, err = p.stage(ctx, scorecardSuffix, scorecard)
	return release, err
}

// stageBundle pushes the bundle, and returns the catalog that lists it.
func (p *Publisher) stageBundle(ctx context.Context, known catalog.Catalog, files tree.Files) (tree.Files, error) {
	csv, err := bundle.CSV(files)
	if err != nil {
		return nil, err
	}
	image, err := bundleImage(files)
	if err != nil {
		return nil, err
	}
	reference, err := p.stage(ctx, bundleSuffix, image)
	if err != nil {
		return nil, err
	}
	return known.With(csv, reference)
}

func (p *Publisher) stageCatalog(ctx context.Context, files tree.Files) (string, error) {
	if err := p.Tools.ValidateCatalog(ctx, files); err != nil {
		return "", err
	}
	index, err := p.catalogImage(ctx, files)
	if err != nil {
		return "", err
	}
	reference, err := p.stage(ctx, catalogSuffix, index)
	// A CatalogSource that polls this tag receives every release.
	p.staged = append(p.staged, stagedTag{p.repository(catalogSuffix).Tag("latest"), index})
	return reference, err
}
