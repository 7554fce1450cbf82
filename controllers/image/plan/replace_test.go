package plan

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("deciding on pods that admission did not get right", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
	})
	unavailable := ContainElement(HaveField("Reason", v1alpha1.ReasonAdmissionUnavailable))

	// missAdmission adds three pods on a build that is to wait for its window.
	missAdmission := func() {
		s.closeWindow()
		s.pushAndSettle("dev", "B")
		s.webhookDown, s.atMaxConcurrent = true, true
		s.scale(5)
		s.settle()
		Expect(s.running()).To(HaveExactElements("A", "A", "B", "B", "B"))
		Expect(s.outcome.Findings).To(unavailable)
		s.atMaxConcurrent = false
	}

	It("evicts them one at a time, once it has a slot", func() {
		missAdmission()
		s.webhookDown = false
		s.runFor(tick)
		Expect(s.removed).To(HaveLen(1))
		s.settle()
		s.expect(v1alpha1.StateWaiting, "A", 0)
		Expect(s.removed).To(And(HaveLen(3), HaveEach(HaveField("Delete", false))))
		Expect(s.outcome.Findings).NotTo(unavailable)
	})

	It("stops after two replacements that miss admission too, until asked to retry", func() {
		missAdmission()
		s.settle()
		Expect(s.removed).To(HaveLen(2))
		Expect(s.outcome.State).To(Equal(v1alpha1.StateNotDelivered))
		s.webhookDown = false
		s.retry()
		s.expect(v1alpha1.StateWaiting, "A", 0)
	})

	It("does not wait for a replacement that missed admission and runs a crashing image", func() {
		s.pushAndSettle("dev", "bad")
		s.webhookDown = true
		s.scale(3)
		s.runFor(2 * tick)
		s.webhookDown = false
		s.runFor(3 * tick)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.removed).To(HaveLen(2))
	})

	It("leaves one that runs the right build anyway", func() {
		s.webhookDown = true
		s.scale(3)
		s.settle()
		s.expect(v1alpha1.StateCurrent, "A", 0)
		Expect(s.removed).To(BeEmpty())
		Expect(s.outcome.Findings).To(unavailable)
	})

	It("tries a delivery once more if its pods come up on another build, and then reports it", func() {
		s = newSimulator("7.4.1")
		s.watch.Spec.Images, s.webhookDown = []v1alpha1.ImageRule{{Semver: "~7.4"}}, true
		s.pushAndSettle("7.4.2", "B")
		s.settle()
		s.expect(v1alpha1.StateNotDelivered, "A", 2)
		Expect(s.removed).To(BeEmpty())

		s.webhookDown = false
		s.retry()
		s.expect(v1alpha1.StateCurrent, "B", 2)
	})

	It("rolls nothing for a pin that no webhook would apply", func() {
		s.noWebhook = true
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateNotDelivered, "A", 0)
		Expect(s.outcome).To(And(HaveField("Message", HaveSuffix("set writeTo: Template")), HaveField("Findings", unavailable)))
	})

	It("drops a pruned build, and deletes the pod that waits for it", func() {
		s.closeWindow()
		s.pushAndSettle("dev", "B")
		s.pruned["A"] = true
		s.scale(3)
		s.runDeploymentController()
		s.settle()
		Expect(s.running()).To(HaveExactElements("A", "A", "B"))
		Expect(s.removed).To(HaveLen(1))
		Expect(s.events).To(HaveExactElements(v1alpha1.ReasonPinDropped))
	})
})
