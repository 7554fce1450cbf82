package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"shipkeeper.dev/shipkeeper/hack/release/chart"
	"shipkeeper.dev/shipkeeper/hack/release/command"
	"shipkeeper.dev/shipkeeper/hack/release/publish"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

func publishRelease(ctx context.Context, s settings) error {
	imageTagBase, err := publish.ParseImageTagBase(s.imageTagBase)
	if err != nil {
		return err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	publisher := publish.Publisher{
		Version:          s.version,
		ImageTagBase:     imageTagBase,
		Platforms:        s.platforms,
		CatalogPlatforms: s.catalogPlatforms,
		Credits:          s.credits,
		Channels:         s.channels,
		Bundle:           s.bundleGenerator(),
		OPM:              s.opm,
		CatalogDir:       s.catalogDir,
		Programs:         publish.Checkout{Dir: root, Version: s.version.String(), Log: os.Stderr},
		Log:              os.Stdout,
		WriteAssets: func(release source.Release, bundleFiles tree.Files, catalogImage string) error {
			return errors.Join(
				tree.Files{"shipkeeper-olm.yaml": publish.Subscription(catalogImage, s.channels.Preferred())}.Write(s.distDir),
				bundleFiles.Replace(filepath.Join(s.distDir, "bundle")),
				installer(ctx, s, release),
				chartPackage(ctx, s, release),
			)
		},
	}
	if err := publisher.Run(ctx); err != nil {
		return err
	}
	fmt.Printf("Commit %s. To install or upgrade: kubectl apply -f %s\n", s.catalogDir, filepath.Join(s.distDir, "shipkeeper-olm.yaml"))
	return nil
}

func writeCommunityOperator(ctx context.Context, s settings) error {
	return publish.Community(ctx, s.catalogDir, s.version, s.credits, filepath.Join(s.distDir, "community-operators"))
}

func writeInstaller(ctx context.Context, s settings) error {
	return installer(ctx, s, s.unpublished())
}

func writeChartPackage(ctx context.Context, s settings) error {
	return chartPackage(ctx, s, s.unpublished())
}

// installer writes config/default as one file, with the release's image.
func installer(ctx context.Context, s settings, release source.Release) error {
	objects, err := source.BuildWithImage(ctx, s.kustomize, filepath.Join(configDir, "default"), release.OperatorImage)
	if err != nil {
		return err
	}
	files := tree.Files{}
	if err := tree.AddYAML(files, fmt.Sprintf("%s-v%s.yaml", source.Package, release.Version), objects...); err != nil {
		return err
	}
	return files.Write(s.distDir)
}

func chartPackage(ctx context.Context, s settings, release source.Release) error {
	files, err := chart.Build(ctx, s.kustomize, configDir, chartDir, release)
	if err != nil {
		return err
	}
	dir, err := files.WriteTemp()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	_, err = command.Output(ctx, s.helm, "package", dir, "--destination", s.distDir)
	return err
}
