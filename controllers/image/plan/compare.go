package plan

import (
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// comparePods compares an image's pods with its target, and sets behind and outdated.
func (img *followedImage) comparePods() {
	if img.unknown {
		return
	}
	img.recordRevisions()
	img.recordPrunedBuilds()
	img.recordGoodBuild()
	behind := img.isBehind()
	for _, c := range img.evidence {
		if !img.isCronJob() && img.differsFromTarget(c.imageID(), c) {
			img.outdated++
		}
	}
	if img.unknown {
		return
	}
	switch img.behind = behind; {
	case behind:
		img.saved.Reached = nil
		img.copyBlocks()
	case img.outdated == 0 && len(img.evidence) > 0 && img.workload.RolledOut && img.record.Rollout == nil:
		if img.saved.Reached == nil {
			img.saved.Reached, img.saved.Obstacle = new(apiTime(img.now)), nil
		}
		img.releaseIfRecovered()
	}
}

// compare asks whether imageID is the given build, on the platform of a container's node.
func (img *followedImage) compare(imageID, build string, c podContainer) imageinfo.Answer {
	digest := digestOf(build)
	if digest != "" && digest == digestOf(imageID) {
		return imageinfo.Answer{Verdict: imageinfo.Same}
	}
	platform := img.queries.ask(PlatformsQuery{}).Platforms[c.pod.Spec.NodeName]
	answer := img.queries.ask(CompareQuery{Image: img.image, ImageID: imageID, Digest: digest, Platform: platform}).Registry
	img.pending = img.pending || answer.Pending
	return answer
}

func (img *followedImage) runsTarget(c podContainer) bool {
	answer := img.compare(c.imageID(), img.saved.Target, c)
	return img.accept(answer) && answer.Verdict == imageinfo.Same
}

// differsFromTarget compares imageID with the target on a container's node. If the registry cannot tell, they count as
// different, unless this pod was found to be current before.
func (img *followedImage) differsFromTarget(imageID string, c podContainer) bool {
	answer := img.compare(imageID, img.saved.Target, c)
	if !img.accept(answer) || answer.Verdict != imageinfo.Unknown {
		return answer.Verdict == imageinfo.Different
	}
	reached := img.saved.Reached
	return reached == nil || !c.hasDigest() && c.pod.CreationTimestamp.After(reached.Time)
}

// isBehind looks only at the current revision, because the pods of other revisions are being replaced.
func (img *followedImage) isBehind() bool {
	planned := img.plannedBuild()
	compared, behind := false, false
	for _, c := range img.evidence {
		imageID := c.imageID()
		switch {
		case c.pod.Spec.NodeName == "" || img.pin == "" && !img.isCurrent(c.revision):
			continue
		case img.pin != "" || planned != "" && img.missedAdmission(c):
			imageID = planned
		}
		compared = true
		if img.differsFromTarget(imageID, c) {
			behind = true
			if !c.hasDigest() && imageID != planned {
				img.confirmAfter = deadline.Latest(img.confirmAfter, endOfSecond(startedAt(c.status)))
			}
		}
	}
	if compared {
		return behind
	}
	// With no pod to compare, wait for the first one, unless its build is known or no pod is coming.
	known := planned != "" || img.isCronJob() || img.workload.Replicas == 0
	return known && digestOf(planned) != digestOf(img.saved.Target) && img.saved.Reached == nil
}

// plannedBuild is the build that admission gives the next pod of the current revision, or "".
func (img *followedImage) plannedBuild() string {
	if known := revisionBuild(img.saved, img.revision); known != nil && img.pin == "" {
		return known.Build
	}
	return img.pin
}

// missedAdmission tells whether the webhook should have given a container a digest, and did not.
func (img *followedImage) missedAdmission(c podContainer) bool {
	build, change := c.pin, diagnosis.ExpectedChange{Made: func(*corev1.Pod) bool { return c.hasDigest() }}
	if known := revisionBuild(img.saved, c.revision); known != nil && build == "" {
		build, change.Since = known.Build, known.Since.Time
	}
	return img.hasWebhook && build != "" && diagnosis.MissedAdmission(c.pod, change) && prunedBuild(img.saved, build) == nil
}
