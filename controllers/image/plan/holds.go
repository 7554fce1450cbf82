package plan

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

const untilTagMoves = "until the tag moves or " + v1alpha1.RetryAnnotation + " is set"

// hold keeps the target from being delivered to this workload.
func (img *followedImage) hold(state v1alpha1.State, message string) *v1alpha1.ImageHold {
	img.saved.Hold = &v1alpha1.ImageHold{State: state, Message: message, Since: apiTime(img.now)}
	return img.saved.Hold
}

func (img *followedImage) releaseHold() {
	img.saved.Hold, img.saved.Released = nil, new(apiTime(img.now))
}

func (img *followedImage) hasHold(state v1alpha1.State) bool {
	return img.saved.Hold != nil && img.saved.Hold.State == state
}

// noticeUndo holds the target if someone else has changed the pin, or has returned to an earlier template.
func (img *followedImage) noticeUndo() {
	saved, hash := img.saved, img.workload.TemplateHash
	seen := slices.Index(saved.Templates, hash)
	returned := seen >= 0 && seen < len(saved.Templates)-1
	saved.Templates = appendBounded(slices.DeleteFunc(saved.Templates, func(earlier string) bool { return earlier == hash }), hash)

	if img.pin != saved.Pin || returned && saved.Reached != nil && saved.Hold == nil && img.record.Rollout == nil {
		img.holdAfterUndo()
	}
	// Flux removes every field that only kubectl manages, which would reverse a `kubectl rollout undo`.
	img.ownPins = img.ownPins || img.hasHold(v1alpha1.StateReverted) && img.pin != ""
}

func (img *followedImage) holdAfterUndo() {
	saved, who := img.saved, "Someone"
	if writer := img.queries.ask(WriterQuery{Since: saved.Since.Time}).Writer; writer != "" {
		who = fmt.Sprintf("%.64q", writer)
	}
	previous, pinChanged := saved.Hold, img.pin != saved.Pin
	hold := img.hold(v1alpha1.StateReverted, fmt.Sprintf("%s took %s back to %s. That stands %s",
		who, img.written, cmp.Or(shorten(img.pin), "an earlier template"), untilTagMoves))
	if previous != nil && previous.BlocksFor != "" {
		hold.BlocksFor, hold.Since = previous.BlocksFor, previous.Since
	}
	if digestOf(saved.Pin) != digestOf(img.plannedBuild()) {
		img.withdrawProof(saved.Pin)
	}
	saved.Pin, saved.Reached = img.pin, nil
	if !pinChanged {
		return
	}
	if r := img.rollout(); r != nil {
		r.end()
	}
	if digestOf(img.pin) != digestOf(saved.Target) {
		img.addEvent(action.Warning(v1alpha1.ReasonReverted, "%s", hold.Message))
	}
}

// noticeRetry releases the hold when the retry annotation has a new value.
func (img *followedImage) noticeRetry() {
	var retried bool
	if retried, img.saved.Retry = img.entry.Retried(img.workload.Object, img.saved.Retry); retried {
		img.record.FailedReplacements, img.saved.Obstacle, img.saved.SetAside = 0, nil, nil
		for i := range img.saved.Candidates {
			img.saved.Candidates[i].Rejected = false
		}
		if img.saved.Hold != nil || img.outage.Active() {
			img.releaseHold()
		}
	}
}

// resetForNewTarget drops what was decided about the last target. It also releases the images that were rolled back
// only because they shared a rollout with a bad one.
func (img *followedImage) resetForNewTarget(since metav1.Time) {
	img.saved.Hold, img.saved.Obstacle, img.saved.Reached, img.saved.Since = nil, nil, nil, since
	img.record.FailedReplacements = 0
	for _, other := range img.images {
		if other.saved.Hold != nil && other.saved.Hold.Companion {
			other.releaseHold()
		}
	}
}

// copyBlocks turns another workload's block into a hold here, so that it lasts even if that workload is deleted.
func (img *followedImage) copyBlocks() {
	saved := img.saved
	if saved.Hold != nil && saved.Hold.Source == "" {
		return
	}
	key := BlockKey{Policy: img.entry.Key.String(), Repository: img.image.Repository(), Digest: digestOf(saved.Target)}
	for _, block := range img.queries.ask(BlocksQuery{Key: key}).Blocks {
		if saved.Released == nil || !block.Since.Before(saved.Released.Time) {
			if saved.Hold == nil || saved.Hold.Source != block.Source {
				message := fmt.Sprintf("%s failed in %s, and is blocked %s", shorten(saved.Target), block.where(img.workload.Namespace), untilTagMoves)
				img.hold(v1alpha1.StateWaiting, message).Source = block.Source
			}
			return
		}
	}
	if saved.Hold != nil && img.queries.ask(RecordQuery{UID: saved.Hold.Source}).Yes {
		img.releaseHold()
	}
}

// releaseIfRecovered ends the hold on a target that all pods now run well.
func (img *followedImage) releaseIfRecovered() {
	if hold := img.saved.Hold; hold == nil || hold.State == v1alpha1.StateReverted && hold.BlocksFor == "" {
		return
	}
	if filter.All(img.evidence, func(c podContainer) bool { return isStable(c.pod, img.now) }) {
		img.saved.Hold = nil
	} else {
		img.requeueBy(img.now.Add(stableAfter))
	}
}
