package plan

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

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

// readinessSince is when a pod last became ready or unready.
func readinessSince(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.LastTransitionTime.After(pod.CreationTimestamp.Time) {
			return condition.LastTransitionTime.Time
		}
	}
	return pod.CreationTimestamp.Time
}

func startedAt(status corev1.ContainerStatus) time.Time {
	if status.State.Running == nil && status.State.Terminated == nil {
		return diagnosis.StartTime(status.LastTerminationState)
	}
	return diagnosis.StartTime(status.State)
}

// isStable looks at the containers too, because a quick restart may not change the pod's readiness.
func isStable(pod *corev1.Pod, now time.Time) bool {
	return workload.Ready(pod) && now.Sub(readinessSince(pod)) >= stableAfter &&
		filter.All(statuses(pod), func(s corev1.ContainerStatus) bool { return now.Sub(startedAt(s)) >= stableAfter })
}

func restartState(pod *corev1.Pod, status corev1.ContainerStatus, now time.Time) diagnosis.RestartState {
	return crashLoop.Check(pod, &status, diagnosis.NewRestartCounter(nil, now))
}

func worstRestartState(pod *corev1.Pod, now time.Time) (worst diagnosis.RestartState) {
	for _, status := range statuses(pod) {
		worst = max(worst, restartState(pod, status, now))
	}
	return worst
}

func cannotPull(status corev1.ContainerStatus) bool {
	waiting := status.State.Waiting
	return waiting != nil && slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull"}, waiting.Reason)
}

// failure says why a pod has failed.
type failure struct {
	cause string
	// container is "" if no single container caused it.
	container string
	// pull is true if the container's image could not be pulled, which no other image can cause.
	pull bool
}

// failureOf returns nil for a pod that is ready, or still has time to become so.
func failureOf(pod *corev1.Pod, timeout time.Duration, now time.Time) *failure {
	if workload.Ready(pod) {
		return nil
	}
	unready := now.Sub(readinessSince(pod))
	for _, status := range statuses(pod) {
		switch {
		case restartState(pod, status, now) == diagnosis.CrashLooping:
			return &failure{cause: fmt.Sprintf("container %s of pod %s kept crashing", status.Name, pod.Name), container: status.Name}
		case cannotPull(status) && unready >= min(pullTimeout, timeout):
			return &failure{cause: fmt.Sprintf("container %s of pod %s could not pull its image", status.Name, pod.Name), container: status.Name, pull: true}
		}
	}
	if unready >= timeout {
		return notReady(pod, timeout)
	}
	return nil
}

func notReady(pod *corev1.Pod, timeout time.Duration) *failure {
	return &failure{cause: fmt.Sprintf("pod %s was not ready within %s", pod.Name, timeout)}
}

func isUnhealthy(pod *corev1.Pod, now time.Time) bool {
	return failureOf(pod, unhealthyAfter, now) != nil
}

func areHealthy(pods []*corev1.Pod, now time.Time) bool {
	return slices.ContainsFunc(pods, workload.Ready) && filter.All(pods, func(pod *corev1.Pod) bool { return !isUnhealthy(pod, now) })
}
