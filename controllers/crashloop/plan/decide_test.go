package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

type spec = v1alpha1.CrashLoopPolicySpec

var refreshing = &v1alpha1.SecretRenewal{Refresh: true}

var _ = Describe("the decision", func() {
	It("keeps no record of a healthy workload, and reads nothing about it", func() {
		c := newCluster(3, spec{})
		c.crashes = never
		c.runFor(time.Hour)
		Expect(c.outcome).To(Equal(policy.Outcome{State: v1alpha1.StateHealthy}))
		Expect(c.requeueAfter).To(BeZero())
		Expect(c.state).To(BeZero())
		Expect(c.saves + c.reads).To(BeZero())
	})

	It("tries each node once, reports the recovery, and drops its record after a day", func() {
		c := newCluster(1, spec{})
		c.crashes = func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "c" }
		c.runUntil(v1alpha1.StateRecovered)
		Expect(c.removedFrom()).To(Equal([]string{"a", "b"}))
		Expect(c.reasons).To(Equal([]string{reasonCrashLoop, reasonEvicted, reasonAttemptFailed, reasonCrashLoop, reasonEvicted, reasonBadNode, reasonRecovered}))
		c.runUntil(v1alpha1.StateHealthy)
		Expect(c.record.Evidence).To(HaveField("Logs", ContainElement("FATAL: missing DB_URL")))
		c.runFor(24 * time.Hour)
		Expect(c.record).To(BeNil())
	})

	It("removes no pod before admission can steer its replacement", func() {
		c := newCluster(1, spec{})
		c.webhookReadyAt = epoch.Add(5 * time.Minute)
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.removals[0].at).To(Equal(c.webhookReadyAt))
		Expect(c.removedFrom()).To(Equal([]string{"a", "b", "c"}))
	})

	It("does not steer under placement: Anywhere", func() {
		c := newCluster(1, spec{Placement: v1alpha1.PlacementAnywhere})
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.removedFrom()).To(Equal([]string{"a", "a", "a"}))
	})

	It("replaces ten replicas one at a time, because only failed attempts count", func() {
		c := newCluster(10, spec{MaxAttempts: 1, Placement: v1alpha1.PlacementAnywhere})
		c.crashes = func(pod *corev1.Pod) bool { return pod.CreationTimestamp.Time.Equal(epoch.Add(tick)) }
		c.runUntil(v1alpha1.StateRecovered)
		Expect(c.removals).To(HaveLen(10))
		for i := range 9 {
			Expect(c.removals[i+1].at.Sub(c.removals[i].at)).To(BeNumerically(">=", 11*time.Minute))
		}
	})

	It("does not remove a pod that the refresh of its Secrets has fixed", func() {
		c := newCluster(10, spec{Secrets: refreshing})
		c.crashes = func(*corev1.Pod) bool { return c.renewals == 0 }
		c.runUntil(v1alpha1.StateRecovered)
		Expect(c.removals).To(BeEmpty())
		Expect(c.renewals).To(Equal(1))
	})

	It("replaces a steered pod that no node takes within 30 s, in the same attempt", func() {
		c := newCluster(1, spec{})
		c.fullNodes, c.crashes = []string{"b", "c"}, func(pod *corev1.Pod) bool { return pod.Name == "api-1" }
		c.runUntil(v1alpha1.StateRecovered)
		Expect(c.reasons).To(Equal([]string{reasonCrashLoop, reasonEvicted, reasonSteeringLifted, reasonRecovered}))
		Expect(c.pods[0].CreationTimestamp.Sub(c.removals[0].at)).To(Equal(unschedulableTimeout + 2*tick))
	})

	It("makes no further attempt, write or refresh while a budget blocks it", func() {
		c := newCluster(1, spec{Secrets: refreshing})
		c.budgetForbids = true
		c.runUntil(v1alpha1.StateBlocked)
		saves := c.saves
		c.runFor(time.Hour)
		Expect(c.outcome.NeedsAttention).To(BeTrue())
		Expect([]int{c.saves, c.renewals}).To(Equal([]int{saves, 1}))
		Expect(InProgressFor(&v1alpha1.WorkloadRecordSpec{CrashLoop: c.record})).To(BeEmpty())

		c.budgetForbids, c.atMaxConcurrent = false, true
		c.runFor(time.Minute)
		Expect(c.removals).To(BeEmpty())
		c.atMaxConcurrent = false
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.removals).To(HaveLen(3))
	})

	DescribeTable("leaves a looping pod alone",
		func(change func(*fakeCluster), why string) {
			c := newCluster(1, spec{})
			change(c)
			c.runFor(time.Hour)
			Expect(c.outcome.State).To(Equal(v1alpha1.StateLooping))
			Expect(c.outcome.Message).To(ContainSubstring(why))
			Expect(c.saves).To(BeZero())
		},
		Entry("with no controller", func(c *fakeCluster) { c.owner.Controller = nil }, "no controller"),
		Entry("that is static", func(c *fakeCluster) { c.owner.APIVersion, c.owner.Kind = "v1", "Node" }, "static pod"),
		Entry("of a Job, also if that is in extraOwnerKinds", func(c *fakeCluster) {
			c.owner.APIVersion, c.owner.Kind, c.policy.Rules.extraOwnerKinds = "batch/v1", "Job", v1alpha1.Kinds{"Job"}
		}, "backoffLimit"),
		Entry("of a custom kind", func(c *fakeCluster) { c.owner.APIVersion = "example.com/v1" }, "add ReplicaSet.example.com to extraOwnerKinds"),
		Entry("of a rollout that is being judged", func(c *fakeCluster) { c.imageJudgedUntil = epoch.Add(2 * time.Hour) }, "ImageWatch"),
		Entry("of a workload that is being deleted", func(c *fakeCluster) { c.terminating = true }, "being deleted"),
		Entry("while the policy is at maxConcurrent", func(c *fakeCluster) { c.atMaxConcurrent = true }, "maxConcurrent"),
	)

	It("waits for the pods before it in an ordered StatefulSet, which would not replace it", func() {
		c := newCluster(2, spec{})
		c.ordered, c.crashes = true, func(pod *corev1.Pod) bool { return pod.Name == "api-2" }
		c.runFor(time.Hour)
		Expect(c.outcome.Message).To(ContainSubstring("until pod api-1 is ready"))
		c.pods[0].Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		c.step()
		Expect(c.removals).To(HaveLen(1))
	})

	DescribeTable("ends a forged attempt, and removes nothing for it",
		func(attempt v1alpha1.Attempt) {
			c := newCluster(1, spec{})
			c.crashes = never
			c.runFor(time.Minute)
			c.record = &v1alpha1.CrashLoopRecord{TemplateHash: "1", Attempt: &attempt}
			c.step()
			Expect(c.record.Attempt).To(BeNil())
			Expect(c.removals).To(BeEmpty())
		},
		Entry("on a healthy pod", v1alpha1.Attempt{Policy: "shop/remediate", Phase: v1alpha1.PhaseRemoving, PodUID: "api-1"}),
		Entry("with no vacancy", v1alpha1.Attempt{Policy: "shop/remediate", Phase: v1alpha1.PhaseWatching}),
		Entry("that names another policy", v1alpha1.Attempt{
			Policy: "bank/remediate", Phase: v1alpha1.PhaseWatching, Vacancy: &v1alpha1.Vacancy{Since: metav1.NewTime(epoch)},
		}),
		Entry("that would count against maxConcurrent for years", v1alpha1.Attempt{
			Policy: "shop/remediate", Phase: v1alpha1.PhaseReplacing, Avoid: []string{"a"},
			Vacancy: &v1alpha1.Vacancy{Since: metav1.NewTime(epoch.AddDate(9, 0, 0)), Name: "none"},
		}),
	)
})
