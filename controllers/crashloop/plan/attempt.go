package plan

import (
	"fmt"
	"time"

	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// startTimeout is how long a replacement may take to be created, scheduled and started.
const startTimeout = 10 * time.Minute

// followAttempt continues the attempt that is under way, or ends it.
func followAttempt(d *draft) {
	attempt := d.record.Attempt
	advancePhase(d.record, d.pods)
	d.cause = ptr.Deref(d.record.LastCrash, v1alpha1.Crash{}).Cause
	attempt.Trial = attempt.Trial || d.outage().Member && d.cause != v1alpha1.CauseOutOfMemory
	outdated := d.record.TemplateHash != d.Workload.TemplateHash || attempt.Policy != d.policy.Key.String() ||
		d.Workload.Terminating || removedInFuture(attempt, d.Now)

	switch unscheduled := unscheduledReplacement(attempt, d.pods); {
	case unscheduled != nil:
		awaitScheduling(d, unscheduled)
	case outdated:
		abandonAttempt(d)
	case attempt.Phase == v1alpha1.PhaseReplacing || attempt.Phase == v1alpha1.PhaseWatching:
		judgeReplacement(d)
	default:
		prepareRemoval(d)
	}
}

// endBeforeRemoval ends an attempt whose pod is no longer to be removed, and tells whether it did. pod is nil if it is gone.
func endBeforeRemoval(d *draft, pod *podHealth) bool {
	attempt, rules := d.record.Attempt, d.policy.Rules
	switch _, judging := leftToImageWatch(d.Input); {
	case pod == nil || !pod.selected || whyNeverRemoved(pod, rules) != "" || judging || pod.health == notYetStable && !pod.stuck:
		endAttempt(d)
	case pod.health == stable:
		succeedAttempt(d, fmt.Sprintf("Pod %s has stayed up for %s without being replaced", pod.Name, rules.crashLoop.StableAfter))
	case d.frozen():
		endAttempt(d)
	case attempt.Phase == v1alpha1.PhaseRenewing:
		// While Secrets are renewed, one may be absent because it is being recreated.
		return false
	case attempt.Trial && provenHealthy(d, pod):
		cureByTrial(d, pod)
	case (pod.failing || pod.looping()) && !pod.stuck && newPodCannotHelp(d.diagnose(pod).Cause):
		endAttempt(d)
	default:
		return false
	}
	return true
}

// prepareRemoval decides about an attempt whose pod has not been removed yet.
func prepareRemoval(d *draft) {
	attempt, rules := d.record.Attempt, d.policy.Rules
	pod := podByUID(d.pods, attempt.PodUID)
	if pod != nil {
		pod.stuck = dueToMove(d, pod)
	}
	if endBeforeRemoval(d, pod) {
		return
	}

	d.pod = pod
	if attempt.Blocked != "" {
		reportBlockedRemoval(d)
	} else {
		reportAttempt(d, "%s; it is replaced unless it stays up", describeCrash(&pod.crash))
	}
	switch timeout := deadline.Latest(pod.lastActive, d.WatchingSince).Add(rules.crashLoop.StableAfter + startTimeout); {
	case attempt.Phase == v1alpha1.PhaseRenewing:
		d.step = stepRenewSecrets
	case attempt.Phase == v1alpha1.PhaseRemoving || pod.health == crashLooping || pod.stuck:
		d.step = stepRemovePod
	case d.Now.Before(timeout):
		d.requeueBy(timeout)
	default:
		endAttempt(d)
	}
}

// replacementTimeout is when the replacement is late. pod is nil if there is none yet. A pod that was created or started late gets
// as much time as any other, and the time in which the operator could not see the cluster does not count.
func replacementTimeout(d *draft, pod *podHealth) time.Time {
	since := deadline.Latest(d.record.Attempt.Vacancy.Since.Time, d.WatchingSince)
	if pod != nil {
		since = deadline.Latest(since, pod.lastActive)
	}
	return since.Add(d.policy.Rules.crashLoop.StableAfter + startTimeout)
}

// awaitReplacement decides about an attempt whose pod has been removed, and has no replacement yet.
func awaitReplacement(d *draft) {
	switch timeout := replacementTimeout(d, nil); {
	case wantedReplicas(d.Workload) < d.record.Attempt.Vacancy.Replicas:
		abandonAttempt(d)
	case d.Now.Before(timeout):
		reportAttempt(d, "waiting for a pod to replace the removed one, in which %s", describeCrash(d.record.LastCrash))
		d.requeueBy(timeout)
	case needsReplacement(d):
		awaitOverdue(d, messageNoReplacement)
	default:
		endAttempt(d)
	}
}

// judgeReplacement decides from the new pod whether the attempt has succeeded or failed, or must go on waiting.
func judgeReplacement(d *draft) {
	attempt, stableAfter := d.record.Attempt, d.policy.Rules.crashLoop.StableAfter
	if attempt.Vacancy == nil {
		endAttempt(d)
		return
	}
	pod := findReplacement(attempt, d.pods)
	if pod == nil {
		awaitReplacement(d)
		return
	}
	noteBadNode(d, pod)
	timeout := replacementTimeout(d, pod)
	overdue := !d.Now.Before(timeout)
	switch next := nextOnBadNode(d, pod); {
	case next != nil:
		moveNextPod(d, next)
	case pod.health == stable:
		removeFailedNode(d.record, pod.Spec.NodeName)
		succeedAttempt(d, fmt.Sprintf("The replacement, pod %s, has stayed up for %s", pod.Name, stableAfter))
	case attempt.Trial && provenHealthy(d, pod):
		removeFailedNode(d.record, pod.Spec.NodeName)
		cureByTrial(d, pod)
	case pod.health == crashLooping:
		failAttempt(d, pod, "the replacement loops too: "+d.diagnose(pod).Evidence)
	case dueToMove(d, pod):
		failAttempt(d, pod, "the replacement cannot start either: "+d.diagnose(pod).Evidence)
	case overdue && whyInconclusive(pod) != "":
		awaitOverdue(d, whyInconclusive(pod))
	case overdue:
		failAttempt(d, nil, fmt.Sprintf("the replacement, pod %s, did not become ready", pod.Name))
	case notStarting(d, pod):
		reportAttempt(d, "the replacement is not running: %s", d.diagnose(pod).Evidence)
		d.requeueBy(timeout)
	default:
		reportAttempt(d, "watching whether the replacement, pod %s, stays up for %s", pod.Name, stableAfter)
		d.cause, d.nextStep = ptr.Deref(d.record.LastCrash, v1alpha1.Crash{}).Cause, ""
		d.requeueBy(timeout)
	}
}

func succeedAttempt(d *draft, message string) {
	if d.record.Attempt.Trial {
		endTrial(d, true)
	}
	endAttempt(d)
	d.record.RecoveredAt = recordTime(d.Now)
	d.addEvents(action.Normal(reasonRecovered, "%s", message).As(resultStep(d, v1alpha1.ResultSucceeded)))
}

// failAttempt counts a failure, unless it was a trial or a step towards enough memory. failed is the replacement, if it has
// been diagnosed.
func failAttempt(d *draft, failed *podHealth, why string) {
	attempt, step := d.record.Attempt, resultStep(d, v1alpha1.ResultFailed)
	event := action.Warning(reasonAttemptFailed, "%s failed: %s", text.Capitalize(attemptName(d)), why)
	retractBadNode(d)
	if failed != nil {
		d.record.LastCrash, step.Cause = &failed.crash, failed.crash.Cause
		addFailedNode(d.record, failed.Spec.NodeName)
	}
	endAttempt(d)
	d.record.OneMore, d.record.Inputs = false, nil
	switch {
	case attempt.Trial || failed != nil && failed.crash.Cause == v1alpha1.CauseSharedOutage:
		// Receivers hear of an outage once, not of each trial.
		step.Quiet = true
		d.addEvents(event.As(step))
		endTrial(d, false)
		return
	case attempt.RaisesMemory && failed != nil && failed.crash.Cause == v1alpha1.CauseOutOfMemory && gotRaise(d, failed) && planRaise(d, failed).isNew:
		d.addEvents(event.As(step))
		return
	}
	step.Warning = true
	d.addEvents(event.As(step))
	d.record.FailedAttempts = min(d.record.FailedAttempts+1, maxCount)
	if failed != nil && givenUp(d, failed) || failed == nil && d.record.FailedAttempts >= d.policy.Rules.maxAttempts {
		d.addEvents(action.Warning(reasonGaveUp, "%s", gaveUpMessage(d, failed)).
			As(action.Step{Action: reasonGaveUp, Result: v1alpha1.ResultNoticed, Cause: step.Cause, Warning: true}))
	}
}

// resultStep ends the attempt's entry in the workload's history.
func resultStep(d *draft, result v1alpha1.Result) action.Step {
	return action.Step{Action: v1alpha1.ActionRecoverPods, Result: result, Ends: true, Cause: ptr.Deref(d.record.LastCrash, v1alpha1.Crash{}).Cause}
}

// abandonAttempt ends an attempt without a result. If a steered pod may still turn up, it waits for that first,
// because only an open attempt deletes a steered pod that no node takes.
func abandonAttempt(d *draft) {
	attempt := d.record.Attempt
	if steersNewPods(attempt) && attempt.Vacancy != nil && !removedInFuture(attempt, d.Now) {
		if until := attempt.Vacancy.Since.Add(replacementLag); d.Now.Before(until) {
			d.report(v1alpha1.StateRemediating, "waiting for a pod to replace the removed one")
			d.requeueBy(until)
			return
		}
	}
	endAttempt(d)
}

// endAttempt starts the back-off, whatever the result of the attempt was.
func endAttempt(d *draft) {
	d.record.Attempt, d.record.LastAttemptEnd = nil, recordTime(d.Now)
	d.pod, d.outcome, d.requeueAt = nil, policy.Outcome{}, time.Time{}
}

func reportAttempt(d *draft, format string, args ...any) {
	d.report(v1alpha1.StateRemediating, "%s: %s", attemptName(d), fmt.Sprintf(format, args...))
}
