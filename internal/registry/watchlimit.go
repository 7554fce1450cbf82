package registry

import (
	"maps"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// maxWatches is how many watches one namespace may have. An image that is followed needs up to four or so.
const maxWatches = 10_000

// watchCount is one namespace's watches. The Checker's lock guards it.
type watchCount struct {
	total int
	// idle has the watches with no subscriber. They are dropped when a new watch needs room.
	idle map[*watch]bool
	// refused has the subscribers to notify when there is room again.
	refused map[string]func()
}

// addWatch stores a new watch, unless its namespace has too many in use.
func (c *Checker) addWatch(w *watch, subscriber string, notify func()) *checkError {
	count := c.counts[w.key.namespace]
	if count == nil {
		count = &watchCount{idle: map[*watch]bool{}, refused: map[string]func(){}}
		c.counts[w.key.namespace] = count
	}
	for idle := range count.idle {
		if count.total < maxWatches {
			break
		}
		c.removeWatch(idle)
	}
	if count.total >= maxWatches {
		count.refused[subscriber] = notify
		return failf(imageinfo.Refused, "%s is not checked: namespace %s already has %d tags and digests checked, which is the limit: follow fewer images there",
			w.key.repository, w.key.namespace, maxWatches)
	}
	c.watches[w.key] = w
	count.total++
	return nil
}

func (c *Checker) removeWatch(w *watch) {
	count := c.counts[w.key.namespace]
	delete(c.watches, w.key)
	delete(count.idle, w)
	count.total--
}

// sweepWatches drops the watches that have been idle for keepIdle, and returns the refused subscribers that now have room.
func (c *Checker) sweepWatches(now time.Time) (callbacks []func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for namespace, count := range c.counts {
		for w := range count.idle {
			if !w.running && now.Sub(w.lastAsked) > keepIdle {
				c.removeWatch(w)
			}
		}
		if count.total-len(count.idle) < maxWatches {
			callbacks = slices.AppendSeq(callbacks, maps.Values(count.refused))
			clear(count.refused)
		}
		if count.total == 0 {
			delete(c.counts, namespace)
		}
	}
	return callbacks
}
