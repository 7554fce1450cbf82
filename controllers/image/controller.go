// Package image runs ImageWatch, which rolls a workload when its image's tag moves, and rolls it back if the new image is
// bad. It reads workloads, pods, nodes and registries, and the evidence about a pod that fails.
// The plan package makes every decision, and the executor makes every write.
package image

import (
	"context"
	"errors"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

type controller struct {
	env      *engine.Env
	engine   *engine.Engine[*v1alpha1.ImageWatch, plan.Rules, *workload.Workload]
	policies *policycache.Cache[*v1alpha1.ImageWatch, plan.Rules]
	checker  *registry.Checker
	health   healthStore
	// evaluatedUpstreams holds the keys of the upstreams that the plugin has evaluated.
	evaluatedUpstreams sync.Map
	state              engine.TargetState[plan.State]
}

// Setup adds ImageWatch to env. The caller runs the checker.
func Setup(env *engine.Env, checker *registry.Checker) (engine.Evaluator, error) {
	policies := policycache.New(env.Cluster, env.Scope, &v1alpha1.ImageWatch{}, plan.Compile)
	c := &controller{env: env, policies: policies, checker: checker}
	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.ImageWatch, plan.Rules, *workload.Workload]{
		Policies:      policies,
		Targets:       engine.Workloads(env, policies, workloadclient.PodHealth),
		Caches:        []kubeclient.Cache{env.Workloads, env.Records.Cache},
		Reconcile:     c.reconcile,
		Forget:        c.forget,
		State:         &c.state,
		InProgress:    plan.InProgressFor,
		Conditions:    conditions,
		HealthyStates: healthyStates,
		AmendReport:   c.reportUpstreams,
	})
	if err != nil {
		return nil, err
	}
	env.Records.Cache.AddIndex(blockIndex, indexBlocks)
	env.Records.Cache.OnChange(c.enqueueForBlocks)
	policies.Store.AddIndex(upstreamIndex, indexUpstreams)
	policies.Store.OnChange(c.enqueueForPolicy)
	engine.AdmitPods(env, policies, c.admit)
	return c.engine, nil
}

// workloadKey names a workload to the registry checker and to the upgrade gate.
func workloadKey(ref kube.Ref) string {
	return v1alpha1.KindImageWatch + " " + ref.Group + " " + ref.String()
}

func (c *controller) reconcile(ctx context.Context, w *workload.Workload, policies plan.Policies) (policy.TargetResult, error) {
	// The checker keeps the function, so it must not refer to the workload and its pods.
	ref := w.Ref
	pass := c.checker.Begin(workloadKey(ref), func() { c.engine.Enqueue(ref) })
	defer pass.End()

	assignment := plan.Assign(w, policies)
	health := map[types.NamespacedName][]plan.WorkloadHealth{}
	for _, entry := range assignment.Following() {
		if c.tracksHealth(ctx, entry) {
			health[entry.Key] = assignment.UnknownHealth(entry)
		}
	}
	c.health.unsubscribe(ref)
	defer func() { c.publishHealth(ref, health) }()

	in, stored, err := c.observe(ctx, w)
	if errors.As(err, new(*record.UnreadableError)) {
		assignment.ReportDamage(err)
		return assignment.Result, nil
	} else if err != nil {
		return assignment.Result, err
	}

	cleanup := assignment.CleanUp(in, record.Name(w.Kind, w.Name, w.Object.GetUID()))
	if _, err := c.env.Executor.Execute(ctx, stored, cleanup.Actions...); err != nil {
		return assignment.Result, err
	}
	if cleanup.Damage != nil {
		assignment.ReportDamage(cleanup.Damage)
		return assignment.Result, nil
	}
	in.Record = cleanup.Record

	for _, entry := range assignment.Following() {
		in = assignment.InputFor(entry, in)
		in.Outage, in.TracksHealth = c.engine.Outage(entry.Key, ref), health[entry.Key] != nil
		p, err := c.runPolicy(ctx, pass, &in, stored)
		if err == nil && p.Health != nil {
			health[entry.Key] = p.Health
		}
		c.state.Set(ref, in.State)
		assignment.SetOutcome(entry, p.Outcome)
		assignment.Result.RequeueBy(c.env.Clock.Now(), p.RequeueAt)
		if err != nil {
			return assignment.Result, err
		}
	}
	if plan.InProgressFor(&stored.Spec) == "" {
		c.env.Gate.Release(workloadKey(ref))
	}
	return assignment.Result, nil
}

func (c *controller) forget(_ context.Context, ref kube.Ref) error {
	c.checker.Forget(workloadKey(ref))
	c.health.unsubscribe(ref)
	c.publishHealth(ref, nil)
	c.env.Gate.Release(workloadKey(ref))
	return nil
}
