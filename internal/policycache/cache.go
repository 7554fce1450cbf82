// Package policycache holds the policies of one kind, parsed and ready for use. It reads policies and namespaces
// through the caches, and writes nothing.
package policycache

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// +kubebuilder:rbac:groups=shipkeeper.dev,resources=taintpolicies;resourcedefaultpolicies;imagewatches;crashlooppolicies,verbs=get;list;watch

// Cache holds the policies of one kind, each parsed once per generation.
type Cache[P policy.Object, R any] struct {
	// Store caches the policies as they are stored.
	Store *kubeclient.Store[P]

	cluster *kubeclient.Cluster
	scope   *policy.Scope
	compile func(P) (R, error)

	mutex  sync.Mutex
	parsed map[types.NamespacedName]*policy.Entry[P, R]
}

// New returns the Cache for the kind of example.
func New[P policy.Object, R any](cluster *kubeclient.Cluster, scope *policy.Scope, example P, compile func(P) (R, error)) *Cache[P, R] {
	options := []kubeclient.StoreOption{kubeclient.AlsoIn(scope.AdminNamespaces...)}
	if scope.ReadOnly {
		// A preview works before the CRDs are installed.
		options = append(options, kubeclient.Optional)
	}
	c := &Cache[P, R]{
		Store:   kubeclient.NewStore(cluster, example, trim[P], options...),
		cluster: cluster, scope: scope, compile: compile,
		parsed: map[types.NamespacedName]*policy.Entry[P, R]{},
	}
	c.Store.OnChange(func(before, after P) {
		var none P
		if after == none {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			delete(c.parsed, keyOf(before))
		}
	})
	return c
}

// trim keeps the times of the managed fields, for ChangedAt.
func trim[P policy.Object](p P) {
	writes := p.GetManagedFields()
	for i := range writes {
		writes[i].FieldsV1 = nil
	}
	delete(p.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
}

func keyOf(p v1alpha1.Policy) types.NamespacedName {
	return types.NamespacedName{Namespace: p.GetNamespace(), Name: p.GetName()}
}

// OnChange reports each policy that is created, written or deleted.
func (c *Cache[P, R]) OnChange(listener func(types.NamespacedName)) {
	c.Store.OnChange(func(before, after P) {
		var none P
		if after == none {
			after = before
		}
		listener(keyOf(after))
	})
}

// Get returns one policy, or nil if the cache has none of that name.
func (c *Cache[P, R]) Get(ctx context.Context, key types.NamespacedName) (*policy.Entry[P, R], error) {
	for _, p := range c.proposed(key.Namespace) {
		if p.GetName() == key.Name {
			return c.entry(p), nil
		}
	}
	p, err := c.Store.Get(ctx, key.Namespace, key.Name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return c.entry(p), nil
}

// List returns the policies that are in a namespace, or all for "", in no order.
func (c *Cache[P, R]) List(ctx context.Context, namespace string) ([]*policy.Entry[P, R], error) {
	policies, err := c.Store.List(ctx, namespace)
	if err != nil {
		return nil, err
	}
	for _, p := range c.proposed(namespace) {
		policies = append(slices.DeleteFunc(policies, func(stored P) bool { return keyOf(stored) == keyOf(p) }), p)
	}
	entries := make([]*policy.Entry[P, R], len(policies))
	for i, p := range policies {
		entries[i] = c.entry(p)
	}
	return entries, nil
}

// Admin returns the policies that are in admin namespaces.
func (c *Cache[P, R]) Admin(ctx context.Context) ([]*policy.Entry[P, R], error) {
	var all []*policy.Entry[P, R]
	for _, namespace := range c.scope.AdminNamespaces {
		entries, err := c.List(ctx, namespace)
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// Reaching returns the policies that apply in a namespace, and those that might: see SelectorUnknown. It includes the
// namespace's own policies that are not allowed there. If the namespace's labels cannot be read for the moment, it returns
// the policies along with the error.
func (c *Cache[P, R]) Reaching(ctx context.Context, namespace string) ([]*policy.Entry[P, R], error) {
	if !c.cluster.Watches(namespace) {
		return nil, nil
	}
	entries, err := c.Admin(ctx)
	if err == nil && !c.scope.IsAdmin(namespace) {
		var own []*policy.Entry[P, R]
		own, err = c.List(ctx, namespace)
		entries = append(entries, own...)
	}
	if err != nil {
		return nil, err
	}
	var namespaceLabels labels.Set
	if slices.ContainsFunc(entries, func(e *policy.Entry[P, R]) bool { return e.AllowedInNamespace() && e.SelectsNamespaces() }) {
		namespaceLabels, err = c.labelsOf(ctx, namespace)
	}
	var reaching []*policy.Entry[P, R]
	for _, e := range entries {
		if err != nil && e.SelectsNamespaces() {
			e = e.WithoutNamespaceLabels(err)
		}
		if e.Reaches(namespace, namespaceLabels) || !e.AllowedInNamespace() && e.Key.Namespace == namespace {
			reaching = append(reaching, e)
		}
	}
	// Without the right to read namespaces, the selecting policies say so in their status and the others carry on.
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		err = nil
	}
	return reaching, err
}

func (c *Cache[P, R]) labelsOf(ctx context.Context, name string) (labels.Set, error) {
	namespace, err := c.cluster.Namespaces.Get(ctx, "", name)
	if apierrors.IsNotFound(err) {
		// A namespace's first pod can arrive before the namespace is cached.
		namespace, err = c.cluster.Namespaces.GetLive(ctx, "", name)
	}
	if err != nil {
		return nil, err
	}
	return namespace.Labels, nil
}

func (c *Cache[P, R]) proposed(namespace string) []P {
	var found []P
	for _, candidate := range c.scope.Proposed {
		if p, ok := candidate.(P); ok && (namespace == "" || p.GetNamespace() == namespace) {
			found = append(found, p)
		}
	}
	return found
}

func (c *Cache[P, R]) entry(p P) *policy.Entry[P, R] {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry := c.parsed[keyOf(p)]
	switch {
	case entry != nil && entry.Policy == p:
		return entry
	case entry != nil && entry.Policy.GetUID() == p.GetUID() && entry.Policy.GetGeneration() == p.GetGeneration():
		renewed := *entry
		renewed.Policy = p
		entry = &renewed
	default:
		entry = policy.NewEntry(c.scope, p, c.compile)
	}
	c.parsed[entry.Key] = entry
	return entry
}
