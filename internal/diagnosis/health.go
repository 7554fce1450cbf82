package diagnosis

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// The bounds of ProofTime.
const (
	shortestProof = 10 * time.Second
	longestProof  = 10 * time.Minute
)

// ProofTime is how long a container must run to show that it is not about to crash, where an earlier run lasted for lastRun.
// A container with no readiness probe is ready in the instant before it crashes, so readiness alone shows nothing.
func ProofTime(lastRun time.Duration) time.Duration {
	return min(max(shortestProof, 2*lastRun), longestProof)
}

// HealthyAt is when a ready pod will have shown that it is healthy, unless it changes. lastRun is how long a failing pod of its
// revision lasted. It returns false for a pod that is not ready.
func HealthyAt(pod *corev1.Pod, lastRun time.Duration) (at time.Time, ready bool) {
	if len(pod.Status.ContainerStatuses) == 0 || MarkedUnready(pod) {
		return time.Time{}, false
	}
	for _, status := range Statuses(pod) {
		switch {
		case !status.Ready:
			return time.Time{}, false
		case status.State.Running != nil:
			at = deadline.Latest(at, StartTime(status.State).Add(ProofTime(max(lastRun, LastRun(status)))))
		}
	}
	return at, !at.IsZero()
}

// Healthy tells whether HealthyAt has come.
func Healthy(pod *corev1.Pod, lastRun time.Duration, now time.Time) bool {
	at, ready := HealthyAt(pod, lastRun)
	return ready && !now.Before(at)
}

// MarkedUnready tells whether a pod has a Ready condition that is not true.
func MarkedUnready(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status != corev1.ConditionTrue
	})
}

// ReadinessSince is when a pod last became ready or unready.
func ReadinessSince(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.LastTransitionTime.After(pod.CreationTimestamp.Time) {
			return condition.LastTransitionTime.Time
		}
	}
	return pod.CreationTimestamp.Time
}

// Statuses returns the statuses of a pod's init containers, and then of the others. The caller must not change them.
func Statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	if len(pod.Status.InitContainerStatuses) == 0 {
		return pod.Status.ContainerStatuses
	}
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// StatusOf returns a container's status, which is empty if the pod reports none.
func StatusOf(pod *corev1.Pod, container string) corev1.ContainerStatus {
	for _, status := range Statuses(pod) {
		if status.Name == container {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

// LastExit returns how a container last ended, or nil.
func LastExit(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
}

// LastRun is how long a container's last finished run lasted, or zero.
func LastRun(status corev1.ContainerStatus) time.Duration {
	return RunTime(corev1.ContainerState{Terminated: LastExit(status)}, time.Time{})
}

// ContainerOf returns the spec of a container, or nil. The pod may be nil.
func ContainerOf(pod *corev1.Pod, name string) *corev1.Container {
	if pod == nil {
		return nil
	}
	containers := workload.Containers(&pod.Spec)
	if i := slices.IndexFunc(containers, func(c *corev1.Container) bool { return c.Name == name }); i >= 0 {
		return containers[i]
	}
	return nil
}
