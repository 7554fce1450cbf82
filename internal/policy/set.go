package policy

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// Object is a pointer to a policy.
type Object interface {
	v1alpha1.Policy
	comparable
}

// +kubebuilder:rbac:groups=shipkeeper.dev,resources=taintpolicies;resourcedefaultpolicies;imagewatches;crashlooppolicies,verbs=get;list;watch

// Set holds the policies of one kind, each parsed once per generation.
type Set[P Object, R any] struct {
	// Store caches the policies as they are stored.
	Store *kube.Store[P]

	cluster *kube.Cluster
	scope   *Scope
	compile func(P) (R, error)

	mutex  sync.Mutex
	parsed map[types.NamespacedName]*Entry[P, R]
}

// NewSet returns the Set for the kind of example.
func NewSet[P Object, R any](cluster *kube.Cluster, scope *Scope, example P, compile func(P) (R, error)) *Set[P, R] {
	options := []kube.StoreOption{kube.AlsoIn(scope.AdminNamespaces...)}
	if scope.ReadOnly {
		// A preview works before the CRDs are installed.
		options = append(options, kube.Optional)
	}
	s := &Set[P, R]{
		Store:   kube.NewStore(cluster, example, trim[P], options...),
		cluster: cluster, scope: scope, compile: compile,
		parsed: map[types.NamespacedName]*Entry[P, R]{},
	}
	s.Store.OnChange(func(before, after P) {
		var none P
		if after == none {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			delete(s.parsed, keyOf(before))
		}
	})
	return s
}

// trim keeps the times of the managed fields, for ChangedAt.
func trim[P Object](p P) {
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
func (s *Set[P, R]) OnChange(listener func(types.NamespacedName)) {
	s.Store.OnChange(func(before, after P) {
		var none P
		if after == none {
			after = before
		}
		listener(keyOf(after))
	})
}

// Get returns one policy, or nil if the cache has none of that name.
func (s *Set[P, R]) Get(ctx context.Context, key types.NamespacedName) (*Entry[P, R], error) {
	for _, p := range s.proposed(key.Namespace) {
		if p.GetName() == key.Name {
			return s.entry(p), nil
		}
	}
	p, err := s.Store.Get(ctx, key.Namespace, key.Name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return s.entry(p), nil
}

// List returns the policies that are in a namespace, or all for "", in no order.
func (s *Set[P, R]) List(ctx context.Context, namespace string) ([]*Entry[P, R], error) {
	policies, err := s.Store.List(ctx, namespace)
	if err != nil {
		return nil, err
	}
	for _, p := range s.proposed(namespace) {
		policies = append(slices.DeleteFunc(policies, func(stored P) bool { return keyOf(stored) == keyOf(p) }), p)
	}
	entries := make([]*Entry[P, R], len(policies))
	for i, p := range policies {
		entries[i] = s.entry(p)
	}
	return entries, nil
}

// Admin returns the policies that are in admin namespaces.
func (s *Set[P, R]) Admin(ctx context.Context) ([]*Entry[P, R], error) {
	var all []*Entry[P, R]
	for _, namespace := range s.scope.AdminNamespaces {
		entries, err := s.List(ctx, namespace)
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// Reaching returns the policies that apply in a namespace, or might: see Uncertain. The namespace's own that are not
// allowed there are among them. If its labels cannot be read just now, it returns the policies along with the error.
func (s *Set[P, R]) Reaching(ctx context.Context, namespace string) ([]*Entry[P, R], error) {
	if !s.cluster.Watches(namespace) {
		return nil, nil
	}
	entries, err := s.Admin(ctx)
	if err == nil && !s.scope.IsAdmin(namespace) {
		var own []*Entry[P, R]
		own, err = s.List(ctx, namespace)
		entries = append(entries, own...)
	}
	if err != nil {
		return nil, err
	}
	var namespaceLabels labels.Set
	if slices.ContainsFunc(entries, func(e *Entry[P, R]) bool { return e.Counts() && e.SelectsNamespaces() }) {
		namespaceLabels, err = s.labelsOf(ctx, namespace)
	}
	var reaching []*Entry[P, R]
	for _, e := range entries {
		if err != nil && e.SelectsNamespaces() {
			e = e.withoutNamespaceLabels(err)
		}
		if e.Reaches(namespace, namespaceLabels) || !e.Counts() && e.Key.Namespace == namespace {
			reaching = append(reaching, e)
		}
	}
	// Without the right to read namespaces, the selecting policies say so in their status and the others carry on.
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		err = nil
	}
	return reaching, err
}

func (s *Set[P, R]) labelsOf(ctx context.Context, name string) (labels.Set, error) {
	namespace, err := s.cluster.Namespaces.Get(ctx, "", name)
	if apierrors.IsNotFound(err) {
		// A namespace's first pod can arrive before the namespace is cached.
		namespace, err = s.cluster.Namespaces.GetLive(ctx, "", name)
	}
	if err != nil {
		return nil, err
	}
	return namespace.Labels, nil
}

func (s *Set[P, R]) proposed(namespace string) []P {
	var found []P
	for _, candidate := range s.scope.Proposed {
		if p, ok := candidate.(P); ok && (namespace == "" || p.GetNamespace() == namespace) {
			found = append(found, p)
		}
	}
	return found
}

func (s *Set[P, R]) entry(p P) *Entry[P, R] {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entry := s.parsed[keyOf(p)]
	switch {
	case entry != nil && entry.Policy == p:
		return entry
	case entry != nil && entry.Policy.GetUID() == p.GetUID() && entry.Policy.GetGeneration() == p.GetGeneration():
		renewed := *entry
		renewed.Policy = p
		entry = &renewed
	default:
		entry = NewEntry(s.scope, p, s.compile)
	}
	s.parsed[entry.Key] = entry
	return entry
}
