package engine

import (
	"sync"
	"time"
)

const (
	// firstConflictRetry gives the cache time to learn of the write that got there first.
	firstConflictRetry = 50 * time.Millisecond
	lastConflictRetry  = 10 * time.Second
	// ordinaryConflicts in a row are normal on a busy object. After more, its changes no longer cut the wait short.
	ordinaryConflicts = 3
	// reportedConflicts in a row take about six seconds, and are shown as a failure.
	reportedConflicts = 8
)

// conflictBackoff spaces the writes to an object that someone else keeps writing first. The work queue's own
// back-off cannot, as each of the other's writes queues the object at once. The zero value is ready for use.
type conflictBackoff[K comparable] struct {
	mutex sync.Mutex
	items map[K]conflicts
}

type conflicts struct {
	count   int
	retryAt time.Time
}

// add notes a conflict. It returns how long to wait, and whether there have been enough in a row to report.
func (b *conflictBackoff[K]) add(item K, now time.Time) (wait time.Duration, persistent bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.items == nil {
		b.items = map[K]conflicts{}
	}
	earlier := b.items[item].count
	wait = min(firstConflictRetry<<min(earlier, reportedConflicts), lastConflictRetry)
	b.items[item] = conflicts{count: earlier + 1, retryAt: now.Add(wait)}
	return wait, earlier+1 >= reportedConflicts
}

// remaining is positive while an item has to wait.
func (b *conflictBackoff[K]) remaining(item K, now time.Time) time.Duration {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if seen := b.items[item]; seen.count > ordinaryConflicts {
		return seen.retryAt.Sub(now)
	}
	return 0
}

func (b *conflictBackoff[K]) reset(item K) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	delete(b.items, item)
}
