package resources

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var _ = Describe("A template that lacks its defaults", func() {
	var (
		s   situation
		now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	)
	under := func(fields string) {
		s.policies = ranked{policy.NewEntry(&policy.Scope{}, policyOf("shop", "defaults", fields), compile)}
	}
	BeforeEach(func() {
		d := deploymentOf("shop", "api", 1)
		d.Generation = 5
		d.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("Deployment"))
		s = situation{workload: workload.New(d), now: now}
		under(templateRules)
	})
	patches := func() bool { return s.nextWrite().by != nil }

	Describe("with a record of release 0.1.0", func() {
		// The fingerprints are that release's for usualRules, without and with the workload's retry annotation "1".
		const plain, retried = "989b6b793253ed43", "ca3f770cca1f75e9"
		stored := func(fingerprint, slot string, generation int64) *v1alpha1.ResourceRecord {
			return &v1alpha1.ResourceRecord{Patches: maxPatches, PatchedAt: metav1.NewTime(now), Generation: generation, Fingerprint: fingerprint, Slot: slot}
		}

		It("stays undone with no write to the record, until a retry", func() {
			old := stored(plain, "", 3)
			s.memory = s.recall(old)
			Expect(patches()).To(BeFalse())
			Expect(s.toStore(old, s.nextWrite().memory)).To(BeIdenticalTo(old))

			s.workload.Object.SetAnnotations(map[string]string{v1alpha1.RetryAnnotation: "1"})
			s.memory = s.recall(old)
			Expect(patches()).To(BeTrue())
		})

		It("stays undone under the same retry annotation and without it, until there is a new one", func() {
			s.memory = stored(retried, "", 3)
			for _, step := range []struct {
				retry   string
				patches bool
			}{{"1", false}, {"", false}, {"2", true}} {
				s.workload.Object.SetAnnotations(map[string]string{v1alpha1.RetryAnnotation: step.retry})
				s.memory = s.recall(s.memory)
				Expect(patches()).To(Equal(step.patches), "with the annotation %q", step.retry)
			}
		})

		It("gets a patch that was counted and not made", func() {
			s.memory = s.recall(stored(plain, "shop/defaults", 5))
			Expect(s.nextWrite().memory).To(And(HaveField("Patches", BeEquivalentTo(maxPatches)), HaveField("Slot", "shop/defaults")))
		})
	})

	It("stays undone however long its policy was suspended, and is patched again under other rules", func() {
		s.memory = s.nextWrite().memory
		s.memory.Patches, s.memory.Written = maxPatches, new(true)
		under(`suspend: true, ` + templateRules)
		s.now, s.workload.RolledOut = now.Add(2*rememberFor), true
		s.memory = s.nextWrite().memory
		under(templateRules)
		Expect(patches()).To(BeFalse())
		under(`writeTo: Template, containers: [{requests: {cpu: 100m}}]`)
		Expect(patches()).To(BeTrue())
	})

	It("waits only so long for an image's rollout that never ends", func() {
		s.images = &v1alpha1.ImageRecord{Rollout: deliveringSince(now)}
		Expect(patches()).To(BeFalse())
		Expect(s.judge(s.policies[0]).Message).To(ContainSubstring("until 2026-01-01T18:00:00Z at the latest"))
		_, s.now = s.assess()
		Expect(patches()).To(BeTrue())
	})

	It("waits only so long for one rollout after another", func() {
		s.waitingSince, s.images = now.Add(-maxImageWait), &v1alpha1.ImageRecord{Probation: deliveringSince(now)}
		Expect(patches()).To(BeTrue())
	})

	DescribeTable("does not wait for a rollout", func(edit func(*v1alpha1.ImageRollout)) {
		s.images = &v1alpha1.ImageRecord{Rollout: deliveringSince(now)}
		edit(s.images.Rollout)
		Expect(patches()).To(BeTrue())
	},
		Entry("that begins in the future", func(r *v1alpha1.ImageRollout) { r.Since.Time = now.Add(time.Hour) }),
		Entry("that has no start", func(r *v1alpha1.ImageRollout) { r.Since = metav1.Time{} }),
		Entry("of no possible policy", func(r *v1alpha1.ImageRollout) { r.Policy = "shop/a\nb" }),
	)
})
