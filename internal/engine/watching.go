package engine

import (
	"sync"
	"time"
)

// watchTracker knows since when the operator has seen the cluster's pods without a break. The zero value is ready for use.
type watchTracker struct {
	mutex         sync.Mutex
	since         time.Time
	interruptions int64
}

// WatchingSince is when this process began to act, or when its watch on pods last came back. Before that, the API server may have been
// down, and pods could then neither start nor report. A timeout that judges a pod must therefore not count any earlier time.
// In the plugin, it is zero.
func (env *Env) WatchingSince() time.Time {
	if env.Manager == nil {
		return time.Time{}
	}
	t := &env.watch
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if count, ongoing := env.Cluster.Pods.Interruptions(); t.since.IsZero() || ongoing || count != t.interruptions {
		t.since, t.interruptions = env.Clock.Now(), count
	}
	return t.since
}
