package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	imageplan "shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

func (s *session) holdCommand() *cobra.Command {
	var at string
	command := &cobra.Command{
		Use:               "hold KIND/NAME",
		Short:             "Keep a workload on the build that it runs, or send it back to an earlier one, until unhold",
		Example:           "  kubectl shipkeeper hold deploy/api\n  kubectl shipkeeper hold deploy/api --at sha256:5f1c0a7e9b42",
		Args:              oneObject,
		ValidArgsFunction: s.completeObjects(workloadPrefixes),
	}
	command.Flags().StringVar(&at, "at", "", "The digest of a build that the workload has run. kubectl shipkeeper images KIND/NAME lists them")
	command.RunE = s.connected(func(ctx context.Context, args []string) error {
		followed, err := s.imagesOf(ctx, args)
		if err != nil {
			return err
		}
		if command.Flags().Changed("at") {
			return s.holdAt(ctx, followed, at)
		}
		ref := followed[0].workload
		return s.editAnnotation(ctx, ref, v1alpha1.HoldAnnotation, func(value string) string {
			if imageplan.IsHeld(map[string]string{v1alpha1.HoldAnnotation: value}) {
				return value
			}
			return v1alpha1.HoldCurrent
		}, fmt.Sprintf("%s is held: it gets no new build until unhold.", ref))
	})
	return command
}

func (s *session) holdAt(ctx context.Context, followed []followedImage, typed string) error {
	ref := followed[0].workload
	var builds []string
	for _, f := range followed {
		builds = append(builds, imageplan.KnownBuilds(f.FollowedImage)...)
	}
	digest, err := findDigest(typed, builds)
	if errors.Is(err, errNoSuchBuild) {
		return fmt.Errorf("%s is not among the last builds that %s has run: kubectl shipkeeper images lists them if you name the workload", typed, ref)
	} else if err != nil {
		return err
	}
	// The digests of the workload's other images stay.
	var others []string
	for _, f := range followed {
		if known := imageplan.KnownBuilds(f.FollowedImage); !hasDigest(known, digest) {
			others = append(others, known...)
		}
	}
	return s.editAnnotation(ctx, ref, v1alpha1.HoldAnnotation, func(value string) string {
		return withDigest(filter.Keep(imageplan.SplitDigests(value), func(entry string) bool { return hasDigest(others, entry) }), digest)
	}, fmt.Sprintf("%s is held at %s until unhold. kubectl shipkeeper why shows its way there.", ref, digest))
}

func hasDigest(builds []string, digest string) bool {
	return slices.ContainsFunc(builds, func(build string) bool { return parseBuild(build).Digest == digest })
}

func (s *session) unholdCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "unhold KIND/NAME",
		Short:             "Let a workload that is held follow its ImageWatch again",
		Example:           "  kubectl shipkeeper unhold deploy/api",
		Args:              oneObject,
		ValidArgsFunction: s.completeObjects(workloadPrefixes),
		RunE: s.connected(func(ctx context.Context, args []string) error {
			ref, err := s.resolveWorkload(ctx, args)
			if err != nil {
				return err
			}
			return s.editAnnotation(ctx, ref, v1alpha1.HoldAnnotation, func(string) string { return "" }, fmt.Sprintf("%s is not held any more.", ref))
		}),
	}
}
