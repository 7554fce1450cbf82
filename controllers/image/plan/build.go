package plan

import (
	"slices"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// The functions in this file take a build that has passed checkBuild, or "".

func digestOf(build string) string {
	_, digest, _ := strings.Cut(build, "@")
	return digest
}

func withoutDigest(build string) string {
	tagged, _, _ := strings.Cut(build, "@")
	return tagged
}

func tagOf(build string) string {
	tagged := withoutDigest(build)
	return tagged[strings.LastIndex(tagged, ":")+1:]
}

// shorten cuts the digest to 12 characters, for messages.
func shorten(build string) string {
	const shown = len("sha256:") + 12
	if digest := digestOf(build); len(digest) > shown {
		return withoutDigest(build) + "@" + digest[:shown]
	}
	return build
}

// changedBuilds returns the changes that give pods another build.
func changedBuilds(changes []v1alpha1.ImageChange) []v1alpha1.ImageChange {
	return filter.Keep(changes, func(c v1alpha1.ImageChange) bool { return !c.Kept })
}

func describe(changes []v1alpha1.ImageChange) string {
	changes = changedBuilds(changes)
	names := make([]string, len(changes))
	for i, change := range changes {
		if names[i] = shorten(change.To); change.To == "" {
			names[i] = "the earlier build of " + change.Image
		}
	}
	return strings.Join(names, ", ")
}

func revisionBuild(saved *v1alpha1.FollowedImage, revision string) *v1alpha1.KnownBuild {
	if i := slices.IndexFunc(saved.Revisions, func(b v1alpha1.KnownBuild) bool { return b.Revision == revision }); i >= 0 {
		return &saved.Revisions[i]
	}
	return nil
}

func prunedBuild(saved *v1alpha1.FollowedImage, build string) *v1alpha1.KnownBuild {
	if i := slices.IndexFunc(saved.Pruned, func(b v1alpha1.KnownBuild) bool { return digestOf(b.Build) == digestOf(build) }); i >= 0 {
		return &saved.Pruned[i]
	}
	return nil
}

// isRejected tells whether the target must not run: it failed here or in another workload, or someone undid it.
func isRejected(saved *v1alpha1.FollowedImage) bool {
	return saved.Hold != nil && saved.Hold.State != v1alpha1.StateNotDelivered && saved.Hold.State != v1alpha1.StateFailed
}

// avoidsTag tells whether the tag may name a build that must not run, so that a new pod is never left to pull it.
func avoidsTag(saved *v1alpha1.FollowedImage) bool { return saved.Gated || isRejected(saved) }

// imageForNewPod returns the image for a new pod of a revision with the given pin, or "" to leave it as written.
// If that is a pruned build, only a node that has a copy can run it.
func imageForNewPod(saved *v1alpha1.FollowedImage, pin, revision string) string {
	build := pin
	switch known := revisionBuild(saved, revision); {
	case pin != "":
	case known != nil:
		build = known.Build
	case saved.Gated:
		build = lastBuildOfWrittenTag(saved)
	case saved.Hold == nil:
	case saved.Hold.State != v1alpha1.StateReverted || saved.Good != saved.Target && hasWrittenTag(saved.Image, saved.Good):
		// The tag would give a new revision the build that failed, or that someone undid.
		build = saved.Good
	}
	sameTag := tagOf(saved.Target) == tagOf(build)
	switch {
	case prunedBuild(saved, build) == nil, saved.Gated, sameTag && isRejected(saved):
		return build
	case sameTag && saved.Hold == nil && prunedBuild(saved, saved.Target) == nil:
		// A node may hold a far older image under the bare tag.
		return saved.Target
	}
	return withoutDigest(build)
}

// lastBuildOfWrittenTag returns the build that the workload last ran under the image's own tag, or "". It returns a rejected one only if
// there is no other, because even that is better than one that has passed no gate.
func lastBuildOfWrittenTag(saved *v1alpha1.FollowedImage) (rejected string) {
	for _, build := range slices.Backward(KnownBuilds(saved)) {
		switch {
		case !hasWrittenTag(saved.Image, build):
		case isRejected(saved) && digestOf(build) == digestOf(saved.Target):
			rejected = build
		default:
			return build
		}
	}
	return rejected
}

// hasWrittenTag is false for a build that a semver or pattern rule has moved to another tag than the image's own.
func hasWrittenTag(written, build string) bool {
	image, _ := imageinfo.ParseImage(written)
	return tagOf(build) == image.Tag
}
