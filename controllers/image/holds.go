package image

import (
	"cmp"
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const untilMoved = "until the tag moves or " + v1alpha1.RetryAnnotation + " is set"

func (d *decision) hold(img *followed, state v1alpha1.State, message string) *v1alpha1.ImageHold {
	img.memory.Hold = &v1alpha1.ImageHold{State: state, Message: message, Since: stored(d.now)}
	return img.memory.Hold
}

func (d *decision) release(img *followed) {
	img.memory.Hold, img.memory.Released = nil, new(stored(d.now))
}

// noteRevert lets someone else's change to a pin stand, and their return to an earlier template, which may have no pin.
func (d *decision) noteRevert(img *followed) {
	memory, hash := img.memory, d.workload.TemplateHash
	seen := slices.Index(memory.Templates, hash)
	returned := seen >= 0 && seen < len(memory.Templates)-1
	memory.Templates = appendBounded(slices.DeleteFunc(memory.Templates, func(earlier string) bool { return earlier == hash }), hash)

	repinned := img.pin != memory.Pin
	if !repinned && (!returned || memory.Reached == nil || memory.Hold != nil || d.record.Rollout != nil) {
		return
	}
	who, before := "Someone", memory.Hold
	if writer := d.world.lastWriter(memory.Since.Time); writer != "" {
		who = fmt.Sprintf("%.64q", writer)
	}
	hold := d.hold(img, v1alpha1.StateReverted, fmt.Sprintf("%s took %s back to %s. That stands %s",
		who, img.written, cmp.Or(short(img.pin), "an earlier template"), untilMoved))
	if before != nil && before.BlocksFor != "" {
		hold.BlocksFor, hold.Since = before.BlocksFor, before.Since
	}
	memory.Pin, memory.Reached = img.pin, nil
	if !repinned {
		return
	}
	if d.rollout() != nil {
		d.record.Rollout = nil
	}
	if digestOf(img.pin) != digestOf(memory.Target) {
		d.warn(v1alpha1.ReasonReverted, hold.Message)
	}
}

// keepUndo keeps Flux from taking back a `kubectl rollout undo`, as it does with every field that only kubectl owns.
func (d *decision) keepUndo(img *followed) {
	if hold := img.memory.Hold; hold != nil && hold.State == v1alpha1.StateReverted && img.pin != "" {
		d.ownPins = true
	}
}

func (d *decision) noteRetry(img *followed) {
	var retried bool
	if retried, img.memory.Retry = d.policy.Retried(d.workload.Object, img.memory.Retry); retried {
		d.record.FailedReplacements = 0
		if img.memory.Hold != nil {
			d.release(img)
		}
	}
}

// noteMove ends what was decided about the tag's last digest.
func (d *decision) noteMove(img *followed) {
	img.memory.Hold, img.memory.Reached, img.memory.Since = nil, nil, stored(img.answer.Since)
	d.record.FailedReplacements = 0
	for _, other := range d.images {
		if other.memory.Hold != nil && other.memory.Hold.Companion {
			d.release(other)
		}
	}
}

// noteBlocks copies another workload's verdict on the target, so that it outlasts that workload.
func (d *decision) noteBlocks(img *followed) {
	memory := img.memory
	if memory.Hold != nil && memory.Hold.Source == "" {
		return
	}
	for _, b := range d.world.blocks(blockKey{d.policy.Key.String(), img.image.Repository(), digestOf(memory.Target)}) {
		if memory.Released == nil || !b.since.Before(memory.Released.Time) {
			if memory.Hold == nil || memory.Hold.Source != b.source {
				d.hold(img, v1alpha1.StateWaiting, fmt.Sprintf("%s failed in %s, and is blocked %s", short(memory.Target), b.where, untilMoved)).Source = b.source
			}
			return
		}
	}
	if memory.Hold != nil && d.world.hasRecord(memory.Hold.Source) {
		d.release(img)
	}
}

// noteRecovery ends a hold on a build that the pods have come to run well after all.
func (d *decision) noteRecovery(img *followed) {
	if hold := img.memory.Hold; hold == nil || hold.State == v1alpha1.StateReverted && hold.BlocksFor == "" {
		return
	}
	if every(img.evidence, func(r run) bool { return steady(r.pod, d.now) }) {
		img.memory.Hold = nil
	} else {
		d.wakeAt(d.now.Add(steadyAfter))
	}
}
