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
	configDir      = "config"
	chartDir       = "charts/" + source.Package
	lastReleaseDir = "bin/last-release"
)

func unpublishedBundle(ctx context.Context, s settings) (tree.Files, error) {
	input, err := bundle.Load(ctx, s.kustomize, configDir)
	if err != nil {
		return nil, err
	}
	return bundle.Build(input, s.unpublished())
}

func writeBundle(ctx context.Context, s settings) error {
	files, err := unpublishedBundle(ctx, s)
	if err != nil {
		return err
	}
	return errors.Join(files.Replace("bundle"), tree.Files{"bundle.Dockerfile": bundle.Dockerfile()}.Write("."))
}

// writeCatalog keeps this version's entry current while no release is published. From then on only publishing writes the catalog.
func writeCatalog(ctx context.Context, s settings) error {
	published, err := catalog.Load(s.catalogDir)
	if err != nil || len(published) > 0 {
		return err
	}
	files, err := unpublishedBundle(ctx, s)
	if err != nil {
		return err
	}
	csv, err := bundle.CSV(files)
	if err != nil {
		return err
	}
	recorded, err := catalog.Placeholders(s.catalogDir, s.lastRelease, s.version)
	if err != nil {
		return err
	}
	entries, err := recorded.With(csv, fmt.Sprintf("%s-bundle:v%s", s.imageTagBase, s.version))
	if err != nil {
		return err
	}
	return catalog.Save(entries, s.catalogDir)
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
