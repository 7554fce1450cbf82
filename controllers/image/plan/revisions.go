package plan

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// recordRevisions records which build each revision without a pin runs, so that admission can start its new pods on that.
func (img *followedImage) recordRevisions() {
	saved := img.saved
	var revisions []string
	for _, c := range img.evidence {
		if c.pin == "" && !slices.Contains(revisions, c.revision) {
			revisions = append(revisions, c.revision)
		}
	}
	for _, revision := range revisions[max(0, len(revisions)-historyLimit/2):] {
		containers := filter.Keep(img.evidence, func(c podContainer) bool { return c.pin == "" && c.revision == revision })
		switch known := revisionBuild(saved, revision); {
		case known == nil:
			// The oldest ready pod stands for the revision, or the oldest pod if none is ready.
			oldest := containers[max(0, slices.IndexFunc(containers, func(c podContainer) bool { return workload.Ready(c.pod) }))]
			if build := img.buildOf(oldest); build != "" {
				saved.Revisions = appendBounded(saved.Revisions, v1alpha1.KnownBuild{Revision: revision, Build: build, Since: apiTime(img.now)})
			}
		case saved.Hold == nil && filter.All(containers, img.runsTarget):
			known.Build = img.image.With(img.image.Tag, digestOf(saved.Target))
		}
	}
}

// buildOf returns a build that starts a new pod on what a container runs, or "" if there is none.
func (img *followedImage) buildOf(c podContainer) string {
	if img.runsTarget(c) {
		return img.image.With(img.image.Tag, digestOf(img.saved.Target))
	}
	id, _ := imageinfo.ParseImageID(c.imageID())
	if img.unknown || id.Repository == "" {
		return ""
	}
	answer := img.askDigest(id.Digest, time.Time{})
	switch {
	case answer.Err.Unpullable() && id.Repository == img.image.Repository():
		// The nodes that run it have a copy, which a rollback may need.
		return img.image.With(img.image.Tag, id.Digest)
	case answer.Err.Unpullable() || !img.accept(answer):
		return ""
	}
	// CRI-O may report one platform's image out of an index, which the other platforms cannot run.
	if img.answer.Index && !answer.Index && !img.queries.ask(SinglePlatformQuery{}).Yes {
		return ""
	}
	return img.image.With(img.image.Tag, id.Digest)
}

// recordGoodBuild records the build that a rollback would return to.
func (img *followedImage) recordGoodBuild() {
	if img.record.Rollout != nil || img.record.Probation != nil {
		return
	}
	if img.isCronJob() {
		if build := img.plannedBuild(); build != "" && img.lastJobResult() == jobSucceeded {
			img.saved.Good = build
		}
		return
	}
	for _, c := range img.evidence {
		if !workload.Ready(c.pod) || c.status.RestartCount > 0 && !isStable(c.pod, img.now) || img.missedAdmission(c) {
			continue
		}
		build := c.pin
		if known := revisionBuild(img.saved, c.revision); known != nil && build == "" {
			build = known.Build
		}
		if build != "" && (img.saved.Hold == nil || digestOf(build) != digestOf(img.saved.Target)) {
			img.saved.Good = build
			return
		}
	}
}
