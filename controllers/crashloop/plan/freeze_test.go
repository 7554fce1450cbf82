package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("a freeze", func() {
	It("holds back an attempt, and says so", func() {
		c := newCluster(1, spec{RestartThreshold: 1, Secrets: refreshing})
		c.frozen = true
		c.runFor(time.Hour)
		Expect([]int{len(c.removals), c.renewals, c.saves}).To(HaveEach(0))
		Expect(c.outcome).To(And(HaveField("State", v1alpha1.StateLooping), HaveField("Message", ContainSubstring("waits for the freeze to end"))))
		c.frozen = false
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.removals).To(HaveLen(3))
	})

	It("ends an attempt that has not removed its pod, and does not count it", func() {
		c := newCluster(1, spec{RestartThreshold: 1})
		c.budgetForbids = true
		c.runUntil(v1alpha1.StateBlocked)
		c.frozen, c.budgetForbids = true, false
		c.runFor(time.Hour)
		Expect(c.removals).To(BeEmpty())
		Expect(AttemptOf(c.record)).To(BeNil())
		c.frozen = false
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.removals).To(HaveLen(3))
	})

	It("lets an attempt that has removed its pod come to its result", func() {
		c := newCluster(1, spec{RestartThreshold: 1})
		c.runUntil(v1alpha1.StateRemediating)
		Expect(c.removals).To(HaveLen(1))
		c.frozen = true
		c.runFor(time.Hour)
		Expect(c.record.FailedAttempts).To(BeEquivalentTo(1))
		Expect(c.removals).To(HaveLen(1))
	})
})
