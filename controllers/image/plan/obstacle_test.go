package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("deciding by the cause of a failed delivery", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
	})

	It("reads no evidence while the pods are healthy", func() {
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateCurrent, "B", 1)
		Expect(s.inspections).To(BeZero())
	})

	It("saves what a crashing pod printed, and keeps it out of the message", func() {
		s.pushAndSettle("dev", "bad")
		Expect(s.record.Evidence).To(And(HaveField("ExitCode", HaveValue(BeEquivalentTo(7))), HaveField("Logs", ConsistOf("FATAL: missing DB_URL"))))
		Expect(s.outcome.Cause).To(Equal(v1alpha1.CauseCrashing))
		Expect(s.outcome.Message).To(And(ContainSubstring("exit code 7"), Not(ContainSubstring("DB_URL"))))

		s.pushAndSettle("dev", "C")
		s.now = s.now.Add(24 * time.Hour)
		s.reconcile()
		Expect(s.record.Evidence).To(BeNil())
	})

	DescribeTable("takes it back, blocks nothing, and delivers it once the obstacle goes", func(obstacle v1alpha1.Cause, deliveries int, message string) {
		s.obstruct(obstacle)
		s.push("dev", "B")
		s.runFor(4 * time.Minute)
		Expect(s.outcome).To(And(HaveField("Cause", obstacle), HaveField("Message", MatchRegexp(message))))
		s.runFor(2 * time.Hour)
		s.expect(v1alpha1.StateRolledBack, "A", 2*deliveries)
		Expect(s.blocks()).To(BeEmpty())

		s.obstacle = ""
		s.runFor(time.Minute)
		s.expect(v1alpha1.StateCurrent, "B", 2*deliveries+1)
		Expect(s.record.Images[0].Obstacle).To(BeNil())
	},
		Entry("with no room", v1alpha1.CauseNoRoom, 1+maxBlindRetries, "unschedulable.*other workloads still get it"),
		Entry("with a missing key", v1alpha1.CauseMissingConfig, 1, "Next step: create key url of Secret db"),
	)

	It("tries a build that cannot be pulled three more times, each later than the last, and then only for the retry annotation", func() {
		s.push("dev", "unpullable")
		var started []time.Time
		for range 2 * time.Hour / tick {
			if s.runFor(tick); s.deliveries() > len(started) {
				started = append(started, s.now)
			}
		}
		Expect(started).To(HaveLen(4))
		Expect(started[3].Sub(started[2])).To(BeNumerically(">", started[2].Sub(started[1])+5*time.Minute))
		Expect(s.outcome).To(And(HaveField("State", v1alpha1.StateRolledBack), HaveField("Cause", v1alpha1.CauseCannotPull)))
		Expect(s.blocks()).To(BeEmpty())
		s.retry()
		Expect(s.deliveries()).To(BeNumerically(">", 4))
	})

	It("names a Secret that was written just before the crashes, and tries again when it is written anew", func() {
		s.obstruct(v1alpha1.CauseConfigChanged)
		s.push("dev", "B")
		s.runFor(time.Minute)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.outcome.Message).To(ContainSubstring("Secret db was written"))
		Expect(s.blocks()).To(BeEmpty())
		s.obstacle = ""
		s.runFor(time.Minute)
		s.expect(v1alpha1.StateCurrent, "B", 3)
	})

	It("waits for a node that is down, with its place freed", func() {
		s.obstruct(v1alpha1.CauseBadNode)
		s.pushAndSettle("dev", "B")
		Expect(s.outcome).To(And(HaveField("State", v1alpha1.StateNotDelivered), HaveField("Cause", v1alpha1.CauseBadNode)))
		Expect(s.blocks()).To(BeEmpty())
		Expect(s.holdsSlot()).To(BeFalse())
		s.obstacle = ""
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("starts none during a shared outage, unless a person asks for it", func() {
		s.obstruct(v1alpha1.CauseSharedOutage)
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.outcome.Cause).To(Equal(v1alpha1.CauseSharedOutage))

		s.retry()
		s.runFor(time.Hour)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.blocks()).To(BeEmpty())
		s.obstacle = ""
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 3)
	})

	It("takes a crashing build back, but blocks nothing, while the evidence cannot be read", func() {
		s.unreadable = true
		s.push("dev", "bad")
		s.runFor(time.Minute)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.blocks()).To(BeEmpty())
		s.unreadable = false
		s.settle()
		Expect(s.blocks()).To(HaveLen(1))
	})

	It("does not count the time in which the operator could not see the cluster", func() {
		s.push("dev", "hangs")
		s.runFor(time.Minute)
		s.now = s.now.Add(time.Hour)
		s.watchingSince = s.now
		s.runFor(2 * time.Minute)
		Expect(s.outcome.State).To(Equal(v1alpha1.StateUpdating))
		s.runFor(2 * time.Minute)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
	})
})
