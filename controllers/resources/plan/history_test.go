package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/history"
)

var _ = Describe("A template that lacks its defaults", func() {
	var in Input
	BeforeEach(func() { in = newInput(fixture.TemplateRules) })
	isPatched := func() bool { return Decide(in).PatchesTemplate() }

	Describe("with a record of release 0.1.0", func() {
		// These are that release's fingerprints of fixture.Rules, without and with the workload's retry annotation "1".
		const plain, retried = "989b6b793253ed43", "ca3f770cca1f75e9"
		oldRecord := func(fingerprint, slot string, generation int64) *v1alpha1.ResourceRecord {
			return &v1alpha1.ResourceRecord{Patches: maxPatches, PatchedAt: metav1.NewTime(noon), Generation: generation, Fingerprint: fingerprint, Slot: slot}
		}

		It("is not patched again until a retry, and the record does not change", func() {
			in.Record.Resources = oldRecord(plain, "", 3)
			Expect(isPatched()).To(BeFalse())
			Expect(savedRecord(Decide(in))).To(Equal(oldRecord(plain, "", 3)))

			in.Workload.Object.SetAnnotations(map[string]string{v1alpha1.RetryAnnotation: "1"})
			Expect(isPatched()).To(BeTrue())
		})

		It("is not patched again with the same retry annotation or without it, only with a new one", func() {
			in.Record.Resources = oldRecord(retried, "", 3)
			for _, step := range []struct {
				retry   string
				patched bool
			}{{"1", false}, {"", false}, {"2", true}} {
				in.Workload.Object.SetAnnotations(map[string]string{v1alpha1.RetryAnnotation: step.retry})
				Expect(isPatched()).To(Equal(step.patched), "with the annotation %q", step.retry)
				in.Record.Resources = savedRecord(Decide(in))
			}
		})

		It("gets a patch that was counted and not made", func() {
			in.Record.Resources = oldRecord(plain, "shop/defaults", 5)
			Expect(isPatched()).To(BeTrue())
			Expect(savedRecord(Decide(in))).To(And(HaveField("Patches", BeEquivalentTo(maxPatches)), HaveField("Slot", "shop/defaults")))
		})
	})

	It("has its patch reported once, if the operator stopped before it saw the answer", func() {
		patch := lastAction(Decide(in))
		patch.Change.(action.PatchTemplate).Edit.Apply(in.Workload.Template)
		in.Record.Resources = patch.Record.Resources
		entries := history.Add(history.BeforeChange(nil, patch, noon), lastAction(Decide(in)), noon)
		Expect(entries).To(HaveExactElements(And(HaveField("Result", v1alpha1.ResultSucceeded), HaveField("Policy", "shop/defaults"))))
		in.Record.Resources = savedRecord(Decide(in))
		Expect(lastAction(Decide(in)).Events).To(BeEmpty())
	})

	It("is not patched a third time however long its policy was suspended, unless the rules change", func() {
		in.Record.Resources = savedRecord(Decide(in))
		in.Record.Resources.Patches, in.Record.Resources.Written = maxPatches, new(true)
		in.Policies = onePolicy(`suspend: true, ` + fixture.TemplateRules)
		in.Now, in.Workload.RolledOut = noon.Add(2*recordTTL), true
		in.Record.Resources = savedRecord(Decide(in))
		in.Policies = onePolicy(fixture.TemplateRules)
		Expect(isPatched()).To(BeFalse())
		in.Policies = onePolicy(`writeTo: Template, containers: [{requests: {cpu: 100m}}]`)
		Expect(isPatched()).To(BeTrue())
	})

	It("waits a limited time for an image's rollout that never ends", func() {
		in.Record.Images = &v1alpha1.ImageRecord{Rollout: fixture.ImageRollout(noon)}
		Expect(isPatched()).To(BeFalse())
		Expect(firstOutcome(in).Message).To(ContainSubstring("until 2026-01-01T18:00:00Z at the latest"))
		in.Now = requeueTime(in)
		Expect(isPatched()).To(BeTrue())
	})

	It("waits a limited time for one rollout after another", func() {
		in.Record.Images = &v1alpha1.ImageRecord{Rollout: fixture.ImageRollout(noon)}
		in.State, in.Now = Decide(in).State, noon.Add(maxImageWait)
		in.Record.Images = &v1alpha1.ImageRecord{Probation: fixture.ImageRollout(in.Now)}
		Expect(isPatched()).To(BeTrue())
	})

	DescribeTable("does not wait for a rollout", func(edit func(*v1alpha1.ImageRollout)) {
		in.Record.Images = &v1alpha1.ImageRecord{Rollout: fixture.ImageRollout(noon)}
		edit(in.Record.Images.Rollout)
		Expect(isPatched()).To(BeTrue())
	},
		Entry("that begins in the future", func(r *v1alpha1.ImageRollout) { r.Since.Time = noon.Add(time.Hour) }),
		Entry("that has no start", func(r *v1alpha1.ImageRollout) { r.Since = metav1.Time{} }),
		Entry("whose policy has an invalid name", func(r *v1alpha1.ImageRollout) { r.Policy = "shop/a\nb" }),
	)
})
