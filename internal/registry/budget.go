package registry

import (
	"sync"
	"sync/atomic"

	"k8s.io/utils/lru"
)

const (
	// maxNamespaceBytes is the memory limit for one namespace's sessions, tokens and results. It can hold the versions of the
	// largest allowed tag list twice.
	maxNamespaceBytes = 16 << 20
	// entryBytes is an estimate for a cache entry with its key, and stringBytes is the size of a string's header.
	entryBytes  = 1 << 10
	stringBytes = 16
)

// namespaceBudget limits the memory that one namespace uses, across all registries. Over its limit, the namespace releases its least
// recently used cache entries, which are fetched again when needed. It never evicts another namespace's entries.
type namespaceBudget struct {
	namespace      string
	largeResponses semaphore

	mu           sync.Mutex
	entries      *lru.Cache // from *entryRef to the entry's size
	bytes, limit int
}

// entryRef counts the namespaces that use a cache entry. The entry is removed when the last of them releases it.
type entryRef struct {
	users atomic.Int32
	// remove is nil once the entry is gone, so that this reference does not keep the entry in memory.
	remove atomic.Pointer[func()]
}

func newEntryRef(remove func()) *entryRef {
	ref := &entryRef{}
	ref.remove.Store(&remove)
	return ref
}

func (ref *entryRef) release() {
	if ref.users.Add(-1) > 0 {
		return
	}
	if remove := ref.remove.Swap(nil); remove != nil {
		(*remove)()
	}
}

func newNamespaceBudget(namespace string, limit int) *namespaceBudget {
	b := &namespaceBudget{namespace: namespace, largeResponses: make(semaphore, 1), limit: limit}
	b.entries = lru.NewWithEvictionFunc(0, func(ref lru.Key, size any) {
		b.bytes -= size.(int)
		ref.(*entryRef).release()
	})
	return b
}

// charge records that the namespace has just used an entry of that size.
func (b *namespaceBudget) charge(ref *entryRef, size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if earlier, found := b.entries.Get(ref); found {
		b.bytes -= earlier.(int)
	} else {
		ref.users.Add(1)
	}
	b.entries.Add(ref, size)
	for b.bytes += size; b.bytes > b.limit; {
		b.entries.RemoveOldest()
	}
}

func stringsSize(values []string) int {
	size := 0
	for _, value := range values {
		size += stringBytes + len(value)
	}
	return size
}
