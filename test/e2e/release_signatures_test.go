package e2e_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = DescribeTable("verify delivers what the real cosign has signed, and nothing else", Label("image", "releases"),
	func(cosign string, referrersAPI bool, signAfter time.Duration) {
		namespace, ours, stranger := NewNamespace(), newSigner(cosign), newSigner(cosign)
		ref := Registry.Ref(namespace, "app:dev")
		if referrersAPI {
			ref = startReferrersRegistry().host + "/" + namespace + "/app:dev"
		}
		first := Registry.Push(ref, App{Build: "A"})
		ours.sign(ref, first)
		Create(imagePullAlways(Deployment(namespace, "app", ref, 1)))
		watch := imageWatch(namespace, ours.required)
		imageWaitForCurrent(watch, "app", "A")

		expectRefused := func(build, reason string, attach func(digest string)) string {
			GinkgoHelper()
			digest := Registry.Push(ref, App{Build: build})
			attach(digest)
			watch.Check()
			awaitMessage(watch, v1alpha1.StateUnverified, short(digest)+" "+reason)
			return digest
		}
		expectRefused("foreign", "is signed, but not by any of the policy's keys", func(digest string) { stranger.sign(ref, digest) })
		expectRefused("copied", "has only a signature that was made for another digest", func(digest string) { copySignature(ref, first, digest) })
		expectRefused("attested", "has an attestation, but no signature", func(digest string) { ours.attest(ref, digest) })
		pushedAt := time.Now()
		late := expectRefused("late", "has no signature", func(string) {})

		Consistently(imageRevisions, max(time.Until(pushedAt.Add(signAfter)), time.Second), time.Second).WithArguments(namespace, "app").Should(Equal(1))
		WaitForBuild(namespace, "app", "A")
		ours.sign(ref, late)
		WaitForBuild(namespace, "app", "late")
		Expect(imageRevisions(namespace, "app")).To(Equal(2))
	},
	Entry("cosign 2", "2", false, time.Duration(0)),
	Entry("cosign 2, with the referrers API", "2", true, time.Duration(0)),
	Entry("cosign 3, a minute after the push", SpecPriority(1), "3", false, time.Minute),
	Entry("cosign 3, with the referrers API", "3", true, time.Duration(0)),
)
