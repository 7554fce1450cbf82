package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/action"
)

var _ = Describe("A workload's outcome", func() {
	var in Input

	Context("under writeTo: Pods", func() {
		BeforeEach(func() { in = newInput(fixture.Rules) })

		It("reports a missed admission for an hour after a pod was created without defaults", func() {
			addPod(in, time.Minute)
			Expect(firstOutcome(in).Findings).To(ConsistOf(HaveField("Reason", v1alpha1.ReasonAdmissionUnavailable)))
			in.Now = requeueTime(in)
			Expect(firstOutcome(in).Findings).To(BeEmpty())
			Expect(firstOutcome(in).State).To(Equal(v1alpha1.StateAwaitingRestart))
		})

		It("reports no missed admission once a later pod got its defaults", func() {
			addPod(in, time.Minute)
			Admit(addPod(in, time.Second), in.DefaultsInput)
			Expect(firstOutcome(in).Findings).To(BeEmpty())
		})

		It("reports no missed admission for a pod from before its namespace was relabelled", func() {
			addPod(in, time.Minute)
			in.NamespaceChangedAt = in.Now
			Expect(firstOutcome(in).Findings).To(BeEmpty())
		})

		It("reports a missed admission only for a pod that was created more than three seconds after a change", func() {
			created := addPod(in, time.Minute).CreationTimestamp
			in.NamespaceChangedAt = created.Add(-3 * time.Second)
			Expect(firstOutcome(in).Findings).To(BeEmpty())
			in.NamespaceChangedAt = created.Add(-4 * time.Second)
			Expect(firstOutcome(in).Findings).To(HaveLen(1))
		})

		It("reports no missed admission for a pod from before its workload opted in", func() {
			addPod(in, time.Minute)
			optedOut := in
			optedOut.Policies = nil
			in.State = Decide(optedOut).State
			Expect(firstOutcome(in).Findings).To(BeEmpty())
		})

		It("awaits the restart of a pod that has an earlier default", func() {
			podDefaulter("cpu=50m memory=128Mi", "memory=512Mi").admit(addPod(in, time.Minute))
			Expect(firstOutcome(in).State).To(Equal(v1alpha1.StateAwaitingRestart))
			Expect(firstOutcome(in).Message).To(HaveSuffix(fixture.Values))
		})

		It("counts only the pods that lack their defaults", func() {
			addPod(in, 3*time.Hour)
			addPod(in, 4*time.Hour)
			Admit(addPod(in, time.Second), in.DefaultsInput)
			addPod(in, 5*time.Hour)
			Expect(firstOutcome(in).Message).To(HavePrefix("3 pods started without the defaults"))
		})

		It("does not count a finished pod", func() {
			addPod(in, time.Minute).Status.Phase = corev1.PodSucceeded
			Expect(firstOutcome(in).State).To(Equal(v1alpha1.StateDefaulted))
		})

		It("comes with one Event for the pods that got the same defaults since the operator started", func() {
			report := HaveField("Events", ConsistOf(HaveField("Message", "Gave new pods "+fixture.Values)))
			in.StartedAt = in.Now.Add(-time.Hour)
			Admit(addPod(in, 2*time.Hour), in.DefaultsInput)
			Expect(Decide(in).Actions).NotTo(ContainElement(report))

			Admit(addPod(in, time.Minute), in.DefaultsInput)
			Expect(Decide(in).Actions).To(ContainElement(report))

			in.State = Decide(in).State
			Admit(addPod(in, time.Second), in.DefaultsInput)
			Expect(Decide(in).Actions).NotTo(ContainElement(report))
		})
	})

	Context("after its template was patched, and the operator stopped before it could save that", func() {
		BeforeEach(func() {
			in = newInput(fixture.TemplateRules)
			patch := lastAction(Decide(in))
			in.Record = patch.Record
			patch.Change.(action.PatchTemplate).Edit.Apply(in.Workload.Template)
			in.Workload.Object.SetGeneration(6)
		})

		It("needs attention if the rollout does not finish, and the slot stays taken", func() {
			Expect(firstOutcome(in).State).To(Equal(v1alpha1.StateAwaitingRestart))
			in.Now = requeueTime(in)
			Expect(firstOutcome(in)).To(And(HaveField("State", v1alpha1.StateFailed), HaveField("NeedsAttention", true)))
			Expect(savedRecord(Decide(in)).Slot).To(Equal("shop/defaults"))
		})

		It("asks for a requeue that removes the record once the patch has lasted", func() {
			in.Workload.RolledOut = true
			in.Record.Resources = savedRecord(Decide(in))
			Expect(in.Record.Resources).To(HaveField("Slot", ""))
			in.Now = requeueTime(in)
			Expect(savedRecord(Decide(in))).To(BeNil())
		})

		It("reports the pods that OnDelete leaves, and the slot is released", func() {
			in.Workload.OnDelete = true
			addPod(in, time.Hour)
			Expect(savedRecord(Decide(in))).To(HaveField("Slot", ""))
			Expect(firstOutcome(in).Message).To(HavePrefix("1 pod started without the defaults"))
		})
	})
})
