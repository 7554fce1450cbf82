package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("an attempt whose replacement is late", func() {
	var c *fakeCluster
	inProgressFor := func() string { return InProgressFor(&v1alpha1.WorkloadRecordSpec{CrashLoop: c.record}) }
	BeforeEach(func() {
		c = newCluster(2, spec{MaxAttempts: 1, Placement: v1alpha1.PlacementAnywhere})
		c.runUntil(v1alpha1.StateRemediating)
		Expect(c.removals).To(HaveLen(1))
	})

	DescribeTable("counts no failure, stops counting against maxConcurrent, removes no other pod, and gets its result in the end",
		func(obstruct func(), why string) {
			obstruct()
			c.runFor(19 * time.Minute)
			Expect(inProgressFor()).To(Equal("shop/remediate"))
			c.runFor(2 * time.Minute)
			saves := c.saves
			c.runFor(3 * time.Hour)
			Expect([]int{int(c.record.FailedAttempts), len(c.removals), c.saves}).To(Equal([]int{0, 1, saves}))
			Expect(inProgressFor()).To(BeEmpty())
			Expect(c.outcome.State).To(Equal(v1alpha1.StateBlocked))
			Expect(c.outcome.Message).To(ContainSubstring(why))
			Expect(c.outcome.NeedsAttention).To(BeTrue())

			c.noController, c.noKubelet, c.fullNodes, c.crashes = false, false, nil, never
			c.runUntil(v1alpha1.StateRecovered)
			Expect(c.reasons).To(Equal([]string{reasonCrashLoop, reasonEvicted, reasonOverdue, reasonRecovered}))
		},
		Entry("without the workload's controller", func() { c.noController = true }, "controller runs"),
		Entry("without a node", func() { c.fullNodes = c.nodes }, "has no node"),
		Entry("without a kubelet", func() { c.noKubelet = true }, "has not started on node a"),
	)

	It("neither succeeds nor fails on a kubelet that has stopped reporting", func() {
		c.crashes = func(pod *corev1.Pod) bool { return pod.Name != "api-3" }
		c.runFor(time.Minute)
		c.pods[1].Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		c.runFor(time.Hour)
		Expect(c.outcome.Message).To(ContainSubstring("check node a"))
		Expect(c.record.FailedAttempts).To(BeZero())
	})

	It("fails if the late pod loops too", func() {
		c.noController = true
		c.runFor(time.Hour)
		c.noController = false
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.record.LastCrash.Pod).To(Equal("api-3"))
	})

	It("fails if the pod runs and never becomes ready", func() {
		c.crashes = func(pod *corev1.Pod) bool { return pod.Name != "api-3" }
		c.runFor(time.Minute)
		c.pods[1].Status.ContainerStatuses[0].Ready = false
		c.runFor(time.Hour)
		Expect(c.record.FailedAttempts).To(BeEquivalentTo(1))
	})

	It("ends at a retry", func() {
		c.noController = true
		c.runFor(time.Hour)
		c.workloadRetry = "1"
		c.step()
		Expect(c.removals).To(HaveLen(2))
	})

	It("ends without a result if the workload has all its pods anyway", func() {
		c.record.Attempt.Vacancy.Node, c.crashes = "a node that has left", never
		c.runFor(time.Hour)
		Expect(c.outcome.State).To(BeElementOf(v1alpha1.StateHealthy, v1alpha1.StateRecovered))
		Expect(c.reasons).NotTo(ContainElement(BeElementOf(reasonAttemptFailed, reasonOverdue)))
	})
})
