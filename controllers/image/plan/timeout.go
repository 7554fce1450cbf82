package plan

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// This file decides when a rollout's time counts against rollback.timeout, and when the rollout holds a slot.

// pauseGrace is how long a paused rollout keeps its slot, so that its first pods can fail before the next rollout starts.
const pauseGrace = time.Minute

// timedOut starts the timeout if it is not running, and tells whether it has passed. It never passes while the workload's
// controller has not seen the template, because no pod could show whether the image works. It starts again if the operator has not seen
// the cluster for all of it.
func (r *rollout) timedOut() bool {
	until, timeout := r.record.JudgingUntil, r.rules.timeout
	if until == nil || until.Sub(r.now) > timeout+maxClockSkew || until.Sub(r.watchingSince) < timeout || !r.workload.Observed && until.Sub(r.now) < timeout/2 {
		r.restartTimeout()
	}
	return !r.now.Before(r.record.JudgingUntil.Time)
}

func (r *rollout) restartTimeout() {
	r.record.JudgingUntil = new(apiTime(endOfSecond(r.now.Add(r.rules.timeout))))
}

// isUnobserved tells whether the workload's controller has not seen the template for the whole timeout.
func (r *rollout) isUnobserved() bool {
	started := slices.ContainsFunc(changedBuilds(r.Changes), func(change v1alpha1.ImageChange) bool {
		return r.Phase == v1alpha1.RolloutDelivering &&
			slices.ContainsFunc(r.followed(change.Image).containers, func(c podContainer) bool { return c.pin == change.To })
	})
	return !r.workload.Observed && !started && r.Applied != nil && r.now.Sub(r.Applied.Time) >= r.rules.timeout
}

// pause stops the timeout. A rollout that waits for a person also gives up its slot, because that may take days.
func (r *rollout) pause(waitsForPerson bool) {
	if !waitsForPerson {
		r.resume()
	} else if r.PausedSince == nil || r.PausedSince.Sub(r.now) > maxClockSkew {
		r.PausedSince = new(apiTime(r.now))
	}
	r.record.JudgingUntil = nil
	if r.PausedSince == nil || r.SlotReleased {
		return
	}
	release := r.PausedSince.Add(min(pauseGrace, r.rules.timeout))
	if r.SlotReleased = !r.now.Before(release); !r.SlotReleased {
		r.requeueBy(release)
	}
}

// stall reports a delivery that makes no progress, and frees its slot. Its pin stays in the template, so it is verified
// again as soon as it creates another pod.
func (r *rollout) stall(ready int, why string) {
	r.holdAsNotDelivered(why)
	r.Stalled, r.SlotReleased, r.Ready, r.record.JudgingUntil = true, true, int32(ready), nil
}

// resume takes a slot again, even above maxConcurrent, because the workload's controller does not wait for one.
func (r *rollout) resume() {
	for _, img := range r.imagesOnTarget() {
		if r.Stalled && img.hasHold(v1alpha1.StateNotDelivered) {
			img.saved.Hold = nil
		}
	}
	r.PausedSince, r.Stalled, r.SlotReleased, r.Pod = nil, false, false, ""
}
