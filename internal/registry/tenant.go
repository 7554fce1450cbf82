package registry

import (
	"sync"
	"sync/atomic"

	"k8s.io/utils/lru"
)

const (
	// maxTenantBytes is the memory for one namespace's sessions, tokens and results. It holds the largest tag list twice.
	maxTenantBytes = 16 << 20
	// entryBytes is an estimate for a memo's entry with its key, and stringBytes is the size of a string's header.
	entryBytes  = 1 << 10
	stringBytes = 16
)

// tenant is what one namespace may use, across all registries. Past its memory limit it gives up the entries that it
// has not used for the longest time, which are fetched again if need be. It never takes one from another namespace.
type tenant struct {
	namespace    string
	largeAnswers turns

	mu           sync.Mutex
	claims       *lru.Cache // from *claim to its size
	bytes, limit int
}

// claim ties a memo's entry to the tenants that use it. The entry is removed when the last of them gives it up.
type claim struct {
	tenants atomic.Int32
	// remove is nil once the entry is gone, so that a claim does not keep it in memory.
	remove atomic.Pointer[func()]
}

func newClaim(remove func()) *claim {
	c := &claim{}
	c.remove.Store(&remove)
	return c
}

func (c *claim) release() {
	if c.tenants.Add(-1) > 0 {
		return
	}
	if remove := c.remove.Swap(nil); remove != nil {
		(*remove)()
	}
}

func newTenant(namespace string, limit int) *tenant {
	t := &tenant{namespace: namespace, largeAnswers: make(turns, 1), limit: limit}
	t.claims = lru.NewWithEvictionFunc(0, func(c lru.Key, size any) {
		t.bytes -= size.(int)
		c.(*claim).release()
	})
	return t
}

// charge notes that the tenant has just used an entry of that size.
func (t *tenant) charge(c *claim, size int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if earlier, found := t.claims.Get(c); found {
		t.bytes -= earlier.(int)
	} else {
		c.tenants.Add(1)
	}
	t.claims.Add(c, size)
	for t.bytes += size; t.bytes > t.limit; {
		t.claims.RemoveOldest()
	}
}

func stringsSize(values []string) int {
	size := 0
	for _, value := range values {
		size += stringBytes + len(value)
	}
	return size
}
