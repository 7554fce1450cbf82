package taint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
)

// readRetryInterval is how often to check whether a withdrawn permission is back, because no watch event says so.
const readRetryInterval = 30 * time.Second

// observer reads what a plan needs.
type observer struct {
	env      *engine.Env
	policies *policycache.Cache[*v1alpha1.TaintPolicy, *plan.Rules]
	deleted  deletedPolicyCache
	// started is when this process set the kind up.
	started time.Time
}

func newObserver(env *engine.Env, policies *policycache.Cache[*v1alpha1.TaintPolicy, *plan.Rules]) *observer {
	env.Cluster.Pods.AddIndex(daemonSetPodIndex, indexDaemonSetPod)
	return &observer{env: env, policies: policies, started: env.Clock.Now()}
}

// policySnapshot holds this install's policies at one moment, with the DaemonSets that they name.
type policySnapshot struct {
	// policies has the strongest policy first.
	policies   []*plan.Policy
	daemonSets map[types.NamespacedName]*appsv1.DaemonSet
	// stalled says why, for each policy whose DaemonSets are missing, or whose triggers cannot be read.
	stalled map[types.NamespacedName]string
	// readFailed is true if what a policy's triggers need cannot be read.
	readFailed bool
}

// retryAt returns when to try a failed read again, or the zero time.
func (s *policySnapshot) retryAt(now time.Time) time.Time {
	if !s.readFailed {
		return time.Time{}
	}
	return now.Add(readRetryInterval)
}

func (o *observer) snapshot(ctx context.Context) (*policySnapshot, error) {
	entries, err := o.policies.Admin(ctx)
	if err != nil {
		return nil, err
	}
	s := &policySnapshot{daemonSets: map[types.NamespacedName]*appsv1.DaemonSet{}, stalled: map[types.NamespacedName]string{}}
	for _, entry := range policy.Rank("", entries) {
		daemonSets, stall, err := o.daemonSetsOf(ctx, entry)
		maps.Copy(s.daemonSets, daemonSets)
		err = cmp.Or(err, o.awaitFailureCaches(ctx, entry))
		switch {
		case err != nil:
			s.stalled[entry.Key], s.readFailed = err.Error(), true
		case stall != nil:
			s.stalled[entry.Key] = stall.Message
		}
		p := plan.NewPolicy(entry, stall != nil || err != nil)
		if p.UID == "" {
			o.treatAsApplied(ctx, p)
		}
		s.policies = append(s.policies, p)
	}
	return s, nil
}

// treatAsApplied makes a policy that the plugin only previews count as just applied. It takes over the claims of the stored
// policy with the same name, if there is one.
func (o *observer) treatAsApplied(ctx context.Context, proposed *plan.Policy) {
	key := proposed.Entry.Key
	proposed.UID, proposed.ChangedAt = types.UID(key.String()), o.started
	if stored, err := o.policies.Store.Get(ctx, key.Namespace, key.Name); err == nil {
		proposed.UID, proposed.Generation = stored.UID, stored.Generation+1
	}
}

// daemonSetsOf returns the DaemonSets that a policy names, or a Stall if one is missing.
func (o *observer) daemonSetsOf(ctx context.Context, entry *plan.PolicyEntry) (map[types.NamespacedName]*appsv1.DaemonSet, *policy.Stall, error) {
	names := entry.Rules.DaemonSets()
	if len(names) == 0 {
		return nil, nil, nil
	}
	cluster, found := o.env.Cluster, map[types.NamespacedName]*appsv1.DaemonSet{}
	for _, name := range names {
		daemonSet, err := cluster.DaemonSets.Get(ctx, name.Namespace, name.Name)
		if apierrors.IsNotFound(err) {
			cause := "does not exist: create it, or correct spec.when"
			if !cluster.Watches(name.Namespace) {
				cause = "is in a namespace that this install does not watch: add that to WATCH_NAMESPACE"
			}
			return nil, &policy.Stall{Reason: v1alpha1.ReasonDaemonSetNotFound, Message: fmt.Sprintf("DaemonSet %s %s", name, cause)}, nil
		}
		if err == nil {
			err = cluster.Pods.Ready(ctx)
		}
		if err != nil {
			return nil, nil, err
		}
		found[name] = daemonSet
	}
	return found, nil, nil
}

// input returns what the caches say about a node. It leaves Deleted, Caps and State empty.
func (o *observer) input(s *policySnapshot, node *corev1.Node, now time.Time) plan.Input {
	in := plan.Input{Now: now, Node: node, Policies: s.policies, ReadOnly: o.env.Scope.ReadOnly}
	in.Record, in.RecordError = plan.ReadRecord(node)
	if slices.ContainsFunc(s.policies, func(p *plan.Policy) bool { return p.NeedsFailuresOn(node) }) {
		in.Failures = o.failuresOn(node.Name)
	}
	for _, p := range s.policies {
		for _, name := range p.DaemonSetsFor(node) {
			if in.DaemonSets == nil {
				in.DaemonSets = map[types.NamespacedName]plan.DaemonSetPods{}
			}
			in.DaemonSets[name] = o.podsOn(s.daemonSets[name], node.Name)
		}
	}
	return in
}

func (o *observer) podsOn(daemonSet *appsv1.DaemonSet, node string) plan.DaemonSetPods {
	pods, err := o.env.Cluster.Pods.ByIndex(o.env.Cluster.Context(), daemonSetPodIndex, daemonSetPodKey(daemonSet.UID, node))
	// Anyone can write an owner reference, so only pods in the DaemonSet's own namespace count.
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Namespace != daemonSet.Namespace })
	return plan.DaemonSetPods{DaemonSet: daemonSet, Pods: pods, Unreadable: err != nil}
}

// deletedPolicies returns the deletion policy of each policy of this install that has a claim on the node and is known to
// be deleted. With an error, it returns those that it has confirmed so far.
func (o *observer) deletedPolicies(ctx context.Context, in plan.Input) (map[types.UID]v1alpha1.DeletionPolicy, error) {
	deleted := map[types.UID]v1alpha1.DeletionPolicy{}
	for _, claim := range in.Record {
		if !o.env.Scope.IsAdmin(claim.Namespace) || plan.IndexOf(in.Policies, claim.UID) >= 0 {
			continue
		}
		deletion, confirmed, err := o.deleted.confirm(ctx, o.env.Cluster.Client, claim, in.Now)
		if err != nil {
			return deleted, fmt.Errorf("checking that TaintPolicy %s is gone: %w", claim.Policy(), err)
		}
		if confirmed {
			deleted[claim.UID] = deletion
		}
	}
	return deleted, nil
}

// nodeNames implements nodeReader.
func (o *observer) nodeNames() ([]string, error) {
	nodes, err := o.env.Cluster.Nodes.List(o.env.Cluster.Context(), "")
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	return names, err
}

// node implements nodeReader.
func (o *observer) node(name string) (*corev1.Node, error) {
	node, err := o.env.Cluster.Nodes.Get(o.env.Cluster.Context(), "", name)
	return node, client.IgnoreNotFound(err)
}
