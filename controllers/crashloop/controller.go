// Package crashloop runs CrashLoopPolicy, which gets crash-looping pods running again with fresh Secrets, a new pod or
// another node. It reads workloads, pods, their Events and logs, nodes, volumes, Secrets, ConfigMaps and quotas.
// The plan package makes every decision, and the executor makes every write.
package crashloop

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

type controller struct {
	env    *engine.Env
	engine *engine.Engine[*v1alpha1.CrashLoopPolicy, *plan.Rules, *workload.Workload]
	state  engine.TargetState[plan.State]
}

// Setup adds CrashLoopPolicy to the operator.
func Setup(env *engine.Env) (engine.Evaluator, error) {
	c := &controller{env: env}
	policies := policycache.New(env.Cluster, env.Scope, &v1alpha1.CrashLoopPolicy{}, plan.Compile)
	env.Records.Cache.AddIndex(attemptIndex, indexAttempt)

	env.Records.Cache.AddIndex(trialIndex, indexTrials)
	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.CrashLoopPolicy, *plan.Rules, *workload.Workload]{
		Policies:      policies,
		Targets:       engine.Workloads(env, policies, workloadclient.PodHealth),
		Caches:        []kubeclient.Cache{env.Workloads, env.Records.Cache, optionalCache{env.Cluster.Nodes}},
		Reconcile:     c.reconcile,
		Forget:        c.reconcileMissing,
		State:         &c.state,
		InProgress:    plan.InProgressFor,
		Conditions:    conditions,
		HealthyStates: healthyStates,
		AmendReport:   c.amendReport,
	})
	if err != nil {
		return nil, err
	}
	if env.Manager == nil {
		return c.engine, nil
	}
	engine.AdmitPods(env, policies, c.admit)
	if err := env.Manager.Add(env.Secrets); err != nil {
		return nil, fmt.Errorf("adding the restorer of Secret backups: %w", err)
	}
	return c.engine, nil
}

// optionalCache is filled ahead of its first use, but nothing waits for it, because a namespaced install may not read it.
type optionalCache struct{ kubeclient.Cache }

func (optionalCache) Ready(context.Context) error { return nil }

func (c *controller) reconcile(ctx context.Context, w *workload.Workload, policies plan.Policies) (policy.TargetResult, error) {
	in, stored, err := c.observe(ctx, w, policies)
	if err != nil {
		return policy.TargetResult{}, err
	}
	p, err := c.remediate(ctx, &in, stored)
	if err != nil {
		p = plan.AfterError(in, p, err)
		if _, saveErr := c.execute(ctx, &in, stored, p.Actions); saveErr != nil {
			err = errors.Join(err, saveErr)
		}
	}
	if p.Skipped != "" {
		log.FromContext(ctx).V(1).Info("Skipped a step", "why", p.Skipped)
	}
	c.state.Set(w.Ref, p.State)
	return p.Result, err
}

// remediate executes plans until there is something to wait for, and returns the last of them.
func (c *controller) remediate(ctx context.Context, in *plan.Input, stored *record.Record) (plan.Plan, error) {
	p := plan.Decide(*in)
	for {
		result, err := c.execute(ctx, in, stored, p.Actions)
		if err != nil || p.Final() {
			return p, err
		}
		if in.Live, err = c.observeLive(ctx, *in, p.Need); err != nil {
			return p, err
		}
		p = plan.Next(*in, p, result)
	}
}

// execute carries out actions. It then brings in.Record and the upgrade gate in line with what was saved.
func (c *controller) execute(ctx context.Context, in *plan.Input, stored *record.Record, actions []action.Action) (action.Result, error) {
	for _, a := range actions {
		// The executor saves and applies in one call, so the delay has to begin before it.
		if a.Change != nil && a.Record != nil && plan.DelaysUpgrade(in.Policies, a.Record.CrashLoop) {
			c.delayUpgrades(in.Workload.Ref, true)
		}
	}
	result, err := c.env.Executor.Execute(ctx, stored, actions...)
	in.Record = stored.Spec.CrashLoop
	c.delayUpgrades(in.Workload.Ref, plan.DelaysUpgrade(in.Policies, in.Record))
	return result, err
}

// delayUpgrades tells OLM whether to wait with an upgrade of the operator because of this workload.
func (c *controller) delayUpgrades(ref kube.Ref, delay bool) {
	if key := v1alpha1.KindCrashLoopPolicy + " " + ref.String(); delay {
		c.env.Gate.Hold(key)
	} else {
		c.env.Gate.Release(key)
	}
}
