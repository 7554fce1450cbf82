package plan

import (
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// transientErrors lists the registry errors that end without anyone's help.
var transientErrors = []imageinfo.Reason{imageinfo.Unreachable, imageinfo.Timeout, imageinfo.RateLimited}

// outcome is the state of one image while no rollout is in progress.
func (img *followedImage) outcome() policy.Outcome {
	hold, target, waiting, err := img.saved.Hold, shorten(img.saved.Target), img.waitingGate(), img.registryError()
	bad := slices.IndexFunc(img.evidence, func(c podContainer) bool {
		return !img.isCronJob() && img.isCurrent(c.revision) && img.runsRejectedTarget(c)
	})
	switch {
	case bad >= 0 && hold.State == v1alpha1.StateRolledBack:
		return newOutcome(v1alpha1.StateFailed, "Pod %s runs %s, which was rolled back: push a fix", img.evidence[bad].pod.Name, target)
	case err != nil:
		return policy.Outcome{State: v1alpha1.StateRegistryError, Message: err.Message, NeedsAttention: !slices.Contains(transientErrors, err.Reason)}
	case hold != nil && (img.unknown || img.behind || img.outdated > 0 || hold.State == v1alpha1.StateFailed):
		return img.holdOutcome(waiting)
	case img.unknown:
		return newOutcome(v1alpha1.StateWaiting, "Asking the registry about %s", img.written)
	case img.holdRequest.active:
		return img.heldOutcome()
	case img.behind && img.gate == nil:
		outcome := img.behindOutcome(target, img.waitsFor)
		outcome.Cause = img.waitCause
		return outcome
	case waiting != nil:
		return img.gateOutcome(waiting)
	case img.outdated > 0:
		return img.outdatedOutcome(target)
	case img.isCronJob():
		return newOutcome(v1alpha1.StateCurrent, "Its next Job runs %s", target)
	case img.workload.Replicas == 0:
		return newOutcome(v1alpha1.StateCurrent, "It is scaled to zero, and will start on %s", target)
	case len(img.evidence) == 0:
		return img.noPodOutcome()
	}
	return policy.Outcome{State: v1alpha1.StateCurrent}
}

// registryError returns the failure of a check of the tag, or of one that a gate needs, or nil.
func (img *followedImage) registryError() *imageinfo.Error {
	for _, closed := range []*gate{img.waitingGate(), img.gate} {
		if img.err == nil && closed != nil && closed.err != nil && (closed != img.gate || img.behind) {
			return closed.err
		}
	}
	return img.err
}

// holdOutcome is for a target with a hold. If a newer build waits, it may be the fix, so its gate comes first.
func (img *followedImage) holdOutcome(waiting *gate) policy.Outcome {
	hold := img.saved.Hold
	outcome := newOutcome(hold.State, "%s", hold.Message)
	outcome.Cause = hold.Cause
	switch {
	case img.holdRequest.active:
		outcome.Message = text.Sentences("The workload is held", outcome.Message)
	case waiting == nil || img.unknown:
	case hold.State == v1alpha1.StateFailed:
		outcome.Message = text.Sentences(outcome.Message, waiting.String())
	default:
		return img.gateOutcome(waiting)
	}
	return outcome
}

func (img *followedImage) gateOutcome(closed *gate) policy.Outcome {
	if closed.state == v1alpha1.StateUnverified {
		return policy.Outcome{State: closed.state, Message: closed.String(), NeedsAttention: closed.needsAttention}
	}
	outcome := img.behindOutcome(shorten(closed.Build), closed.waitsFor)
	if outcome.State == v1alpha1.StateWaiting {
		outcome.State = closed.state
	}
	return outcome
}

// noPodOutcome says why no pod shows which build the workload runs.
func (img *followedImage) noPodOutcome() policy.Outcome {
	if container := img.replacedContainer(); container != nil {
		return newOutcome(v1alpha1.StateUnsupported, "A webhook gives container %s the image %.200q in place of %s. A mirror's copy is followed only if it keeps the tag",
			container.Name, container.Image, img.written)
	}
	why := "the workload has made no pod for it, and its Events may say why"
	if n := len(img.containers); n > 0 {
		switch newest := img.containers[n-1]; {
		case !img.entry.Covers(newest.pod):
			why = "the policy leaves out pod " + newest.pod.Name
		case newest.pod.Spec.NodeName == "":
			why = "pod " + newest.pod.Name + " is not scheduled"
		case newest.status.State.Waiting != nil:
			why = fmt.Sprintf("pod %s waits with the reason %.64q", newest.pod.Name, newest.status.State.Waiting.Reason)
		default:
			why = "the node of pod " + newest.pod.Name + " has not reported its image"
		}
	}
	return newOutcome(v1alpha1.StateWaiting, "No pod has started on %s yet: %s", img.written, why)
}

func (img *followedImage) behindOutcome(target, waitsFor string) policy.Outcome {
	switch {
	case img.whyPaused() != "":
		return newOutcome(v1alpha1.StatePaused, "%s is not delivered, as %s", target, img.whyPaused())
	case img.cannotPin():
		return newOutcome(v1alpha1.StateNotDelivered, "%s is not delivered, as %s", target, noWebhook)
	case img.entry.Acts():
		return newOutcome(v1alpha1.StateWaiting, "%s waits %s", target, waitsFor)
	case waitsFor != "":
		return newOutcome(v1alpha1.StateWouldChange, "Would roll to %s, after waiting %s", target, waitsFor)
	}
	return newOutcome(v1alpha1.StateWouldChange, "Would roll to %s", target)
}

// outdatedOutcome is for pods that do not run the target, although the template needs no change.
func (img *followedImage) outdatedOutcome(target string) policy.Outcome {
	switch w := img.workload; {
	case w.OnDelete:
		return newOutcome(v1alpha1.StatePaused, "Its update strategy is OnDelete: delete its pods to have them run %s", target)
	case img.whyPaused() != "":
		return newOutcome(v1alpha1.StatePaused, "Some pods do not run %s, as %s", target, img.whyPaused())
	case partition(w) > 0 && w.RolledOut:
		return newOutcome(v1alpha1.StatePaused, "The pods below its partition do not run %s: lower the partition", target)
	case img.cannotPin() && w.RolledOut:
		return newOutcome(v1alpha1.StateNotDelivered, "Some pods do not run %s, as %s", target, noWebhook)
	}
	return newOutcome(v1alpha1.StateUpdating, "Some pods do not run %s yet", target)
}
