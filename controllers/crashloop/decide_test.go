package crashloop

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

type spec = v1alpha1.CrashLoopPolicySpec

var refreshing = &v1alpha1.SecretRenewal{Refresh: true}

var _ = Describe("the decision", func() {
	It("keeps no record of a healthy workload", func() {
		w := newWorld(3, spec{})
		w.crashes = never
		w.pass(time.Hour)
		Expect(w.verdict).To(Equal(verdict{state: v1alpha1.StateHealthy}))
		Expect(w.saves).To(BeZero())
	})

	It("tries each node once, reports the cure, and then forgets", func() {
		w := newWorld(1, spec{})
		w.crashes = func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "c" }
		w.until(v1alpha1.StateRecovered)
		Expect(w.removedFrom()).To(Equal([]string{"a", "b"}))
		Expect(w.reasons).To(Equal([]string{reasonCrashLoop, reasonEvicted, reasonAttemptFailed, reasonCrashLoop, reasonEvicted, reasonRecovered}))
		w.until(v1alpha1.StateHealthy)
		Expect(w.record).To(BeNil())
	})

	It("removes no pod before admission can steer its replacement", func() {
		w := newWorld(1, spec{})
		w.steerFrom = epoch.Add(5 * time.Minute)
		w.until(v1alpha1.StateGaveUp)
		Expect(w.removals[0].at).To(Equal(w.steerFrom))
		Expect(w.removedFrom()).To(Equal([]string{"a", "b", "c"}))
	})

	It("does not steer under placement: Anywhere", func() {
		w := newWorld(1, spec{Placement: v1alpha1.PlacementAnywhere})
		w.until(v1alpha1.StateGaveUp)
		Expect(w.removedFrom()).To(Equal([]string{"a", "a", "a"}))
	})

	It("cures ten replicas one at a time, as only failed attempts count", func() {
		w := newWorld(10, spec{MaxAttempts: 1})
		w.crashes = func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "a" }
		w.until(v1alpha1.StateRecovered)
		Expect(w.removals).To(HaveLen(10))
		for i := range 9 {
			Expect(w.removals[i+1].at.Sub(w.removals[i].at)).To(BeNumerically(">=", 11*time.Minute))
		}
	})

	It("does not remove a pod that the refresh of its Secrets has cured", func() {
		w := newWorld(10, spec{Secrets: refreshing})
		w.crashes = func(*corev1.Pod) bool { return w.renewals == 0 }
		w.until(v1alpha1.StateRecovered)
		Expect(w.removals).To(BeEmpty())
		Expect(w.renewals).To(Equal(1))
	})

	It("replaces a steered pod that no node takes within 30 s, in the same attempt", func() {
		w := newWorld(1, spec{})
		w.full, w.crashes = []string{"b", "c"}, func(pod *corev1.Pod) bool { return pod.Name == "api-1" }
		w.until(v1alpha1.StateRecovered)
		Expect(w.reasons).To(Equal([]string{reasonCrashLoop, reasonEvicted, reasonSteeringLifted, reasonRecovered}))
		Expect(w.cluster[0].CreationTimestamp.Sub(w.removals[0].at)).To(Equal(strandedAfter + 2*tick))
	})

	It("spends no attempt, write or second refresh while a budget blocks it", func() {
		w := newWorld(1, spec{Secrets: refreshing})
		w.refusal = "a budget forbids it"
		w.until(v1alpha1.StateBlocked)
		saves := w.saves
		w.pass(time.Hour)
		Expect(w.verdict.needsPerson).To(BeTrue())
		Expect([]int{w.saves, w.renewals}).To(Equal([]int{saves, 1}))
		Expect(slotHolder(&v1alpha1.WorkloadRecordSpec{CrashLoop: w.record})).To(BeEmpty())

		w.refusal, w.noSlot = "", true
		w.pass(time.Minute)
		Expect(w.removals).To(BeEmpty())
		w.noSlot = false
		w.until(v1alpha1.StateGaveUp)
		Expect(w.removals).To(HaveLen(3))
	})

	DescribeTable("leaves a looping pod alone",
		func(change func(*world), why string) {
			w := newWorld(1, spec{})
			change(w)
			w.pass(time.Hour)
			Expect(w.verdict.state).To(Equal(v1alpha1.StateLooping))
			Expect(w.verdict.message).To(ContainSubstring(why))
			Expect(w.saves).To(BeZero())
		},
		Entry("with no controller", func(w *world) { w.owner.Controller = nil }, "no controller"),
		Entry("that is static", func(w *world) { w.owner.APIVersion, w.owner.Kind = "v1", "Node" }, "static pod"),
		Entry("of a Job, also if that is in extraOwnerKinds", func(w *world) {
			w.owner.APIVersion, w.owner.Kind, w.rules.extraOwnerKinds = "batch/v1", "Job", v1alpha1.Kinds{"Job"}
		}, "backoffLimit"),
		Entry("of a custom kind", func(w *world) { w.owner.APIVersion = "example.com/v1" }, "add ReplicaSet.example.com to extraOwnerKinds"),
		Entry("of a rollout that is being judged", func(w *world) { w.judgingUntil = epoch.Add(2 * time.Hour) }, "ImageWatch"),
		Entry("of a workload that is being deleted", func(w *world) { w.terminating = true }, "being deleted"),
		Entry("while the policy is at maxConcurrent", func(w *world) { w.noSlot = true }, "maxConcurrent"),
	)

	It("waits for the pods before it in an ordered StatefulSet, which would not replace it", func() {
		w := newWorld(2, spec{})
		w.ordered, w.crashes = true, func(pod *corev1.Pod) bool { return pod.Name == "api-2" }
		w.pass(time.Hour)
		Expect(w.verdict.message).To(ContainSubstring("until pod api-1 is ready"))
		w.cluster[0].Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		w.step()
		Expect(w.removals).To(HaveLen(1))
	})

	DescribeTable("ends a forged attempt, and removes nothing for it",
		func(attempt v1alpha1.Attempt) {
			w := newWorld(1, spec{})
			w.crashes = never
			w.pass(time.Minute)
			w.record = &v1alpha1.CrashLoopRecord{TemplateHash: "1", Attempt: &attempt}
			w.step()
			Expect(w.record.Attempt).To(BeNil())
			Expect(w.removals).To(BeEmpty())
		},
		Entry("on a healthy pod", v1alpha1.Attempt{Policy: "shop/cure", Phase: v1alpha1.PhaseRemoving, PodUID: "api-1"}),
		Entry("with no vacancy", v1alpha1.Attempt{Policy: "shop/cure", Phase: v1alpha1.PhaseWatching}),
		Entry("in another policy's slot", v1alpha1.Attempt{
			Policy: "bank/cure", Phase: v1alpha1.PhaseWatching, Vacancy: &v1alpha1.Vacancy{Since: metav1.NewTime(epoch)},
		}),
		Entry("that would hold its slot for years", v1alpha1.Attempt{
			Policy: "shop/cure", Phase: v1alpha1.PhaseReplacing, Avoid: []string{"a"},
			Vacancy: &v1alpha1.Vacancy{Since: metav1.NewTime(epoch.AddDate(9, 0, 0)), Name: "none"},
		}),
	)
})
