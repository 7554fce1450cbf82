package registry

import (
	"sync"
	"time"

	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// resultCache caches one result for each key. Callers that want the same key at the same time share one fetch.
type resultCache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*cacheEntry[V]
	// size returns the bytes that a value holds. It is nil for values of a small, fixed size.
	size func(V) int
}

type cacheEntry[V any] struct {
	used time.Time // guarded by the cache's lock
	ref  *entryRef

	mu     sync.Mutex
	result result[V]
}

type result[V any] struct {
	value        V
	err          *checkError
	began, ended time.Time
}

// get returns the cached result if usable accepts it, and fetches a new one if not.
func (m *resultCache[K, V]) get(key K, usable func(result[V]) bool, fetch func() (V, *checkError)) result[V] {
	m.mu.Lock()
	entry := m.entries[key]
	if entry == nil {
		if m.entries == nil {
			m.entries = map[K]*cacheEntry[V]{}
		}
		entry = &cacheEntry[V]{ref: newEntryRef(func() { m.remove(key, entry) })}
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
		if err != nil && err.namespaceLocal {
			return fetched
		}
		entry.result = fetched
	}
	return entry.result
}

// getOrCreate returns the key's value, and creates it if there is none.
func (m *resultCache[K, V]) getOrCreate(key K, create func() V) V {
	return m.get(key, func(result[V]) bool { return true }, func() (V, *checkError) { return create(), nil }).value
}

// charge counts a key and its value towards a namespace's memory limit.
func (m *resultCache[K, V]) charge(t *namespaceBudget, key K, value V) {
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
	t.charge(entry.ref, size)
}

func (m *resultCache[K, V]) remove(key K, entry *cacheEntry[V]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == entry {
		delete(m.entries, key)
	}
}

// keepFor keeps a key for at least the interval, so that other checks can still share a result with a long interval.
func (m *resultCache[K, V]) keepFor(key K, interval time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry := m.entries[key]; entry != nil {
		entry.used = deadline.Latest(entry.used, time.Now().Add(interval))
	}
}

// sweep drops the entries that have not been used since a time. It returns the remaining values, except those being fetched.
func (m *resultCache[K, V]) sweep(unusedSince time.Time) []V {
	m.mu.Lock()
	defer m.mu.Unlock()
	var left []V
	for key, entry := range m.entries {
		if !entry.mu.TryLock() {
			continue
		}
		if entry.used.Before(unusedSince) {
			delete(m.entries, key)
			entry.ref.remove.Store(nil)
		} else if !entry.result.ended.IsZero() {
			left = append(left, entry.result.value)
		}
		entry.mu.Unlock()
	}
	return left
}
