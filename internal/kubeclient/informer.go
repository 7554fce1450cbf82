package kubeclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	pageSize         = 100
	syncPollInterval = 10 * time.Millisecond
)

// namespaceInformer is a Store's informer for one namespace, or for all.
type namespaceInformer[T client.Object] struct {
	store     *Store[T]
	namespace string
	optional  bool
	fields    string
	shared    cache.SharedIndexInformer
	overlay   overlay[T]

	synced atomic.Bool
	// refusal is why the API server will not serve the kind. A temporary outage does not set it.
	refusal    atomic.Pointer[error]
	wasRefused atomic.Bool
	// interrupted is true from a failed request until the watch is back. interruptions counts how often it has come back.
	interrupted   atomic.Bool
	interruptions atomic.Int64
}

func newNamespaceInformer[T client.Object](store *Store[T], example T, namespace string, options storeOptions) *namespaceInformer[T] {
	f := &namespaceInformer[T]{store: store, namespace: namespace, optional: options.optional, fields: options.fields}
	f.shared = cache.NewSharedIndexInformer(
		&cache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch},
		example, 0, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	utilruntime.Must(f.shared.SetTransform(func(item any) (any, error) {
		if object, ok := item.(T); ok {
			return store.toCached(object), nil
		}
		return item, nil
	}))
	utilruntime.Must(f.shared.SetWatchErrorHandlerWithContext(func(ctx context.Context, _ *cache.Reflector, err error) {
		if !isRefusal(err) && !errors.Is(err, io.EOF) && ctx.Err() == nil {
			log.FromContext(ctx).Info("A watch failed and will be tried again", "kind", store.kind.Kind, "cause", err.Error())
		}
	}))
	_, err := f.shared.AddEventHandler(f)
	utilruntime.Must(err)
	return f
}

func (s *Store[T]) newObject(kind schema.GroupVersionKind) runtime.Object {
	object, err := s.cluster.Client.Scheme().New(kind)
	switch {
	case err == nil:
		return object
	case kind == s.kind:
		object = &unstructured.Unstructured{}
	default:
		object = &unstructured.UnstructuredList{}
	}
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object
}

func (f *namespaceInformer[T]) newList() client.ObjectList {
	return f.store.newObject(f.store.kind.GroupVersion().WithKind(f.store.kind.Kind + "List")).(client.ObjectList)
}

// list sends no resource version, so that the answer is current and comes in pages. Each page is trimmed before the next is
// read.
func (f *namespaceInformer[T]) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	page := f.newList()
	err := f.store.cluster.Client.List(ctx, page, &client.ListOptions{
		Namespace: f.namespace, Limit: pageSize, Continue: options.Continue, Raw: &metav1.ListOptions{FieldSelector: f.fields},
	})
	if err != nil {
		f.noteFailure(ctx, err)
		return nil, err
	}
	held := &metainternal.List{ListMeta: metav1.ListMeta{ResourceVersion: page.GetResourceVersion(), Continue: page.GetContinue()}}
	return held, meta.EachListItemWithAlloc(page, func(item runtime.Object) error {
		held.Items = append(held.Items, f.store.toCached(item.(T)))
		return nil
	})
}

func (f *namespaceInformer[T]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.FieldSelector = f.fields
	stream, err := f.store.cluster.Client.Watch(ctx, f.newList(), &client.ListOptions{Namespace: f.namespace, Raw: &options})
	if err != nil {
		f.noteFailure(ctx, err)
		return nil, err
	}
	f.refusal.Store(nil)
	if f.interrupted.Swap(false) {
		f.interruptions.Add(1)
	}
	return stream, nil
}

func (f *namespaceInformer[T]) noteFailure(ctx context.Context, err error) {
	// An expired resource version only makes the informer list again.
	if !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) {
		f.interrupted.Store(true)
	}
	if !isRefusal(err) {
		return
	}
	f.wasRefused.Store(true)
	if notInstalled(err) {
		err = &NotInstalledError{Kind: f.store.kind.GroupKind()}
	}
	if before := f.refusal.Swap(&err); f.blocksReads(err) && (before == nil || !f.blocksReads(*before)) {
		log.FromContext(ctx).Info("Cannot watch a kind; what needs it waits", "kind", f.store.kind.Kind, "cause", err.Error())
		f.store.cluster.refused()
	}
}

// blocksReads tells whether a refusal makes the Store unreadable. An optional kind that is not installed reads as empty.
func (f *namespaceInformer[T]) blocksReads(refusal error) bool {
	return !f.optional || apierrors.IsForbidden(refusal)
}

// NotInstalledError says that the API server does not know a kind.
type NotInstalledError struct {
	Kind schema.GroupKind
}

func (e *NotInstalledError) Error() string {
	return fmt.Sprintf("the cluster does not serve %s: install its CustomResourceDefinition", e.Kind)
}

func notInstalled(err error) bool {
	return meta.IsNoMatchError(err) || apierrors.IsNotFound(err)
}

func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || notInstalled(err)
}

func (f *namespaceInformer[T]) ready(ctx context.Context) error {
	for {
		if refusal := f.refusal.Load(); refusal != nil {
			if !f.blocksReads(*refusal) || acceptsLastKnown(ctx) && apierrors.IsForbidden(*refusal) && f.shared.HasSynced() {
				return nil
			}
			return *refusal
		}
		if f.synced.Load() {
			return nil
		}
		if f.shared.HasSynced() {
			f.synced.Store(true)
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for the %s cache: %w", f.store.kind.Kind, ctx.Err())
		case <-time.After(syncPollInterval):
		}
	}
}

func (f *namespaceInformer[T]) get(key string) (T, bool) {
	// The overlay is read first: an entry leaves it only after the informer has the object.
	write, written := f.overlay.get(key)
	item, found, _ := f.shared.GetIndexer().GetByKey(key)
	cached := f.store.unpack(item)
	if written && (!found || write.supersedes(cached)) {
		return write.object, !write.deleted
	}
	return cached, found
}

// find returns what the index gives for value, or everything if the index is "".
func (f *namespaceInformer[T]) find(index, value string) []T {
	writes := f.overlay.snapshot()
	indexer := f.shared.GetIndexer()
	var items []any
	if index == "" {
		items = indexer.List()
	} else {
		var err error
		items, err = indexer.ByIndex(index, value)
		utilruntime.Must(err)
	}
	found := make([]T, 0, len(items))
	for _, item := range items {
		object := f.store.unpack(item)
		if len(writes) == 0 || !writes.has(object) {
			found = append(found, object)
		}
	}
	for key := range writes {
		if object, exists := f.get(key); exists && (index == "" || indexes(indexer.GetIndexers()[index], object, value)) {
			found = append(found, object)
		}
	}
	return found
}

// OnAdd implements cache.ResourceEventHandler.
func (f *namespaceInformer[T]) OnAdd(item any, inFirstList bool) {
	var none T
	object := f.store.unpack(item)
	f.overlay.observe(object, false)
	f.store.notify(none, object, inFirstList && !f.wasRefused.Load())
}

// OnUpdate implements cache.ResourceEventHandler.
func (f *namespaceInformer[T]) OnUpdate(before, after any) {
	object := f.store.unpack(after)
	f.overlay.observe(object, false)
	if was, isPacked := before.(*packed); isPacked && was.equals(after.(*packed)) {
		return
	}
	f.store.notify(f.store.unpack(before), object, false)
}

// OnDelete implements cache.ResourceEventHandler.
func (f *namespaceInformer[T]) OnDelete(item any) {
	if tombstone, ok := item.(cache.DeletedFinalStateUnknown); ok {
		item = tombstone.Obj
	}
	if item != nil {
		var none T
		object := f.store.unpack(item)
		f.overlay.observe(object, true)
		f.store.notify(object, none, false)
	}
}
