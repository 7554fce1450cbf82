package crashloop

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("an attempt whose replacement is late", func() {
	var w *world
	holder := func() string { return slotHolder(&v1alpha1.WorkloadRecordSpec{CrashLoop: w.record}) }
	BeforeEach(func() {
		w = newWorld(2, spec{MaxAttempts: 1, Placement: v1alpha1.PlacementAnywhere})
		w.until(v1alpha1.StateRemediating)
		Expect(w.removals).To(HaveLen(1))
	})

	DescribeTable("counts no failure, frees its place, removes no other pod, and is judged in the end",
		func(obstruct func(), why string) {
			obstruct()
			w.pass(19 * time.Minute)
			Expect(holder()).To(Equal("shop/cure"))
			w.pass(2 * time.Minute)
			saves := w.saves
			w.pass(3 * time.Hour)
			Expect([]int{int(w.record.FailedAttempts), len(w.removals), w.saves}).To(Equal([]int{0, 1, saves}))
			Expect(holder()).To(BeEmpty())
			Expect(w.verdict.state).To(Equal(v1alpha1.StateBlocked))
			Expect(w.verdict.message).To(ContainSubstring(why))
			Expect(w.verdict.needsPerson).To(BeTrue())

			w.noController, w.noKubelet, w.full, w.crashes = false, false, nil, never
			w.until(v1alpha1.StateRecovered)
			Expect(w.reasons).To(Equal([]string{reasonCrashLoop, reasonEvicted, reasonOverdue, reasonRecovered}))
		},
		Entry("without the workload's controller", func() { w.noController = true }, "controller runs"),
		Entry("without a node", func() { w.full = w.nodes }, "has no node"),
		Entry("without a kubelet", func() { w.noKubelet = true }, "has not started on node a"),
	)

	It("takes a kubelet that has stopped reporting for neither a cure nor a failure", func() {
		w.crashes = func(pod *corev1.Pod) bool { return pod.Name != "api-3" }
		w.pass(time.Minute)
		w.cluster[1].Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		w.pass(time.Hour)
		Expect(w.verdict.message).To(ContainSubstring("check node a"))
		Expect(w.record.FailedAttempts).To(BeZero())
	})

	It("fails if the late pod loops too", func() {
		w.noController = true
		w.pass(time.Hour)
		w.noController = false
		w.until(v1alpha1.StateGaveUp)
		Expect(w.record.LastCrash.Pod).To(Equal("api-3"))
	})

	It("fails if the pod runs and never becomes ready", func() {
		w.crashes = func(pod *corev1.Pod) bool { return pod.Name != "api-3" }
		w.pass(time.Minute)
		w.cluster[1].Status.ContainerStatuses[0].Ready = false
		w.pass(time.Hour)
		Expect(w.record.FailedAttempts).To(BeEquivalentTo(1))
	})

	It("ends at a retry", func() {
		w.noController = true
		w.pass(time.Hour)
		w.workloadRetry = "1"
		w.step()
		Expect(w.removals).To(HaveLen(2))
	})

	It("ends without a result if the workload has all its pods anyway", func() {
		w.record.Attempt.Vacancy.Node, w.crashes = "a node that has left", never
		w.pass(time.Hour)
		Expect(w.verdict.state).To(BeElementOf(v1alpha1.StateHealthy, v1alpha1.StateRecovered))
		Expect(w.reasons).NotTo(ContainElement(BeElementOf(reasonAttemptFailed, reasonOverdue)))
	})
})
