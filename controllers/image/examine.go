package image

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// spreadTime is how long a record may take to reach every replica's admission.
const spreadTime = 5 * time.Second

// examine sets an image's pods against its target.
func (d *decision) examine(img *followed) {
	if img.unsure {
		return
	}
	d.learnRevisions(img)
	d.notePruned(img)
	d.learnGood(img)
	behind := d.isBehind(img)
	for _, r := range img.evidence {
		if !d.isCronJob() && d.stale(img, r.id(), r) {
			img.outdated++
		}
	}
	if img.unsure {
		return
	}
	switch img.behind = behind; {
	case behind:
		img.memory.Reached = nil
		d.noteBlocks(img)
	case img.outdated == 0 && len(img.evidence) > 0 && d.workload.RolledOut && d.record.Rollout == nil:
		if img.memory.Reached == nil {
			img.memory.Reached = new(stored(d.now))
		}
		d.noteRecovery(img)
	}
}

// stale tells whether id differs from the target where r runs. If the registry cannot tell, it does,
// unless this very pod was found current before.
func (d *decision) stale(img *followed, id string, r run) bool {
	answer := d.compare(img, id, img.memory.Target, r.pod.Spec.NodeName)
	if !d.usable(img, answer) || answer.Verdict != imageinfo.Unknown {
		return answer.Verdict == imageinfo.Different
	}
	reached := img.memory.Reached
	return reached == nil || !r.pinned() && r.pod.CreationTimestamp.After(reached.Time)
}

// isBehind looks only at the current revision: the pods of another are on their way out.
func (d *decision) isBehind(img *followed) bool {
	planned := img.pin
	if known := revisionBuild(img.memory, d.revision); known != nil && planned == "" {
		planned = known.Build
	}
	judged, behind := false, false
	for _, r := range img.evidence {
		id := r.id()
		switch {
		case r.pod.Spec.NodeName == "" || img.pin == "" && !d.isCurrent(r.revision):
			continue
		case img.pin != "" || planned != "" && d.slipped(img, r):
			id = planned
		}
		judged = true
		if d.stale(img, id, r) {
			behind = true
			if !r.pinned() && id != planned {
				img.confirmAfter = deadline.Latest(img.confirmAfter, afterSecond(startedAt(r.status)))
			}
		}
	}
	if judged {
		return behind
	}
	// A first pod is worth waiting for, unless none is coming.
	known := planned != "" || d.isCronJob() || d.workload.Replicas == 0
	return known && digestOf(planned) != digestOf(img.memory.Target) && img.memory.Reached == nil
}

// slipped tells whether admission should have pinned a container, and did not.
func (d *decision) slipped(img *followed, r run) bool {
	if r.pinned() || d.noAdmission {
		return false
	}
	if r.pin != "" {
		return prunedBuild(img.memory, r.pin) == nil
	}
	known := revisionBuild(img.memory, r.revision)
	return known != nil && prunedBuild(img.memory, known.Build) == nil && r.pod.CreationTimestamp.After(known.Since.Add(spreadTime))
}

// learnRevisions records what each revision without a pin runs, for admission to start its new pods on.
func (d *decision) learnRevisions(img *followed) {
	memory := img.memory
	var revisions []string
	for _, r := range img.evidence {
		if r.pin == "" && !slices.Contains(revisions, r.revision) {
			revisions = append(revisions, r.revision)
		}
	}
	for _, revision := range revisions[max(0, len(revisions)-history/2):] {
		runs := where(img.evidence, func(r run) bool { return r.pin == "" && r.revision == revision })
		// The oldest pod that works speaks for the revision.
		speaker := runs[max(0, slices.IndexFunc(runs, func(r run) bool { return workload.Ready(r.pod) }))]
		switch known := revisionBuild(memory, revision); {
		case known == nil:
			if build := d.buildOf(img, speaker); build != "" {
				memory.Revisions = appendBounded(memory.Revisions, v1alpha1.KnownBuild{Revision: revision, Build: build, Since: stored(d.now)})
			}
		case memory.Hold == nil && every(runs, func(r run) bool { return d.onTarget(img, r) }):
			known.Build = img.image.With(img.image.Tag, digestOf(memory.Target))
		}
	}
}

func (d *decision) onTarget(img *followed, r run) bool {
	answer := d.compare(img, r.id(), img.memory.Target, r.pod.Spec.NodeName)
	return d.usable(img, answer) && answer.Verdict == imageinfo.Same
}

// buildOf returns a name under which a new pod can start on what a container runs, or "" if there is none.
func (d *decision) buildOf(img *followed, r run) string {
	if d.onTarget(img, r) {
		return img.image.With(img.image.Tag, digestOf(img.memory.Target))
	}
	id, _ := imageinfo.ParseImageID(r.id())
	if img.unsure || id.Repository == "" {
		return ""
	}
	answer := d.world.exists(img.image, id.Digest, time.Time{})
	switch {
	case answer.Err.Unpullable() && id.Repository == img.image.Repository():
		// The nodes that run it have a copy, which a rollback may need.
		return img.image.With(img.image.Tag, id.Digest)
	case answer.Err.Unpullable() || !d.usable(img, answer):
		return ""
	}
	// CRI-O may report one platform's image out of an index, which is no good on the others.
	if img.answer.Index && !answer.Index && !d.world.onePlatform() {
		return ""
	}
	return img.image.With(img.image.Tag, id.Digest)
}

// learnGood notes the build that a rollback would return to.
func (d *decision) learnGood(img *followed) {
	if d.record.Rollout != nil || d.record.Probation != nil {
		return
	}
	for _, r := range img.evidence {
		if !workload.Ready(r.pod) || r.status.RestartCount > 0 && !steady(r.pod, d.now) || d.slipped(img, r) {
			continue
		}
		build := r.pin
		if known := revisionBuild(img.memory, r.revision); known != nil && build == "" {
			build = known.Build
		}
		if build != "" && (img.memory.Hold == nil || digestOf(build) != digestOf(img.memory.Target)) {
			img.memory.Good = build
			return
		}
	}
}
