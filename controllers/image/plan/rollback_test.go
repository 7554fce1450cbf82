package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var _ = Describe("deciding on a bad image", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
	})

	DescribeTable("returns to the template whose pods still run, and blocks the digest until the tag moves", func(build, cause string) {
		s.pushAndSettle("dev", "B")
		template, serving := s.revision(), s.pods
		s.pushAndSettle("dev", build)
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "B", 3)
		Expect(s.outcome).To(And(HaveField("Message", ContainSubstring(cause)), HaveField("NeedsAttention", true)))
		Expect(s.revision()).To(Equal(template))
		Expect(s.pods).To(Equal(serving))
		Expect(s.blocks()).To(HaveKey(BlockKey{"shop/follow", repository, digestFor(build)}))

		s.pushAndSettle("dev", "C")
		s.expect(v1alpha1.StateCurrent, "C", 4)
		Expect(s.blocks()).To(BeEmpty())
	},
		Entry("that crashes", "bad", "kept crashing"),
		Entry("that never gets ready", "hangs", "was not ready within 3m"),
	)

	It("writes the good digest into the image field under writeTo: Template, which needs no webhook", func() {
		s.watch.Spec.WriteTo, s.noWebhook = v1alpha1.WriteToTemplate, true
		s.pushAndSettle("dev", "bad")
		s.expect(v1alpha1.StateRolledBack, "A", 2)
	})

	DescribeTable("takes back an image that starts to crash-loop after it was verified", func(after time.Duration, state v1alpha1.State, build string, patches int) {
		s.push("dev", "B")
		s.runFor(time.Minute)
		s.expect(v1alpha1.StateCurrent, "B", 1)
		s.runFor(after)
		s.brokenBuild = "B"
		s.settle()
		s.expect(state, build, patches)
	},
		Entry("within rollback.timeout", time.Minute, v1alpha1.StateRolledBack, "A", 2),
		Entry("but not later", 3*time.Minute, v1alpha1.StateCurrent, "B", 1),
	)

	It("leaves a verified image alone for one pod that crash-loops", func() {
		s.push("dev", "B")
		s.runFor(time.Minute)
		s.pods[0].Status.Conditions = nil
		s.pods[0].Status.ContainerStatuses[0].Ready, s.pods[0].Status.ContainerStatuses[0].RestartCount = false, 9
		s.reconcile()
		Expect(s.edits).To(HaveLen(1))
	})

	It("returns to a verified image if the next comes during its probation", func() {
		s.push("dev", "B")
		s.runFor(time.Minute)
		s.pushAndSettle("dev", "bad")
		s.expect(v1alpha1.StateRolledBack, "B", 3)
	})

	It("rolls back outside a window", func() {
		s.push("dev", "bad")
		s.runFor(tick)
		s.closeWindow()
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
	})

	It("keeps someone's next template off the bad build", func() {
		s.pushAndSettle("dev", "bad")
		s.restart()
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 2)
	})

	It("tries again, once, for the retry annotation, and not for its removal", func() {
		s.watch.Annotations = map[string]string{v1alpha1.RetryAnnotation: "earlier"}
		s.pushAndSettle("dev", "bad")
		s.retry()
		s.settle()
		s.deployment.Annotations = nil
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 4)
	})

	It("leaves the rollout, and still blocks the digest, under policy: Never", func() {
		s.watch.Spec.Rollback.Policy = v1alpha1.RollbackNever
		s.pushAndSettle("dev", "bad")
		Expect(s.outcome.State).To(Equal(v1alpha1.StateFailed))
		Expect(s.running()).To(ContainElement("bad"))
		Expect(s.record.Rollout).To(BeNil())
		Expect(s.blocks()).To(HaveLen(1))
		s.pushAndSettle("dev", "C")
		s.expect(v1alpha1.StateCurrent, "C", 2)
	})

	It("delivers a fix without waiting for the verdict, and goes back to before both if that fails too", func() {
		s.push("dev", "hangs")
		s.runFor(time.Minute)
		s.pushAndSettle("dev", "bad")
		s.expect(v1alpha1.StateRolledBack, "A", 3)
		Expect(s.deployment.Spec.Template.Annotations).To(BeEmpty())
	})

	It("updates a workload that was unhealthy, and blocks nothing for others if that does not help", func() {
		s.allCrash = true
		s.settle()
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateRolledBack, "A", 2)
		Expect(s.blocks()).To(BeEmpty())
		s.push("dev", "C")
		s.runFor(tick)
		s.allCrash = false
		s.settle()
		s.expect(v1alpha1.StateCurrent, "C", 3)
	})

	It("stays on a failed build if no other is known to work", func() {
		s.record, s.allCrash = nil, true
		s.runDeploymentController()
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateFailed, "B", 1)
	})

	It("takes back all images of a rollout, blocks only the one that crashed, and delivers both with its fix", func() {
		s = newSimulator("web", "worker")
		s.push("web", "B")
		s.pushAndSettle("worker", "bad")
		s.expect(v1alpha1.StateRolledBack, "A+A", 2)
		Expect(s.blocks()).To(And(HaveLen(1), HaveKey(BlockKey{"shop/follow", repository, digestFor("bad")})))
		s.pushAndSettle("worker", "C")
		s.expect(v1alpha1.StateCurrent, "B+C", 3)
	})

	It("blames no image for a rollout that makes no pod", func() {
		s.quotaFull = true
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateNotDelivered, "A", 1)
		Expect(s.holdsSlot()).To(BeFalse())
		Expect(s.blocks()).To(BeEmpty())
		s.quotaFull = false
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("frees its slot if the template cannot be written", func() {
		s.refusePatches = true
		s.pushAndSettle("dev", "B")
		s.expect(v1alpha1.StateNotDelivered, "A", 0)
		Expect(s.record.Rollout).To(BeNil())
	})

	Context("that failed in another workload", func() {
		BeforeEach(func() {
			s.blocked[digestFor("B")], s.records = []Block{{Source: "other", Workload: kube.NewRef(workload.Deployment, "shop", "other"), Since: s.now}}, []types.UID{"other"}
			s.pushAndSettle("dev", "B")
			s.expect(v1alpha1.StateWaiting, "A", 0)
			Expect(s.outcome.Message).To(ContainSubstring("failed in Deployment shop/other"))
		})

		It("stays blocked when that workload is deleted", func() {
			s.blocked, s.records = nil, nil
			s.settle()
			s.expect(v1alpha1.StateWaiting, "A", 0)
		})

		It("checks the tag anew when that workload lifts the block", func() {
			s.blocked = nil
			s.stopChecking()
			s.settle()
			s.expect(v1alpha1.StateWaiting, "A", 0)
			s.cachedTags = nil
			s.settle()
			s.expect(v1alpha1.StateCurrent, "B", 1)
		})

		It("is tried for this workload's retry annotation", func() {
			s.retry()
			s.expect(v1alpha1.StateCurrent, "B", 1)
		})
	})
})
