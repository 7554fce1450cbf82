package plan

import (
	"fmt"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// rolloutCheckInterval is how often a rollout is checked, because time alone can make it succeed or fail.
const rolloutCheckInterval = 2 * time.Second

// rollout is a delivery, a rollback or the replacement of a pod, as the draft's record holds it.
type rollout struct {
	*draft
	*v1alpha1.ImageRollout
}

// advanceRollout takes the rollout in progress one step further.
func advanceRollout(d *draft) {
	r := d.rollout()
	if r == nil {
		checkProbation(d)
		return
	}
	if r.Since.Sub(d.now) > maxClockSkew {
		// Otherwise a record that was edited by hand could hold its slot for ever.
		r.Since = apiTime(d.now)
	}
	switch {
	case r.Phase == v1alpha1.RolloutReplacing:
		r.verifyReplacement()
	case r.Applied == nil:
		r.retryPatch()
	case d.workload.Replicas == 0:
		r.end()
	case d.workload.Paused:
		r.pause(true)
		return
	case r.Phase == v1alpha1.RolloutRollingBack:
		r.resume()
		r.verifyRollback()
	default:
		r.verifyDelivery()
	}
	if r := d.rollout(); r != nil && !r.SlotReleased && d.edit == nil && !d.entry.Preview() {
		d.requeueBy(d.now.Add(rolloutCheckInterval))
	}
}

func (r *rollout) end() { r.record.Rollout = nil }

func (r *rollout) patchTemplate() {
	r.edit = &templateEdit{
		changes: r.Changes, writeTo: r.rules.writeTo, annotation: r.rules.restartAnnotation, stamp: r.Stamp,
		isRollback: r.Phase == v1alpha1.RolloutRollingBack, changeCause: r.changeCause(),
	}
}

// templateStamp is the value of the template's restart annotation.
func (r *rollout) templateStamp() string {
	return r.workload.Template.Annotations[r.rules.restartAnnotation]
}

// newStamp always differs from the template's.
func (r *rollout) newStamp() string {
	if text.Time(r.now) == r.templateStamp() {
		return text.Time(endOfSecond(r.now))
	}
	return text.Time(r.now)
}

// noticePatch marks the rollout as applied once the template has its pins. This is also how a new leader learns whether
// the last one made the patch.
func (r *rollout) noticePatch() {
	if r.Phase == v1alpha1.RolloutReplacing {
		return
	}
	r.Changes = filter.Keep(r.Changes, func(c v1alpha1.ImageChange) bool { return r.followed(c.Image) != nil })
	if len(changedBuilds(r.Changes)) == 0 {
		r.end()
		return
	}
	if r.Applied != nil || r.templateStamp() != r.Stamp || !filter.All(r.Changes, func(c v1alpha1.ImageChange) bool { return r.followed(c.Image).pin == c.To }) {
		return
	}
	r.Applied, r.Template = new(apiTime(r.now)), r.workload.TemplateHash
	r.Settings, r.Resources = templateHashes(r.workload, r.rules.restartAnnotation)
	r.record.Generation, r.record.Written = r.workload.TemplateOwner().Object.GetGeneration(), apiTime(r.now)
	r.restartTimeout()
	for _, change := range r.Changes {
		r.followed(change.Image).saved.Pin = change.To
	}
	if r.isCronJob() {
		r.recordBuildsForJobs()
	}
	switch builds := describe(r.Changes); {
	case r.Phase == v1alpha1.RolloutRollingBack:
	case r.isCronJob():
		r.record.Rollout, r.record.Probation = nil, r.ImageRollout
		r.addEvent(action.Normal(v1alpha1.ReasonDelivered, "The next Job runs %s", builds).As(r.deliveryStep(v1alpha1.ResultSucceeded)))
	case r.workload.OnDelete:
		r.end()
		r.addEvent(action.Normal(v1alpha1.ReasonDelivering, "Each pod that is deleted comes back on %s", builds).As(r.deliveryStep(v1alpha1.ResultSucceeded)))
	case r.Repeated:
		r.addEvent(action.Warning(v1alpha1.ReasonDelivering, "Pods came up on another build, so rolling once more to %s", builds))
	default:
		r.addEvent(action.Normal(v1alpha1.ReasonDelivering, "Rolling to %s", builds).As(r.deliveryStep(v1alpha1.ResultInProgress)))
	}
}

// retryPatch plans the patch that the record describes, unless the delivery is no longer wanted.
func (r *rollout) retryPatch() {
	if r.Phase == v1alpha1.RolloutRollingBack {
		r.patchTemplate()
		return
	}
	open, _ := r.rules.windows.Open(r.now)
	open = open || r.holdRequest.active
	wanted := filter.All(changedBuilds(r.Changes), func(c v1alpha1.ImageChange) bool {
		img := r.followed(c.Image)
		return c.To != "" && (img.pin == c.To || img.saved.Hold == nil && img.gate == nil && img.saved.Target == c.To)
	})
	switch {
	case r.state.patchFailed && r.now.Sub(r.Since.Time) >= r.rules.timeout:
		r.giveUp("the template could not be written, as the operator's log explains")
	case wanted && (open || r.Repeated) && r.whyPaused() == "" && !r.frozen:
		r.patchTemplate()
	default:
		r.end()
	}
}

// imagesOnTarget returns the images for which the rollout delivers what is still the target.
func (r *rollout) imagesOnTarget() []*followedImage {
	var images []*followedImage
	for _, change := range changedBuilds(r.Changes) {
		if img := r.followed(change.Image); digestOf(img.saved.Target) == digestOf(change.To) {
			images = append(images, img)
		}
	}
	return images
}

// giveUp ends a delivery that did not arrive, through no fault of the image.
func (r *rollout) giveUp(cause string) {
	r.holdAsNotDelivered(cause + ". Once that is mended, set " + v1alpha1.RetryAnnotation)
	r.end()
}

func (r *rollout) holdAsNotDelivered(cause string) {
	message := fmt.Sprintf("%s did not arrive: %s", describe(r.Changes), cause)
	for _, img := range r.imagesOnTarget() {
		img.hold(v1alpha1.StateNotDelivered, message)
	}
	r.addEvent(action.Warning(v1alpha1.ReasonNotDelivered, "%s", message).As(r.resultStep(v1alpha1.ResultFailed)))
}
