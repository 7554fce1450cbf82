package image

import (
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// The functions here decide when a rollout's time counts against rollback.timeout, and when it holds a slot.

// pauseGrace is how long a paused rollout keeps its slot, so that its first pods can fail before the next rollout starts.
const pauseGrace = time.Minute

// expired starts the clock if it is not running, and tells whether the time is up. The time never runs out while the
// workload's controller has not seen the template: no pod could show whether the image works.
func (d *decision) expired() bool {
	until := d.record.JudgingUntil
	if until == nil || until.Sub(d.now) > d.timeout+maxSkew || !d.workload.Observed && until.Sub(d.now) < d.timeout/2 {
		d.restartClock()
	}
	return !d.now.Before(d.record.JudgingUntil.Time)
}

func (d *decision) restartClock() {
	d.record.JudgingUntil = new(stored(afterSecond(d.now.Add(d.timeout))))
}

// controllerIsAway tells whether a template has gone unseen for the whole timeout.
func (d *decision) controllerIsAway(r *v1alpha1.ImageRollout) bool {
	started := slices.ContainsFunc(moving(r.Changes), func(c v1alpha1.ImageChange) bool {
		return r.Phase == v1alpha1.RolloutDelivering && slices.ContainsFunc(d.image(c.Image).runs, func(run run) bool { return run.pin == c.To })
	})
	return !d.workload.Observed && !started && r.Applied != nil && d.now.Sub(r.Applied.Time) >= d.timeout
}

// pause stops the clock. A rollout that waits for a person, who may take days, also lets another have its slot.
func (d *decision) pause(r *v1alpha1.ImageRollout, forPerson bool) {
	if !forPerson {
		d.resume(r)
	} else if r.PausedSince == nil || r.PausedSince.Sub(d.now) > maxSkew {
		r.PausedSince = new(stored(d.now))
	}
	d.record.JudgingUntil = nil
	if r.PausedSince == nil || r.SlotReleased {
		return
	}
	release := r.PausedSince.Add(min(pauseGrace, d.timeout))
	if r.SlotReleased = !d.now.Before(release); !r.SlotReleased {
		d.wakeAt(release)
	}
}

// stall reports a delivery that makes no progress, and frees its slot. Its pin stays in the template, so it is
// judged again as soon as it makes another pod.
func (d *decision) stall(r *v1alpha1.ImageRollout, ready int) {
	d.notDelivered(r, fmt.Sprintf("the rollout made no progress for %s, though no new pod failed; the workload's Events may say why", d.timeout))
	r.Stalled, r.SlotReleased, r.Ready, d.record.JudgingUntil = true, true, int32(ready), nil
}

// resume takes a slot again, also above maxConcurrent: the workload's controller does not wait for one.
func (d *decision) resume(r *v1alpha1.ImageRollout) {
	for _, img := range d.targets(r) {
		if hold := img.memory.Hold; r.Stalled && hold != nil && hold.State == v1alpha1.StateNotDelivered {
			img.memory.Hold = nil
		}
	}
	r.PausedSince, r.Stalled, r.SlotReleased = nil, false, false
}
