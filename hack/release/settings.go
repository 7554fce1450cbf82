package main

import (
	"errors"
	"fmt"

	"github.com/blang/semver/v4"
	"github.com/distribution/reference"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/publish"
	"shipkeeper.dev/shipkeeper/hack/release/source"
)

// settings holds the variables that hack/make/release.mk documents.
type settings struct {
	version, lastRelease              semver.Version
	channels                          source.Channels
	imageTagBase, image, bundleImage  string
	platforms, catalogPlatforms       []v1.Platform
	credits                           source.Credits
	catalogDir, distDir               string
	kustomize, helm, operatorSDK, opm string
}

func readSettings(getenv func(string) string) (settings, error) {
	var errs []error
	required := func(name string) string {
		if getenv(name) == "" {
			errs = append(errs, fmt.Errorf("%s is empty", name))
		}
		return getenv(name)
	}
	image := func(name string) string {
		if _, err := reference.ParseNormalizedNamed(getenv(name)); err != nil {
			errs = append(errs, fmt.Errorf("%s %q is not an image reference: %w", name, getenv(name), err))
		}
		return getenv(name)
	}
	s := settings{
		imageTagBase: required("IMAGE_TAG_BASE"),
		image:        image("IMG"),
		bundleImage:  image("BUNDLE_IMG"),
		catalogDir:   required("CATALOG_DIR"),
		distDir:      required("DIST_DIR"),
		kustomize:    required("KUSTOMIZE"),
		helm:         required("HELM"),
		operatorSDK:  required("OPERATOR_SDK"),
		opm:          required("OPM"),
	}
	if text := getenv("LAST_RELEASE"); text != "" {
		var err error
		if s.lastRelease, err = semver.Parse(text); err != nil {
			errs = append(errs, fmt.Errorf("the version %q in hack/release/last-release is not MAJOR.MINOR.PATCH", text))
		}
	}
	var versionErr, channelsErr, platformsErr, catalogPlatformsErr, creditsErr error
	s.version, versionErr = source.ParseVersion(getenv("VERSION"))
	s.channels, channelsErr = source.ParseChannels(getenv("CHANNELS"), getenv("DEFAULT_CHANNEL"))
	if s.platforms, platformsErr = publish.ParsePlatforms(getenv("PLATFORMS")); platformsErr == nil {
		s.catalogPlatforms, catalogPlatformsErr = publish.ParsePlatforms(getenv("CATALOG_PLATFORMS"))
	}
	s.credits, creditsErr = source.ParseCredits(getenv("MAINTAINER"), getenv("REPOSITORY"))
	return s, errors.Join(append(errs, versionErr, channelsErr, platformsErr, catalogPlatformsErr, creditsErr)...)
}

// unpublished describes the version with the images that the variables name. It does not ask a registry for their digests.
func (s settings) unpublished() source.Release {
	return source.Release{
		Version:        s.version,
		Channels:       s.channels,
		OperatorImage:  s.image,
		ScorecardImage: fmt.Sprintf("%s-scorecard:v%s", s.imageTagBase, s.version),
		Architectures:  []string{"amd64", "arm64"},
		Credits:        s.credits,
	}
}

func (s settings) bundleGenerator() bundle.Generator {
	return bundle.Generator{Root: ".", Kustomize: s.kustomize, OperatorSDK: s.operatorSDK}
}
