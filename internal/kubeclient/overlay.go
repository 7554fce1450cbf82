package kubeclient

import (
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// overlayLifetime is when an entry expires if its watch event never comes, as when an object is deleted while the watch is
// down.
const overlayLifetime = time.Minute

// overlay holds the operator's own writes until the watch delivers them, so that no plan is made from the state before the
// last action.
type overlay[T client.Object] struct {
	mutex  sync.Mutex
	writes writes[T]
	// seen is the highest resource version that the watch has delivered.
	seen uint64
}

type write[T client.Object] struct {
	object  T
	deleted bool
	expires time.Time
}

type writes[T client.Object] map[string]write[T]

func (w writes[T]) has(object T) bool {
	_, found := w[keyOf(object)]
	return found
}

func (w write[T]) supersedes(cached T) bool {
	if w.deleted && cached.GetUID() == w.object.GetUID() {
		return true
	}
	return versionOf(w.object) > versionOf(cached)
}

func (o *overlay[T]) put(object T, deleted bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	key, next := keyOf(object), write[T]{object: object, deleted: deleted, expires: time.Now().Add(overlayLifetime)}
	if earlier, found := o.writes[key]; found && !next.supersedes(earlier.object) {
		return
	}
	if !deleted && versionOf(object) <= o.seen {
		return
	}
	if o.writes == nil {
		o.writes = writes[T]{}
	}
	o.writes[key] = next
}

func (o *overlay[T]) observe(object T, deleted bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.seen = max(o.seen, versionOf(object))
	if len(o.writes) == 0 {
		return
	}
	key := keyOf(object)
	if w, found := o.writes[key]; found && (!w.supersedes(object) || deleted && w.object.GetUID() == object.GetUID()) {
		delete(o.writes, key)
	}
}

func (o *overlay[T]) get(key string) (write[T], bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	w, found := o.writes[key]
	if found && time.Now().After(w.expires) {
		delete(o.writes, key)
		return w, false
	}
	return w, found
}

func (o *overlay[T]) snapshot() writes[T] {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.writes) == 0 {
		return nil
	}
	return maps.Clone(o.writes)
}

func keyOf(object client.Object) string {
	return cache.MetaObjectToName(object).String()
}

// versionOf relies on resource versions of one kind being comparable integers, as Kubernetes conformance requires.
func versionOf(object client.Object) uint64 {
	version, _ := strconv.ParseUint(object.GetResourceVersion(), 10, 64)
	return version
}

func indexes(index cache.IndexFunc, object client.Object, value string) bool {
	values, _ := index(object)
	return slices.Contains(values, value)
}
