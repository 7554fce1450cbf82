package plan

import (
	"cmp"
	"fmt"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

// The reasons of Events.
const (
	reasonCrashLoop      = "CrashLoopDetected"
	reasonSecretsChecked = "SecretsChecked"
	reasonEvicted        = "PodEvicted"
	reasonDeleted        = "PodDeleted"
	reasonBlocked        = "RemovalBlocked"
	reasonSteeringLifted = "SteeringLifted"
	reasonAttemptFailed  = "AttemptFailed"
	reasonOverdue        = "ReplacementOverdue"
	reasonRecovered      = "Recovered"
	reasonGaveUp         = "GaveUp"
	reasonInputsChanged  = "InputsChanged"
	reasonBadNode        = "BadNodeFound"
	reasonMemoryRaised   = "MemoryRaised"
	reasonRaiseWithdrawn = "MemoryRaiseWithdrawn"
)

// The causes of actions.
const (
	causeUnschedulable = "no node takes a pod that the webhook changed"
	causeRecordChanged = "the attempt or the counts have changed"
)

const (
	// messageQueued covers both waits in one text, so that a pod that is ready between crashes does not rewrite the status.
	messageQueued           = "an attempt begins when the container is not ready and fewer than maxConcurrent workloads have an attempt in progress"
	messageAtMaxDisruptions = "an attempt waits for its turn under the operator's --max-disruptions"
	messageNoReplacement    = "no pod has replaced the removed one: check that the workload's controller runs, and that no quota refuses the pod"
)

// describeCrash gives the evidence about a failing pod.
func describeCrash(crash *v1alpha1.Crash) string {
	if crash == nil {
		return "a container kept restarting"
	}
	return cmp.Or(crash.Description, diagnosis.DescribeExit(crash.Container, crash.Pod, crash.Node, crash.ExitCode, crash.Reason))
}

// describeAttempt says what an attempt on a pod would do, in words that follow "would".
func describeAttempt(d *draft, pod *podHealth) string {
	rules, cause := d.policy.Rules, d.diagnose(pod).Cause
	steps := "evict the pod"
	if rules.removal == v1alpha1.RemovalDelete {
		steps = "delete the pod"
	}
	if cause == v1alpha1.CauseOutOfMemory {
		if more := planRaise(d, pod); more.limit != nil {
			return steps + ", and give its replacement " + describeRaise(*more.limit, rules)
		}
	} else if rules.secrets != nil && !pod.stuck {
		steps = "renew its Secrets and " + steps
	}
	if rules.Steers() {
		steps += ", and keep its replacement off that node if it can move"
	}
	if cause == v1alpha1.CauseSharedOutage {
		steps += ", as one trial attempt at a time"
	}
	return steps
}

// describeRefusal says why a pod's removal was refused, and what would allow it.
func describeRefusal(refusal *action.Refusal) string {
	const ignoreBudgets = "or set removal: Delete on the policy"
	switch budgets := refusal.Budgets; {
	case !refusal.ByBudget:
		return "its removal was refused: " + refusal.Err.Error()
	case len(budgets) == 0:
		return fmt.Sprintf("its eviction was refused (%v): relax the PodDisruptionBudget, %s", refusal.Err, ignoreBudgets)
	case len(budgets) == 1:
		return fmt.Sprintf("PodDisruptionBudget %s forbids its eviction: set unhealthyPodEvictionPolicy: AlwaysAllow on the budget, %s", budgets[0], ignoreBudgets)
	default:
		return fmt.Sprintf("PodDisruptionBudgets %s all select it, which forbids any eviction: keep only one, %s", strings.Join(budgets, ", "), ignoreBudgets)
	}
}

// gaveUpMessage takes the pod that still fails, or nil.
func gaveUpMessage(d *draft, pod *podHealth) string {
	attempts, evidence := fmt.Sprintf("%d failed attempts", d.record.FailedAttempts), describeCrash(d.record.LastCrash)
	if d.record.FailedAttempts == 1 {
		attempts = "1 failed attempt"
	}
	if pod != nil {
		if evidence = d.diagnose(pod).Evidence; d.cause == v1alpha1.CauseOutOfMemory {
			evidence += "; " + cmp.Or(planRaise(d, pod).why, "its replacements did not get the higher limit")
		}
	}
	return fmt.Sprintf("after %s, %s; fix the cause in its template, Secrets or ConfigMaps, or set the annotation %s to try again",
		attempts, evidence, v1alpha1.RetryAnnotation)
}

// attemptName names the attempt that is under way, as in "attempt 2 of 3".
func attemptName(d *draft) string {
	number, allowed := d.record.FailedAttempts+1, d.policy.Rules.maxAttempts
	switch attempt := d.record.Attempt; {
	case attempt.Trial:
		return "a trial attempt"
	case attempt.RaisesMemory:
		return "an attempt with more memory"
	case d.record.LastCrash != nil && d.record.LastCrash.Cause == v1alpha1.CauseOutOfMemory:
		allowed = 1
	}
	return fmt.Sprintf("attempt %d of %d", number, max(number, allowed))
}
