package plan

import (
	"fmt"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// startTimeout is how long a replacement may take to be created, scheduled and started.
const startTimeout = 10 * time.Minute

// followAttempt continues the attempt that is under way, or ends it.
func followAttempt(d *draft) {
	attempt := d.record.Attempt
	advancePhase(d.record, d.pods)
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

// prepareRemoval decides about an attempt whose pod has not been removed yet.
func prepareRemoval(d *draft) {
	attempt, rules := d.record.Attempt, d.policy.Rules
	pod := podByUID(d.pods, attempt.PodUID)
	switch _, judging := leftToImageWatch(d.Input); {
	case pod == nil || !pod.selected || whyNeverRemoved(pod, rules) != "" || judging || pod.health == notYetStable:
		endAttempt(d)
		return
	case pod.health == stable:
		succeedAttempt(d, fmt.Sprintf("Pod %s has stayed up for %s without being replaced", pod.Name, rules.crashLoop.StableAfter))
		return
	}

	d.pod = pod
	if attempt.Blocked != "" {
		reportBlockedRemoval(d)
	} else {
		reportAttempt(d, "%s; it is replaced unless it stays up", describeCrash(&pod.crash))
	}
	switch timeout := pod.lastActive.Add(rules.crashLoop.StableAfter + startTimeout); {
	case attempt.Phase == v1alpha1.PhaseRenewing:
		d.step = stepRenewSecrets
	case attempt.Phase == v1alpha1.PhaseRemoving || pod.health == crashLooping:
		d.step = stepRemovePod
	case d.Now.Before(timeout):
		d.requeueBy(timeout)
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
	since := attempt.Vacancy.Since.Time
	if pod != nil && pod.lastActive.After(since) {
		// A pod that was created or started late gets as much time as any other.
		since = pod.lastActive
	}
	timeout := since.Add(stableAfter + startTimeout)
	overdue := !d.Now.Before(timeout)

	switch {
	case pod == nil && wantedReplicas(d.Workload) < attempt.Vacancy.Replicas:
		abandonAttempt(d)
	case pod == nil && overdue && needsReplacement(d):
		awaitOverdue(d, messageNoReplacement)
	case pod == nil && overdue:
		endAttempt(d)
	case pod == nil:
		reportAttempt(d, "waiting for a pod to replace the removed one, in which %s", describeCrash(d.record.LastCrash))
		d.requeueBy(timeout)
	case pod.health == stable:
		removeFailedNode(d.record, pod.Spec.NodeName)
		succeedAttempt(d, fmt.Sprintf("The replacement, pod %s, has stayed up for %s", pod.Name, stableAfter))
	case pod.health == crashLooping:
		d.record.LastCrash = &pod.crash
		addFailedNode(d.record, pod.Spec.NodeName)
		failAttempt(d, "the replacement loops too: "+describeCrash(&pod.crash))
	case overdue && whyInconclusive(pod) != "":
		awaitOverdue(d, whyInconclusive(pod))
	case overdue:
		failAttempt(d, fmt.Sprintf("the replacement, pod %s, did not become ready", pod.Name))
	default:
		reportAttempt(d, "watching whether the replacement, pod %s, stays up for %s", pod.Name, stableAfter)
		d.requeueBy(timeout)
	}
}

func succeedAttempt(d *draft, message string) {
	endAttempt(d)
	d.record.RecoveredAt = recordTime(d.Now)
	d.addEvents(action.Normal(reasonRecovered, "%s", message))
}

func failAttempt(d *draft, why string) {
	d.addEvents(action.Warning(reasonAttemptFailed, "Attempt %s failed: %s", attemptNumber(d), why))
	endAttempt(d)
	d.record.FailedAttempts++
	d.record.OneMore, d.record.Inputs = false, nil
	if d.policy.Rules.attemptsUsedUp(d.record) {
		d.addEvents(action.Warning(reasonGaveUp, "%s", gaveUpMessage(d.record.FailedAttempts, d.record.LastCrash)))
	}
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
	d.report(v1alpha1.StateRemediating, "attempt %s: %s", attemptNumber(d), fmt.Sprintf(format, args...))
}
