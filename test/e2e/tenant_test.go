package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("A tenant with edit", Label("freeze", "image"), func() {
	var ns string
	asTenant := func(args ...string) string { return Plugin(ns, "", append(args, "--as=tenant")...) }
	BeforeEach(func() {
		ns = NewNamespace()
		Kubectl("create", "rolebinding", "tenant", "--namespace", ns, "--clusterrole=edit", "--user=tenant")
	})

	It("cannot get around a mandatory release window, sees why, and can freeze only its own namespace", func() {
		ref := imagePushed(ns, "api:dev")
		api, web := Deployment(ns, "api", ref, 1), Deployment(ns, "web", ref, 1)
		api.Annotations = map[string]string{v1alpha1.IgnoreKey: "true"}
		api.Spec.MinReadySeconds, web.Spec.MinReadySeconds = 1, 1
		Create(api)
		Create(web)
		platform := imageWatch(OperatorNamespace, imageClosedWindow, func(spec *v1alpha1.ImageWatchSpec) {
			spec.Mandatory, spec.NamespaceSelector = true, &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: ns}}
		})
		own := imageWatch(ns, func(spec *v1alpha1.ImageWatchSpec) { spec.Priority = 100 })
		for _, name := range []string{"api", "web"} {
			platform.WaitForState(name, v1alpha1.StateCurrent)
		}
		own.WaitForState("web", v1alpha1.StateSuperseded)

		Registry.Push(ref, App{Build: "B"})
		for _, name := range []string{"api", "web"} {
			Eventually(asTenant).WithArguments("why", "deploy/"+name).Should(MatchRegexp(`shipkeeper-system/follow +Applies +Waiting .*waits for the window`))
			Expect(imageRevisions(ns, name)).To(Equal(1))
		}
		Expect(asTenant("status")).To(MatchRegexp(`\APOLICY.*\n(ImageWatch \S+ +Enforce +Healthy .*\n){2}\s*\z`))
		Expect(asTenant("why", "deploy/web")).NotTo(MatchRegexp("may not|No operator|incomplete"))

		Expect(asTenant("freeze")).To(ContainSubstring("Froze namespace " + ns + " by tenant with no end\nPolicies that show it: 2"))
		output, code := TryPlugin(ns, "", "freeze", "-A", "--as=tenant")
		Expect(code).To(Equal(2), output)
		Expect(asTenant("unfreeze")).To(Equal("Ended the freeze of namespace " + ns + "\n"))
	})

	It("sees a rollout fail although its policy is suspended", func() {
		watch, _, crash := deployUntilBadBuild(ns, func() PolicyRef { return imageWatch(ns) })
		Kubectl("patch", "imagewatch", watch.Name, "--namespace", ns, "--type=merge", `--patch={"spec": {"suspend": true}}`)
		Eventually(watch.Condition).WithArguments(v1alpha1.ConditionReady).Should(HaveField("Reason", v1alpha1.ReasonSuspended))
		crash()
		Expect(watch.WaitForState("api", v1alpha1.StateFailed).Cause).To(Equal(v1alpha1.CauseCrashing))
		output, code := TryPlugin(ns, "", "status", "--as=tenant")
		Expect(code).To(Equal(1), output)
		Expect(output).To(MatchRegexp("Suspended +Degraded .*so it does not roll back"))
	})
})
