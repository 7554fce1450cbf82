package diagnosis

import (
	"math/bits"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// RestartHistory holds the restart counts that were seen for the containers of one workload.
//
// A pod's status has only a lifetime restart count and the last two runs. The operator learns how many restarts came
// after the last stable run by watching. For a container that it did not watch, it uses the lowest number that fits the
// status. Losing the history can therefore delay an action, but never causes one.
type RestartHistory map[containerKey]restartCounts

type containerKey struct {
	pod         types.UID
	container   string
	stableAfter time.Duration
}

type restartCounts struct {
	// whenStable is the restart count during the last stable run.
	whenStable int32
	total      int32
	seenAt     time.Time
}

// The kubelet's default back-off between restarts, which doubles from the first to the longest.
const (
	kubeletFirstBackoff   = 10 * time.Second
	kubeletLongestBackoff = 5 * time.Minute
)

var backoffMessage = regexp.MustCompile(`^back-off (\S+) restarting`)

// RestartCounter counts restarts during one reconciliation. It never changes the history that it is given.
type RestartCounter struct {
	previous, next RestartHistory
	now            time.Time
}

// NewRestartCounter returns a counter that goes on from an earlier history, which may be nil.
func NewRestartCounter(previous RestartHistory, now time.Time) *RestartCounter {
	return &RestartCounter{previous: previous, next: RestartHistory{}, now: now}
}

// History returns what to give to the next counter. It holds only the containers that this one has counted.
func (c *RestartCounter) History() RestartHistory {
	return c.next
}

// recentRestarts is how often the container has restarted since it last ran for stableAfter.
func (c *RestartCounter) recentRestarts(pod *corev1.Pod, status *corev1.ContainerStatus, stableAfter time.Duration) int32 {
	total := status.RestartCount
	if total <= 0 || RunTime(status.State, c.now) >= stableAfter {
		return 0
	}
	if stableAfter == Never {
		return total
	}
	key := containerKey{pod.UID, status.Name, stableAfter}
	known, watched := c.previous[key]
	watched = watched && total >= known.total && (total-known.total <= 1 || c.now.Sub(known.seenAt) < stableAfter)

	lastWasShort := RunTime(status.LastTerminationState, c.now) < stableAfter
	var whenStable int32
	switch {
	case lastWasShort && lastRunEnd(status, c.now).Sub(pod.CreationTimestamp.Time) < stableAfter:
		// The pod was too young to have had a stable run.
	case lastWasShort && watched:
		whenStable = known.whenStable
	case lastWasShort:
		whenStable = total - min(total, fewestRestarts(status))
	case status.State.Waiting != nil:
		whenStable = total
	default:
		whenStable = total - 1
	}
	c.next[key] = restartCounts{whenStable: whenStable, total: total, seenAt: c.now}
	return total - whenStable
}

// lastRunEnd is the latest time at which the previous run can have ended. The kubelet forgets that run if it
// collects dead containers just as it starts the next one.
func lastRunEnd(status *corev1.ContainerStatus, now time.Time) time.Time {
	if last := status.LastTerminationState.Terminated; last != nil && last.FinishedAt.Unix() > 0 {
		return last.FinishedAt.Time
	}
	if start := StartTime(status.State); start.Unix() > 0 {
		return start
	}
	return now
}

// fewestRestarts is how many recent restarts the status alone proves, given that the container's runs were short.
func fewestRestarts(status *corev1.ContainerStatus) int32 {
	last := status.LastTerminationState.Terminated
	if last == nil || last.FinishedAt.Unix() <= 0 {
		return 0
	}
	if waiting := status.State.Waiting; waiting != nil {
		var backoff time.Duration
		if match := backoffMessage.FindStringSubmatch(waiting.Message); match != nil {
			backoff, _ = time.ParseDuration(match[1])
		}
		return max(1, restartsForBackoff(backoff))
	}
	return max(2, restartsForBackoff(StartTime(status.State).Sub(last.FinishedAt.Time))+1)
}

// restartsForBackoff is how many quick restarts make the kubelet wait this long before the next one.
func restartsForBackoff(backoff time.Duration) int32 {
	if backoff >= kubeletLongestBackoff {
		backoff = 32 * kubeletFirstBackoff
	}
	return int32(bits.Len8(uint8(max(0, backoff/kubeletFirstBackoff))))
}

// FirstCrash estimates when a container began to crash, by counting the kubelet's back-offs back from its last exit. Once there
// have been several restarts, it takes all restarts in the life of the pod. An old failure is then never taken for a new one.
func (l CrashLoop) FirstCrash(pod *corev1.Pod, status *corev1.ContainerStatus, counter *RestartCounter) time.Time {
	exit := LastExit(*status)
	if exit == nil || exit.FinishedAt.Unix() <= 0 {
		return counter.now
	}
	const several = 3
	restarts := counter.recentRestarts(pod, status, l.StableAfter)
	if restarts >= several {
		restarts = status.RestartCount
	}
	if status.State.Running != nil {
		// The last restart came after the exit.
		restarts--
	}
	// The first crash cannot have come before the end of a first run.
	earliest := pod.CreationTimestamp.Add(min(LastRun(*status), l.StableAfter))
	// The kubelet makes the first restart at once.
	first, backoff := exit.FinishedAt.Time, time.Duration(0)
	for ; restarts > 0 && first.After(earliest); restarts-- {
		first, backoff = first.Add(-backoff-LastRun(*status)), min(max(2*backoff, kubeletFirstBackoff), kubeletLongestBackoff)
	}
	return deadline.Earliest(exit.FinishedAt.Time, deadline.Latest(first, earliest))
}
