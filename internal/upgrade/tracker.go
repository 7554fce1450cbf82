package upgrade

import (
	"maps"
	"time"
)

const (
	// maxBlock is the longest that upgrades are blocked without a break, however many actions overlap.
	maxBlock = 3 * time.Minute
	// minOpen is how long upgrades are allowed after a block has reached maxBlock. It gives OLM time to start a waiting upgrade.
	minOpen = 2 * time.Minute
)

// actionTracker tracks the actions under way, and decides from them whether an upgrade has to wait.
type actionTracker struct {
	since        map[string]time.Time
	blockedSince time.Time
	openUntil    time.Time
}

// blockState says whether upgrades are blocked, and when that may change without a new action. A zero until means never.
type blockState struct {
	blocked bool
	until   time.Time
}

func (t *actionTracker) add(key string, now time.Time) {
	if t.since == nil {
		t.since = map[string]time.Time{}
	}
	if _, held := t.since[key]; !held {
		t.since[key] = now
	}
}

func (t *actionTracker) remove(key string) {
	delete(t.since, key)
}

// advance expires old actions and blocks, and returns the state at the given time.
func (t *actionTracker) advance(now time.Time) blockState {
	if !t.blockedSince.IsZero() && now.Sub(t.blockedSince) >= maxBlock {
		t.blockedSince, t.openUntil = time.Time{}, now.Add(minOpen)
	}
	// A hold that is never released must not block again after every pause.
	maps.DeleteFunc(t.since, func(_ string, since time.Time) bool { return now.Sub(since) >= maxBlock })

	if len(t.since) == 0 {
		t.blockedSince = time.Time{}
		return blockState{}
	}
	if now.Before(t.openUntil) {
		return blockState{until: t.openUntil}
	}
	if t.blockedSince.IsZero() {
		t.blockedSince = now
	}
	return blockState{blocked: true, until: t.blockedSince.Add(maxBlock)}
}
