package plan

import (
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	// batchWindow is how long a delivery waits for the workload's other tags to move, so that one rollout covers them all.
	batchWindow = 10 * time.Second
	// longestBatchWait ends that wait if the tags keep moving.
	longestBatchWait = 30 * time.Second
	// observeGrace is how long the answer to a check waits for the workload's controller to see the check annotation.
	observeGrace = 5 * time.Second
)

// startDelivery starts a rollout if an image is due. It replaces one in progress, because the new image may be the fix.
func startDelivery(d *draft) {
	due := dueImages(d)
	if len(due) == 0 || d.edit != nil || d.whyPaused() != "" || d.cannotPin() {
		return
	}
	// A person who sends a workload back to a build waits for no window and no outage.
	requested := due[0].requestedBuild != ""
	batchAt := nextToReachMinAge(d, due)
	open, opens := d.rules.windows.Open(d.now)
	switch {
	case !batchAt.IsZero():
		d.waitsFor = "until " + text.Time(batchAt) + ", for minAge"
		d.requeueBy(batchAt)
	case !open && !requested:
		d.waitsFor = "for the window at " + text.Time(opens)
		d.requeueBy(opens)
	case waitsForOutage(d, due) && !requested:
		d.waitsFor, d.waitCause = "for a shared outage to end. If it is the fix, set "+v1alpha1.RetryAnnotation, v1alpha1.CauseSharedOutage
		d.requeueBy(d.now.Add(diagnosis.OutagePoll))
	case !d.entry.Acts():
	case d.frozen:
		d.waitsFor = "for the freeze to end"
	case d.outage.Unknown:
		d.waitsFor, d.pending = "until the policy's other workloads have been looked at", true
		d.requeueBy(d.now.Add(diagnosis.OutageUnknownPoll))
	case d.rollout() == nil && d.record.Rollout != nil:
		d.waitsFor = "for the rollout of ImageWatch " + d.record.Rollout.Policy
	case !confirmTargets(d, due):
		d.waitsFor = "for one more check of the registry"
	case !d.workload.Observed:
		d.waitsFor = "for the workload's controller to see its last change"
		if until := d.state.checkRequestedAt.Add(observeGrace); d.now.Before(until) {
			d.pending = true
			d.requeueBy(until)
		}
	case d.atMaxConcurrent:
		d.waitsFor = fmt.Sprintf("for its turn: maxConcurrent is %d", d.rules.maxConcurrent)
	case d.atMaxDisruptions:
		d.waitsFor = "for its turn under the operator's --max-disruptions"
	default:
		beginRollout(d, due)
	}
}

// dueImages returns the images that only a delivery will bring to a target that has passed the gates.
func dueImages(d *draft) (due []*followedImage) {
	for _, img := range d.images {
		if img.behind && img.saved.Hold == nil && img.gate == nil {
			due = append(due, img)
			if img.saved.DueSince == nil {
				img.saved.DueSince = new(apiTime(d.now))
			}
		} else if !img.unknown {
			img.saved.DueSince = nil
		}
	}
	return due
}

func dueSince(due []*followedImage) (first time.Time) {
	for _, img := range due {
		first = deadline.Earliest(first, img.saved.DueSince.Time)
	}
	return first
}

// nextToReachMinAge returns when another image reaches minAge, if that is soon after the first one did. One rollout then covers both.
func nextToReachMinAge(d *draft, due []*followedImage) (next time.Time) {
	latest := dueSince(due).Add(d.rules.Interval + batchWindow)
	for _, img := range d.images {
		if g := img.waitingGate(); g != nil && g.stage == stageMinAge && !g.until.After(latest) && !slices.Contains(due, img) {
			next = deadline.Latest(next, g.until)
		}
	}
	return next
}

// confirmTargets tells whether every answer is recent enough to act on, and asks for a check where one is not.
func confirmTargets(d *draft, due []*followedImage) bool {
	var after time.Time
	latest := dueSince(due).Add(longestBatchWait)
	for _, img := range due {
		// The tag may have moved back just before the build was old enough, or the workload's other tags may be about to move.
		var settled time.Time
		if img.requestedBuild == "" {
			settled = img.oldEnoughAt(v1alpha1.Candidate{Since: img.saved.Since})
		}
		if len(d.images) > 1 && img.requestedBuild == "" {
			settled = deadline.Latest(settled, img.saved.Since.Add(min(d.rules.Interval, batchWindow)))
		}
		if settled.After(latest) {
			settled = latest
		}
		after = deadline.Latest(after, settled, img.confirmAfter)
		if released := img.saved.Released; released != nil {
			// The workload that blocked the digest may have stopped because it saw the tag move first.
			after = deadline.Latest(after, endOfSecond(released.Time))
		}
	}
	for _, img := range d.images {
		if img.err == nil && !img.answer.Pending {
			img.requireCheckSince(after)
		}
	}
	return !d.pending
}

func beginRollout(d *draft, due []*followedImage) {
	endProbationEarly(d)
	r := &rollout{d, &v1alpha1.ImageRollout{
		Policy: d.entry.Key.String(), Phase: v1alpha1.RolloutDelivering, Since: apiTime(d.now), WasHealthy: areHealthy(d.activePods, d.now),
	}}
	if d.isCronJob() {
		r.WasHealthy = jobsSucceeded(d, due)
	}
	r.Stamp, r.PreviousStamp = r.newStamp(), r.templateStamp()
	if earlier := d.rollout(); earlier != nil && earlier.Phase != v1alpha1.RolloutReplacing {
		r.WasHealthy, r.Edited = earlier.WasHealthy, earlier.Edited
		if earlier.Phase == v1alpha1.RolloutDelivering {
			// The earlier delivery was never verified, so a rollback returns to the template from before both.
			r.Changes, r.PreviousStamp = earlier.Changes, earlier.PreviousStamp
		}
	}
	for _, img := range d.images {
		img.recordGoodNodes()
		img.rememberGoodBuild()
		i := slices.IndexFunc(r.Changes, func(c v1alpha1.ImageChange) bool { return c.Image == img.written })
		to, kept := img.saved.Target, !slices.Contains(due, img)
		if kept {
			if to = img.buildToKeep(); to == "" || i >= 0 {
				continue
			}
		}
		if i < 0 {
			i, r.Changes = len(r.Changes), append(r.Changes, v1alpha1.ImageChange{Image: img.written, From: img.pin, FromLabels: img.labels})
		}
		r.Changes[i].To, r.Changes[i].ToLabels, r.Changes[i].Kept = to, img.labelsFor(to), kept
	}
	d.record.Rollout, d.removals, d.needsSlot = r.ImageRollout, nil, true
	r.restartTimeout()
	r.patchTemplate()
}

// buildToKeep returns the pin to write for an image that is not due, or "" if it needs none.
func (img *followedImage) buildToKeep() string {
	switch known := revisionBuild(img.saved, img.revision); {
	case img.pin != "" && img.labels == "" && img.labelsFor(img.pin) != "":
		// Release 0.1.0 wrote this pin, with no labels.
		return img.pin
	case img.pin == "" && known != nil && prunedBuild(img.saved, known.Build) == nil:
		// Without a pin, the new revision would get whatever the tag names by now.
		return known.Build
	}
	return ""
}

// labelsFor says whether a new pin goes into the labels too. Under writeTo: Template, the labels keep the build if an
// apply restores the image field. That needs the webhook, and must not override a version that the manifest names.
func (img *followedImage) labelsFor(build string) v1alpha1.PinLabels {
	if build == "" || img.rules.writeTo == v1alpha1.WriteToTemplate && (!img.hasWebhook || !hasWrittenTag(img.written, build)) {
		return ""
	}
	return v1alpha1.PinLabelsToo
}
