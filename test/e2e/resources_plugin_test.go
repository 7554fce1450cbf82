package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = It("kubectl shipkeeper previews a rollout, prompts it, and tells why it happened", Label("resources", "plugin"), func() {
	ns := NewNamespace()
	watch := "---\n" + `{apiVersion: shipkeeper.dev/v1alpha1, kind: ImageWatch, metadata: {name: follow}, spec: {images: [{tags: [dev]}], interval: 1h}}`
	plugin := func(args ...string) string { return Plugin(ns, watch, args...) }
	image := Registry.Ref(ns, "app:dev")
	Registry.Push(image, App{Build: "1"})
	api := Create(Deployment(ns, "api", image, 1))
	WaitForRollout(ns, "api")
	Expect(plugin("preview", "-f", "-", "--insecure-registries", Registry.Host)).To(MatchRegexp(`/api +Current`))
	Registry.Push(image, App{Build: "2"})
	Expect(plugin("preview", "-f", "-", "--insecure-registries", Registry.Host)).To(MatchRegexp(`/api +WouldChange`))
	Expect(Reload(api).Generation).To(BeEquivalentTo(1))

	Registry.Push(image, App{Build: "1"})
	Apply(ns, watch)
	Policy(v1alpha1.KindImageWatch, ns, "follow").WaitForState("api", v1alpha1.StateCurrent)
	Registry.Push(image, App{Build: "3"})
	Expect(plugin("check", "deploy/api")).To(ContainSubstring("ImageWatch " + ns + "/follow"))
	WaitForBuild(ns, "api", "3")
	Eventually(plugin).WithArguments("why", "pod/"+Pods(ns, "api")[0].Name).Should(And(MatchRegexp(`/follow +Applies`), ContainSubstring("Delivering")))
})
