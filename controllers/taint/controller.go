// Package taint keeps the taints that TaintPolicies ask for on nodes.
//
// decide is the pure decision about one node: each policy takes a stance, and a contest settles each key and
// effect among them. The tally judges the caps, which depend on all nodes. The rest reads and writes the cluster.
package taint

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
)

type controller struct {
	env      *engine.Env
	engine   *engine.Engine[*v1alpha1.TaintPolicy, *rules, *corev1.Node]
	policies *policycache.Cache[*v1alpha1.TaintPolicy, *rules]
	started  time.Time

	tally      *tally
	history    history
	departures departures
	notes      notes
	backoff    writeBackoff
}

// Setup adds TaintPolicy to env.
func Setup(env *engine.Env) (engine.Evaluator, error) {
	c := &controller{env: env, policies: policycache.New(env.Cluster, env.Scope, &v1alpha1.TaintPolicy{}, compile), started: env.Clock.Now()}
	c.tally = newTally(cachedNodes{c}, func(node string) { c.engine.Enqueue(kube.NodeRef(node)) })
	env.Cluster.Pods.AddIndex(daemonPodIndex, indexDaemonPod)
	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.TaintPolicy, *rules, *corev1.Node]{
		Policies: c.policies, Targets: c, Caches: []kubeclient.Cache{env.Cluster.Nodes, daemonCaches{c}},
		Reconcile: c.reconcile, Forget: c.forget, AmendReport: c.amend,
		Conditions: []policy.Condition{
			{Type: v1alpha1.ConditionConflicting, Usual: metav1.ConditionFalse},
			{Type: v1alpha1.ConditionLimited, Usual: metav1.ConditionFalse},
		},
		HealthyStates: []v1alpha1.State{v1alpha1.StateClear},
	})
	if err != nil {
		return nil, err
	}
	env.Admission.Nodes.Add(v1alpha1.KindTaintPolicy, c.admit)
	return c.engine, nil
}

// reconcile consults all policies, as one that no longer selects the node may still hold a taint on it.
func (c *controller) reconcile(ctx context.Context, node *corev1.Node, selecting policy.Ranked[*v1alpha1.TaintPolicy, *rules]) (policy.TargetResult, error) {
	roster, err := c.roster(ctx)
	if err != nil {
		return policy.TargetResult{}, err
	}
	in := c.situation(roster, node)
	defer func() { c.tally.review(c.situation(roster, nil)) }()
	if in.record, err = ReadRecord(node); err != nil {
		return c.unreadable(ctx, node, selecting, err), nil
	}
	c.notes.complain(node.Name, "")
	// A claim that cannot be checked stays, and the other policies carry on.
	var unconfirmed error
	in.deleted, unconfirmed = c.deletedClaimants(ctx, in)
	c.announceArrival(ctx, roster, in)

	var result policy.TargetResult
	p := c.tally.decide(in, !c.env.Scope.ReadOnly, func(p *plan) { result = outcomes(in, p, c.env.Scope.ReadOnly) })
	defer c.tally.release(node.Name)
	result.RequeueBy(in.now, deadline.Earliest(p.changesAt, roster.retryAt(in.now)))
	if !c.env.Scope.ReadOnly {
		err = c.carryOut(ctx, roster, in, p, &result)
	}
	if apierrors.IsNotFound(err) {
		return policy.TargetResult{}, nil
	}
	return result, cmp.Or(err, unconfirmed)
}

// carryOut writes a plan, unless it repeats a write that another client has undone too often.
func (c *controller) carryOut(ctx context.Context, r *roster, in *situation, p *plan, result *policy.TargetResult) error {
	last := c.backoff.of(in.node.Name)
	switch repeated := last.repeatedBy(p); {
	case repeated && last.nextRepeat().After(in.now):
		last.undone = undone(in, p)
	case p.changed:
		if err := c.write(ctx, in.node, p); err != nil {
			return err
		}
		c.backoff.wrote(in, p)
		c.announce(ctx, r, in, p, repeated)
		last = c.backoff.of(in.node.Name)
	}
	if next := last.nextRepeat(); next.After(in.now) {
		reportUndone(result, last.undone)
		result.RequeueBy(in.now, next)
	}
	return nil
}

// A node's taints and the record of who owns them are written in one patch.
// +kubebuilder:rbac:groups="",resources=nodes,verbs=patch

func (c *controller) write(ctx context.Context, node *corev1.Node, p *plan) error {
	ctx, cancel := context.WithTimeout(ctx, pledgeLife)
	defer cancel()
	// If the cache became unreadable during the decision, the caps counted too few nodes.
	if err := c.env.Cluster.Nodes.Ready(ctx); err != nil {
		return err
	}
	written := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name}}
	if err := c.env.Cluster.Client.Patch(ctx, written, taintPatch(p.appliedTo(node))); err != nil {
		return fmt.Errorf("writing the node's taints: %w", err)
	}
	c.env.Cluster.Nodes.Assume(written)
	for _, contest := range p.contests {
		if !equal(contest.at.on(written), contest.result) {
			return fmt.Errorf("the API server did not store taint %s as written: look for an admission webhook or policy that edits nodes", contest.at.key)
		}
	}
	return nil
}

// forget looks at the caps again, as a node that has left may have made room under one.
func (c *controller) forget(ctx context.Context, ref kube.Ref) error {
	c.history.forget(ref.Name)
	c.tally.dismiss(ref.Name)
	roster, err := c.roster(ctx)
	if err == nil {
		c.tally.review(c.situation(roster, nil))
	}
	return err
}

// admit gives a joining node its taints before the scheduler can see it. It leaves no trace in the operator:
// the caller is not authenticated, and the node may never be stored.
func (c *controller) admit(ctx context.Context, node *corev1.Node, _ bool) error {
	roster, err := c.roster(ctx)
	if err != nil || len(roster.contenders) == 0 {
		return err
	}
	if err := c.env.Cluster.Nodes.Ready(ctx); err != nil {
		return err
	}
	in := c.situation(roster, node)
	in.joining = true
	if in.record, err = ReadRecord(node); err != nil {
		return err
	}
	if p := c.tally.decideJoining(in); p.changed {
		p.applyTo(node)
	}
	return nil
}

func (c *controller) situation(r *roster, node *corev1.Node) *situation {
	return &situation{node: node, policies: r.contenders, daemon: c.daemons(r), history: &c.history, now: c.env.Clock.Now()}
}
