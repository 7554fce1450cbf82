package installcheck

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// ExpectFreezeHolds shows that an install sees a tenant's freeze and the cluster's, and that the tenant can end only its own.
func ExpectFreezeHolds(operatorNamespace, namespace string) {
	GinkgoHelper()
	Kubectl("create", "rolebinding", "on-call", "--namespace", namespace, "--clusterrole=edit", "--user=on-call")
	asTenant := func(verb, namespace string) error {
		_, err := TryKubectl(verb, "configmap", v1alpha1.FreezeName, "--namespace", namespace, "--as=on-call")
		return err
	}
	deployment := Create(Deployment(namespace, "frozen", "frozen", 0))
	policy := Policy(v1alpha1.KindResourceDefaultPolicy, namespace, "frozen")
	expectFrozen := func(reason string) {
		GinkgoHelper()
		Eventually(policy.Condition).WithArguments(v1alpha1.ConditionFrozen).Should(HaveField("Reason", reason))
		policy.Check()
		Expect(policy.State("frozen")).To(Equal(v1alpha1.StateQueued))
		Expect(Reload(deployment).Generation).To(BeEquivalentTo(1))
	}

	Eventually(asTenant).WithArguments("create", namespace).Should(Succeed())
	Expect(TryApply(namespace, PolicyYAML(policy.Kind, policy.Name, `{workloads: {names: [frozen]}, writeTo: Template, containers: [{requests: {cpu: 7m}}]}`))).To(Succeed())
	expectFrozen(v1alpha1.ReasonNamespaceFrozen)

	Expect(asTenant("create", operatorNamespace)).To(MatchError(ContainSubstring("forbidden")))
	Kubectl("create", "configmap", v1alpha1.FreezeName, "--namespace", operatorNamespace)
	expectFrozen(v1alpha1.ReasonClusterFrozen)
	Expect(asTenant("delete", operatorNamespace)).To(MatchError(ContainSubstring("forbidden")))
	Expect(asTenant("delete", namespace)).To(Succeed())
	expectFrozen(v1alpha1.ReasonClusterFrozen)

	Kubectl("delete", "configmap", v1alpha1.FreezeName, "--namespace", operatorNamespace)
	policy.WaitForState("frozen", v1alpha1.StateDefaulted)
	Expect(policy.Status().Lease).To(Equal(operatorNamespace + "/shipkeeper"))
	Kubectl("get", "lease", "shipkeeper", "--namespace", operatorNamespace, "--as=on-call")
	Kubectl("delete", "resourcedefaultpolicy/frozen", "deployment/frozen", "--namespace", namespace)
}
