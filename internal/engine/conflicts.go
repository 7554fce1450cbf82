package engine

import (
	"sync"
	"time"
)

const (
	// firstConflictRetry gives the cache time to receive the other client's write.
	firstConflictRetry = 50 * time.Millisecond
	lastConflictRetry  = 10 * time.Second
	// ordinaryConflicts is how many conflicts in a row are normal on a busy object. After more, a change to the object no
	// longer ends the wait early.
	ordinaryConflicts = 3
	// reportedConflicts is how many conflicts in a row are shown as a failure. They take about six seconds.
	reportedConflicts = 8
)

// conflictBackoff slows down writes to an object that another client keeps changing. The work queue's own back-off cannot do
// that, because each of the other client's writes queues the object at once. The zero value is ready for use.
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

// remaining returns how long an item still has to wait.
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
