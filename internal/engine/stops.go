package engine

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/freeze"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// This file connects a kind to what stops all kinds: freezes and --max-disruptions.

// freezeChanged queues the policies that may have targets in a namespace, or in any for "", and then those targets.
func (e *Engine[P, R, T]) freezeChanged(namespace string) {
	// If the policies have never been readable, there is no status to update.
	entries, _ := e.config.Policies.List(kubeclient.WithLastKnown(e.env.Cluster.Context()), "")
	for _, entry := range entries {
		if namespace == "" || entry.Key.Namespace == namespace || entry.SelectsNamespaces() {
			e.EnqueuePolicy(entry.Key)
		}
	}
	// The start of a freeze changes nothing for a healthy target, and planning them all again would delay the policies' status.
	var unaffected []v1alpha1.State
	if e.env.Freezes.Covers(e.env.Cluster.Context(), namespace) {
		unaffected = slices.Concat(e.config.HealthyStates, e.config.UnaffectedByFreeze)
	}
	for _, ref := range e.results.targetsIn(namespace, unaffected) {
		e.Enqueue(ref)
	}
}

// freezeOf returns the freeze that covers all or some of a policy's targets, or nil.
func (e *Engine[P, R, T]) freezeOf(ctx context.Context, entry *policy.Entry[P, R], s *summary) *freeze.Freeze {
	if entry.SelectsNamespaces() {
		return e.env.Freezes.Find(ctx, s.namespaces()...)
	}
	return e.env.Freezes.Find(ctx, entry.Key.Namespace)
}

// showFreeze updates the condition Frozen while the rest of a status waits for its targets. Whoever made the freeze is waiting to see it.
func (e *Engine[P, R, T]) showFreeze(ctx context.Context, entry *policy.Entry[P, R]) {
	if !entry.AllowedInNamespace() || entry.Policy.CommonStatus().ObservedGeneration != entry.Policy.GetGeneration() {
		return
	}
	s := summary{freeze: e.env.Freezes.Find(ctx, entry.Key.Namespace)}
	if s.freeze == nil && entry.SelectsNamespaces() {
		// One of its targets' namespaces may be frozen, and those are not all known yet.
		return
	}
	status := entry.Policy.CommonStatus().DeepCopy()
	setCondition(status, s.frozen(entry.Stall), e.env.Clock.Now())
	if err := e.writeStatus(ctx, entry, *status); err != nil {
		// The whole status follows once the targets have answered, and is tried until it is written.
		log.FromContext(ctx).V(1).Info("Could not show the freeze yet", "cause", err.Error())
	}
}

func (e *Engine[P, R, T]) limitDisruptions() {
	limiter, ctx := e.env.Executor.Disruptions, e.env.Cluster.Context()
	limiter.AddKind(ctx, e.kind, record.LimitedKind{InProgress: e.config.InProgress, Enqueue: e.Enqueue, Acts: func(ctx context.Context, key string) bool {
		namespace, name, _ := strings.Cut(key, "/")
		entry, err := e.config.Policies.Get(ctx, types.NamespacedName{Namespace: namespace, Name: name})
		return err != nil || entry != nil && entry.Acts()
	}})
	e.config.Policies.OnChange(func(types.NamespacedName) { limiter.Recheck(ctx) })
}
