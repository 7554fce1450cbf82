package resources

import (
	"maps"
	"sync"
	"time"

	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
)

// changeTracker remembers when each namespace's labels, LimitRanges or autoscalers last changed. No object stores that
// time, and without it a pod from before the change would look like a sign of a broken webhook. Only status depends
// on it, so it need not survive a restart. The zero value is ready for use.
type changeTracker struct {
	mutex      sync.Mutex
	namespaces map[string]time.Time
}

// noteChange also drops the changes that are too old to matter, so that deleted namespaces take no memory.
func (t *changeTracker) noteChange(namespace string, now time.Time) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.namespaces == nil {
		t.namespaces = map[string]time.Time{}
	}
	maps.DeleteFunc(t.namespaces, func(_ string, at time.Time) bool { return now.Sub(at) > plan.MissedAdmissionTTL })
	t.namespaces[namespace] = now
}

// lastChange returns the zero time if no recent change is known.
func (t *changeTracker) lastChange(namespace string) time.Time {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.namespaces[namespace]
}
