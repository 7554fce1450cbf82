// Package diagnosis says what is wrong with a pod and why, in the same way for every kind. It is pure: it makes no request.
package diagnosis

import (
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Never is a StableAfter that no run reaches, so that every restart in the life of the pod counts.
const Never = time.Duration(math.MaxInt64)

// CrashLoop is the definition of a crash loop: a container has restarted Restarts times since it last ran for StableAfter.
type CrashLoop struct {
	Restarts    int32
	StableAfter time.Duration
}

// RestartState says how a container's restarts compare with a CrashLoop. A higher value is worse.
type RestartState int

const (
	// NotRestarting means that the container has not restarted since it was last stable.
	NotRestarting RestartState = iota
	// Restarting means that it has restarted, but too few times for a crash loop.
	Restarting
	// ReadyBetweenCrashes means that it has restarted often enough, and is ready for the moment.
	// A container with no readiness probe is ready whenever it runs.
	ReadyBetweenCrashes
	// CrashLooping means that it has restarted often enough, and is not ready.
	CrashLooping
)

// Check compares one container of a pod with the definition.
func (l CrashLoop) Check(pod *corev1.Pod, status *corev1.ContainerStatus, counter *RestartCounter) RestartState {
	switch recent := counter.recentRestarts(pod, status, l.StableAfter); {
	case recent >= l.Restarts && !status.Ready:
		return CrashLooping
	case recent >= l.Restarts:
		return ReadyBetweenCrashes
	case recent > 0:
		return Restarting
	}
	return NotRestarting
}

// RunTime is how long a container's run lasted, or has lasted so far. It is never negative, although the runtime can report that
// a container which exits at once ended before it began, and a node's clock can be ahead.
func RunTime(state corev1.ContainerState, now time.Time) time.Duration {
	start := StartTime(state)
	// A container that could not be started reports 1970 as its start.
	if start.Unix() <= 0 {
		return 0
	}
	if state.Terminated != nil {
		return max(state.Terminated.FinishedAt.Sub(start), 0)
	}
	return max(now.Sub(start), 0)
}

// StartTime is when a container's run began. It is zero for a container that is waiting.
func StartTime(state corev1.ContainerState) time.Time {
	switch {
	case state.Running != nil:
		return state.Running.StartedAt.Time
	case state.Terminated != nil:
		return state.Terminated.StartedAt.Time
	}
	return time.Time{}
}
