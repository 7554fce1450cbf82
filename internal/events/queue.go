package events

import (
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/deadline"
)

const (
	// backlog holds both Events of an action on each node of the largest cluster.
	backlog = 10000
	// A namespace's Events are held back until it has had no new one for quietPeriod, but no longer than longestDelay.
	quietPeriod  = 50 * time.Millisecond
	longestDelay = 10 * time.Second
)

// eventQueue holds the Events that wait to be written, by the namespace of their target. Namespaces take turns, and a full
// queue drops an Event of the namespace that has the most. One namespace's flood therefore costs no other an Event.
type eventQueue struct {
	capacity int

	mutex      sync.Mutex
	namespaces map[string]*namespaceQueue
	order      []*namespaceQueue
	length     int
}

type namespaceQueue struct {
	namespace string
	events    []*corev1.Event
	// latest is when the last Event was added.
	latest time.Time
}

func newEventQueue(capacity int) *eventQueue {
	return &eventQueue{capacity: capacity, namespaces: map[string]*namespaceQueue{}}
}

// push tells whether an Event was dropped, which may be this one.
func (q *eventQueue) push(namespace string, event *corev1.Event) (dropped bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	waiting := q.namespaces[namespace]
	if waiting == nil {
		waiting = &namespaceQueue{namespace: namespace}
		q.namespaces[namespace], q.order = waiting, append(q.order, waiting)
	}
	waiting.events, waiting.latest = append(waiting.events, event), event.FirstTimestamp.Time
	if q.length++; q.length <= q.capacity {
		return false
	}
	longest := waiting
	for _, other := range q.order {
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
	for i, waiting := range q.order {
		event = waiting.events[0]
		if due := deadline.Earliest(waiting.latest.Add(quietPeriod), event.FirstTimestamp.Add(longestDelay)); due.After(now) {
			next = deadline.Earliest(next, due)
			continue
		}
		q.order = append(slices.Delete(q.order, i, i+1), waiting)
		q.remove(waiting, 0)
		return event, time.Time{}
	}
	return nil, next
}

func (q *eventQueue) remove(waiting *namespaceQueue, i int) {
	q.length--
	if waiting.events = slices.Delete(waiting.events, i, i+1); len(waiting.events) == 0 {
		delete(q.namespaces, waiting.namespace)
		q.order = slices.DeleteFunc(q.order, func(other *namespaceQueue) bool { return other == waiting })
	}
}
