package freeze

import (
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// The operator watches the ConfigMaps that hold a freeze.
// +kubebuilder:rbac:groups="",resources=configmaps,resourceNames=shipkeeper-freeze,verbs=list;watch

// pollInterval is how often the cache is searched for a freeze that has ended, or has become readable. No watch event says either.
const pollInterval = 500 * time.Millisecond

// Watcher knows the freezes. A nil Watcher knows of none.
type Watcher struct {
	store *kubeclient.Store[*corev1.ConfigMap]
	clock clock.PassiveClock
	// clusterWide lists the namespaces in which a freeze covers the whole cluster.
	clusterWide []string
	listeners   []func(namespace string)
	changed     chan struct{}
}

// NewWatcher makes no request. A freeze in one of the namespaces clusterWide covers everything. The first of them is the operator's own.
func NewWatcher(cluster *kubeclient.Cluster, clusterWide []string, clock clock.PassiveClock) *Watcher {
	w := &Watcher{
		store: kubeclient.NewStore(cluster, &corev1.ConfigMap{}, trim, kubeclient.Named(v1alpha1.FreezeName), kubeclient.AlsoIn(clusterWide...)),
		clock: clock, clusterWide: clusterWide, changed: make(chan struct{}, 1),
	}
	w.store.OnChange(func(_, _ *corev1.ConfigMap) {
		select {
		case w.changed <- struct{}{}:
		default:
		}
	})
	return w
}

// Covers tells whether a namespace is frozen. For "", it tells whether the nodes are.
func (w *Watcher) Covers(ctx context.Context, namespace string) bool {
	return w.Find(ctx, namespace) != nil
}

// Find returns the cluster's freeze, or else that of the first of some namespaces that has one, or nil.
func (w *Watcher) Find(ctx context.Context, namespaces ...string) *Freeze {
	if w == nil {
		return nil
	}
	for _, namespace := range slices.Concat(w.clusterWide, namespaces) {
		if namespace == "" {
			continue
		}
		stored, err := w.store.Get(ctx, namespace, v1alpha1.FreezeName)
		if client.IgnoreNotFound(err) != nil {
			return unknown(err)
		}
		if found := w.holding(stored); found != nil {
			return found
		}
	}
	return nil
}

func unknown(err error) *Freeze {
	return &Freeze{Reason: v1alpha1.ReasonFreezeUnknown, Message: "Nothing disruptive starts, as the operator cannot see whether there is a freeze: " + err.Error()}
}

// holding returns nil if there is no ConfigMap, or if its time is up.
func (w *Watcher) holding(stored *corev1.ConfigMap) *Freeze {
	switch {
	case stored == nil || !end(stored).IsZero() && !w.clock.Now().Before(end(stored)):
		return nil
	case slices.Index(w.clusterWide, stored.Namespace) == 0:
		return &Freeze{Reason: v1alpha1.ReasonClusterFrozen, Message: "The cluster is frozen" + Describe(stored)}
	case slices.Contains(w.clusterWide, stored.Namespace):
		return &Freeze{Reason: v1alpha1.ReasonClusterFrozen, Message: "The cluster is frozen from admin namespace " + stored.Namespace + Describe(stored)}
	}
	return &Freeze{Namespace: stored.Namespace, Reason: v1alpha1.ReasonNamespaceFrozen, Message: "Namespace " + stored.Namespace + " is frozen" + Describe(stored)}
}

// OnChange calls listener with each namespace whose freeze begins, changes or ends, or with "" for the cluster's. Call it during set-up.
func (w *Watcher) OnChange(listener func(namespace string)) {
	w.listeners = append(w.listeners, listener)
}

// Start implements manager.Runnable. It calls the listeners.
func (w *Watcher) Start(ctx context.Context) error {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var before map[string]Freeze
	for {
		after := w.all(ctx)
		both := maps.Clone(after)
		maps.Copy(both, before)
		for key, freeze := range both {
			if before[key] != after[key] {
				for _, listener := range w.listeners {
					listener(freeze.Namespace)
				}
			}
		}
		before = after
		select {
		case <-ctx.Done():
			return nil
		case <-w.changed:
		case <-ticker.C:
		}
	}
}

// all returns the freezes that hold, by the namespace of their ConfigMap.
func (w *Watcher) all(ctx context.Context) map[string]Freeze {
	stored, err := w.store.List(ctx, "")
	if err != nil {
		return map[string]Freeze{"": *unknown(err)}
	}
	holding := map[string]Freeze{}
	for _, each := range stored {
		if found := w.holding(each); found != nil {
			holding[each.Namespace] = *found
		}
	}
	return holding
}
