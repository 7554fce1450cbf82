package engine

import (
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/deadline"
)

const (
	// eventBacklog holds both Events of an action on each node of the largest cluster.
	eventBacklog = 10000
	// While a namespace's actions come closer together than eventLull, its Events wait for them, but no longer than eventPatience.
	eventLull     = 50 * time.Millisecond
	eventPatience = 10 * time.Second
)

// eventQueue holds the Events that wait to be written, by the namespace of the target that they are about.
// Namespaces take turns, and a full queue drops from the one with the most, so a flood costs no other an Event.
type eventQueue struct {
	capacity int

	mutex  sync.Mutex
	lanes  map[string]*eventLane
	turns  []*eventLane
	length int
}

type eventLane struct {
	namespace string
	events    []*corev1.Event
	// latest is when the last Event was added.
	latest time.Time
}

func newEventQueue(capacity int) *eventQueue {
	return &eventQueue{capacity: capacity, lanes: map[string]*eventLane{}}
}

// push tells whether an Event was dropped, which may be this one.
func (q *eventQueue) push(namespace string, event *corev1.Event) (dropped bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	lane := q.lanes[namespace]
	if lane == nil {
		lane = &eventLane{namespace: namespace}
		q.lanes[namespace], q.turns = lane, append(q.turns, lane)
	}
	lane.events, lane.latest = append(lane.events, event), event.FirstTimestamp.Time
	if q.length++; q.length <= q.capacity {
		return false
	}
	longest := lane
	for _, other := range q.turns {
		if len(other.events) > len(longest.events) {
			longest = other
		}
	}
	q.remove(longest, len(longest.events)-1)
	return true
}

// pop returns the next Event that is due by now. Without one, it returns when one will be, or the zero time if it is empty.
func (q *eventQueue) pop(now time.Time) (event *corev1.Event, next time.Time) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for i, lane := range q.turns {
		event = lane.events[0]
		if due := deadline.Earliest(lane.latest.Add(eventLull), event.FirstTimestamp.Add(eventPatience)); due.After(now) {
			next = deadline.Earliest(next, due)
			continue
		}
		q.turns = append(slices.Delete(q.turns, i, i+1), lane)
		q.remove(lane, 0)
		return event, time.Time{}
	}
	return nil, next
}

func (q *eventQueue) remove(lane *eventLane, i int) {
	q.length--
	if lane.events = slices.Delete(lane.events, i, i+1); len(lane.events) == 0 {
		delete(q.lanes, lane.namespace)
		q.turns = slices.DeleteFunc(q.turns, func(other *eventLane) bool { return other == lane })
	}
}
