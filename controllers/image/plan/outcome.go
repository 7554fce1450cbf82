package plan

import (
	"cmp"
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const noWebhook = "this install has no pod webhook to apply a pin: set writeTo: Template"

// statesByUrgency orders the states of a workload's images. The workload reports the most urgent.
var statesByUrgency = []v1alpha1.State{
	v1alpha1.StateFailed, v1alpha1.StateRolledBack, v1alpha1.StateNotDelivered, v1alpha1.StateReverted, v1alpha1.StateRegistryError,
	v1alpha1.StateUnverified, v1alpha1.StateWouldChange, v1alpha1.StatePaused, v1alpha1.StateAwaitingApproval, v1alpha1.StateWaiting,
	v1alpha1.StateUpdating, v1alpha1.StateHeld, v1alpha1.StateCurrent,
}

func newOutcome(state v1alpha1.State, format string, args ...any) policy.Outcome {
	needsAttention := state == v1alpha1.StateFailed || state == v1alpha1.StateRolledBack || state == v1alpha1.StateNotDelivered
	return policy.Outcome{State: state, Message: fmt.Sprintf(format, args...), NeedsAttention: needsAttention}
}

func workloadOutcome(d *draft) policy.Outcome {
	outcome := actionOutcome(d)
	if outcome.State == "" {
		outcomes := make([]policy.Outcome, len(d.images))
		for i, img := range d.images {
			outcomes[i] = img.outcome()
		}
		outcome = slices.MinFunc(outcomes, func(a, b policy.Outcome) int {
			return cmp.Compare(slices.Index(statesByUrgency, a.State), slices.Index(statesByUrgency, b.State))
		})
	}
	outcome.Pending, outcome.Findings, outcome.Failure = d.pending, findings(d, outcome.State), workloadFailure(d)
	return outcome
}

// actionOutcome has no state if nothing is planned, in progress or stuck.
func actionOutcome(d *draft) policy.Outcome {
	r, acts := d.rollout(), d.entry.Acts()
	switch {
	case d.entry.Policy.Spec.Suspend && d.edit != nil && d.edit.isRollback:
		return notRolledBack(d)
	case !acts && d.edit != nil:
		return newOutcome(v1alpha1.StateWouldChange, "Would roll to %s", describe(d.edit.changes))
	case !acts && len(d.removals) > 0:
		return newOutcome(v1alpha1.StateWouldChange, "Would replace pod %s: %s", d.removals[0].pod.Name, d.removals[0].why)
	case r == nil && d.record.FailedReplacements >= maxFailedReplacements && len(podsOnWrongBuild(d)) > 0:
		return newOutcome(v1alpha1.StateNotDelivered, "Pod %s missed admission and runs another build, and two tries at replacing it failed. "+
			"Check the webhook and disruption budgets, then set %s", podsOnWrongBuild(d)[0].Name, v1alpha1.RetryAnnotation)
	}
	for _, img := range d.images {
		if outcome := img.noCopyOutcome(); outcome.State != "" {
			return outcome
		}
	}
	if r == nil || r.Stalled {
		return policy.Outcome{}
	}
	return r.outcome()
}

// notRolledBack is the outcome of a failed delivery whose policy has been suspended since it began.
func notRolledBack(d *draft) policy.Outcome {
	outcome := newOutcome(v1alpha1.StateFailed, "The policy is suspended, so it does not roll back: resume it. A freeze would stop only new deliveries")
	for _, img := range d.images {
		if hold := img.saved.Hold; img.hasHold(v1alpha1.StateRolledBack) {
			outcome.Message, outcome.Cause = text.Sentences(outcome.Message, hold.Message), hold.Cause
			break
		}
	}
	return outcome
}

func (r *rollout) outcome() policy.Outcome {
	switch argo, builds := r.workload.Argo(), describe(r.Changes); {
	case r.Phase == v1alpha1.RolloutReplacing:
		return newOutcome(v1alpha1.StateUpdating, "Replacing a pod that runs another build than its siblings")
	case r.workload.Paused || argo.Paused:
		return newOutcome(v1alpha1.StatePaused, "Its rollout to %s is paused: resume or promote it", builds)
	case argo.Waiting:
		return newOutcome(v1alpha1.StateUpdating, "Rolling to %s, and waiting for a step of Argo Rollouts", builds)
	case r.isUnobserved():
		outcome := newOutcome(v1alpha1.StateUpdating, "Its template has named %s since %s, but its controller has not seen that: check that the controller runs",
			builds, text.Time(r.Applied.Time))
		outcome.NeedsAttention = true
		return outcome
	case r.Phase == v1alpha1.RolloutRollingBack:
		return newOutcome(v1alpha1.StateUpdating, "Rolling back to %s", builds)
	case r.frozen && r.waitsFor != "":
		return newOutcome(v1alpha1.StateUpdating, "Rolling to %s. A further rollout waits %s", builds, r.waitsFor)
	default:
		return newOutcome(v1alpha1.StateUpdating, "Rolling to %s", builds)
	}
}

// findings returns what the workload adds to the policy's conditions.
func findings(d *draft, state v1alpha1.State) []policy.Finding {
	var found []policy.Finding
	if state != v1alpha1.StateCurrent {
		found = append(found, notUpToDate(state))
	}
	if i := slices.IndexFunc(d.images, func(img *followedImage) bool { return img.registryError() != nil }); i >= 0 {
		err := d.images[i].registryError()
		found = append(found, policy.Finding{Condition: v1alpha1.ConditionRegistriesReachable, Reason: string(err.Reason), Message: err.Message})
	}
	if d.cannotPin() {
		return append(found, policy.AdmissionUnavailable(noWebhook))
	}
	for _, img := range d.images {
		if len(img.containers) == 0 {
			continue
		}
		// Only the newest pod shows whether admission works now.
		newest := img.containers[len(img.containers)-1]
		if img.missedAdmission(newest) && d.entry.Covers(newest.pod) && newest.pod.CreationTimestamp.After(d.entry.ChangedAt()) {
			return append(found, policy.AdmissionUnavailable("pod "+newest.pod.Name+" was created without its pin: check that the API server reaches the webhook"))
		}
	}
	return found
}

func notUpToDate(state v1alpha1.State) policy.Finding {
	return policy.Finding{Condition: v1alpha1.ConditionUpToDate, Reason: string(state)}
}
