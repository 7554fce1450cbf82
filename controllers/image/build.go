package image

import (
	"slices"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// A build is an image written repository:tag@digest. The functions here take one that has been checked, or "".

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

// short keeps as much of the digest as people read.
func short(build string) string {
	const shown = len("sha256:") + 12
	if digest := digestOf(build); len(digest) > shown {
		return withoutDigest(build) + "@" + digest[:shown]
	}
	return build
}

// moving returns the changes that give pods another build.
func moving(changes []v1alpha1.ImageChange) []v1alpha1.ImageChange {
	return where(changes, func(c v1alpha1.ImageChange) bool { return !c.Kept })
}

func describe(changes []v1alpha1.ImageChange) string {
	changes = moving(changes)
	names := make([]string, len(changes))
	for i, change := range changes {
		if names[i] = short(change.To); change.To == "" {
			names[i] = "the earlier build of " + change.Image
		}
	}
	return strings.Join(names, ", ")
}

func revisionBuild(memory *v1alpha1.FollowedImage, revision string) *v1alpha1.KnownBuild {
	if i := slices.IndexFunc(memory.Revisions, func(b v1alpha1.KnownBuild) bool { return b.Revision == revision }); i >= 0 {
		return &memory.Revisions[i]
	}
	return nil
}

func prunedBuild(memory *v1alpha1.FollowedImage, build string) *v1alpha1.KnownBuild {
	if i := slices.IndexFunc(memory.Pruned, func(b v1alpha1.KnownBuild) bool { return digestOf(b.Build) == digestOf(build) }); i >= 0 {
		return &memory.Pruned[i]
	}
	return nil
}

// rejected tells whether the target must not run: it failed here or in another workload, or someone undid it.
func rejected(memory *v1alpha1.FollowedImage) bool {
	return memory.Hold != nil && memory.Hold.State != v1alpha1.StateNotDelivered && memory.Hold.State != v1alpha1.StateFailed
}

// startsOn returns the image for a new pod of a revision with the given pin, or "" to leave it as written.
// If that is a pruned build, only a node that has a copy can run it.
func startsOn(memory *v1alpha1.FollowedImage, pin, revision string) string {
	build := pin
	switch known := revisionBuild(memory, revision); {
	case pin != "":
	case known != nil:
		build = known.Build
	case memory.Hold == nil:
	case memory.Hold.State != v1alpha1.StateReverted || memory.Good != memory.Target && hasWrittenTag(memory.Image, memory.Good):
		// The tag would give a new revision the very build that failed, or that someone undid.
		build = memory.Good
	}
	sameTag := tagOf(memory.Target) == tagOf(build)
	switch {
	case prunedBuild(memory, build) == nil, sameTag && rejected(memory):
		return build
	case sameTag && memory.Hold == nil && prunedBuild(memory, memory.Target) == nil:
		// A node may hold a far older image under the bare tag.
		return memory.Target
	}
	return withoutDigest(build)
}

// hasWrittenTag is false for a build that a semver rule has moved to another tag than the image's own.
func hasWrittenTag(written, build string) bool {
	image, _ := imageinfo.ParseImage(written)
	return tagOf(build) == image.Tag
}
