package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("deciding on a rollout that does not move", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
	})

	It("keeps its slot and gives no verdict while the workload's controller is down", func() {
		s.controllerDown = true
		s.pushAndSettle("dev", "bad")
		s.settle()
		s.expect(v1alpha1.StateUpdating, "A", 1)
		Expect(s.outcome).To(And(HaveField("Message", ContainSubstring("its controller has not seen")), HaveField("NeedsAttention", true)))
		Expect(s.holdsSlot()).To(BeTrue())

		s.controllerDown = false
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.blocks()).To(HaveLen(1))
	})

	It("does not call a rollback failed that the controller has not seen", func() {
		s.push("dev", "bad")
		for len(s.edits) < 2 {
			s.runDeploymentController()
			s.reconcile()
		}
		s.controllerDown = true
		s.settle()
		s.controllerDown = false
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.events).NotTo(ContainElement(v1alpha1.ReasonRollbackFailed))
	})

	It("still takes back a bad image whose first pod comes after the timeout", func() {
		s.quotaFull = true
		s.pushAndSettle("dev", "bad")
		s.expect(v1alpha1.StateNotDelivered, "A", 1)
		saves := s.saves
		s.settle()
		Expect(s.saves).To(Equal(saves))

		s.quotaFull, s.atMaxConcurrent = false, true
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.blocks()).To(HaveLen(1))
	})

	It("frees the slot of a rollout that stays paused, and takes it again", func() {
		s.push("dev", "hangs")
		s.runFor(tick)
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = true })
		s.runFor(pauseGrace / 2)
		Expect(s.holdsSlot()).To(BeTrue())
		s.runFor(pauseGrace)
		Expect(s.holdsSlot()).To(BeFalse())

		s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = false })
		s.runFor(tick)
		Expect(s.holdsSlot()).To(BeTrue())
		s.runFor(5 * time.Minute)
		s.expect(v1alpha1.StateRolledBack, "A", 2)
	})
})
