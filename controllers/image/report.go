package image

import (
	"cmp"
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const noWebhook = "this install has no pod webhook to apply a pin: set writeTo: Template"

// urgency orders the states of a workload's images. The first stands for the workload.
var urgency = []v1alpha1.State{
	v1alpha1.StateFailed, v1alpha1.StateRolledBack, v1alpha1.StateNotDelivered, v1alpha1.StateReverted, v1alpha1.StateRegistryError,
	v1alpha1.StateWouldChange, v1alpha1.StatePaused, v1alpha1.StateWaiting, v1alpha1.StateUpdating, v1alpha1.StateCurrent,
}

// passing lists the registry errors that mend without a person.
var passing = []imageinfo.Reason{imageinfo.Unreachable, imageinfo.Timeout, imageinfo.RateLimited}

func say(state v1alpha1.State, format string, args ...any) policy.Outcome {
	needsPerson := state == v1alpha1.StateFailed || state == v1alpha1.StateRolledBack || state == v1alpha1.StateNotDelivered
	return policy.Outcome{State: state, Message: fmt.Sprintf(format, args...), NeedsAttention: needsPerson}
}

func (d *decision) report() policy.Outcome {
	outcome := d.reportAction()
	if outcome.State == "" {
		outcomes := make([]policy.Outcome, len(d.images))
		for i, img := range d.images {
			outcomes[i] = d.reportImage(img)
		}
		outcome = slices.MinFunc(outcomes, func(a, b policy.Outcome) int {
			return cmp.Compare(slices.Index(urgency, a.State), slices.Index(urgency, b.State))
		})
	}
	outcome.Pending, outcome.Findings = d.pending, d.findings(outcome.State)
	return outcome
}

// reportAction has no state if nothing is under way.
func (d *decision) reportAction() policy.Outcome {
	r, acts := d.rollout(), d.policy.Acts()
	stranded := d.reportStranded()
	switch {
	case !acts && d.edit != nil:
		return say(v1alpha1.StateWouldChange, "Would roll to %s", describe(d.edit.changes))
	case !acts && len(d.removals) > 0:
		return say(v1alpha1.StateWouldChange, "Would replace pod %s: %s", d.removals[0].pod.Name, d.removals[0].why)
	case r == nil && d.record.FailedReplacements >= maxFailedReplacements && len(d.strays()) > 0:
		return say(v1alpha1.StateNotDelivered, "Pod %s missed admission and runs another build, and two tries at replacing it failed. "+
			"Check the webhook and disruption budgets, then set %s", d.strays()[0].Name, v1alpha1.RetryAnnotation)
	case stranded.State != "":
		return stranded
	case r == nil || r.Stalled:
		return policy.Outcome{}
	}
	return d.reportRollout(r)
}

func (d *decision) reportRollout(r *v1alpha1.ImageRollout) policy.Outcome {
	switch argo := d.workload.Argo(); {
	case r.Phase == v1alpha1.RolloutReplacing:
		return say(v1alpha1.StateUpdating, "Replacing a pod that runs another build than its siblings")
	case d.workload.Paused || argo.Paused:
		return say(v1alpha1.StatePaused, "Its rollout to %s is paused: resume or promote it", describe(r.Changes))
	case argo.Waiting:
		return say(v1alpha1.StateUpdating, "Rolling to %s, and waiting for a step of Argo Rollouts", describe(r.Changes))
	case d.controllerIsAway(r):
		outcome := say(v1alpha1.StateUpdating, "Its template has named %s since %s, but its controller has not seen that: check that the controller runs",
			describe(r.Changes), clock(r.Applied.Time))
		outcome.NeedsAttention = true
		return outcome
	case r.Phase == v1alpha1.RolloutRollingBack:
		return say(v1alpha1.StateUpdating, "Rolling back to %s", describe(r.Changes))
	}
	return say(v1alpha1.StateUpdating, "Rolling to %s", describe(r.Changes))
}

func (d *decision) reportImage(img *followed) policy.Outcome {
	hold, target := img.memory.Hold, short(img.memory.Target)
	bad := slices.IndexFunc(img.evidence, func(r run) bool { return !d.isCronJob() && d.isCurrent(r.revision) && d.runsRejected(img, r) })
	switch {
	case bad >= 0 && hold.State == v1alpha1.StateRolledBack:
		return say(v1alpha1.StateFailed, "Pod %s runs %s, which was rolled back: push a fix", img.evidence[bad].pod.Name, target)
	case img.err != nil:
		return policy.Outcome{State: v1alpha1.StateRegistryError, Message: img.err.Message, NeedsAttention: !slices.Contains(passing, img.err.Reason)}
	case hold != nil && (img.unsure || img.behind || img.outdated > 0 || hold.State == v1alpha1.StateFailed):
		return say(hold.State, "%s", hold.Message)
	case img.unsure:
		return say(v1alpha1.StateWaiting, "Asking the registry about %s", img.written)
	case img.behind:
		return d.reportBehind(target)
	case img.outdated > 0:
		return d.reportOutdated(target)
	case d.isCronJob():
		return say(v1alpha1.StateCurrent, "Its next Job runs %s", target)
	case d.workload.Replicas == 0:
		return say(v1alpha1.StateCurrent, "It is scaled to zero, and will start on %s", target)
	case len(img.evidence) == 0:
		return d.reportNoPod(img)
	}
	return policy.Outcome{State: v1alpha1.StateCurrent}
}

// reportNoPod says why no pod shows which build the workload runs.
func (d *decision) reportNoPod(img *followed) policy.Outcome {
	if container := d.replacedContainer(img); container != nil {
		return say(v1alpha1.StateUnsupported, "A webhook gives container %s the image %.200q in place of %s. A mirror's copy is followed only if it keeps the tag",
			container.Name, container.Image, img.written)
	}
	why := "the workload has made no pod for it, and its Events may say why"
	if n := len(img.runs); n > 0 {
		switch newest := img.runs[n-1]; {
		case !d.policy.Covers(newest.pod):
			why = "the policy leaves out pod " + newest.pod.Name
		case newest.pod.Spec.NodeName == "":
			why = "pod " + newest.pod.Name + " is not scheduled"
		case newest.status.State.Waiting != nil:
			why = fmt.Sprintf("pod %s waits with the reason %.64q", newest.pod.Name, newest.status.State.Waiting.Reason)
		default:
			why = "the node of pod " + newest.pod.Name + " has not reported its image"
		}
	}
	return say(v1alpha1.StateWaiting, "No pod has started on %s yet: %s", img.written, why)
}

func (d *decision) reportBehind(target string) policy.Outcome {
	switch {
	case d.obstacle() != "":
		return say(v1alpha1.StatePaused, "%s is not delivered, as %s", target, d.obstacle())
	case d.cannotPin():
		return say(v1alpha1.StateNotDelivered, "%s is not delivered, as %s", target, noWebhook)
	case d.policy.Acts():
		return say(v1alpha1.StateWaiting, "%s waits %s", target, d.waiting)
	case d.waiting != "":
		return say(v1alpha1.StateWouldChange, "Would roll to %s, after waiting %s", target, d.waiting)
	}
	return say(v1alpha1.StateWouldChange, "Would roll to %s", target)
}

// reportOutdated is for pods that lag behind a template that needs no change.
func (d *decision) reportOutdated(target string) policy.Outcome {
	switch w := d.workload; {
	case w.OnDelete:
		return say(v1alpha1.StatePaused, "Its update strategy is OnDelete: delete its pods to have them run %s", target)
	case d.obstacle() != "":
		return say(v1alpha1.StatePaused, "Some pods do not run %s, as %s", target, d.obstacle())
	case partition(w) > 0 && w.RolledOut:
		return say(v1alpha1.StatePaused, "The pods below its partition do not run %s: lower the partition", target)
	case d.cannotPin() && w.RolledOut:
		return say(v1alpha1.StateNotDelivered, "Some pods do not run %s, as %s", target, noWebhook)
	}
	return say(v1alpha1.StateUpdating, "Some pods do not run %s yet", target)
}

func (d *decision) findings(state v1alpha1.State) []policy.Finding {
	var findings []policy.Finding
	if state != v1alpha1.StateCurrent {
		findings = append(findings, notUpToDate(state))
	}
	if i := slices.IndexFunc(d.images, func(img *followed) bool { return img.err != nil }); i >= 0 {
		err := d.images[i].err
		findings = append(findings, policy.Finding{Condition: v1alpha1.ConditionRegistriesReachable, Reason: string(err.Reason), Message: err.Message})
	}
	if d.cannotPin() {
		return append(findings, policy.AdmissionUnavailable(noWebhook))
	}
	for _, img := range d.images {
		// The newest pod says how admission is doing now.
		if n := len(img.runs); n > 0 && d.slipped(img, img.runs[n-1]) && d.policy.Covers(img.runs[n-1].pod) &&
			img.runs[n-1].pod.CreationTimestamp.After(d.policy.ChangedAt()) {
			return append(findings, policy.AdmissionUnavailable("pod "+img.runs[n-1].pod.Name+" was created without its pin: check that the API server reaches the webhook"))
		}
	}
	return findings
}

func notUpToDate(state v1alpha1.State) policy.Finding {
	return policy.Finding{Condition: v1alpha1.ConditionUpToDate, Reason: string(state)}
}
