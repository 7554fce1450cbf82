package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/catalog"
	"shipkeeper.dev/shipkeeper/hack/release/chart"
	"shipkeeper.dev/shipkeeper/hack/release/compat"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

const (
	configDir       = "config"
	chartDir        = "charts/" + source.Package
	lastReleaseDir  = "bin/last-release"
	imageCatalogDir = "bin/catalog-image/configs"
)

func writeBundle(ctx context.Context, s settings) error {
	files, dockerfile, err := s.bundleGenerator().Generate(ctx, s.unpublished())
	if err != nil {
		return err
	}
	return errors.Join(files.Replace(bundle.Dir), tree.Files{bundle.Dockerfile: dockerfile}.Write("."))
}

// writeCatalog updates this version's entry from bundle/. Once a release is published, only publishing changes the catalog.
func writeCatalog(ctx context.Context, s settings) error {
	releases, err := catalog.Load(s.catalogDir)
	if err != nil || len(releases.Published()) > 0 {
		return err
	}
	// The entry of a version that was never released is dropped.
	return renderCatalog(ctx, s, releases.UpTo(s.lastRelease), s.catalogDir)
}

// writeImageCatalog writes the catalog for `make catalog-build`. It leaves out placeholder entries, whose images do not exist.
func writeImageCatalog(ctx context.Context, s settings) error {
	releases, err := catalog.Load(s.catalogDir)
	if err != nil {
		return err
	}
	return renderCatalog(ctx, s, releases.Published(), imageCatalogDir)
}

// renderCatalog writes a catalog to dir that holds bundle/ as BUNDLE_IMG, and those of the releases that are older.
func renderCatalog(ctx context.Context, s settings, releases catalog.Catalog, dir string) error {
	bundleFiles, err := tree.Read(bundle.Dir)
	if err != nil {
		return err
	}
	csv, err := bundle.CSV(bundleFiles)
	if err != nil {
		return err
	}
	files, err := releases.Before(csv.Spec.Version.Version).Render(ctx, s.opm, bundleFiles, s.bundleImage)
	if err != nil {
		return err
	}
	return catalog.Save(files, dir)
}

func writeChart(ctx context.Context, s settings) error {
	files, err := chart.Build(ctx, s.kustomize, configDir, chartDir, s.unpublished())
	if err != nil {
		return err
	}
	return files.Replace(chartDir)
}

func checkCompatible(ctx context.Context, _ settings) error {
	api, apiErr := compat.Check(ctx, lastReleaseDir, ".")
	others, othersErr := compat.Interfaces(ctx, lastReleaseDir, ".")
	errs := []error{apiErr, othersErr}
	if len(api) > 0 {
		errs = append(errs, fmt.Errorf("these changes break the last release or its upgrade on OLM v1; add a field or an API version instead:\n  %s",
			strings.Join(api, "\n  ")))
	}
	if len(others) > 0 {
		errs = append(errs, fmt.Errorf("these changes break what was written against the last release; keep the old form working:\n  %s",
			strings.Join(others, "\n  ")))
	}
	return errors.Join(errs...)
}
