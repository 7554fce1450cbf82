package image

import (
	"fmt"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// judgeInterval is how often a rollout is looked at, as much of what decides it is the passing of time.
const judgeInterval = 2 * time.Second

// noteApplied finds the template to hold what the record says is to be written. This is also how a
// new leader learns whether the last one got as far as the patch.
func (d *decision) noteApplied() {
	r := d.rollout()
	if r == nil || r.Phase == v1alpha1.RolloutReplacing {
		return
	}
	if r.Changes = where(r.Changes, func(c v1alpha1.ImageChange) bool { return d.image(c.Image) != nil }); len(moving(r.Changes)) == 0 {
		d.record.Rollout = nil
		return
	}
	if r.Applied != nil || d.stamp() != r.Stamp || !every(r.Changes, func(c v1alpha1.ImageChange) bool { return d.image(c.Image).pin == c.To }) {
		return
	}
	r.Applied, r.Template = new(stored(d.now)), d.workload.TemplateHash
	r.Settings, r.Resources = d.templateHashes()
	d.record.Generation, d.record.Written = d.workload.TemplateOwner().Object.GetGeneration(), stored(d.now)
	d.restartClock()
	for _, change := range r.Changes {
		d.image(change.Image).memory.Pin = change.To
	}
	switch {
	case r.Phase == v1alpha1.RolloutRollingBack:
	case d.isCronJob():
		d.record.Rollout = nil
		d.keepForJobs(r)
		d.announce(v1alpha1.ReasonDelivered, "The next Job runs %s", describe(r.Changes))
	case d.workload.OnDelete:
		d.record.Rollout = nil
		d.announce(v1alpha1.ReasonDelivering, "Each pod that is deleted comes back on %s", describe(r.Changes))
	case r.Repeated:
		d.warn(v1alpha1.ReasonDelivering, "Pods came up on another build, so rolling once more to "+describe(r.Changes))
	default:
		d.announce(v1alpha1.ReasonDelivering, "Rolling to %s", describe(r.Changes))
	}
}

// keepForJobs starts a CronJob's pods on a delivered build even if its template loses all metadata, as it does when a
// manifest has an empty metadata key. A CronJob has no undo that this could be taken for.
func (d *decision) keepForJobs(r *v1alpha1.ImageRollout) {
	for _, change := range r.Changes {
		if change.ToLabels != "" {
			d.image(change.Image).memory.Revisions = []v1alpha1.KnownBuild{{Build: change.To, Since: stored(d.now)}}
		}
	}
}

// judge moves the action under way on.
func (d *decision) judge() {
	r := d.rollout()
	if r == nil {
		d.judgeProbation()
		return
	}
	if r.Since.Sub(d.now) > maxSkew {
		// Or a record written by hand could hold its slot for ever.
		r.Since = stored(d.now)
	}
	switch {
	case r.Phase == v1alpha1.RolloutReplacing:
		d.judgeReplacement(r)
	case r.Applied == nil:
		d.resend(r)
	case d.workload.Replicas == 0:
		d.record.Rollout = nil
	case d.workload.Paused:
		d.pause(r, true)
		return
	case r.Phase == v1alpha1.RolloutRollingBack:
		d.resume(r)
		d.judgeRollback(r)
	default:
		d.verify(r)
	}
	if r := d.rollout(); r != nil && !r.SlotReleased && d.edit == nil && d.policy.Acts() {
		d.wakeAt(d.now.Add(judgeInterval))
	}
}

// resend has the patch made that was saved, unless a delivery has since lost its grounds.
func (d *decision) resend(r *v1alpha1.ImageRollout) {
	if r.Phase == v1alpha1.RolloutRollingBack {
		d.send(r)
		return
	}
	open, _ := d.windows.open(d.now)
	wanted := every(moving(r.Changes), func(c v1alpha1.ImageChange) bool {
		img := d.image(c.Image)
		return c.To != "" && (img.pin == c.To || img.memory.Hold == nil && img.memory.Target == c.To)
	})
	switch {
	case d.refused && d.now.Sub(r.Since.Time) >= d.timeout:
		d.giveUp(r, "the template could not be written, as the operator's log explains")
	case wanted && (open || r.Repeated) && d.obstacle() == "":
		d.send(r)
	default:
		d.record.Rollout = nil
	}
}

// targets returns the images for which a rollout delivers what the tag still names.
func (d *decision) targets(r *v1alpha1.ImageRollout) []*followed {
	var images []*followed
	for _, change := range moving(r.Changes) {
		if img := d.image(change.Image); digestOf(img.memory.Target) == digestOf(change.To) {
			images = append(images, img)
		}
	}
	return images
}

// giveUp ends a delivery that did not arrive, through no fault of the image.
func (d *decision) giveUp(r *v1alpha1.ImageRollout, cause string) {
	d.notDelivered(r, cause+". Once that is mended, set "+v1alpha1.RetryAnnotation)
	d.record.Rollout = nil
}

func (d *decision) notDelivered(r *v1alpha1.ImageRollout, cause string) {
	message := fmt.Sprintf("%s did not arrive: %s", describe(r.Changes), cause)
	for _, img := range d.targets(r) {
		d.hold(img, v1alpha1.StateNotDelivered, message)
	}
	d.warn(v1alpha1.ReasonNotDelivered, message)
}
