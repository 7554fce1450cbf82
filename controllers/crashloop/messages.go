package crashloop

import (
	"fmt"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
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

// messageQueued serves for both waits, so that a pod that is ready between crashes does not rewrite the status.
const messageQueued = "an attempt begins when the pod is down and fewer than maxConcurrent workloads are being treated"

type event struct {
	warning         bool
	reason, message string
}

func normal(reason, format string, args ...any) event {
	return event{reason: reason, message: fmt.Sprintf(format, args...)}
}

func warning(reason, format string, args ...any) event {
	return event{warning: true, reason: reason, message: fmt.Sprintf(format, args...)}
}

// describe leaves out the restart count, which would rewrite the status at every crash.
func describe(crash *v1alpha1.Crash) string {
	if crash == nil {
		return "a container kept restarting"
	}
	reason := ""
	if crash.Reason != "" {
		reason = " (" + crash.Reason + ")"
	}
	return fmt.Sprintf("container %s of pod %s ended with exit code %d%s on node %s", crash.Container, crash.Pod, crash.ExitCode, reason, crash.Node)
}

func gaveUpMessage(failed int32, crash *v1alpha1.Crash) string {
	attempts := fmt.Sprintf("%d failed attempts", failed)
	if failed == 1 {
		attempts = "1 failed attempt"
	}
	return fmt.Sprintf("after %s, %s; fix the cause in its template, Secrets or ConfigMaps, or set the annotation %s to try again",
		attempts, describe(crash), v1alpha1.RetryAnnotation)
}

// attemptNumber names the attempt that is under way or next, as in "2 of 3".
func (r *rules) attemptNumber(record *v1alpha1.CrashLoopRecord) string {
	number := record.FailedAttempts + 1
	return fmt.Sprintf("%d of %d", number, max(number, r.maxAttempts))
}

// clip cuts text to the length that a record's field allows.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
