package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("a pod that always crashes", func() {
	var c *fakeCluster
	BeforeEach(func() {
		c = newCluster(1, spec{RestartThreshold: 1, Secrets: refreshing})
		c.runUntil(v1alpha1.StateGaveUp)
		c.step()
	})
	// A replacement takes three ticks to loop, and its Secrets one to refresh.
	waitBefore := func(attempt int) time.Duration {
		return c.removals[attempt-1].at.Sub(c.removals[attempt-2].at) - 4*tick
	}

	It("gets maxAttempts attempts with a doubling back-off, and is then left to a person", func() {
		saves := c.saves
		c.runFor(24 * time.Hour)
		Expect([]int{len(c.removals), c.renewals, c.saves}).To(Equal([]int{3, 3, saves}))
		Expect([]time.Duration{waitBefore(2), waitBefore(3)}).To(Equal([]time.Duration{2 * time.Minute, 4 * time.Minute}))
		Expect(c.outcome.NeedsAttention).To(BeTrue())
		Expect(c.outcome.Message).To(HavePrefix("after 3 failed attempts, container app of pod api-4 ended with exit code 7 (Error) on node a"))
	})

	It("gets one more, after a longer wait, when its ConfigMap changes", func() {
		c.configVersion++
		c.runFor(24 * time.Hour)
		Expect(c.removals).To(HaveLen(4))
		Expect(waitBefore(4)).To(Equal(8 * time.Minute))
		Expect(c.outcome.State).To(Equal(v1alpha1.StateGaveUp))
	})

	DescribeTable("gets all its attempts again at once",
		func(change func()) {
			change()
			c.runFor(2 * tick)
			Expect(c.removals).To(HaveLen(4))
			c.runUntil(v1alpha1.StateGaveUp)
			Expect(c.removals).To(HaveLen(6))
		},
		Entry("with a new template", func() { c.templateHash = "2" }),
		Entry("after the retry annotation", func() { c.workloadRetry = "again" }),
	)

	DescribeTable("gets no more",
		func(change func()) {
			change()
			c.runFor(24 * time.Hour)
			Expect(c.removals).To(HaveLen(3))
			Expect(c.outcome.State).To(Equal(v1alpha1.StateGaveUp))
		},
		Entry("when a person deletes it", func() { c.pods = nil }),
		Entry("when its template, unknown until then, becomes known", func() { c.record.TemplateHash = "" }),
		Entry("when the operator restarts", func() { c.state = State{} }),
		Entry("after a night at zero replicas", func() {
			c.replicas = 0
			c.runFor(8 * time.Hour)
			c.replicas = 1
		}),
	)

	It("gets no more when a retry annotation is removed, or an earlier value comes back", func() {
		for _, value := range []string{"1", "2"} {
			c.policyRetry, c.workloadRetry = value, value
			c.runFor(24 * time.Hour)
		}
		Expect(c.removals).To(HaveLen(9))
		for _, values := range [][2]string{{"2", ""}, {"", ""}, {"1", "2"}, {"2", "1"}} {
			c.policyRetry, c.workloadRetry = values[0], values[1]
			c.runFor(time.Hour)
			Expect(c.removals).To(HaveLen(9))
			Expect(c.outcome.State).To(Equal(v1alpha1.StateGaveUp))
		}
	})

	It("has its count cleared once it has stayed up by itself", func() {
		c.crashes = never
		c.runUntil(v1alpha1.StateRecovered)
		c.crashes = always
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.removals).To(HaveLen(6))
	})
})

var _ = Describe("the rules", func() {
	It("stop doubling the back-off at a day", func() {
		Expect(newPolicy("remediate", spec{}).Rules.backoffAfter(1000000)).To(Equal(24 * time.Hour))
	})

	DescribeTable("are refused",
		func(s spec, message string) {
			_, err := Compile(&v1alpha1.CrashLoopPolicy{Spec: s})
			Expect(err).To(MatchError(ContainSubstring(message)))
		},
		Entry("for a malformed duration", spec{Backoff: "1d"}, "spec.backoff"),
		Entry("for a stableAfter that any run would meet", spec{StableAfter: "0s"}, "write at least 1s"),
		Entry("for an empty recreate selector", spec{Secrets: &v1alpha1.SecretRenewal{Recreate: &v1alpha1.SecretRecreation{}}}, "every Secret"),
	)
})
