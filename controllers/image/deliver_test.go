package image

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var _ = Describe("deciding on a delivery", func() {
	var s *scene
	BeforeEach(func() { s = newScene("dev") })

	It("remembers a current workload's build once, and writes nothing more", func() {
		s.settle()
		s.expect(v1alpha1.StateCurrent, "A", 0)
		Expect(s.saves).To(Equal(1))
		Expect(s.events).To(BeEmpty())
	})

	It("says that a delivery is judged from before its patch until its pods have stayed ready", func() {
		s.push("dev", "B")
		p := decide(s.situation())
		Expect(p.edit).NotTo(BeNil())
		Expect(p.record.JudgedUntil()).To(BeTemporally(">", s.now))

		s.pass(3 * tick)
		s.expect(v1alpha1.StateUpdating, "B", 1)
		s.pass(steadyAfter)
		s.expect(v1alpha1.StateCurrent, "B", 1)
		Expect(s.record.JudgedUntil()).To(BeZero())
		Expect(s.events).To(HaveExactElements(v1alpha1.ReasonDelivering, v1alpha1.ReasonDelivered))
	})

	It("makes the patch that an earlier leader saved and did not get to", func() {
		s.push("dev", "B")
		s.save(decide(s.situation()))
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("does not take a copy of the workload from before its patch for an undo", func() {
		before := s.deployment.DeepCopy()
		s.push("dev", "B")
		s.operate()
		s.deployment = before
		p := decide(s.situation())
		Expect(p.record).To(Equal(s.record))
		Expect(p.edit).To(BeNil())
	})

	It("does not move a pod down to an answer that is older than the pod", func() {
		s.stopChecking()
		s.push("dev", "B")
		s.restart()
		s.settle()
		s.expect(v1alpha1.StateWaiting, "B", 0)
		s.remembered = nil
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
		s.blind = true
		s.settle()
		s.expect(v1alpha1.StateCurrent, "A", 0)
		s.ship("dev", "B")
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("takes a pod with no image ID for unknown, not stale", func() {
		s.push("dev", "B")
		for _, pod := range s.pods {
			pod.Status.ContainerStatuses[0].ImageID = ""
		}
		p := decide(s.situation())
		Expect(p.edit).To(BeNil())
		Expect(p.outcome.Message).To(ContainSubstring("No pod has started"))
	})

	It("waits for minAge, anew for each digest, and keeps count across a restart", func() {
		s.watch.Spec.MinAge = "8m"
		s.ship("dev", "B")
		s.ship("dev", "C")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(decide(s.situation()).wake).To(BeTemporally("==", s.pushed["dev"].Add(8*time.Minute+time.Second)))
		s.pushed["dev"] = s.now
		s.settle()
		s.expect(v1alpha1.StateCurrent, "C", 1)
	})

	It("waits for a window in its time zone", func() {
		s.watch.Spec.Windows = []v1alpha1.Window{{Schedule: "8 13 * * 1-5", Duration: "1m", TimeZone: "Europe/Berlin"}}
		s.ship("dev", "B")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.outcome.Message).To(HaveSuffix("the window at 2026-03-02T12:08:00Z"))
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
		s.ship("dev", "C")
		Expect(s.outcome.Message).To(HaveSuffix("the window at 2026-03-03T12:08:00Z"))
	})

	It("waits for a slot", func() {
		s.noSlot = true
		s.ship("dev", "B")
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.outcome.Message).To(ContainSubstring("maxConcurrent is 3"))
	})

	It("gathers images that move within seconds of each other into one patch", func() {
		s = newScene("web", "worker")
		s.settle()
		s.push("web", "B")
		s.pass(tick)
		s.ship("worker", "C")
		s.expect(v1alpha1.StateCurrent, "B+C", 1)
	})

	It("restarts nothing while the registry fails, and names the cause", func() {
		s.outage = &imageinfo.Error{Reason: imageinfo.RateLimited, Message: "slow down"}
		s.ship("dev", "B")
		s.expect(v1alpha1.StateRegistryError, "A", 0)
		Expect(s.outcome.Findings).To(ContainElement(And(
			HaveField("Condition", v1alpha1.ConditionRegistriesReachable), HaveField("Reason", "RateLimited"), HaveField("Message", "slow down"))))
	})

	It("delivers one image though another's tag is gone", func() {
		s = newScene("web", "worker")
		s.settle()
		delete(s.tags, "worker")
		s.ship("web", "B")
		s.expect(v1alpha1.StateRegistryError, "B+A", 1)
	})

	It("keeps an image that is not due on its build while it delivers another", func() {
		s = newScene("web", "worker")
		s.watch.Spec.MinAge, s.watch.Spec.Interval = "8m", "5s"
		s.ship("web", "B")
		s.ship("worker", "C")
		s.expect(v1alpha1.StateWaiting, "B+A", 1)
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B+C", 2)
	})

	DescribeTable("only says what it would do", func(change func(*v1alpha1.ImageWatchSpec)) {
		change(&s.watch.Spec)
		s.ship("dev", "B")
		s.expect(v1alpha1.StateWouldChange, "A", 0)
		Expect(s.outcome.Message).To(Equal("Would roll to " + short(repository+":dev@"+digestFor("B"))))
	},
		Entry("in Preview", func(spec *v1alpha1.ImageWatchSpec) { spec.Mode = v1alpha1.ModePreview }),
		Entry("while suspended", func(spec *v1alpha1.ImageWatchSpec) { spec.Suspend = true }),
	)

	It("stops the clock of a rollout that is paused", func() {
		s.push("dev", "B")
		s.pass(tick)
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
		s.ship("dev", "B")
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
		Expect(s.events).To(HaveExactElements(v1alpha1.ReasonDelivering, v1alpha1.ReasonDelivered))
	})

	DescribeTable("moves up a semver range, and never down", func(writeTo v1alpha1.WriteTo, field string) {
		s = newScene("7.4.1")
		s.watch.Spec.Images, s.watch.Spec.WriteTo = []v1alpha1.ImageRule{{Semver: "~7.4"}}, writeTo
		s.push("7.5.0", "too high")
		s.ship("7.4.2", "B")
		s.ship("7.4.3", "C")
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
