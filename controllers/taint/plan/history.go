package plan

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

var allStatuses = [...]corev1.ConditionStatus{corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown}

// signal is the value that a trigger reads: a node's condition, or whether a DaemonSet has a ready pod on the node.
type signal struct {
	name   string
	status corev1.ConditionStatus
	// transitionTime is the object's lastTransitionTime. It is zero if the object has none.
	transitionTime time.Time
}

// signalHistory holds the transitions of one node's signals, by name. A lastTransitionTime alone would not do: a removed
// condition or pod has none, some writers never update it, it follows the node's clock, and it restarts at a change between
// two statuses that a trigger treats alike.
type signalHistory map[string]transitions

type transitions struct {
	last signal
	// leftAt holds when the signal last left each of allStatuses.
	leftAt [len(allStatuses)]time.Time
}

// with returns the history with a signal's current value added. It does not change h.
func (h signalHistory) with(current signal, now time.Time) signalHistory {
	t, known := h[current.name]
	sameTime := current.transitionTime.Equal(t.last.transitionTime)
	switch {
	case !known:
		t.setAll(latestPossible(current.transitionTime, now))
	case t.last.status != current.status:
		t.leftAt[slices.Index(allStatuses[:], t.last.status)] = now
	case sameTime:
		return h
	case !current.transitionTime.IsZero() && !t.last.transitionTime.IsZero():
		// The status changed and changed back between two observations.
		t.setAll(now)
	}
	t.last = current
	next := make(signalHistory, len(h)+1)
	maps.Copy(next, h)
	next[current.name] = t
	return next
}

// stableSince returns when the signal last moved into or out of the given statuses.
func (t transitions) stableSince(statuses []corev1.ConditionStatus) time.Time {
	var since time.Time
	for i, status := range allStatuses {
		if slices.Contains(statuses, status) != slices.Contains(statuses, t.last.status) && t.leftAt[i].After(since) {
			since = t.leftAt[i]
		}
	}
	return since
}

func (t *transitions) setAll(at time.Time) {
	for i := range t.leftAt {
		t.leftAt[i] = at
	}
}

// latestPossible returns the latest time that a timestamp can stand for, because the API cuts timestamps to whole seconds.
func latestPossible(timestamp, now time.Time) time.Time {
	if latest := timestamp.Add(time.Second); !timestamp.IsZero() && latest.Before(now) {
		return latest
	}
	return now
}
