package plan

import (
	"errors"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

var _ = Describe("the outcomes", func() {
	It("give a weaker policy the winner's name, and a preview none of the winner's counts", func() {
		c := newCluster(1, spec{})
		c.runUntil(v1alpha1.StateGaveUp)
		previewing, weaker := newPolicy("preview", spec{PolicySpec: v1alpha1.PolicySpec{Mode: v1alpha1.ModePreview}}), newPolicy("weaker", spec{})
		in := c.input()
		in.Policies = Policies{previewing, c.policy, weaker}
		in.Live.Details = map[types.UID]diagnosis.Details{c.pods[0].UID: {}}

		outcomes := Decide(in).Result.Outcomes
		Expect(outcomes[previewing.Key].State).To(Equal(v1alpha1.StateWouldChange))
		Expect(outcomes[c.policy.Key].State).To(Equal(v1alpha1.StateGaveUp))
		Expect(outcomes[c.policy.Key].Findings).To(ConsistOf(HaveField("Condition", v1alpha1.ConditionWorkloadsHealthy)))
		Expect(outcomes[weaker.Key]).To(Equal(policy.Superseded(c.policy)))
	})
})

var _ = Describe("an attempt that has just removed its pod", func() {
	var in Input
	BeforeEach(func() {
		c := newCluster(1, spec{})
		c.runUntil(v1alpha1.StateRemediating)
		in = c.input()
	})
	stalled := func() *Policy { return newPolicy("remediate", spec{Backoff: "1d"}) }

	It("delays an upgrade of the operator, unless its policy is stalled", func() {
		Expect(DelaysUpgrade(in.Policies, in.Record)).To(BeTrue())
		Expect(DelaysUpgrade(Policies{stalled()}, in.Record)).To(BeFalse())
	})

	It("stays open under a stalled policy, but no longer steers", func() {
		in.Policies = Policies{stalled()}
		Expect(Decide(in).Actions).To(ConsistOf(HaveField("Record.CrashLoop.Attempt", And(
			HaveField("Phase", v1alpha1.PhaseReplacing), HaveField("Avoid", BeEmpty())))))
	})

	It("is dropped with its record once no policy selects the workload, except by the plugin", func() {
		in.Policies, in.Now = nil, in.Now.Add(replacementLag)
		Expect(Decide(in).Actions).To(ConsistOf(HaveField("Record.CrashLoop", BeNil())))
		in.ReadOnly = true
		Expect(Decide(in).Actions).To(BeEmpty())
	})

	It("is marked as blocked after two minutes of errors other than a Conflict", func() {
		failure, conflict := errors.New("timed out"), apierrors.NewConflict(schema.GroupResource{}, "api", nil)
		failAfter := func(wait time.Duration, err error) Plan {
			in.Now = in.Now.Add(wait)
			p := AfterError(in, Decide(in), err)
			in.State = p.State
			return p
		}
		Expect(failAfter(0, conflict).State.FailingSince).To(BeZero())
		Expect(failAfter(time.Hour, failure).Actions).To(BeEmpty())
		Expect(failAfter(errorTimeout-time.Second, failure).Actions).To(BeEmpty())
		Expect(failAfter(time.Second, conflict).Actions).To(BeEmpty())
		Expect(failAfter(0, failure).Actions).To(ConsistOf(HaveField("Record.CrashLoop.Attempt.Blocked", "timed out")))
		Expect(Decide(in).State.FailingSince).To(BeZero(), "a reconciliation that succeeds ends the run of errors")
	})
})
