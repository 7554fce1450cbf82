package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("deciding on someone else's change", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
	})

	DescribeTable("lets an undo stand until the tag moves", func(writeTo v1alpha1.WriteTo, after time.Duration) {
		s.watch.Spec.WriteTo, s.writer = writeTo, "kubectl"
		s.push("dev", "B")
		s.runFor(after)
		s.undo()
		s.settle()
		s.expect(v1alpha1.StateReverted, "A", 1)
		Expect(s.outcome).To(And(HaveField("Message", HavePrefix(`"kubectl" took`)), HaveField("NeedsAttention", false)))
		s.pushAndSettle("dev", "C")
		s.expect(v1alpha1.StateCurrent, "C", 2)
	},
		Entry("of a pin", v1alpha1.WriteToPods, time.Minute),
		Entry("of an image field", v1alpha1.WriteToTemplate, time.Minute),
		Entry("in the middle of the rollout", v1alpha1.WriteToPods, tick),
	)

	It("lets an undo stand between two templates that have no pin", func() {
		s.push("dev", "B")
		s.restart()
		s.settle()
		s.undo()
		s.settle()
		s.expect(v1alpha1.StateReverted, "A", 0)
	})

	It("keeps a later template off the build that was undone", func() {
		s.pushAndSettle("dev", "B")
		s.undo()
		s.settle()
		s.restart()
		s.settle()
		s.expect(v1alpha1.StateReverted, "A", 1)
	})

	It("does not write again an image field that a GitOps tool has put back", func() {
		s.watch.Spec.WriteTo, s.noWebhook = v1alpha1.WriteToTemplate, true
		s.pushAndSettle("dev", "B")
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Template.Spec.Containers[0].Image = repository + ":dev" })
		s.settle()
		Expect(s.edits).To(HaveLen(1))
		Expect(s.events).To(ContainElement(v1alpha1.ReasonReverted))
	})

	It("lets a manifest's own version stand under writeTo: Template", func() {
		s = newSimulator("7.4.1")
		s.watch.Spec.Images, s.watch.Spec.WriteTo = []v1alpha1.ImageRule{{Semver: "~7.4"}}, v1alpha1.WriteToTemplate
		s.pushAndSettle("7.4.2", "B")
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Template.Spec.Containers[0].Image = repository + ":7.4.1" })
		s.settle()
		s.expect(v1alpha1.StateReverted, "A", 1)
	})

	DescribeTable("keeps the delivered build through an apply that removes the annotations", func(writeTo v1alpha1.WriteTo) {
		s.watch.Spec.WriteTo = writeTo
		s.pushAndSettle("dev", "B")
		s.pushAndSettle("dev", "C")
		s.closeWindow()
		s.push("dev", "D")
		for range 2 {
			s.applyEmptyAnnotations()
			s.settle()
			s.expect(v1alpha1.StateWaiting, "C", 2)
		}
		Expect(s.events).NotTo(ContainElement(v1alpha1.ReasonReverted))

		By("returning to that very template from a bad image")
		template, serving := s.revision(), s.pods
		s.watch.Spec.Windows = nil
		s.pushAndSettle("dev", "bad")
		s.expect(v1alpha1.StateRolledBack, "C", 4)
		Expect(s.revision()).To(Equal(template))
		Expect(s.pods).To(Equal(serving))
	},
		Entry("and the pin", v1alpha1.WriteToPods),
		Entry("and puts the image field back", v1alpha1.WriteToTemplate),
	)

	It("keeps a version that a semver rule delivered through such an apply", func() {
		s = newSimulator("7.4.1")
		s.watch.Spec.Images = []v1alpha1.ImageRule{{Semver: "~7.4"}}
		s.pushAndSettle("7.4.2", "B")
		s.applyEmptyAnnotations()
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	It("returns to the very template that release 0.1.0 pinned, and gives all its pins labels with the next delivery", func() {
		s = newSimulator("web", "worker")
		s.push("web", "B")
		s.pushAndSettle("worker", "B")
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Template.Labels = nil })
		s.settle()
		template := s.revision()
		s.pushAndSettle("web", "bad")
		Expect(s.revision()).To(Equal(template))

		s.pushAndSettle("web", "C")
		s.closeWindow()
		s.push("worker", "D")
		s.applyEmptyAnnotations()
		s.settle()
		s.expect(v1alpha1.StateWaiting, "C+B", 4)
	})

	setRequests := func(s *simulator) {
		s.change(func(spec *appsv1.DeploymentSpec) {
			spec.Template.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m")}
		})
	}
	for phase, after := range map[string]time.Duration{"its rollout": tick, "the watch after its rollout": time.Minute} {
		DescribeTable("takes an image back that fails in "+phase, func(change func(*simulator), blocks int) {
			s.push("dev", "B")
			s.runFor(after)
			change(s)
			s.runFor(after - tick)
			s.brokenBuild = "B"
			s.settle()
			s.expect(v1alpha1.StateRolledBack, "A", 2)
			Expect(s.blocks()).To(HaveLen(blocks))
		},
			Entry("after a default was written, and blocks nothing", setRequests, 0),
			Entry("after a restart", (*simulator).restart, 1),
			Entry("after an apply that removed the annotations", (*simulator).applyEmptyAnnotations, 1),
		)
	}

	It("ends the watch after a delivery when someone changes the pods' settings", func() {
		s.push("dev", "B")
		s.runFor(time.Minute)
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Template.Spec.Containers[0].Args = []string{"--wrong"} })
		s.allCrash = true
		s.settle()
		Expect(s.edits).To(HaveLen(1))
	})
})
