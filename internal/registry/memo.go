package registry

import (
	"sync"
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// memo remembers one result for each key, and lets callers that want the same one share a single fetch.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*memoEntry[V]
	// size returns the bytes that a value holds. It is nil for values of a small, fixed size.
	size func(V) int
}

type memoEntry[V any] struct {
	used  time.Time // under the memo's lock
	claim *claim

	mu     sync.Mutex
	result result[V]
}

type result[V any] struct {
	value        V
	err          *checkError
	began, ended time.Time
}

// get returns the remembered result if usable accepts it, and fetches a new one if not.
func (m *memo[K, V]) get(key K, usable func(result[V]) bool, fetch func() (V, *checkError)) result[V] {
	m.mu.Lock()
	entry := m.entries[key]
	if entry == nil {
		if m.entries == nil {
			m.entries = map[K]*memoEntry[V]{}
		}
		entry = &memoEntry[V]{claim: newClaim(func() { m.remove(key, entry) })}
		m.entries[key] = entry
	}
	entry.used = deadline.Latest(entry.used, time.Now())
	m.mu.Unlock()

	entry.mu.Lock()
	defer entry.mu.Unlock()
	if entry.result.ended.IsZero() || !usable(entry.result) {
		began := time.Now()
		value, err := fetch()
		fetched := result[V]{value: value, err: err, began: began, ended: time.Now()}
		if err != nil && err.unshared {
			return fetched
		}
		entry.result = fetched
	}
	return entry.result
}

// once returns the key's value, and creates it if there is none.
func (m *memo[K, V]) once(key K, create func() V) V {
	return m.get(key, func(result[V]) bool { return true }, func() (V, *checkError) { return create(), nil }).value
}

// charge counts a key, with the value that it has, towards the memory that a namespace may use.
func (m *memo[K, V]) charge(t *tenant, key K, value V) {
	m.mu.Lock()
	entry := m.entries[key]
	m.mu.Unlock()
	if entry == nil {
		return
	}
	size := entryBytes
	if m.size != nil {
		size += m.size(value)
	}
	t.charge(entry.claim, size)
}

func (m *memo[K, V]) remove(key K, entry *memoEntry[V]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == entry {
		delete(m.entries, key)
	}
}

// hold counts a key as in use for a while, so that a long interval's result is still there for others to share.
func (m *memo[K, V]) hold(key K, interval time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry := m.entries[key]; entry != nil {
		entry.used = deadline.Latest(entry.used, time.Now().Add(interval))
	}
}

// sweep drops what nobody has asked for lately, and returns the values that are left and not being fetched.
func (m *memo[K, V]) sweep(unusedSince time.Time) []V {
	m.mu.Lock()
	defer m.mu.Unlock()
	var left []V
	for key, entry := range m.entries {
		if !entry.mu.TryLock() {
			continue
		}
		if entry.used.Before(unusedSince) {
			delete(m.entries, key)
			entry.claim.remove.Store(nil)
		} else if !entry.result.ended.IsZero() {
			left = append(left, entry.result.value)
		}
		entry.mu.Unlock()
	}
	return left
}
