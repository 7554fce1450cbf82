// Package resources runs ResourceDefaultPolicy: it gives containers the requests and limits that they lack.
package resources

import (
	"cmp"
	"context"
	"maps"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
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

// A default that a LimitRange would refuse is left out.
// +kubebuilder:rbac:groups="",resources=limitranges,verbs=list;watch

type controller struct {
	env     *engine.Env
	engine  *engine.Engine[*v1alpha1.ResourceDefaultPolicy, rules, *workload.Workload]
	ranges  *kubeclient.Store[*corev1.LimitRange]
	slots   *record.ConcurrencyLimiter
	witness *witness
	delays  *delays

	autoscalers *autoscalerCache
}

// Setup adds the kind to env.
func Setup(env *engine.Env) (engine.Evaluator, error) {
	c := &controller{
		env: env, ranges: kubeclient.NewStore(env.Cluster, &corev1.LimitRange{}, nil), autoscalers: newAutoscalerCache(env.Cluster),
		witness: newWitness(env.Clock), delays: newDelays(),
	}
	policies := policycache.New(env.Cluster, env.Scope, &v1alpha1.ResourceDefaultPolicy{}, compile)
	var err error
	c.engine, err = engine.New(env, engine.Config[*v1alpha1.ResourceDefaultPolicy, rules, *workload.Workload]{
		Policies:  policies,
		Targets:   engine.Workloads(env, policies, workloadclient.PodPhase),
		Caches:    []kubeclient.Cache{env.Workloads, env.Records.Cache, c.ranges, c.autoscalers},
		Reconcile: c.reconcile,
		Forget:    c.forget,
		Conditions: []policy.Condition{
			policy.AdmissionReady,
			{Type: v1alpha1.ConditionConflicting, Usual: metav1.ConditionFalse, Message: "No default is left out or undone"},
		},
		HealthyStates: []v1alpha1.State{v1alpha1.StateComplete, v1alpha1.StateDefaulted},
		AmendReport:   c.amend,
	})
	if err != nil {
		return nil, err
	}
	c.slots = record.NewConcurrencyLimiter(env.Records, v1alpha1.KindResourceDefaultPolicy, slotOf, c.engine.Enqueue)
	engine.AdmitPods(env, policies, c.admit)
	c.ranges.OnChange(c.rangeChanged)
	c.autoscalers.store.OnChange(c.autoscalerChanged)
	env.Cluster.Namespaces.OnChange(c.namespaceChanged)
	return c.engine, nil
}

func (c *controller) admit(ctx context.Context, pod engine.NewPod[*v1alpha1.ResourceDefaultPolicy, rules]) error {
	ranges, err := c.ranges.List(ctx, pod.Pod.Namespace)
	if err != nil {
		return err
	}
	s := situation{policies: pod.Policies, ranges: ranges}
	// If autoscalers cannot be read, the pod gets its defaults, and the policy's status says what was not checked.
	s.autoscaler, _ = c.autoscalers.find(ctx, pod.Workload, pod.Pod)
	s.planner(&pod.Pod.Spec, v1alpha1.WriteToPods, nil).admit(pod.Pod)
	return nil
}

func (c *controller) reconcile(ctx context.Context, w *workload.Workload, policies ranked) (policy.TargetResult, error) {
	s := situation{workload: w, policies: policies, now: c.env.Clock.Now()}
	var err error
	if s.ranges, err = c.ranges.List(ctx, w.Namespace); err != nil {
		return policy.TargetResult{}, err
	}
	if len(policies) > 0 {
		s.autoscaler, s.autoscalerErr = c.autoscalers.find(ctx, w, newest(w.Pods))
	}
	s.settledAt = c.witness.settledAt(w.Ref, policies)
	err = c.writeTemplate(ctx, &s)
	c.announcePods(ctx, s)
	result, wakeAt := s.assess()
	result.RequeueBy(s.now, wakeAt)
	return result, err
}

func (c *controller) forget(_ context.Context, ref kube.Ref) error {
	c.witness.forget(ref)
	c.delays.forget(ref)
	return nil
}

// announcePods reports what admission did, which may not write an Event itself. A workload's later pods
// are not reported again while they get the same values.
func (c *controller) announcePods(ctx context.Context, s situation) {
	for _, e := range s.policies {
		if !e.Acts() || writeTo(e) != v1alpha1.WriteToPods {
			continue
		}
		pod := newest(s.workload.Pods)
		if pod == nil {
			return
		}
		given := describeValues(givenBy(e.Key.String(), defaulted(&pod.ObjectMeta, &pod.Spec)))
		if given != "" && c.witness.isNews(s.workload.Ref, e.Key, pod, given) {
			c.engine.Announce(ctx, e, s.workload.Object, action.Event{Reason: v1alpha1.ReasonPodsDefaulted, Message: "Gave new pods " + given})
		}
	}
}

func (c *controller) amend(_ context.Context, e *entry, report *policy.Report) error {
	if added := describeAmounts(report.Totals); added != "" {
		report.Summary += "; would add requests of " + added
	}
	if writeTo(e) == v1alpha1.WriteToPods && !c.env.Scope.ReadOnly && !c.env.Admission.Served() {
		report.Findings = append(report.Findings,
			policy.AdmissionUnavailable("This install serves no webhook, so no pod gets defaults: set writeTo: Template"))
	}
	return nil
}

func (c *controller) rangeChanged(before, after *corev1.LimitRange) {
	if before != nil {
		c.witness.unsettle(before.Namespace)
		after = before
	}
	c.enqueueNamespace(after.Namespace)
}

// autoscalerChanged passes over a new recommendation, which comes every minute and changes no default.
func (c *controller) autoscalerChanged(before, after *unstructured.Unstructured) {
	if before == nil || after == nil || before.GetUID() != after.GetUID() || !reflect.DeepEqual(before.Object["spec"], after.Object["spec"]) {
		namespace := cmp.Or(before, after).GetNamespace()
		if before != nil {
			c.witness.unsettle(namespace)
		}
		c.enqueueNamespace(namespace)
	}
}

func (c *controller) enqueueNamespace(namespace string) {
	// A policy that cannot read workloads says so itself, and surveys again once it can.
	refs, _ := c.env.Workloads.List(c.env.Cluster.Context(), namespace)
	for _, ref := range refs {
		c.engine.Enqueue(ref)
	}
}

func (c *controller) namespaceChanged(before, after *corev1.Namespace) {
	if before != nil && after != nil && !maps.Equal(before.Labels, after.Labels) {
		c.witness.unsettle(after.Name)
	}
}
