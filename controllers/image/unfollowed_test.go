package image

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func unfollowedSpecs(f *fixture) {
	var app *appsv1.Deployment
	var watch *v1alpha1.ImageWatch
	var operator *apiserver.Operator
	var first, bad string
	var fresh *corev1.Pod
	BeforeEach(func() {
		first = f.push("app", "A")
		app, _ = f.deploy("app", first)
		bad, watch = f.push("app", "bad"), f.watch("follow")
		operator = f.start()
		fresh = f.run(f.delivered(app, bad, "2"), bad)
		f.rolledOut(app)
	})
	rollBack := func(ctx context.Context, watch *v1alpha1.ImageWatch) {
		GinkgoHelper()
		f.crash(fresh)
		Eventually(func() map[string]string { f.Reload(app); return app.Spec.Template.Annotations }).Should(BeEmpty())
		Expect(f.Client.Delete(ctx, fresh, client.GracePeriodSeconds(0))).To(Succeed())
		f.rolledOut(app)
		f.await(watch, "app", v1alpha1.StateRolledBack)
	}

	It("warns once of a rejected build, and still blocks it for a policy that comes back", func(ctx context.Context) {
		rollBack(ctx, watch)
		Expect(f.Client.Delete(ctx, watch)).To(Succeed())
		warning := And(ContainSubstring("No ImageWatch follows"), ContainSubstring(bad[:len(withoutDigest(bad))+len("@sha256:")+12]))
		Eventually(f.Events).WithArguments(app).Should(ContainElement(warning))
		operator.Stop()
		f.start()

		generation := app.Generation
		f.await(f.watch("again"), "app", v1alpha1.StateRolledBack)
		f.Reload(app)
		Expect(app.Generation).To(Equal(generation))
		var warnings []string
		Expect(f.Events(app)).To(ContainElement(warning, &warnings))
		Expect(warnings).To(HaveLen(1))
	})

	It("forgets a rejected build once the author has pinned the image", func(ctx context.Context) {
		rollBack(ctx, watch)
		Expect(f.Client.Delete(ctx, watch)).To(Succeed())
		Eventually(f.records).Should(HaveExactElements(HaveField("Spec.Images.Images", HaveExactElements(HaveField("Unfollowed", Not(BeNil()))))))
		f.Change(app, func() { app.Spec.Template.Spec.Containers[0].Image = first })
		Eventually(f.records).Should(HaveExactElements(HaveField("Spec.Images", BeNil())))
	})

	It("hands a rollout to the policy that takes the image over", func(ctx context.Context) {
		stronger := f.watch("stronger", func(spec *v1alpha1.ImageWatchSpec) { spec.Priority = 1 })
		f.await(watch, "app", v1alpha1.StateSuperseded)
		rollBack(ctx, stronger)
	})
}
