package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = It("The plugin says which version runs, goes back three builds and stays, and exports for kustomize", Label("image", "releases"), SpecPriority(2),
	func(ctx SpecContext) {
		namespace := NewNamespace()
		ref, digests := Registry.Ref(namespace, "app:dev"), map[string]string{}
		push := func(version string) {
			spec := App{Build: version}.Spec()
			spec.Labels = map[string]string{"org.opencontainers.image.version": version, "org.opencontainers.image.revision": namespace + "-" + version}
			digests[version] = Registry.PushImage(ref, spec)
		}
		images := func(args ...string) string {
			return Plugin(namespace, "", append([]string{"images", "--insecure-registries", InsecureRegistries}, args...)...)
		}
		row := func(state, version string) OmegaMatcher {
			return MatchRegexp(`(?m)^Deployment %[1]s/app +%[2]s +\S+/app +dev +%[3]s +%[4]s +%[1]s-%[4]s$`, namespace, state, short(digests[version]), version)
		}
		push("v1")
		manifest := Deployment(namespace, "app", ref, 1)
		Create(manifest.DeepCopy())
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "v1")
		for _, version := range []string{"v2", "v3", "v4"} {
			push(version)
			watch.Check()
			imageWaitForCurrent(watch, "app", version)
		}
		Expect(images()).To(And(row("Running", "v4"), Not(ContainSubstring("Earlier"))))
		Expect(images("deploy/app")).To(And(row("Running", "v4"), row("Earlier", "v3"), row("Earlier", "v2"), row("Earlier", "v1")))
		Expect(Kubectl("rollout", "history", "deployment/app", "--namespace", namespace)).To(MatchRegexp(
			`(?m)^2 +Shipkeeper delivered %[1]s@%[2]s\n3 +Shipkeeper delivered %[1]s@%[3]s\n4 +Shipkeeper delivered %[1]s@%[4]s$`, ref, digests["v2"], digests["v3"], digests["v4"]))

		By("going back, and pushing again")
		Plugin(namespace, "", "hold", "deploy/app", "--at", short(digests["v1"]))
		WaitForBuild(namespace, "app", "v1")
		push("v5")
		awaitMessage(watch, v1alpha1.StateHeld, "held on "+ref+"@"+short(digests["v1"]), short(digests["v5"])+" waits")
		imageExpectNoRollout(watch, manifest.DeepCopy())
		WaitForBuild(namespace, "app", "v1")
		Expect(images()).To(And(row("Held", "v1"), row("Waiting", "v5")))
		Expect(historyLines(namespace, "deploy/app")).To(ContainElement("app DeliverImage Held Succeeded"))

		By("building the export")
		dir := GinkgoT().TempDir()
		manifest.APIVersion, manifest.Kind = "apps/v1", "Deployment"
		encoded, err := yaml.Marshal(manifest)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(filepath.Join(dir, "app.yaml"), encoded, 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte("resources: [app.yaml]\n"+Plugin(namespace, "", "export")), 0o600)).To(Succeed())
		Expect(exec.CommandContext(ctx, "kustomize", "build", dir).CombinedOutput()).To(ContainSubstring("image: %s@%s\n", ref, digests["v1"]))

		Plugin(namespace, "", "unhold", "deploy/app")
		WaitForBuild(namespace, "app", "v5")
	})
