package plan

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	// stableAfter is how long a pod must stay ready. With no probe, it is ready in the instant before it crashes.
	stableAfter = 10 * time.Second
	// pullTimeout gives the kubelet three tries.
	pullTimeout = time.Minute
	// unhealthyAfter is how long a pod may take to start before it counts as stuck.
	unhealthyAfter = 2 * time.Minute
)

// crashLoop lets an application fail twice, as many do while they wait for a dependency. All restarts count, because the
// pods of a delivery are new.
var crashLoop = diagnosis.CrashLoop{Restarts: 3, StableAfter: diagnosis.Never}

// crashLoop allows a workload with no probe only one crash. Its new pods count as available between crashes, so its old ones are soon gone.
func (d *draft) crashLoop() diagnosis.CrashLoop {
	if d.isUnprobed() {
		return diagnosis.CrashLoop{Restarts: 1, StableAfter: diagnosis.Never}
	}
	return crashLoop
}

// crashLoopOf waits for the usual number of crashes while the pod's node may be at fault: a pod on another node, which is as old as
// this pod's last run, has not crashed. At the first repeated crash, that pod has not yet run long enough to show which it is.
func (d *draft) crashLoopOf(pod *corev1.Pod) diagnosis.CrashLoop {
	if !d.isUnprobed() {
		return crashLoop
	}
	var lastStart time.Time
	for _, status := range diagnosis.Statuses(pod) {
		if exit := diagnosis.LastExit(status); exit != nil {
			lastStart = deadline.Latest(lastStart, exit.StartedAt.Time)
		}
	}
	doesBetter := func(other *corev1.Pod) bool {
		return other.Spec.NodeName != "" && other.Spec.NodeName != pod.Spec.NodeName && !other.CreationTimestamp.After(lastStart) &&
			workload.Active(other) && diagnosis.SameRevision(pod, other) &&
			filter.All(diagnosis.Statuses(other), func(s corev1.ContainerStatus) bool {
				return s.RestartCount == 0 && (s.State.Terminated == nil || s.Ready)
			})
	}
	if slices.ContainsFunc(d.workload.Pods, doesBetter) {
		return crashLoop
	}
	return d.crashLoop()
}

// hasStoppedWorking tells an unready pod that has crashed or has been ready from one that is still starting.
func hasStoppedWorking(pod *corev1.Pod) bool {
	return !workload.Ready(pod) && slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return diagnosis.LastExit(s) != nil || s.State.Running != nil && diagnosis.ReadinessSince(pod).After(endOfSecond(startedAt(s)))
	})
}

func startedAt(status corev1.ContainerStatus) time.Time {
	if status.State.Running == nil && status.State.Terminated == nil {
		return diagnosis.StartTime(status.LastTerminationState)
	}
	return diagnosis.StartTime(status.State)
}

// isStable looks at the containers too, because a quick restart may not change the pod's readiness.
func isStable(pod *corev1.Pod, now time.Time) bool {
	return workload.Ready(pod) && now.Sub(diagnosis.ReadinessSince(pod)) >= stableAfter &&
		filter.All(diagnosis.Statuses(pod), func(s corev1.ContainerStatus) bool { return now.Sub(startedAt(s)) >= stableAfter })
}

func restartState(loop diagnosis.CrashLoop, pod *corev1.Pod, status corev1.ContainerStatus, now time.Time) diagnosis.RestartState {
	state := loop.Check(pod, &status, diagnosis.NewRestartCounter(nil, now))
	// A container that has crashed once and is starting again has not repeated that yet.
	if status.RestartCount == 1 && (status.State.Running != nil || status.Ready) {
		return min(state, diagnosis.Restarting)
	}
	return state
}

func worstRestartState(loop diagnosis.CrashLoop, pod *corev1.Pod, now time.Time) (worst diagnosis.RestartState) {
	for _, status := range diagnosis.Statuses(pod) {
		worst = max(worst, restartState(loop, pod, status, now))
	}
	return worst
}

// failureOf tells whether a pod has failed, and which limit it has reached. No time before watchingSince counts.
func failureOf(pod *corev1.Pod, loop diagnosis.CrashLoop, timeout time.Duration, watchingSince, now time.Time) (symptom string, failed bool) {
	if workload.Ready(pod) {
		return "", false
	}
	unready := now.Sub(deadline.Latest(diagnosis.ReadinessSince(pod), watchingSince))
	for _, status := range diagnosis.Statuses(pod) {
		switch {
		case restartState(loop, pod, status, now) == diagnosis.CrashLooping:
			return "a container kept crashing", true
		case diagnosis.CannotPull(status) && unready >= min(pullTimeout, timeout):
			return "", true
		}
	}
	return notReady(timeout), unready >= timeout
}

func notReady(timeout time.Duration) string {
	return fmt.Sprintf("a pod was not ready within %s", timeout)
}

// crashingContainer returns the status of a container that is not ready because it ends, or nil.
func crashingContainer(pod *corev1.Pod, now time.Time) *corev1.ContainerStatus {
	for _, status := range diagnosis.Statuses(pod) {
		recoveredAt, _ := diagnosis.RecoveredAt(status)
		hasEnded := diagnosis.LastExit(status) != nil && (status.State.Running == nil || now.Before(recoveredAt))
		if !status.Ready && hasEnded || restartState(crashLoop, pod, status, now) == diagnosis.CrashLooping {
			return &status
		}
	}
	return nil
}

func isUnhealthy(pod *corev1.Pod, now time.Time) bool {
	_, failed := failureOf(pod, crashLoop, unhealthyAfter, time.Time{}, now)
	return failed
}

func areHealthy(pods []*corev1.Pod, now time.Time) bool {
	return slices.ContainsFunc(pods, workload.Ready) && filter.All(pods, func(pod *corev1.Pod) bool { return !isUnhealthy(pod, now) })
}
