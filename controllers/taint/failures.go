package taint

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// failureCaches returns what a podsFailing trigger reads.
func (o *observer) failureCaches() []kubeclient.Cache {
	return []kubeclient.Cache{o.env.Workloads, o.env.Records.Cache, o.env.Cluster.Namespaces}
}

// awaitFailureCaches returns at once for a policy that has no podsFailing trigger.
func (o *observer) awaitFailureCaches(ctx context.Context, entry *plan.PolicyEntry) error {
	if !entry.Rules.WatchesPods() {
		return nil
	}
	for _, cache := range o.failureCaches() {
		if err := cache.Ready(ctx); err != nil {
			return err
		}
	}
	return nil
}

// failuresOn reads the workloads that have failed on a node from the caches.
func (o *observer) failuresOn(node string) plan.NodeFailures {
	ctx := o.env.Cluster.Context()
	found, err := o.env.Inspector.FailuresOn(ctx, node)
	failures := plan.NodeFailures{List: found.List, MayGrow: found.MayGrow, Unreadable: err != nil, NamespaceLabels: map[string]labels.Set{}}
	for _, failure := range found.List {
		switch namespace, err := o.env.Cluster.Namespaces.Get(ctx, "", failure.Workload.Namespace); {
		case err == nil:
			failures.NamespaceLabels[namespace.Name] = namespace.Labels
		case !apierrors.IsNotFound(err):
			failures.Unreadable = true
		}
	}
	return failures
}

// watchFailures calls changed for each node whose failures may have changed, while a policy has a podsFailing trigger.
func (o *observer) watchFailures(changed func(node string)) {
	o.env.Inspector.OnNodeFailure(func(node string) {
		// If the policies cannot be read, the engine queues all their targets once they can.
		entries, _ := o.policies.Admin(o.env.Cluster.Context())
		if slices.ContainsFunc(entries, func(entry *plan.PolicyEntry) bool { return entry.Rules.WatchesPods() }) {
			changed(node)
		}
	})
}
