package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

var _ = Describe("a workload in a shared outage", func() {
	var c *fakeCluster
	BeforeEach(func() {
		c = newCluster(1, spec{RestartThreshold: 1, MaxAttempts: 1})
		c.outage = diagnosis.Outage{Since: epoch, Member: true}
	})
	trialOfAnother := func(failed int32, cured bool) {
		c.otherTrials = []v1alpha1.Trials{{Policy: "shop/remediate", Failed: failed, Cured: cured, Last: metav1.NewTime(c.now)}}
	}

	It("gets trial attempts that back off, and is never given up on", func() {
		c.runFor(time.Hour)
		Expect(len(c.removals)).To(BeNumerically("~", 6, 1))
		Expect(c.record.FailedAttempts).To(BeZero())
		Expect(c.outcome).To(And(HaveField("State", v1alpha1.StateLooping), HaveField("Cause", v1alpha1.CauseSharedOutage)))
		Expect(c.outcome.Failure.Since.Time).To(BeTemporally("<", epoch.Add(time.Minute)), "it fails since its first pod did")

		c.crashes = never
		c.runFor(time.Minute)
		Expect(c.outcome.Failure).To(BeNil())
	})

	It("waits for another workload's trial, and follows it at once if that was a cure", func() {
		c.anotherInAttempt = true
		c.runFor(10 * time.Minute)
		trialOfAnother(5, false)
		c.anotherInAttempt = false
		c.runFor(10 * time.Minute)
		Expect(c.removals).To(BeEmpty())
		Expect(c.outcome.Message).To(ContainSubstring("one trial attempt at a time"))

		trialOfAnother(5, true)
		c.anotherInAttempt = true
		c.step()
		Expect(c.removals).To(HaveLen(1))
	})

	It("is not held back by the trials of an earlier outage, or by a time in the future", func() {
		c.otherTrials = []v1alpha1.Trials{
			{Policy: "shop/remediate", Failed: 9, Last: metav1.NewTime(epoch.Add(-time.Second))},
			{Policy: "shop/remediate", Failed: 9, Last: metav1.NewTime(epoch.AddDate(1, 0, 0))},
		}
		c.runFor(time.Minute)
		Expect(c.removals).To(HaveLen(1))
	})

	It("begins nothing until the policy's other workloads have been seen", func() {
		c.outage = diagnosis.Outage{Unknown: true}
		c.runFor(time.Hour)
		Expect(c.saves).To(BeZero())
	})

	It("begins nothing until its own failure has been counted", func() {
		c.outage = diagnosis.Outage{Since: epoch, Uncounted: true}
		c.runFor(time.Hour)
		Expect(c.saves).To(BeZero())
		Expect(c.outcome.Failure).NotTo(BeNil())
	})

	It("is treated as any other once it alone still fails", func() {
		c.runFor(10 * time.Minute)
		c.outage = diagnosis.Outage{LeftAt: c.now}
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.outcome.Cause).To(Equal(v1alpha1.CauseCrashing))
	})
})
