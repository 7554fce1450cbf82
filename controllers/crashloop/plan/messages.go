package plan

import (
	"fmt"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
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
)

// The causes of actions.
const (
	causeCrashLoop     = "a container is crash-looping"
	causeUnschedulable = "no node takes the steered replacement"
	causeRecordChanged = "the attempt or the counts have changed"
)

const (
	// messageQueued covers both waits in one text, so that a pod that is ready between crashes does not rewrite the status.
	messageQueued        = "an attempt begins when the container is not ready and fewer than maxConcurrent workloads have an attempt in progress"
	messageNoReplacement = "no pod has replaced the removed one: check that the workload's controller runs, and that no quota refuses the pod"
)

// describeCrash leaves out the restart count, which would rewrite the status at every crash.
func describeCrash(crash *v1alpha1.Crash) string {
	if crash == nil {
		return "a container kept restarting"
	}
	reason := ""
	if crash.Reason != "" {
		reason = " (" + crash.Reason + ")"
	}
	return fmt.Sprintf("container %s of pod %s ended with exit code %d%s on node %s", crash.Container, crash.Pod, crash.ExitCode, reason, crash.Node)
}

// describeAttempt says what an attempt does under these rules, in words that follow "would".
func describeAttempt(rules *Rules) string {
	steps := "evict the pod"
	if rules.removal == v1alpha1.RemovalDelete {
		steps = "delete the pod"
	}
	if rules.secrets != nil {
		steps = "renew its Secrets and " + steps
	}
	if rules.Steers() {
		steps += ", and keep its replacement off that node if it can move"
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

func gaveUpMessage(failed int32, crash *v1alpha1.Crash) string {
	attempts := fmt.Sprintf("%d failed attempts", failed)
	if failed == 1 {
		attempts = "1 failed attempt"
	}
	return fmt.Sprintf("after %s, %s; fix the cause in its template, Secrets or ConfigMaps, or set the annotation %s to try again",
		attempts, describeCrash(crash), v1alpha1.RetryAnnotation)
}

// attemptNumber names the attempt that is under way or next, as in "2 of 3".
func attemptNumber(d *draft) string {
	number := d.record.FailedAttempts + 1
	return fmt.Sprintf("%d of %d", number, max(number, d.policy.Rules.maxAttempts))
}
