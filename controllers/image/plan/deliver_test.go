package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var _ = Describe("deciding on a delivery", func() {
	var s *simulator
	BeforeEach(func() { s = newSimulator("dev") })

	It("remembers a current workload's build once, and writes nothing more", func() {
		s.settle()
		s.expect(v1alpha1.StateCurrent, "A", 0)
		Expect(s.saves).To(Equal(1))
		Expect(s.events).To(BeEmpty())
	})

	It("says that a delivery is judged from before its patch until its pods have stayed ready", func() {
		s.push("dev", "B")
		Expect(s.nextPlan().Actions).To(HaveExactElements(And(
			HaveField("Type", action.DeliverImage), HaveField("Disruptive", true), HaveField("NeedsWebhook", true),
			HaveField("Change", BeNil()), HaveField("Record.Images.JudgedUntil()", BeTemporally(">", s.now)))))

		s.runFor(3 * tick)
		s.expect(v1alpha1.StateUpdating, "B", 1)
		s.runFor(stableAfter)
		s.expect(v1alpha1.StateCurrent, "B", 1)
		Expect(s.record.JudgedUntil()).To(BeZero())
		Expect(s.events).To(HaveExactElements(v1alpha1.ReasonDelivering, v1alpha1.ReasonDelivered))
	})

	It("makes the patch that an earlier leader saved and did not get to", func() {
		s.push("dev", "B")
		s.save(s.nextPlan())
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("does not take a copy of the workload from before its patch for an undo", func() {
		before := s.deployment.DeepCopy()
		s.push("dev", "B")
		s.reconcile()
		s.deployment = before
		Expect(s.nextPlan().Actions).To(BeEmpty())
	})

	It("does not patch again in the same reconciliation if the patch was undone", func() {
		s.push("dev", "B")
		s.save(s.nextPlan())
		in := s.input()
		in, err := in.AfterPatch(s.decide(in), s.view())
		Expect(err).NotTo(HaveOccurred())
		Expect(s.decide(in)).To(And(HaveField("Err", errPatchUndone), HaveField("Actions", HaveExactElements(HaveField("Change", BeNil())))))
	})

	It("asks only about the tag while the workload is current", func() {
		s.settle()
		in := s.input()
		queries := Decide(in).Queries
		Expect(queries).To(HaveExactElements(BeAssignableToTypeOf(TagQuery{})))
		in.Answers = map[Query]Answer{queries[0]: s.answer(queries[0])}
		Expect(Decide(in)).To(And(HaveField("Queries", BeEmpty()), HaveField("Outcome.State", v1alpha1.StateCurrent)))
	})

	It("does not move a pod down to an answer that is older than the pod", func() {
		s.stopChecking()
		s.push("dev", "B")
		s.restart()
		s.settle()
		s.expect(v1alpha1.StateWaiting, "B", 0)
		s.cachedTags = nil
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 0)
	})

	It("adds no rollout to someone's own restart onto the new build", func() {
		s.settle()
		s.push("dev", "B")
		s.restart()
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 0)
	})

	It("rolls once per digest where builds cannot be compared", func() {
		s.nodesUnreadable = true
		s.settle()
		s.expect(v1alpha1.StateCurrent, "A", 0)
		s.pushAndSettle("dev", "B")
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("takes a pod with no image ID for unknown, not stale", func() {
		s.push("dev", "B")
		for _, pod := range s.pods {
			pod.Status.ContainerStatuses[0].ImageID = ""
		}
		s.reconcile()
		Expect(s.edits).To(BeEmpty())
		Expect(s.outcome.Message).To(ContainSubstring("No pod has started"))
	})

	It("waits for minAge for each digest on its own, and keeps count across a restart", func() {
		s.watch.Spec.MinAge = "8m"
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.nextPlan().RequeueAt).To(BeTemporally("==", s.pushed["dev"].Add(8*time.Minute+time.Second)))
		s.pushAndSettle("dev", "C")
		s.expect(v1alpha1.StateWaiting, "B", 1)
		s.pushed["dev"] = s.now
		s.settle()
		s.expect(v1alpha1.StateCurrent, "C", 2)
	})

	It("waits for a window in its time zone", func() {
		s.watch.Spec.Windows = []v1alpha1.Window{{Schedule: "8 13 * * 1-5", Duration: "1m", TimeZone: "Europe/Berlin"}}
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.outcome.Message).To(HaveSuffix("the window at 2026-03-02T12:08:00Z"))
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
		s.pushAndSettle("dev", "C")
		Expect(s.outcome.Message).To(HaveSuffix("the window at 2026-03-03T12:08:00Z"))
	})

	It("waits for a slot", func() {
		s.atMaxConcurrent = true
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.outcome.Message).To(ContainSubstring("maxConcurrent is 3"))
	})

	It("gathers images that move within seconds of each other into one patch", func() {
		s = newSimulator("web", "worker")
		s.settle()
		s.push("web", "B")
		s.runFor(tick)
		s.pushAndSettle("worker", "C")
		s.expect(v1alpha1.StateCurrent, "B+C", 1)
	})

	It("restarts nothing while the registry fails, and names the cause", func() {
		s.outage = &imageinfo.Error{Reason: imageinfo.RateLimited, Message: "slow down"}
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateRegistryError, "A", 0)
		Expect(s.outcome.Findings).To(ContainElement(And(
			HaveField("Condition", v1alpha1.ConditionRegistriesReachable), HaveField("Reason", "RateLimited"), HaveField("Message", "slow down"))))
	})

	It("delivers one image though another's tag is gone", func() {
		s = newSimulator("web", "worker")
		s.settle()
		delete(s.tags, "worker")
		s.pushAndSettle("web", "B")
		s.expect(v1alpha1.StateRegistryError, "B+A", 1)
	})

	It("keeps an image that is not due on its build while it delivers another", func() {
		s = newSimulator("web", "worker")
		s.watch.Spec.MinAge, s.watch.Spec.Interval = "8m", "5s"
		s.pushAndSettle("web", "B")
		s.pushAndSettle("worker", "C")
		s.expect(v1alpha1.StateWaiting, "B+A", 1)
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B+C", 2)
	})

	DescribeTable("only says what it would do", func(change func(*v1alpha1.ImageWatchSpec)) {
		change(&s.watch.Spec)
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateWouldChange, "A", 0)
		Expect(s.outcome.Message).To(Equal("Would roll to " + shorten(repository+":dev@"+digestFor("B"))))
	},
		Entry("in Preview", func(spec *v1alpha1.ImageWatchSpec) { spec.Mode = v1alpha1.ModePreview }),
		Entry("while suspended", func(spec *v1alpha1.ImageWatchSpec) { spec.Suspend = true }),
	)

	It("stops the clock of a rollout that is paused", func() {
		s.push("dev", "B")
		s.runFor(tick)
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = true })
		s.settle()
		Expect(s.outcome.State).To(Equal(v1alpha1.StatePaused))
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = false })
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("gives a large rollout more time while it moves", func() {
		s.scale(60)
		s.settle()
		s.pushAndSettle("dev", "B")
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
		Expect(s.events).To(HaveExactElements(v1alpha1.ReasonDelivering, v1alpha1.ReasonDelivered))
	})

	DescribeTable("moves up a semver range, and never down", func(writeTo v1alpha1.WriteTo, field string) {
		s = newSimulator("7.4.1")
		s.watch.Spec.Images, s.watch.Spec.WriteTo = []v1alpha1.ImageRule{{Semver: "~7.4"}}, writeTo
		s.push("7.5.0", "too high")
		s.pushAndSettle("7.4.2", "B")
		s.pushAndSettle("7.4.3", "C")
		s.expect(v1alpha1.StateCurrent, "C", 2)
		Expect(s.deployment.Spec.Template.Spec.Containers[0].Image).To(Equal(repository + field))
		delete(s.tags, "7.4.3")
		s.settle()
		s.expect(v1alpha1.StateRegistryError, "C", 2)
	},
		Entry("through the pin", v1alpha1.WriteToPods, ":7.4.1"),
		Entry("in the image field", v1alpha1.WriteToTemplate, ":7.4.3@"+digestFor("C")),
	)
})
