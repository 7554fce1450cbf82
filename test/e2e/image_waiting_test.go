package e2e_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("ImageWatch between deliveries", Label("image"), func() {
	var namespace, ref string
	BeforeEach(func() {
		namespace = NewNamespace()
		ref = imagePushed(namespace, "app:dev")
	})

	It("starts new pods on their siblings' build outside a window, until the registry prunes it", func() {
		app := Create(imagePullAlways(Deployment(namespace, "app", ref, 1)))
		watch := imageWatch(namespace, imageClosedWindow)
		imageWaitForCurrent(watch, "app", "A")

		By("scaling up before the first delivery")
		second := Registry.Push(ref, App{Build: "B"})
		Eventually(watch.Target).WithArguments("app").Should(And(imageMentions(v1alpha1.StateWaiting, second), HaveField("Message", ContainSubstring("window"))))
		imageScale(app, 2)
		WaitForBuild(namespace, "app", "A")
		Expect(Reload(app).Spec.Template.Annotations).To(BeEmpty())
		imageScale(app, 1)

		By("opening the window for one delivery")
		policy := watch.Get().(*v1alpha1.ImageWatch)
		Change(policy, func() { policy.Spec.Windows = []v1alpha1.Window{{Schedule: "* * * * *", Duration: "1h"}} })
		imageWaitForCurrent(watch, "app", "B")
		Change(policy, func() { imageClosedWindow(&policy.Spec) })
		watch.WaitForReady()
		third := Registry.Push(ref, App{Build: "C"})
		imageScale(app, 2)
		WaitForBuild(namespace, "app", "B")
		Eventually(watch.Target).WithArguments("app").Should(imageMentions(v1alpha1.StateWaiting, third))

		By("pruning the pinned digest")
		Change(policy, func() { policy.Spec.Interval = "1h" })
		watch.Check()
		Registry.DeleteManifest(ref, second)
		imageScale(app, 3)
		Eventually(func() []string {
			var builds []string
			for _, pod := range Pods(namespace, "app") {
				builds = append(builds, BuildOf(pod))
			}
			return builds
		}).Should(ConsistOf("B", "B", "C"))
		Eventually(EventsOf).WithArguments(namespace, "app").Should(ContainElement(HavePrefix("PinDropped: ")))
		Expect(imageRevisions(namespace, "app")).To(Equal(2))
	})

	It("reports paused, OnDelete, scaled-to-zero and terminating workloads, and forces none", func(ctx context.Context) {
		paused, empty := Create(Deployment(namespace, "paused", ref, 1)), Create(Deployment(namespace, "empty", ref, 0))
		leaving := Deployment(namespace, "leaving", ref, 1)
		leaving.Finalizers = []string{"example.com/keep"}
		Create(leaving)
		DeferCleanup(func() { Change(leaving, func() { leaving.Finalizers = nil }) })
		manual := imageStatefulSet(Deployment(namespace, "manual", ref, 1))
		manual.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		Create(manual)
		running := []string{"paused", "leaving", "manual"}
		for _, name := range running {
			WaitForBuild(namespace, name, "A")
		}
		Change(paused, func() { paused.Spec.Paused = true })
		Expect(K8s.Delete(ctx, leaving)).To(Succeed())
		Registry.Push(ref, App{Build: "B"})

		watch := imageWatch(namespace)
		for name, why := range map[string]string{"paused": "it is paused", "manual": "OnDelete", "empty": "scaled to zero", "leaving": "being deleted"} {
			Eventually(watch.Target).WithArguments(name).Should(And(HaveField("State", v1alpha1.StatePaused), HaveField("Message", ContainSubstring(why))))
		}
		imageExpectNoRollout(watch, paused, empty, leaving, manual)
		for _, deployment := range []*appsv1.Deployment{paused, empty, leaving} {
			Expect(deployment.Spec.Template.Annotations).To(BeEmpty())
		}
		for _, name := range running {
			Expect(Pods(namespace, name)).To(HaveExactElements(WithTransform(BuildOf, Equal("A"))))
		}

		By("letting them go on")
		Change(paused, func() { paused.Spec.Paused = false })
		Kubectl("delete", "pod", "--namespace", namespace, "manual-0")
		WaitForBuild(namespace, "paused", "B")
		imageWaitForCurrent(watch, "manual", "B")
	})
})
