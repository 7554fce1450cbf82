package resources

import (
	"context"
	"fmt"
	"maps"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/property"
)

const (
	namespaceCount = 21
	podCount       = 10 * namespaceCount
)

// drawnNamespace has a policy with drawn rules. Two in three also have a drawn LimitRange.
// The namespaces are drawn ahead of the property, because the operator's caches must hold them before a pod is tried.
type drawnNamespace struct {
	policy      *v1alpha1.ResourceDefaultPolicy
	limitRanges []*corev1.LimitRange
}

func createDrawnNamespace(i int) drawnNamespace {
	ns := drawnNamespace{policy: fixture.Policy(server.NewNamespace(), "drawn", "")}
	ns.policy.Spec.Containers = anyRules.Example(i + 1)
	if i%3 > 0 {
		ns.limitRanges = []*corev1.LimitRange{anyLimitRange.Example(i + 1)}
		ns.limitRanges[0].Namespace = ns.policy.Namespace
		server.Create(ns.limitRanges[0])
	}
	server.Create(ns.policy)
	return ns
}

func (ns drawnNamespace) input(to v1alpha1.WriteTo) plan.DefaultsInput {
	p := ns.policy.DeepCopy()
	p.Spec.WriteTo = to
	return plan.DefaultsInput{Policies: plan.Policies{policy.NewEntry(&policy.Scope{}, p, plan.Compile)}, LimitRanges: ns.limitRanges}
}

// patchTemplate returns a template's spec after the patch that writeTo: Template plans for it, if any, and that plan.
func (ns drawnNamespace) patchTemplate(spec corev1.PodSpec) (corev1.PodSpec, plan.Plan) {
	d := fixture.Deployment(ns.policy.Namespace, "drawn", 1)
	d.Spec.Template.Spec = *spec.DeepCopy()
	p := plan.Decide(plan.Input{DefaultsInput: ns.input(v1alpha1.WriteToTemplate), Workload: workload.New(d), Record: &v1alpha1.WorkloadRecordSpec{}})
	for _, a := range p.Actions {
		if patch, isPatch := a.Change.(action.PatchTemplate); isPatch {
			patch.Edit.Apply(&d.Spec.Template)
		}
	}
	return d.Spec.Template.Spec, p
}

func optedOut(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	pod.Labels = map[string]string{v1alpha1.IgnoreKey: "true"}
	return pod
}

// expectValuesKept checks that every value in before is also in after, with the same amount.
func expectValuesKept(g Gomega, before, after *corev1.Pod) {
	restored := after.Spec.DeepCopy()
	for i, c := range workload.Containers(restored) {
		own := workload.Containers(&before.Spec)[i].Resources
		c.Resources.Requests, c.Resources.Limits = overlay(c.Resources.Requests, own.Requests), overlay(c.Resources.Limits, own.Limits)
	}
	g.Expect(fixture.ValuesIn(after.Spec)).To(Equal(fixture.ValuesIn(*restored)), "a value that was set has changed")
}

// overlay returns the amounts of both lists. Where both have one, that of top is used.
func overlay(base, top corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	maps.Copy(merged, base)
	maps.Copy(merged, top)
	return merged
}

var _ = It("admits every pod that is admitted without a policy, changes no set value, and changes nothing twice", func(ctx context.Context) {
	var namespaces []drawnNamespace
	for i := range namespaceCount {
		namespaces = append(namespaces, createDrawnNamespace(i))
	}
	// The operator starts last, so that its caches are known to hold every LimitRange.
	startOperator()
	for _, ns := range namespaces {
		expectCondition(ns.policy, v1alpha1.ConditionReady, metav1.ConditionTrue)
	}

	var admissible, changed, limited int
	property.Check(podCount, func(t *rapid.T, g Gomega) {
		ns := namespaces[drawEvenly(t, namespaceCount)]
		pod := fixture.Named(ns.policy.Namespace, "drawn", anyPod.Draw(t, "pod"))
		withSpec := func(spec corev1.PodSpec) *corev1.Pod {
			return &corev1.Pod{ObjectMeta: *pod.ObjectMeta.DeepCopy(), Spec: spec}
		}
		t.Logf("pod %q, policy %s", fixture.ValuesIn(pod.Spec), ns.policy.Namespace)
		without := optedOut(pod)
		if err := server.Client.Create(ctx, without, client.DryRunAll); apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			return
		}
		with := dryRunCreate(ctx, g, pod)
		values := fixture.ValuesIn(with.Spec)
		expectValuesKept(g, without, with)

		again := withSpec(with.Spec)
		again.Annotations = with.Annotations
		again = dryRunCreate(ctx, g, again)
		g.Expect(fixture.ValuesIn(again.Spec)).To(Equal(values))
		g.Expect(again.Annotations).To(Equal(with.Annotations))

		predicted := withSpec(*plan.PredictPod(&pod.Spec, ns.input(v1alpha1.WriteToPods)))
		g.Expect(fixture.ValuesIn(dryRunCreate(ctx, g, optedOut(predicted)).Spec)).To(Equal(values), "status must predict what admission does")

		template, first := ns.patchTemplate(pod.Spec)
		dryRunCreate(ctx, g, optedOut(withSpec(template)))
		_, second := ns.patchTemplate(template)
		g.Expect(second.PatchesTemplate()).To(BeFalse(), "a template must need only one patch")

		admissible++
		if values != fixture.ValuesIn(without.Spec) {
			changed++
		}
		if strings.Contains(first.Result.Outcomes[client.ObjectKeyFromObject(ns.policy)].Message, "LimitRange") {
			limited++
		}
	})
	AddReportEntry("pods", fmt.Sprintf("%d admissible, %d changed, %d limited by a LimitRange", admissible, changed, limited))
	Expect(changed).To(BeNumerically(">", podCount/3), "too few cases test anything")
	Expect(limited).To(BeNumerically(">=", 10), "too few cases meet a LimitRange's bounds")
})
