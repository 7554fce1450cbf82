package image

import (
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// gatherTime is how long a workload's other images get to move too, so that one rollout covers them all.
const gatherTime = 10 * time.Second

// obstacle says why the workload's template is not to be written now, or returns "".
func (d *decision) obstacle() string {
	switch w := d.workload; {
	case w.Paused && d.isCronJob():
		return "it is suspended: resume it"
	case w.Paused:
		return "it is paused: resume it"
	case w.Replicas == 0 && !d.isCronJob():
		return "it is scaled to zero: it is updated once it has pods"
	}
	return ""
}

func (d *decision) cannotPin() bool {
	return d.noAdmission && d.writeTo == v1alpha1.WriteToPods
}

// deliver starts a rollout, which takes the place of one under way: the new image may be the fix.
func (d *decision) deliver() {
	due := where(d.images, func(img *followed) bool { return img.behind && img.memory.Hold == nil })
	if len(due) == 0 || d.edit != nil || d.obstacle() != "" || d.cannotPin() {
		return
	}
	due, ripe := d.ripen(due)
	open, opens := d.windows.open(d.now)
	own := d.rollout()
	switch {
	case d.now.Before(ripe):
		d.waiting = "until " + clock(ripe) + ", for minAge"
		d.wakeAt(ripe)
	case !open:
		d.waiting = "for the window at " + clock(opens)
		d.wakeAt(opens)
	case !d.policy.Acts():
	case own == nil && d.record.Rollout != nil:
		d.waiting = "for the rollout of ImageWatch " + d.record.Rollout.Policy
	case !d.confirmed(due, ripe):
		d.waiting = "for one more check of the registry"
	case !d.workload.Observed:
		d.waiting = "for the workload's controller to see its last change"
		// The check annotation is itself such a change, and whoever set it wants the answer that follows.
		if patience := d.asked.Add(spreadTime); d.now.Before(patience) {
			d.pending = true
			d.wakeAt(patience)
		}
	case d.noSlot:
		d.waiting = fmt.Sprintf("for its turn: maxConcurrent is %d", d.maxConcurrent)
	default:
		d.begin(due, own)
	}
}

// ripen returns the images that come of age together with the first, and when all of those have.
func (d *decision) ripen(due []*followed) ([]*followed, time.Time) {
	if d.minAge == 0 {
		return due, time.Time{}
	}
	ripeAt := func(img *followed) time.Time { return afterSecond(img.memory.Since.Add(d.minAge)) }
	slices.SortStableFunc(due, func(a, b *followed) int { return ripeAt(a).Compare(ripeAt(b)) })
	last := deadline.Latest(ripeAt(due[0]).Add(d.interval+gatherTime), d.now)
	due = where(due, func(img *followed) bool { return !ripeAt(img).After(last) })
	return due, ripeAt(due[len(due)-1])
}

// confirmed tells whether every answer is recent enough to act on.
func (d *decision) confirmed(due []*followed, ripe time.Time) bool {
	after := ripe
	for _, img := range due {
		after = deadline.Latest(after, img.confirmAfter)
		if len(d.images) > 1 {
			after = deadline.Latest(after, img.memory.Since.Add(min(d.interval, gatherTime)))
		}
		if released := img.memory.Released; released != nil {
			// The workload that blocked the digest may have let go because it saw the tag move first.
			after = deadline.Latest(after, afterSecond(released.Time))
		}
	}
	for _, img := range d.images {
		if img.err == nil && !img.answer.Pending {
			d.checkedSince(img, after)
		}
	}
	return !d.pending
}

func (d *decision) begin(due []*followed, earlier *v1alpha1.ImageRollout) {
	d.cutProbationShort()
	r := &v1alpha1.ImageRollout{
		Policy: d.policy.Key.String(), Phase: v1alpha1.RolloutDelivering, Since: stored(d.now),
		Stamp: d.newStamp(), PreviousStamp: d.stamp(), WasHealthy: healthy(d.active, d.now),
	}
	if earlier != nil && earlier.Phase != v1alpha1.RolloutReplacing {
		r.WasHealthy, r.Edited = earlier.WasHealthy, earlier.Edited
		if earlier.Phase == v1alpha1.RolloutDelivering {
			// A rollback goes to before both, as the earlier one has proved nothing.
			r.Changes, r.PreviousStamp = earlier.Changes, earlier.PreviousStamp
		}
	}
	for _, img := range d.images {
		d.noteGoodNodes(img)
		i := slices.IndexFunc(r.Changes, func(c v1alpha1.ImageChange) bool { return c.Image == img.written })
		to, kept := img.memory.Target, !slices.Contains(due, img)
		if kept {
			if to = d.buildToKeep(img); to == "" || i >= 0 {
				continue
			}
		}
		if i < 0 {
			i, r.Changes = len(r.Changes), append(r.Changes, v1alpha1.ImageChange{Image: img.written, From: img.pin, FromLabels: img.labels})
		}
		r.Changes[i].To, r.Changes[i].ToLabels, r.Changes[i].Kept = to, d.labelsFor(img, to), kept
	}
	d.record.Rollout, d.removals, d.needsSlot = r, nil, true
	d.restartClock()
	d.send(r)
}

// buildToKeep returns the pin to write for an image that is not due, or "" if it needs none.
func (d *decision) buildToKeep(img *followed) string {
	switch known := revisionBuild(img.memory, d.revision); {
	case img.pin != "" && img.labels == "" && d.labelsFor(img, img.pin) != "":
		// Release 0.1.0 wrote this pin, with no labels.
		return img.pin
	case img.pin == "" && known != nil && prunedBuild(img.memory, known.Build) == nil:
		// Without a pin, the new revision would get whatever the tag names by now.
		return known.Build
	}
	return ""
}

// labelsFor says whether a new pin goes into the labels too. Under writeTo: Template they keep the build if an apply
// puts the image field back. That needs the webhook, and must not overrule a version that the manifest names.
func (d *decision) labelsFor(img *followed, build string) v1alpha1.PinLabels {
	if build == "" || d.writeTo == v1alpha1.WriteToTemplate && (d.noAdmission || !hasWrittenTag(img.written, build)) {
		return ""
	}
	return v1alpha1.PinLabelsToo
}

func (d *decision) stamp() string {
	return d.workload.Template.Annotations[d.restartAnnotation]
}

// newStamp always changes the template.
func (d *decision) newStamp() string {
	if clock(d.now) == d.stamp() {
		return clock(afterSecond(d.now))
	}
	return clock(d.now)
}

func (d *decision) send(r *v1alpha1.ImageRollout) {
	d.edit = &edit{changes: r.Changes, writeTo: d.writeTo, annotation: d.restartAnnotation, stamp: r.Stamp}
}

func clock(t time.Time) string {
	return t.UTC().Format(time.RFC3339)
}
