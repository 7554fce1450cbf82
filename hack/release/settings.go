package main

import (
	"errors"
	"fmt"

	"github.com/blang/semver/v4"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"shipkeeper.dev/shipkeeper/hack/release/publish"
	"shipkeeper.dev/shipkeeper/hack/release/source"
)

// settings holds the variables that hack/make/olm.mk documents.
type settings struct {
	version, lastRelease        semver.Version
	imageTagBase                string
	platforms, catalogPlatforms []v1.Platform
	credits                     source.Credits
	catalogDir, distDir         string
	kustomize, helm             string
}

func readSettings(getenv func(string) string) (settings, error) {
	var errs []error
	required := func(name string) string {
		if getenv(name) == "" {
			errs = append(errs, fmt.Errorf("%s is empty", name))
		}
		return getenv(name)
	}
	s := settings{
		imageTagBase: required("IMAGE_TAG_BASE"),
		catalogDir:   required("CATALOG_DIR"),
		distDir:      required("DIST_DIR"),
		kustomize:    required("KUSTOMIZE"),
		helm:         required("HELM"),
	}
	var versionErr, platformsErr, catalogPlatformsErr, creditsErr error
	s.version, versionErr = source.ParseVersion(getenv("VERSION"))
	if text := getenv("LAST_RELEASE"); text != "" {
		var err error
		if s.lastRelease, err = semver.Parse(text); err != nil {
			errs = append(errs, fmt.Errorf("the version %q in hack/release/last-release is not MAJOR.MINOR.PATCH", text))
		}
	}
	if s.platforms, platformsErr = publish.ParsePlatforms(getenv("PLATFORMS")); platformsErr == nil {
		s.catalogPlatforms, catalogPlatformsErr = publish.ParsePlatforms(getenv("CATALOG_PLATFORMS"))
	}
	s.credits, creditsErr = source.ParseCredits(getenv("MAINTAINER"), getenv("REPOSITORY"))
	return s, errors.Join(append(errs, versionErr, platformsErr, catalogPlatformsErr, creditsErr)...)
}

// unpublished describes the version by tag, without asking a registry.
func (s settings) unpublished() source.Release {
	release := source.Unpublished(s.version, s.imageTagBase)
	release.Credits = s.credits
	return release
}
