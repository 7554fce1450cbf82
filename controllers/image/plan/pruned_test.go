package plan

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var _ = Describe("deciding after a rollback", func() {
	var s *simulator
	BeforeEach(func() { s = newSimulator("dev") })
	pushAndPrune := func(build, old string) {
		s.push("dev", build)
		s.pruned[old] = true
		s.settle()
	}
	deletePod := func() {
		s.pods = s.pods[1:]
		s.settle()
	}

	DescribeTable("on a registry that has pruned the good build, starts a new pod from the node's copy", func(before func(), good string, patches int) {
		before()
		pushAndPrune("bad", good)
		deletePod()
		s.expect(v1alpha1.StateRolledBack, good, patches)
		Expect(s.pods[1].Spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution).To(HaveExactElements(
			HaveField("Preference.MatchFields", HaveExactElements(HaveField("Values", HaveExactElements("node"))))))
	},
		Entry("of the first revision", func() { s.settle() }, "A", 2),
		Entry("that the policy never saw in the registry", func() {}, "A", 2),
		Entry("of a delivery", func() { s.pushAndSettle("dev", "B") }, "B", 3),
		Entry("under writeTo: Template", func() {
			s.watch.Spec.WriteTo = v1alpha1.WriteToTemplate
			s.settle()
		}, "A", 2),
	)

	It("says that a pod cannot start where there is no copy, runs no rejected build, and recovers with the fix", func() {
		s.settle()
		pushAndPrune("bad", "A")
		clear(s.nodeCopies)
		deletePod()
		Expect(s.running()).To(HaveExactElements("A", ""))
		Expect(s.outcome).To(And(HaveField("State", v1alpha1.StateFailed), HaveField("Message", ContainSubstring("no copy to use on node node"))))
		Expect(s.removed).To(BeEmpty())

		s.pushAndSettle("dev", "C")
		s.expect(v1alpha1.StateCurrent, "C", 3)
	})

	It("replaces a pod that waits for a build which is pruned later", func() {
		s.pushAndSettle("dev", "bad")
		s.pruned["A"], s.pods = true, s.pods[1:]
		s.runDeploymentController()
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.removed).To(HaveLen(1))
	})

	It("leaves imagePullPolicy to an admission plugin that sets it back", func() {
		s.settle()
		pushAndPrune("bad", "A")
		pod := s.newPod(s.revision())
		pod.Spec.Containers[0].ImagePullPolicy = corev1.PullAlways
		again := pod.DeepCopy()
		Expect(Admit(again, s.view(), Policies{s.entry()}, s.record)).To(Succeed())
		Expect(again).To(Equal(pod))
	})

	It("replaces a pod whose container has restarted and pulled the rejected build", func() {
		s.pushAndSettle("dev", "bad")
		s.pods[0].Status.ContainerStatuses[0].ImageID = ""
		s.runDeploymentController()
		Expect(s.running()).To(ContainElement("bad"))
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
	})

	It("stops replacing pods that keep coming up on the rejected build", func() {
		s.settle()
		pushAndPrune("bad", "A")
		s.webhookDown = true
		deletePod()
		Expect(s.removed).To(HaveLen(maxFailedReplacements))
		Expect(s.outcome).To(And(HaveField("State", v1alpha1.StateNotDelivered), HaveField("NeedsAttention", true)))
	})

	It("is Failed while a pod runs the rejected build and nothing can replace it", func() {
		s.pushAndSettle("dev", "bad")
		s.noWebhook = true
		deletePod()
		Expect(slices.ContainsFunc(s.pods, workload.Ready)).To(BeTrue())
		Expect(s.outcome).To(And(HaveField("State", v1alpha1.StateFailed), HaveField("Message", ContainSubstring("which was rolled back"))))
	})
})
