package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("With two replicas", Label("operator"), Serial, func() {
	It("every new pod gets its defaults while the leader changes and the certificate is replaced", func() {
		namespace := NewNamespace()
		Apply(namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata: {name: defaults}
spec: {containers: [{requests: {cpu: 1m}}]}`)
		policy := Policy("ResourceDefaultPolicy", namespace, "defaults")
		policy.WaitForReady()

		created := 0
		// The pods stay unscheduled, as only their admission matters.
		createPod := func() {
			GinkgoHelper()
			created++
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("pod-", created)}, Spec: PodTemplate("app", "unused").Spec}
			pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/never"}}
			Expect(Create(pod).Spec.Containers[0].Resources.Requests).To(HaveKey(corev1.ResourceCPU), pod.Name)
		}
		createPodAndReadCA := func() string {
			createPod()
			return Kubectl("get", "mutatingwebhookconfiguration/shipkeeper-webhooks", "--output=jsonpath={.webhooks[0].clientConfig.caBundle}")
		}
		leader, bundle := Operator.Leader(), createPodAndReadCA()
		Kubectl("delete", "--namespace", OperatorNamespace, "--wait=false", "pod/"+leader)
		Eventually(func() []corev1.Pod {
			createPod()
			return Operator.Pods()
		}).Should(And(HaveLen(2), HaveEach(Satisfy(PodReady))))
		Operator.WaitUntilReady()
		Expect(Operator.Leader()).NotTo(Equal(leader))

		Kubectl("delete", "--namespace", OperatorNamespace, "secret/shipkeeper-webhook-certificate")
		Eventually(createPodAndReadCA).ShouldNot(Equal(bundle))
		Consistently(createPodAndReadCA).ShouldNot(Equal(bundle))
		Eventually(policy.Status).Should(HaveField("Counts", HaveKeyWithValue(BeEquivalentTo("Defaulted"), BeEquivalentTo(created))))
		Expect(policy.Condition("AdmissionReady").Status).To(Equal(metav1.ConditionTrue))
	})
})
