package kubeclient

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

// Cache is a Store of any kind.
type Cache interface {
	// Start begins to fill the cache, and does not wait.
	Start()
	// Ready starts the cache and waits until it is full, or is known to be unreadable.
	Ready(ctx context.Context) error
}

// Store caches one kind from its first read on. What it returns is shared: copy before changing it.
//
// A read fails with the API server's Forbidden error for as long as the kind cannot be listed, so a
// missing permission stops only what needs it. controller-runtime's cache would block instead.
type Store[T client.Object] struct {
	cluster *Cluster
	kind    schema.GroupVersionKind
	trim    func(T)
	// packer is nil if trimmed objects are held as they are.
	packer    *packer[T]
	informers map[string]*namespaceInformer[T]
	start     sync.Once

	mutex     sync.RWMutex
	listeners []listener[T]
}

type listener[T client.Object] struct {
	notify        func(before, after T)
	skipsExisting bool
}

type lastKnownKey struct{}

// WithLastKnown returns a context under which a Store that may no longer list its kind answers from what it last held.
// A Store that has never been full still fails.
func WithLastKnown(ctx context.Context) context.Context {
	return context.WithValue(ctx, lastKnownKey{}, true)
}

func acceptsLastKnown(ctx context.Context) bool {
	return ctx.Value(lastKnownKey{}) != nil
}

type storeOptions struct {
	namespaces []string
	optional   bool
	// fields is a field selector, or "".
	fields string
}

// StoreOption adjusts a Store.
type StoreOption func(*storeOptions)

// ClusterScoped marks a kind that has no namespace.
func ClusterScoped(o *storeOptions) { o.namespaces = nil }

// Optional makes a kind that is not installed read as empty. It is picked up when it appears.
func Optional(o *storeOptions) { o.optional = true }

// Named limits a Store to the objects of one name, which is all that a role with resourceNames lets it list.
func Named(name string) StoreOption {
	return func(o *storeOptions) { o.fields = fields.OneTermEqualSelector(metav1.ObjectNameField, name).String() }
}

// AlsoIn adds namespaces to the watched ones.
func AlsoIn(namespaces ...string) StoreOption {
	return func(o *storeOptions) {
		if len(o.namespaces) > 0 {
			o.namespaces = slices.Concat(o.namespaces, namespaces)
		}
	}
}

// NewStore returns a Store for the kind of example, in the watched namespaces. trim drops unused fields
// in place, and may see an object twice. With none, only the managed fields are dropped.
func NewStore[T client.Object](cluster *Cluster, example T, trim func(T), options ...StoreOption) *Store[T] {
	settings := storeOptions{namespaces: cluster.Watched}
	for _, option := range options {
		option(&settings)
	}
	if len(settings.namespaces) == 0 {
		settings.namespaces = []string{metav1.NamespaceAll}
	}
	if trim == nil {
		trim = func(object T) { object.SetManagedFields(nil) }
	}
	kind, err := cluster.Client.GroupVersionKindFor(example)
	utilruntime.Must(err)
	s := &Store[T]{cluster: cluster, kind: kind, trim: trim, informers: map[string]*namespaceInformer[T]{}}
	for _, namespace := range settings.namespaces {
		s.informers[namespace] = newNamespaceInformer(s, example, namespace, settings)
	}
	return s
}

// Start implements Cache.
func (s *Store[T]) Start() {
	s.start.Do(func() {
		for _, informer := range s.informers {
			go informer.shared.RunWithContext(s.cluster.lifetime)
		}
	})
}

// Ready implements Cache.
func (s *Store[T]) Ready(ctx context.Context) error {
	s.Start()
	for _, informer := range s.informers {
		if err := informer.ready(ctx); err != nil {
			return err
		}
	}
	return nil
}

// OnChange calls notify for each change, without starting the Store.
// before is nil for a new object, and after is nil for a deleted one. A change to fields that are dropped may go unreported.
func (s *Store[T]) OnChange(notify func(before, after T)) {
	s.addListener(listener[T]{notify: notify})
}

// OnLaterChange is OnChange for a listener that lists the existing objects itself. It leaves out those with which the Store is first
// filled, as every read returns them already. If the kind was unreadable or absent before that, they are reported after all.
func (s *Store[T]) OnLaterChange(notify func(before, after T)) {
	s.addListener(listener[T]{notify: notify, skipsExisting: true})
}

func (s *Store[T]) addListener(l listener[T]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.listeners = append(s.listeners, l)
}

// AddIndex makes objects findable by the values that index gives. Each name may be added once.
func (s *Store[T]) AddIndex(name string, index func(T) []string) {
	for _, informer := range s.informers {
		utilruntime.Must(informer.shared.AddIndexers(cache.Indexers{
			name: func(object any) ([]string, error) { return index(s.unpack(object)), nil },
		}))
	}
}

// Get returns one object, or a NotFound error, as it does for a namespace that is not watched.
func (s *Store[T]) Get(ctx context.Context, namespace, name string) (T, error) {
	var none T
	if informer := s.informerFor(namespace); informer != nil {
		s.Start()
		if err := informer.ready(ctx); err != nil {
			return none, err
		}
		if object, found := informer.get(cache.NewObjectName(namespace, name).String()); found {
			return object, nil
		}
	}
	return none, apierrors.NewNotFound(schema.GroupResource{Group: s.kind.Group, Resource: strings.ToLower(s.kind.Kind)}, name)
}

// GetLive reads one object from the API server, trims it, and lets later reads see it.
func (s *Store[T]) GetLive(ctx context.Context, namespace, name string) (T, error) {
	var none T
	object := s.newObject(s.kind).(T)
	if err := s.cluster.lookups.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return none, fmt.Errorf("reading %s: %w", kube.NewRef(s.kind.GroupKind(), namespace, name), err)
	}
	s.prepare(object)
	s.Assume(object)
	return object, nil
}

// List returns the objects of one namespace, or all of them for "", in no order.
func (s *Store[T]) List(ctx context.Context, namespace string) ([]T, error) {
	if namespace == metav1.NamespaceAll {
		return s.ByIndex(ctx, "", "")
	}
	informer := s.informerFor(namespace)
	if informer == nil {
		return nil, nil
	}
	s.Start()
	if err := informer.ready(ctx); err != nil {
		return nil, err
	}
	return informer.find(cache.NamespaceIndex, namespace), nil
}

// ByIndex returns the objects, of any namespace, for which the named index gives value.
func (s *Store[T]) ByIndex(ctx context.Context, index, value string) ([]T, error) {
	if err := s.Ready(ctx); err != nil {
		return nil, err
	}
	var found []T
	for _, informer := range s.informers {
		found = append(found, informer.find(index, value)...)
	}
	return found, nil
}

// Each calls visit for every object. Unlike List, it does not hold them all in their larger form at once,
// and it may not see a write that has only been assumed.
func (s *Store[T]) Each(ctx context.Context, visit func(T)) error {
	if err := s.Ready(ctx); err != nil {
		return err
	}
	for _, informer := range s.informers {
		// Siblings are decoded only once if they come close together.
		indexer := informer.shared.GetIndexer()
		for _, namespace := range indexer.ListIndexFuncValues(cache.NamespaceIndex) {
			items, err := indexer.ByIndex(cache.NamespaceIndex, namespace)
			if err != nil {
				return err
			}
			for _, item := range items {
				visit(s.unpack(item))
			}
		}
	}
	return nil
}

// Interruptions counts the times that the watch has come back after a request for it had failed.
func (s *Store[T]) Interruptions() (count int64, ongoing bool) {
	for _, informer := range s.informers {
		count, ongoing = count+informer.interruptions.Load(), ongoing || informer.interrupted.Load()
	}
	return count, ongoing
}

// Assume lets reads see an object that the API server has just returned, before its watch event arrives.
func (s *Store[T]) Assume(written T) {
	if informer := s.informerFor(written.GetNamespace()); informer != nil {
		object := written.DeepCopyObject().(T)
		s.prepare(object)
		informer.overlay.put(object, false)
	}
}

// AssumeDeleted hides an object that has just been deleted, before its watch event arrives.
func (s *Store[T]) AssumeDeleted(object T) {
	if informer := s.informerFor(object.GetNamespace()); informer != nil {
		informer.overlay.put(object, true)
	}
}

func (s *Store[T]) informerFor(namespace string) *namespaceInformer[T] {
	if informer, found := s.informers[metav1.NamespaceAll]; found {
		return informer
	}
	return s.informers[namespace]
}

// prepare trims an object and sets its kind. Decoding drops the kind, and Events and owner references need it.
func (s *Store[T]) prepare(object T) {
	s.trim(object)
	object.GetObjectKind().SetGroupVersionKind(s.kind)
}

// toCached returns an object in the form in which an informer holds it.
func (s *Store[T]) toCached(object T) runtime.Object {
	if s.prepare(object); s.packer != nil {
		return s.packer.pack(object)
	}
	return object
}

// unpack returns the object that an informer's item stands for.
func (s *Store[T]) unpack(item any) T {
	if p, ok := item.(*packed); ok {
		return s.packer.unpack(p)
	}
	object, _ := item.(T)
	return object
}

// notify reports a change. existing is true for an object that every read of the Store has been able to see.
func (s *Store[T]) notify(before, after T, existing bool) {
	s.mutex.RLock()
	listeners := s.listeners
	s.mutex.RUnlock()
	for _, l := range listeners {
		if !existing || !l.skipsExisting {
			l.notify(before, after)
		}
	}
}
