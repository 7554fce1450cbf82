package e2e_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

const healthyFor = 15 * time.Second

func comesAfter(namespace string) func(*v1alpha1.ImageWatchSpec) {
	return func(spec *v1alpha1.ImageWatchSpec) {
		spec.After = []v1alpha1.Upstream{{Namespace: namespace, Name: "follow", HealthyFor: v1alpha1.Duration(healthyFor.String())}}
	}
}

func sharesWith(namespace string) func(*v1alpha1.ImageWatchSpec) {
	return func(spec *v1alpha1.ImageWatchSpec) { spec.ShareWith = v1alpha1.Patterns{namespace} }
}

var _ = Describe("after", Label("image", "releases"), func() {
	It("keeps a bad push out of prod, and lets a good one in once staging has proven it and prod's own tag names it", SpecPriority(2), func() {
		staging, prod := NewNamespace(), NewNamespace()
		dev, stable := imagePushed(staging, "app:dev"), imagePushed(staging, "app:stable")
		Create(imageProbed(Deployment(staging, "app", dev, 1)))
		Create(imagePullAlways(Deployment(prod, "app", stable, 1)))
		ci := newReceiver(staging, "ci")
		upstream := imageWatch(staging, sharesWith(prod), func(spec *v1alpha1.ImageWatchSpec) {
			spec.Rollback.WatchFor = v1alpha1.Duration(healthyFor.String())
			spec.Notify = &v1alpha1.Receivers{{SecretName: "ci", Format: v1alpha1.FormatCloudEvents, Severity: v1alpha1.SeverityInfo}}
		})
		watch := imageWatch(prod, comesAfter(staging))
		imageWaitForCurrent(upstream, "app", "A")
		imageWaitForCurrent(watch, "app", "A")

		By("pushing a bad build to both tags, and restarting prod meanwhile")
		bad := Registry.Push(dev, imageBadApp)
		Registry.Push(stable, imageBadApp)
		awaitMessage(watch, v1alpha1.StateWaiting, short(bad), staging+"/follow")
		Kubectl("rollout", "restart", "deployment/app", "--namespace", prod)
		WaitForRollout(prod, "app")
		upstream.WaitForState("app", v1alpha1.StateRolledBack)
		awaitMessage(watch, v1alpha1.StateWaiting, short(bad), "it was taken back there")

		By("having staging prove a build that prod's tag does not name")
		good := Registry.Push(dev, App{Build: "B"})
		Eventually(ci.taken).Should(ContainElement(And(ContainSubstring(`"type":"dev.shipkeeper.proven.noticed"`), ContainSubstring(good))))
		Expect(ci.taken()).NotTo(ContainElement(And(ContainSubstring("proven"), ContainSubstring(bad))))
		watch.Check()
		WaitForBuild(prod, "app", "A")
		Expect(imageRevisions(prod, "app")).To(Equal(2))

		By("moving that tag, as CI would on the notification")
		changeWatch(watch, func(spec *v1alpha1.ImageWatchSpec) { spec.Suspend = true })
		watch.WaitForReady()
		Registry.Push(stable, App{Build: "B"})
		policy := Kubectl("get", "imagewatch/follow", "--namespace", prod, "--output=yaml")
		Expect(Plugin(prod, policy, "preview", "--filename=-", "--insecure-registries", InsecureRegistries)).To(MatchRegexp(`Would roll to \S+` + short(good) + `\. It has no`))
		changeWatch(watch, func(spec *v1alpha1.ImageWatchSpec) { spec.Suspend = false })
		WaitForBuild(prod, "app", "B")
		Expect(Kubectl("get", "events", "--namespace", prod, "--field-selector=reason=Pulling", "--output=jsonpath={..message}")).
			To(And(ContainSubstring(good), Not(ContainSubstring(bad))))
	})

	It("is Stalled alike for an upstream that is absent and one that is not shared, and for a cycle", func() {
		staging, prod := NewNamespace(), NewNamespace()
		watch := imageWatch(prod, comesAfter(staging), sharesWith(staging))
		absent := watch.WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue)
		Expect(absent.Reason).To(Equal(v1alpha1.ReasonUpstreamUnavailable))

		upstream := imageWatch(staging)
		upstream.WaitForReady()
		watch.Check()
		Expect(watch.Condition(v1alpha1.ConditionStalled)).To(Equal(absent))
		changeWatch(upstream, sharesWith(prod))
		watch.WaitForReady()

		changeWatch(upstream, comesAfter(prod))
		for _, each := range []PolicyRef{watch, upstream} {
			Expect(each.WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue).Reason).To(Equal(v1alpha1.ReasonUpstreamCycle))
		}
		changeWatch(upstream, func(spec *v1alpha1.ImageWatchSpec) { spec.After = nil })
		watch.WaitForReady()
	})
})

var _ = acrossRestarts.Add("after delivers a proven build although staging has moved on to one that prod's signature check refuses",
	Label("image", "releases"), func(operator *Restarts) {
		staging, prod, ci := NewNamespace(), NewNamespace(), newSigner("3")
		ref := imagePushed(staging, "app:dev")
		Create(Deployment(staging, "app", ref, 1))
		Create(Deployment(prod, "app", ref, 1))
		upstream, watch := imageWatch(staging, sharesWith(prod)), imageWatch(prod, comesAfter(staging), ci.required, imageClosedWindow)
		imageWaitForCurrent(upstream, "app", "A")
		imageWaitForCurrent(watch, "app", "A")

		signed := Registry.Push(ref, App{Build: "B"})
		ci.sign(ref, signed)
		WaitForBuild(staging, "app", "B")
		readyAt := time.Now()
		awaitMessage(watch, v1alpha1.StateWaiting, short(signed), "for the window")
		Expect(time.Since(readyAt)).To(BeNumerically(">=", healthyFor))
		unsigned := Registry.Push(ref, App{Build: "C"})
		imageWaitForCurrent(upstream, "app", "C")

		operator.WhileStopped(func() { changeWatch(watch, func(spec *v1alpha1.ImageWatchSpec) { spec.Windows = nil }) })
		WaitForBuild(prod, "app", "B")
		awaitMessage(watch, v1alpha1.StateUnverified, short(unsigned), "has no signature")
		Expect(imageRevisions(prod, "app")).To(Equal(2))
	})
