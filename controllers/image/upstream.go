package image

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// This file follows the links that the field after makes between policies.

// upstreamIndex finds the policies that name a policy in after.
const upstreamIndex = "comes after"

func upstreamsOf(p *v1alpha1.ImageWatch) (keys []types.NamespacedName) {
	if p != nil {
		for _, after := range p.Spec.After {
			keys = append(keys, after.Key(p.Namespace))
		}
	}
	return keys
}

func indexUpstreams(p *v1alpha1.ImageWatch) (keys []string) {
	for _, key := range upstreamsOf(p) {
		keys = append(keys, key.String())
	}
	return keys
}

// downstreamsOf finds none while the policies cannot be read. Each policy then reports that.
func (c *controller) downstreamsOf(ctx context.Context, key types.NamespacedName) []*v1alpha1.ImageWatch {
	policies, _ := c.policies.Store.ByIndex(ctx, upstreamIndex, key.String())
	return policies
}

// tracksHealth tells whether anyone may ask which builds a policy has proven. Other policies are spared the writes.
func (c *controller) tracksHealth(ctx context.Context, entry *plan.Policy) bool {
	spec := &entry.Policy.Spec
	return c.env.Scope.ReadOnly || len(spec.ShareWith) > 0 ||
		slices.ContainsFunc(spec.Receivers(), func(r v1alpha1.Receiver) bool { return r.Severity == v1alpha1.SeverityInfo }) ||
		slices.ContainsFunc(c.downstreamsOf(ctx, entry.Key), func(p *v1alpha1.ImageWatch) bool { return p.Namespace == entry.Key.Namespace })
}

// enqueueForPolicy has the policies evaluated again that depend on a change to this one, other than through their own spec.
func (c *controller) enqueueForPolicy(before, after *v1alpha1.ImageWatch) {
	key := client.ObjectKeyFromObject(cmp.Or(after, before))
	if before != nil && after != nil {
		if before.Annotations[v1alpha1.ApprovedAnnotation] != after.Annotations[v1alpha1.ApprovedAnnotation] {
			c.engine.EnqueueAllTargets(key)
		}
		if before.UID == after.UID && before.Generation == after.Generation {
			return
		}
	}
	for _, upstream := range slices.Concat(upstreamsOf(before), upstreamsOf(after)) {
		if upstream.Namespace == key.Namespace {
			c.engine.EnqueueAllTargets(upstream)
		}
	}
	// All that come after it, however far, may have joined a cycle or left one.
	seen := sets.New[types.NamespacedName]()
	for queue := []types.NamespacedName{key}; len(queue) > 0; queue = queue[1:] {
		for _, p := range c.downstreamsOf(c.env.Cluster.Context(), queue[0]) {
			if next := client.ObjectKeyFromObject(p); !seen.Has(next) {
				seen.Insert(next)
				queue = append(queue, next)
				c.engine.EnqueueAllTargets(next)
			}
		}
	}
}

// sharedWith returns an upstream, or nil if it is absent or is not shared with the namespace. Nobody is told which of the two.
func (c *controller) sharedWith(ctx context.Context, key types.NamespacedName, namespace string) (*plan.Policy, error) {
	if !c.env.Cluster.Watches(key.Namespace) && !c.env.Scope.IsAdmin(key.Namespace) {
		return nil, nil
	}
	entry, err := c.policies.Get(ctx, key)
	if entry == nil || !entry.AllowedInNamespace() || key.Namespace != namespace && !policy.MatchesAny(entry.Policy.Spec.ShareWith, namespace) {
		return nil, err
	}
	return entry, nil
}

// leadsBackTo tells whether a chain of shared upstreams leads from one policy to another.
func (c *controller) leadsBackTo(ctx context.Context, from *plan.Policy, to types.NamespacedName) (bool, error) {
	seen := sets.New(from.Key)
	for queue := []*plan.Policy{from}; len(queue) > 0; queue = queue[1:] {
		for _, key := range upstreamsOf(queue[0].Policy) {
			next, err := c.sharedWith(ctx, key, queue[0].Key.Namespace)
			if err != nil || next != nil && key == to {
				return err == nil, err
			}
			if next != nil && !seen.Has(key) {
				seen.Insert(key)
				queue = append(queue, next)
			}
		}
	}
	return false, nil
}

// findUpstream returns an upstream, or a stall whose message completes the sentence "The upstream". It returns neither for an upstream
// that the plugin's user cannot read.
func (c *controller) findUpstream(ctx context.Context, entry *plan.Policy, key types.NamespacedName) (*plan.Policy, *policy.Stall, error) {
	if c.env.Scope.ReadOnly && !c.env.Cluster.Watches(key.Namespace) {
		return nil, nil, nil
	}
	upstream, err := c.sharedWith(ctx, key, entry.Key.Namespace)
	if err != nil {
		return nil, nil, err
	}
	if upstream == nil {
		return nil, &policy.Stall{Reason: v1alpha1.ReasonUpstreamUnavailable, Message: "does not exist, or does not list " + entry.Key.Namespace + " in shareWith"}, nil
	}
	cycle, err := c.leadsBackTo(ctx, upstream, entry.Key)
	if cycle {
		return nil, &policy.Stall{Reason: v1alpha1.ReasonUpstreamCycle, Message: "comes after this policy, so neither could get a build first"}, nil
	}
	return upstream, nil, err
}

// reportUpstreams stalls a policy that can deliver nothing. Unlike an invalid policy, it still verifies and rolls back what it has begun.
func (c *controller) reportUpstreams(ctx context.Context, entry *plan.Policy, report *policy.Report) error {
	for i, key := range upstreamsOf(entry.Policy) {
		_, stall, err := c.findUpstream(ctx, entry, key)
		if err != nil {
			return err
		}
		if stall != nil {
			report.Stall = &policy.Stall{Reason: stall.Reason, Message: fmt.Sprintf("spec.after[%d]: ImageWatch %s %s", i, key, stall.Message)}
			return nil
		}
	}
	return nil
}

// readUpstream answers a query about an upstream, or about the policy itself.
func (c *controller) readUpstream(ctx context.Context, in plan.Input, query plan.UpstreamQuery) plan.Upstream {
	if query.Policy != in.Policy.Key || slices.Contains(upstreamsOf(in.Policy.Policy), query.Policy) {
		if problem := c.upstreamProblem(ctx, in.Policy, query.Policy); problem != "" {
			return plan.Upstream{Problem: problem}
		}
	}
	// This is asked first. Otherwise the last workload could be added between the two.
	pending := !c.engine.Evaluated(query.Policy)
	return plan.Upstream{Pending: pending, Workloads: c.health.read(query, in.Workload.Ref)}
}

func (c *controller) upstreamProblem(ctx context.Context, entry *plan.Policy, key types.NamespacedName) string {
	upstream, stall, err := c.findUpstream(ctx, entry, key)
	switch {
	case err != nil:
		return "cannot be read"
	case stall != nil:
		return stall.Message
	case upstream == nil || c.env.Scope.ReadOnly && upstream.SelectsNamespaces() && len(c.env.Cluster.Watched) > 0:
		return "cannot be evaluated from here"
	case upstream.Preview():
		return "is in Preview, and so proves nothing"
	case upstream.Stall != nil:
		return "is stalled"
	case c.env.Scope.ReadOnly:
		// The plugin has evaluated nothing that it was not asked about.
		if _, done := c.evaluatedUpstreams.LoadOrStore(key, true); !done {
			if _, err := c.engine.DryRun(ctx, key); err != nil {
				c.evaluatedUpstreams.Delete(key)
				return "cannot be evaluated from here"
			}
		}
	}
	return ""
}
