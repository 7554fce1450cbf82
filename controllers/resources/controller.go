// Package resources runs ResourceDefaultPolicy, which gives containers the requests and limits that they lack.
// It reads workloads, their records, LimitRanges and autoscalers from the caches, and pods' use from the metrics API. It leaves
// the decisions to package plan. It edits new pods at admission, and changes templates and records only through the executor.
package resources

import (
	"cmp"
	"context"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

// The operator reads LimitRanges in order to leave out a default that one of them would refuse.
// +kubebuilder:rbac:groups="",resources=limitranges,verbs=list;watch

type controller struct {
	env         *engine.Env
	engine      *engine.Engine[*v1alpha1.ResourceDefaultPolicy, plan.Rules, *workload.Workload]
	limitRanges *kubeclient.Store[*corev1.LimitRange]
	vertical    *autoscalerCache[*unstructured.Unstructured]
	// horizontal starts only once a policy measures.
	horizontal *autoscalerCache[*autoscalingv2.HorizontalPodAutoscaler]
	sampler    *sampler

	state     engine.TargetState[plan.State]
	changes   changeTracker
	startedAt time.Time
}

// Setup adds the kind to env. usageInterval is the time between two reads of the metrics API for one namespace.
func Setup(env *engine.Env, usageInterval time.Duration) (engine.Evaluator, error) {
	c := &controller{
		env:         env,
		limitRanges: kubeclient.NewStore(env.Cluster, &corev1.LimitRange{}, nil),
		vertical:    newVerticalCache(env.Cluster),
		horizontal:  newHorizontalCache(env.Cluster),
		startedAt:   env.Clock.Now().Truncate(time.Second),
	}
	c.sampler = newSampler(env, usageInterval, func(ref kube.Ref) { c.engine.Enqueue(ref) })
	policies := policycache.New(env.Cluster, env.Scope, &v1alpha1.ResourceDefaultPolicy{}, plan.Compile)
	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.ResourceDefaultPolicy, plan.Rules, *workload.Workload]{
		Policies:      policies,
		Targets:       engine.Workloads(env, policies, workloadclient.PodPhase),
		Caches:        []kubeclient.Cache{env.Workloads, env.Records.Cache, c.limitRanges, c.vertical},
		Reconcile:     c.reconcile,
		Forget:        c.sampler.forget,
		State:         &c.state,
		InProgress:    plan.InProgress,
		Conditions:    conditions,
		HealthyStates: healthyStates,
		AmendReport:   c.amendReport,

		UnaffectedByFreeze: []v1alpha1.State{v1alpha1.StateAwaitingRestart},
	})
	if err == nil && env.Manager != nil {
		err = env.Manager.Add(c.sampler)
	}
	if err != nil {
		return nil, err
	}
	engine.AdmitPods(env, policies, c.admitPod)
	c.limitRanges.OnChange(c.limitRangeChanged)
	c.vertical.store.OnChange(c.verticalChanged)
	c.horizontal.store.OnChange(c.horizontalChanged)
	policies.OnChange(func(key types.NamespacedName) {
		if p, _ := policies.Get(env.Cluster.Context(), key); p != nil && plan.Measures(p) {
			c.horizontal.Start()
		}
	})
	env.Cluster.Namespaces.OnChange(c.namespaceChanged)
	return c.engine, nil
}

func (c *controller) reconcile(ctx context.Context, w *workload.Workload, policies plan.Policies) (policy.TargetResult, error) {
	observed, err := c.observe(ctx, w, policies)
	if err != nil {
		return policy.TargetResult{}, err
	}

	p := plan.Decide(observed.input)
	c.state.Set(w.Ref, p.State)
	result, err := c.env.Executor.Execute(ctx, observed.record, p.Actions...)

	if p.PatchesTemplate() {
		p = plan.AfterPatch(observed.input, p, result)
		if _, err := c.env.Executor.Execute(ctx, observed.record, p.Actions...); err != nil {
			return p.Result, err
		}
		c.state.Set(w.Ref, p.State)
	}
	logPlan(ctx, observed.input.State, p)
	return p.Result, cmp.Or(observed.recordErr, err, p.Refusal)
}
