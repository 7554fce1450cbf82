// Package image runs ImageWatch: it rolls a workload when its image's tag moves, and rolls it back if the new image is bad.
package image

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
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
	env     *engine.Env
	engine  *engine.Engine[*v1alpha1.ImageWatch, settings, *workload.Workload]
	checker *registry.Checker
	slots   *record.ConcurrencyLimiter
	notes   notebook
}

// Setup adds ImageWatch to env. The caller runs the checker.
func Setup(env *engine.Env, checker *registry.Checker) (engine.Evaluator, error) {
	c := &controller{env: env, checker: checker}
	policies := policycache.New(env.Cluster, env.Scope, &v1alpha1.ImageWatch{}, compile)
	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.ImageWatch, settings, *workload.Workload]{
		Policies:  policies,
		Targets:   engine.Workloads(env, policies, workloadclient.PodHealth),
		Caches:    []kubeclient.Cache{env.Workloads, env.Records.Cache},
		Reconcile: c.reconcile,
		Forget:    c.forget,
		Conditions: []policy.Condition{
			{Type: v1alpha1.ConditionUpToDate, Usual: metav1.ConditionTrue, Message: "Every followed image is current"},
			{Type: v1alpha1.ConditionRegistriesReachable, Usual: metav1.ConditionTrue, Message: "Every registry answered its last check"},
			policy.AdmissionReady,
		},
		HealthyStates: []v1alpha1.State{v1alpha1.StateCurrent, v1alpha1.StatePinned},
	})
	if err != nil {
		return nil, err
	}
	c.slots = record.NewConcurrencyLimiter(env.Records, v1alpha1.KindImageWatch, slotHolder, c.engine.Enqueue)
	env.Records.Cache.AddIndex(recordIndex, indexRecord)
	env.Records.Cache.OnChange(c.spreadBlocks)
	engine.AdmitPods(env, policies, c.admit)
	return c.engine, nil
}

// spreadBlocks has a policy's workloads looked at when one of them blocks a digest, or stops.
func (c *controller) spreadBlocks(before, after *v1alpha1.WorkloadRecord) {
	had, has := blocksIn(before), blocksIn(after)
	if maps.Equal(had, has) {
		return
	}
	for _, blocks := range []blockTimes{had, has} {
		for key := range blocks {
			if namespace, name, found := strings.Cut(key.policy, "/"); found {
				c.engine.EnqueueAllTargets(types.NamespacedName{Namespace: namespace, Name: name})
			}
		}
	}
}

func (c *controller) forget(_ context.Context, ref kube.Ref) error {
	c.checker.Forget(subscriber(ref))
	c.notes.forget(ref)
	c.env.Gate.Release(subscriber(ref))
	return nil
}

func subscriber(ref kube.Ref) string {
	return v1alpha1.KindImageWatch + " " + ref.Group + " " + ref.String()
}

func (c *controller) reconcile(ctx context.Context, w *workload.Workload, policies ranked) (policy.TargetResult, error) {
	var result policy.TargetResult
	uses, damage := usesOf(w)
	claims := map[*entry][]use{}
	for _, e := range policies {
		won, outcome := claim(e, policies, w, uses)
		if len(won) > 0 {
			claims[e] = won
		} else if outcome = noteUnordered(outcome, e, policies, uses); outcome.State != "" {
			result.Set(e.Key, outcome)
		}
	}

	// The checker keeps the function, which must not keep the workload and its pods.
	ref := w.Ref
	v := &visit{controller: c, workload: w, pass: c.checker.Begin(subscriber(ref), func() { c.engine.Enqueue(ref) })}
	defer v.pass.End()
	switch err := v.open(ctx, claimed{policies: policies, uses: uses, by: claims}, damage); {
	case errors.As(err, new(damagedError)):
		for e := range claims {
			outcome := say(v1alpha1.StateFailed, "Nothing is done, as %s", err)
			outcome.Findings = []policy.Finding{notUpToDate(outcome.State)}
			result.Set(e.Key, outcome)
		}
		return result, nil
	case err != nil:
		return result, err
	}

	for _, e := range policies {
		switch {
		case claims[e] == nil:
		case e.Stall != nil:
			result.Set(e.Key, say(v1alpha1.StatePaused, "The policy is stalled. Its pins stay"))
		default:
			p, err := v.run(ctx, e, claims[e])
			result.Set(e.Key, noteUnordered(p.outcome, e, policies, uses))
			result.RequeueBy(c.env.Clock.Now(), p.wake)
			if err != nil {
				return result, err
			}
		}
	}
	if slotHolder(&v.record.Spec) == "" {
		c.env.Gate.Release(subscriber(w.Ref))
	}
	return result, nil
}

// damagedError says that a pin or a record cannot be believed. Trying again would not help.
type damagedError struct{ error }

// open reads the workload's record, and clears out of it what no longer counts.
func (v *visit) open(ctx context.Context, claims claimed, damagedPin error) error {
	w := v.workload
	var err error
	if v.record, err = v.env.Records.Get(ctx, w); errors.As(err, new(*record.UnreadableError)) {
		return damagedError{err}
	} else if err != nil {
		return err
	}
	memory := v.record.Spec.Images
	var warnings []action.Event
	switch err := checkRecord(memory); {
	case err != nil && len(claims.by) > 0:
		return damagedError{fmt.Errorf("WorkloadRecord %s is damaged (%w): delete it to start afresh", record.Name(w.Kind, w.Name, w.Object.GetUID()), err)}
	case err != nil:
		v.record.Spec.Images = nil
	case damagedPin == nil || len(claims.by) == 0:
		v.record.Spec.Images, warnings = forgetUnclaimed(memory, w, claims, v.env.Clock.Now())
	case memory != nil:
		// The rollout cannot be judged, and would hold its slot for ever.
		memory.Rollout, memory.JudgingUntil = nil, nil
	}
	if !v.env.Scope.ReadOnly {
		if err := v.env.Records.Save(ctx, v.record); err != nil {
			return err
		}
		for _, warning := range warnings {
			v.engine.Announce(ctx, nil, w.Object, warning)
		}
	}
	if damagedPin != nil && len(claims.by) > 0 {
		return damagedError{damagedPin}
	}
	return nil
}
