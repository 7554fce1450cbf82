package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	if _, err := os.Stat(lastReleaseDir); errors.Is(err, fs.ErrNotExist) {
		fmt.Println("hack/release/last-release names no release, so there is none to break.")
		return nil
	}
	breaks, err := compat.Check(ctx, lastReleaseDir, ".")
	if err == nil && len(breaks) > 0 {
		err = fmt.Errorf("these changes break the last release; make them in a new API version:\n  %s", strings.Join(breaks, "\n  "))
	}
	return err
}
