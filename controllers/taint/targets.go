package taint

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

type target = engine.Target[*v1alpha1.TaintPolicy, *plan.Rules, *corev1.Node]

// nodeTargets gives the engine the cluster's nodes as targets.
type nodeTargets struct{ *controller }

// Candidates implements engine.Targets. It includes every node with a record, which may have a taint from an earlier selector.
func (t nodeTargets) Candidates(ctx context.Context, entry *plan.PolicyEntry) ([]kube.Ref, error) {
	return t.nodesWhere(ctx, func(node *corev1.Node) bool {
		selection := entry.Rules.Select(node)
		return selection.Selected || selection.OptedOut || plan.HasRecord(node)
	})
}

// Unfinished implements engine.Targets.
func (t nodeTargets) Unfinished(ctx context.Context) ([]kube.Ref, error) {
	if len(t.env.Scope.AdminNamespaces) == 0 {
		return nil, nil
	}
	return t.nodesWhere(ctx, plan.HasRecord)
}

func (t nodeTargets) nodesWhere(ctx context.Context, wanted func(*corev1.Node) bool) ([]kube.Ref, error) {
	nodes, err := t.env.Cluster.Nodes.List(ctx, "")
	var refs []kube.Ref
	for _, node := range nodes {
		if wanted(node) {
			refs = append(refs, kube.NodeRef(node.Name))
		}
	}
	return refs, err
}

// Load implements engine.Targets.
func (t nodeTargets) Load(ctx context.Context, ref kube.Ref) (target, error) {
	if ref != kube.NodeRef(ref.Name) || len(t.env.Scope.AdminNamespaces) == 0 {
		return target{}, engine.ErrNoTarget
	}
	entries, err := t.observer.policies.Admin(ctx)
	if err != nil {
		return target{}, err
	}
	node, err := t.env.Cluster.Nodes.Get(ctx, "", ref.Name)
	switch {
	case apierrors.IsNotFound(err), err == nil && len(entries) == 0 && !plan.HasRecord(node):
		return target{}, engine.ErrNoTarget
	case err != nil:
		return target{}, err
	}
	match := policy.NewMatch("", entries, func(entry *plan.PolicyEntry) policy.Selection { return entry.Rules.Select(node) })
	return target{Value: node, Object: node, Match: match}, nil
}
