package taint_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("A policy with a schedule", func() {
	It("follows its window in its time zone, and ends at until", func() {
		node, clock := join("node", "gpu"), startWithClock()
		// Berlin changes to summer time on 31 March 2030.
		at := func(month time.Month, day, hour int) {
			clock.SetTime(time.Date(2030, month, day, hour, 30, 0, 0, time.UTC))
		}
		at(time.March, 30, 0)
		p := apply("maintenance", inPool, gates, `until: "2030-04-06T02:00:00Z"`, `when: [{window: {schedule: "0 2 * * 6", duration: 4h, timeZone: Europe/Berlin}}]`)
		expect := func(state v1alpha1.State, message string) {
			GinkgoHelper()
			server.Check(p)
			awaitState(p, node, state, message)
		}
		expect(v1alpha1.StateClear, "next opens at 2030-03-30T01:00:00Z")
		at(time.March, 30, 4)
		expect(v1alpha1.StateTainted, "open until 2030-03-30T05:00:00Z")
		at(time.March, 30, 5)
		expect(v1alpha1.StateClear, "next opens at 2030-04-06T00:00:00Z")
		at(time.April, 6, 0)
		expect(v1alpha1.StateTainted, gate)
		at(time.April, 6, 2)
		expect(v1alpha1.StateClear, "ended at 2030-04-06T02:00:00Z")
		Expect(recordOf(node)).To(BeEmpty())
		Expect(taintsIn(join("late", "gpu"))).To(BeEmpty())
	})

	It("is stalled by a window that never opens", func() {
		start()
		p := apply("maintenance", inPool, gates, `when: [{window: {schedule: "0 2 30 2 *", duration: 4h}}]`)
		awaitCondition(p, v1alpha1.ConditionStalled, beTrueFor(v1alpha1.ReasonInvalidSpec, "spec.when[0].window"))
	})
})

var _ = It("A condition that no selected node reports is pointed out until one does", func() {
	node := join("node", "gpu")
	report(join("other-pool", "cpu"), corev1.ConditionFalse, time.Now())
	start()
	p := apply("broken", inPool, gates, whenBroken)
	awaitCondition(p, v1alpha1.ConditionConditionsReported, And(
		HaveField("Reason", v1alpha1.ReasonConditionNotReported), HaveField("Message", ContainSubstring("condition Broken: check its spelling"))))
	report(node, corev1.ConditionFalse, time.Now())
	awaitCondition(p, v1alpha1.ConditionConditionsReported, HaveField("Status", metav1.ConditionTrue))
})
