package resources

import (
	"net/http"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// refuseResources has an admission policy refuse any resources in a Deployment's template, until allow is called.
func refuseResources(ctx SpecContext, d *appsv1.Deployment) (allow func()) {
	GinkgoHelper()
	meta := metav1.ObjectMeta{Name: d.Namespace}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: meta.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	server.Create(binding, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": d.Namespace}},
			ResourceRules: []admissionv1.NamedRuleWithOperations{{ResourceNames: []string{d.Name}, RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"deployments"}},
			}}},
		},
		Validations: []admissionv1.Validation{{Expression: `!has(object.spec.template.spec.containers[0].resources.limits)`, Message: "no limits here"}},
	}})
	probe := func() error {
		changed := d.DeepCopy()
		changed.Spec.Template.Spec.Containers[0].Resources.Limits = fixture.List("cpu=1")
		return server.Client.Patch(ctx, changed, client.MergeFrom(d), client.DryRunAll)
	}
	Eventually(probe).Should(MatchError(ContainSubstring("no limits here")))
	return func() {
		Expect(server.Client.Delete(ctx, binding)).To(Succeed())
		Eventually(probe).Should(Succeed())
	}
}

var _ = Describe("Under writeTo: Template", func() {
	var (
		ns string
		d  *appsv1.Deployment
	)
	BeforeEach(func() {
		ns = server.NewNamespace()
		d = fixture.Deployment(ns, "api", 1)
		server.Create(d)
	})
	undo := func() {
		GinkgoHelper()
		Eventually(inTemplate).WithArguments(d).Should(HavePrefix(fixture.Values))
		server.Change(d, func() { d.Spec.Template = fixture.Deployment(ns, "api", 1).Spec.Template })
	}
	undoUntilConflict := func() *v1alpha1.ResourceDefaultPolicy {
		GinkgoHelper()
		p := apply(ns, "defaults", fixture.TemplateRules)
		for range patchesBeforeGivingUp {
			undo()
		}
		expectTarget(p, "api", v1alpha1.StateConflict, "keeps taking the defaults out")
		return p
	}
	expectLastingConflict := func(p v1alpha1.Policy) {
		GinkgoHelper()
		server.Check(p)
		Consistently(inTemplate).WithArguments(d).Should(BeEmpty())
		expectTarget(p, "api", v1alpha1.StateConflict, "keeps taking the defaults out")
	}
	scaleThrice := func(p v1alpha1.Policy, message string) {
		GinkgoHelper()
		for range 3 {
			expectTarget(p, "api", v1alpha1.StateFailed, message)
			server.Change(d, func() { *d.Spec.Replicas++ })
			server.Check(p)
		}
		expectTarget(p, "api", v1alpha1.StateFailed, message)
	}

	It("scaling after a refused patch does not count as undoing a patch", func(ctx SpecContext) {
		allow := refuseResources(ctx, d)
		startOperator(apiserver.NoWebhook)
		p := apply(ns, "defaults", fixture.TemplateRules)
		scaleThrice(p, "no limits here")
		allow()
		server.Check(p)
		undo()
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
	})

	It("scaling after a patch that got no answer does not count as undoing a patch", func() {
		var reachable atomic.Bool
		startOperator(apiserver.NoWebhook, onTemplatePatch(func() error {
			if reachable.Load() {
				return nil
			}
			return http.ErrHandlerTimeout
		}))
		p := apply(ns, "defaults", fixture.TemplateRules)
		scaleThrice(p, http.ErrHandlerTimeout.Error())
		reachable.Store(true)
		server.Check(p)
		undo()
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
	})

	It("a refused patch keeps no other workload waiting, and is made once it is allowed", func(ctx SpecContext) {
		allow := refuseResources(ctx, d)
		startOperator(apiserver.NoWebhook)
		p := apply(ns, "defaults", `maxConcurrent: 1, `+fixture.TemplateRules)
		expectTarget(p, "api", v1alpha1.StateFailed, "no limits here")
		other := fixture.Deployment(ns, "other", 1)
		server.Create(other)
		Eventually(inTemplate).WithArguments(other).Should(Equal(fixture.Values))
		finishRollout(other)
		allow()
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
	})

	It("adding containers does not count as undoing a patch", func() {
		startOperator(apiserver.NoWebhook)
		apply(ns, "defaults", fixture.TemplateRules)
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
		for _, name := range []string{"second", "third"} {
			server.Change(d, func() {
				d.Spec.Template.Spec.Containers = append(d.Spec.Template.Spec.Containers, fixture.Container(name, "", ""))
			})
			Eventually(inTemplate).WithArguments(d).Should(ContainSubstring(name + ": requests"))
		}
	})

	It("suspending another policy does not end a Conflict", func() {
		startOperator(apiserver.NoWebhook)
		sibling := apply(ns, "sibling", `writeTo: Template, containers: [{names: [proxy], requests: {cpu: 1m}}]`)
		p := undoUntilConflict()
		server.Change(sibling, func() { sibling.Spec.Suspend = true })
		server.Check(sibling)
		expectLastingConflict(p)
	})

	DescribeTable("a workload whose patch was undone stays in Conflict after", func(change func(*v1alpha1.ResourceDefaultPolicy)) {
		startOperator(apiserver.NoWebhook)
		server.Change(d, func() { d.Annotations = map[string]string{v1alpha1.RetryAnnotation: "1"} })
		p := undoUntilConflict()
		change(p)
		expectLastingConflict(p)
	},
		Entry("its retry annotation is removed", func(*v1alpha1.ResourceDefaultPolicy) {
			server.Change(d, func() { d.Annotations = nil })
		}),
		Entry("a typo in the policy's selector is corrected", func(p *v1alpha1.ResourceDefaultPolicy) {
			server.Change(p, func() {
				p.Spec.Workloads = &v1alpha1.WorkloadSelector{PodSelector: &metav1.LabelSelector{
					MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: "in", Values: []string{"api"}}},
				}}
			})
			expectCondition(p, v1alpha1.ConditionStalled, metav1.ConditionTrue)
			server.Check(p)
			server.Change(p, func() { p.Spec.Workloads = nil })
		}),
	)
})
