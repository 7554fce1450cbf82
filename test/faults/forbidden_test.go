package faults_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func forbidByQuota(ctx context.Context, namespace string) {
	none := corev1.ResourceList{"count/workloadrecords.shipkeeper.dev": resource.MustParse("0")}
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "none"}, Spec: corev1.ResourceQuotaSpec{Hard: none}}
	server.Create(quota)
	quota.Status = corev1.ResourceQuotaStatus{Hard: none, Used: none}
	Expect(server.Client.Status().Update(ctx, quota)).To(Succeed())
}

// forbidByAdmission rejects records with a message that looks like an RBAC error.
func forbidByAdmission(_ context.Context, namespace string) {
	named := metav1.ObjectMeta{Name: namespace}
	server.Create(&admissionv1.ValidatingAdmissionPolicy{ObjectMeta: named, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{NamespaceSelector: selectOnly(namespace), ResourceRules: []admissionv1.NamedRuleWithOperations{{
			RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"workloadrecords"}},
			},
		}}},
		Validations: []admissionv1.Validation{{
			Expression: "false", Reason: new(metav1.StatusReasonForbidden), Message: `records is forbidden: User "you" cannot create resource "records"`,
		}},
	}}, &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: named, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: namespace, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}})
}

func forbidByTerminating(ctx context.Context, namespace string) {
	Expect(server.Client.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})).To(Succeed())
}

var _ = Describe("An admin policy over several namespaces", func() {
	var (
		forbidden, healthy string
		p                  *v1alpha1.ResourceDefaultPolicy
	)
	BeforeEach(func() {
		forbidden, healthy = server.NewNamespace(), server.NewNamespace()
		p = newTemplateDefaults(apiserver.Namespace, forbidden)
		p.Spec.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: []string{forbidden, healthy}},
		}}
	})

	DescribeTable("stays Ready, and fails the one target whose record is forbidden", func(ctx context.Context, forbid func(context.Context, string), message string) {
		other := newDeployment(healthy)
		other.Name = "other"
		server.Create(newDeployment(forbidden), other)
		forbid(ctx, forbidden)
		Eventually(func() error {
			probe := &v1alpha1.WorkloadRecord{ObjectMeta: metav1.ObjectMeta{Namespace: forbidden, Name: "probe"}, Spec: v1alpha1.WorkloadRecordSpec{Format: 1}}
			return server.Client.Create(ctx, probe, client.DryRunAll)
		}).Should(MatchError(ContainSubstring(message)))
		server.Create(p)
		server.StartOperator(allKinds, apiserver.NoWebhook)

		Eventually(server.Target).WithArguments(p, "api").Should(And(HaveField("State", v1alpha1.StateFailed), HaveField("Message", ContainSubstring(message))))
		Eventually(server.Target).WithArguments(p, "other").Should(HaveField("State", v1alpha1.StateAwaitingRestart))
		awaitMatched(p, 2)
		Expect(server.Condition(p, v1alpha1.ConditionDegraded).Status).To(Equal(metav1.ConditionTrue))
	},
		Entry("by a quota", forbidByQuota, "exceeded quota"),
		Entry("by an admission policy", forbidByAdmission, "denied request"),
		Entry("because its namespace is terminating", forbidByTerminating, "being terminated"),
	)

	It("is not Ready when the operator itself may not write records", func() {
		server.Create(p)
		server.StartOperator(allKinds, apiserver.NoWebhook)
		awaitMatched(p, 0)
		// The open watch stays authorized, so only the write is refused.
		server.Withhold("workloadrecords")
		server.Create(newDeployment(forbidden))
		Eventually(server.Condition).WithArguments(p, v1alpha1.ConditionReady).
			Should(And(HaveField("Reason", v1alpha1.ReasonMissingPermission), HaveField("Message", ContainSubstring(`cannot create resource "workloadrecords"`))))
	})
})
