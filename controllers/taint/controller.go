// Package taint keeps the taints that TaintPolicies ask for on nodes. It reads nodes, policies, workloads and their pods,
// and writes only through the executor. The decisions are in package plan.
//
// A policy's caps depend on all nodes, so capTracker counts the nodes and gives each plan the status of the caps.
package taint

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
)

type controller struct {
	env      *engine.Env
	engine   *engine.Engine[*v1alpha1.TaintPolicy, *plan.Rules, *corev1.Node]
	observer *observer
	caps     *capTracker
	state    engine.TargetState[plan.State]
}

// Setup adds TaintPolicy to env.
func Setup(env *engine.Env) (engine.Evaluator, error) {
	policies := policycache.New(env.Cluster, env.Scope, &v1alpha1.TaintPolicy{}, plan.Compile)
	c := &controller{env: env, observer: newObserver(env, policies)}
	c.caps = newCapTracker(c.observer, &c.state, func(node string) { c.engine.Enqueue(kube.NodeRef(node)) })
	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.TaintPolicy, *plan.Rules, *corev1.Node]{
		Policies: policies, Targets: nodeTargets{c}, Caches: []kubeclient.Cache{env.Cluster.Nodes, triggerCaches{c.observer}},
		Reconcile: c.reconcile, Forget: c.forget, State: &c.state,
		Conditions: conditions, HealthyStates: healthyStates, AmendReport: c.amendReport,
	})
	if err != nil {
		return nil, err
	}
	env.Admission.Nodes.Add(v1alpha1.KindTaintPolicy, c.admit)
	return c.engine, nil
}

// reconcile plans with all policies, because one that no longer selects the node may still own a taint on it.
func (c *controller) reconcile(ctx context.Context, node *corev1.Node, selecting policy.Ranked[*v1alpha1.TaintPolicy, *plan.Rules]) (policy.TargetResult, error) {
	snapshot, err := c.observer.snapshot(ctx)
	if err != nil {
		return policy.TargetResult{}, err
	}
	logStalledPolicies(ctx, snapshot, selecting)
	in := c.observer.input(snapshot, node, c.env.Clock.Now())
	in.Frozen = c.env.Freezes.Covers(ctx, "")
	// If a policy's deletion cannot be confirmed, its claim stays and the other policies carry on.
	var confirmErr error
	in.Deleted, confirmErr = c.observer.deletedPolicies(ctx, in)

	p := c.caps.decide(snapshot, in)
	defer c.finish(snapshot, node.Name)
	executed, err := c.execute(ctx, p.Actions)

	var result policy.TargetResult
	c.state.Update(kube.NodeRef(node.Name), func(state *plan.State) { result, *state = p.AfterExecute(executed, *state) })
	if executed.Status == action.Gone {
		return result, nil
	}
	result.RequeueBy(in.Now, snapshot.retryAt(in.Now))
	return result, cmp.Or(err, confirmErr)
}

// execute carries out the actions, and returns the result of the last one that it tried.
func (c *controller) execute(ctx context.Context, actions []action.Action) (result action.Result, err error) {
	if len(actions) == 0 {
		return action.Result{Status: action.Done}, nil
	}
	// A write must not outlast its reservation.
	ctx, cancel := context.WithTimeout(ctx, reservationTimeout)
	defer cancel()
	for _, a := range actions {
		if a.Change != nil {
			// If the node cache became unreadable while the plan was made, the caps counted too few nodes.
			if err := c.env.Cluster.Nodes.Ready(ctx); err != nil {
				return action.Result{}, err
			}
		}
		if result, err = c.env.Executor.Execute(ctx, nil, a); err != nil {
			break
		}
	}
	return result, err
}

// finish ends the node's reservation, and queues the nodes that its change has moved to the other side of a cap.
func (c *controller) finish(snapshot *policySnapshot, node string) {
	c.caps.release(node)
	c.caps.recheck(snapshot, c.env.Clock.Now())
}

// forget checks the caps again, because a deleted node may have made room under one.
func (c *controller) forget(ctx context.Context, ref kube.Ref) error {
	c.caps.forget(ref.Name)
	snapshot, err := c.observer.snapshot(ctx)
	if err == nil {
		c.caps.recheck(snapshot, c.env.Clock.Now())
	}
	return err
}
