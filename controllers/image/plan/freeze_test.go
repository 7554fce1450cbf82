package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func historyEntry(name string, cause v1alpha1.Cause, result v1alpha1.Result, from, to string) OmegaMatcher {
	return And(HaveField("Action", name), HaveField("Cause", cause), HaveField("Result", result),
		HaveField("Builds", HaveExactElements(And(HaveField("From", HaveSuffix(digestFor(from))), HaveField("To", HaveSuffix(digestFor(to)))))))
}

var _ = Describe("stopping an ImageWatch", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
	})
	beginRollout := func(build string) {
		s.push("dev", build)
		for len(s.edits) == 0 {
			s.runFor(tick)
		}
	}

	It("delivers nothing under a freeze, and says so", func() {
		s.frozen = true
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.outcome.Message).To(HaveSuffix("waits for the freeze to end"))
		s.frozen = false
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("takes back a bad rollout that began before the freeze, and has each action in its history once", func() {
		beginRollout("bad")
		s.frozen = true
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		s.frozen = false
		s.pushAndSettle("dev", "B")
		Expect(s.history).To(HaveExactElements(
			historyEntry(v1alpha1.ActionDeliverImage, v1alpha1.CauseCrashing, v1alpha1.ResultFailed, "A", "bad"),
			historyEntry(v1alpha1.ActionRollBackImage, v1alpha1.CauseCrashing, v1alpha1.ResultSucceeded, "bad", "A"),
			historyEntry(v1alpha1.ActionDeliverImage, v1alpha1.CauseTagMoved, v1alpha1.ResultSucceeded, "A", "B"),
		))
	})

	DescribeTable("reports a rollout that fails while the policy is suspended, and takes it back when resumed", func(build string) {
		beginRollout(build)
		s.watch.Spec.Suspend, s.watchingSince = true, s.now
		Expect(s.nextPlan().RequeueAt).NotTo(BeZero())
		s.runFor(time.Hour)
		Expect(s.outcome).To(And(HaveField("State", v1alpha1.StateFailed), HaveField("NeedsAttention", true), HaveField("Message", MatchRegexp("suspended.* failed: "))))
		Expect(s.edits).To(HaveLen(1))
		s.watch.Spec.Suspend = false
		s.runFor(2 * time.Minute)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
	}, Entry(nil, "bad"), Entry(nil, "hangs"), Entry(nil, "unpullable"))
})
