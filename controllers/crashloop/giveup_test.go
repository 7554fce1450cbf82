package crashloop

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("a pod that always crashes", func() {
	var w *world
	BeforeEach(func() {
		w = newWorld(1, spec{RestartThreshold: 1, Secrets: refreshing})
		w.until(v1alpha1.StateGaveUp)
		w.step()
	})
	// A replacement takes three ticks to loop, and its Secrets one to refresh.
	waitBefore := func(attempt int) time.Duration {
		return w.removals[attempt-1].at.Sub(w.removals[attempt-2].at) - 4*tick
	}

	It("gets maxAttempts attempts with a doubling back-off, and is then left to a person", func() {
		saves := w.saves
		w.pass(24 * time.Hour)
		Expect([]int{len(w.removals), w.renewals, w.saves}).To(Equal([]int{3, 3, saves}))
		Expect([]time.Duration{waitBefore(2), waitBefore(3)}).To(Equal([]time.Duration{2 * time.Minute, 4 * time.Minute}))
		Expect(w.verdict.needsPerson).To(BeTrue())
		Expect(w.verdict.message).To(HavePrefix("after 3 failed attempts, container app of pod api-4 ended with exit code 7 (Error) on node a"))
	})

	It("gets one more, after a longer wait, when its settings change", func() {
		w.settings++
		w.pass(24 * time.Hour)
		Expect(w.removals).To(HaveLen(4))
		Expect(waitBefore(4)).To(Equal(8 * time.Minute))
		Expect(w.verdict.state).To(Equal(v1alpha1.StateGaveUp))
	})

	DescribeTable("starts afresh at once",
		func(change func()) {
			change()
			w.pass(2 * tick)
			Expect(w.removals).To(HaveLen(4))
			w.until(v1alpha1.StateGaveUp)
			Expect(w.removals).To(HaveLen(6))
		},
		Entry("with a new template", func() { w.templateHash = "2" }),
		Entry("after the retry annotation", func() { w.workloadRetry = "again" }),
	)

	DescribeTable("gets no more",
		func(change func()) {
			change()
			w.pass(24 * time.Hour)
			Expect(w.removals).To(HaveLen(3))
			Expect(w.verdict.state).To(Equal(v1alpha1.StateGaveUp))
		},
		Entry("when a person deletes it", func() { w.cluster = nil }),
		Entry("when its template, unknown until then, becomes known", func() { w.record.TemplateHash = "" }),
		Entry("when the operator restarts", func() { w.streaks = nil }),
		Entry("after a night at zero replicas", func() {
			w.replicas = 0
			w.pass(8 * time.Hour)
			w.replicas = 1
		}),
	)

	It("gets no more when a retry annotation is removed, or an earlier value comes back", func() {
		for _, value := range []string{"1", "2"} {
			w.policyRetry, w.workloadRetry = value, value
			w.pass(24 * time.Hour)
		}
		Expect(w.removals).To(HaveLen(9))
		for _, values := range [][2]string{{"2", ""}, {"", ""}, {"1", "2"}, {"2", "1"}} {
			w.policyRetry, w.workloadRetry = values[0], values[1]
			w.pass(time.Hour)
			Expect(w.removals).To(HaveLen(9))
			Expect(w.verdict.state).To(Equal(v1alpha1.StateGaveUp))
		}
	})

	It("has its count cleared once it has stayed up by itself", func() {
		w.crashes = never
		w.until(v1alpha1.StateRecovered)
		w.crashes = func(*corev1.Pod) bool { return true }
		w.until(v1alpha1.StateGaveUp)
		Expect(w.removals).To(HaveLen(6))
	})
})

var _ = Describe("the rules", func() {
	It("stop doubling the back-off at a day", func() {
		Expect(mustCompile(spec{}).backoffAfter(1000000)).To(Equal(24 * time.Hour))
	})

	DescribeTable("are refused",
		func(s spec, message string) {
			_, err := compile(&v1alpha1.CrashLoopPolicy{Spec: s})
			Expect(err).To(MatchError(ContainSubstring(message)))
		},
		Entry("for a malformed duration", spec{Backoff: "1d"}, "spec.backoff"),
		Entry("for a stableAfter that any run would meet", spec{StableAfter: "0s"}, "write at least 1s"),
		Entry("for an empty recreate selector", spec{Secrets: &v1alpha1.SecretRenewal{Recreate: &v1alpha1.SecretRecreation{}}}, "every Secret"),
	)
})
