package neighbours_test

import (
	"fmt"
	"os"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// tool applies a manifest to a namespace.
type tool func(namespace, manifest string)

func run(stdin string, argv ...string) string {
	GinkgoHelper()
	command := Cluster.Command(GinkgoT().Context(), argv[0], argv[1:]...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

// flux syncs twice. If the second sync found a difference, Flux would correct it at every interval.
func flux(_, manifest string) {
	GinkgoHelper()
	run(manifest, "flux-apply")
	Expect(run(manifest, "flux-apply")).To(HaveSuffix("/app unchanged\n"))
}

// helm makes a server-side apply, and fails on a conflict.
func helm(namespace, manifest string) {
	GinkgoHelper()
	chart := GinkgoT().TempDir()
	Expect(os.CopyFS(chart, fstest.MapFS{
		"Chart.yaml": {Data: []byte("{apiVersion: v2, name: app, version: 1.0.0}")}, "templates/app.yaml": {Data: []byte(manifest)},
	})).To(Succeed())
	run("", "helm", "upgrade", "--install", "--server-side=true", "--namespace", namespace, "app", chart)
}

var _ = DescribeTableSubtree("Shipkeeper with", Label("gitops"), func(apply tool) {
	var a *app
	var template string
	var release int
	sync := func() {
		GinkgoHelper()
		apply(a.namespace, fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %s, name: app, labels: {release: r%d}}
spec: {replicas: 1, minReadySeconds: 3, selector: {matchLabels: {app: app}}, template: %s}`, a.namespace, release, template))
	}
	// expectNoChange syncs the same manifest, and then upgrades to one that differs outside the template.
	expectNoChange := func(build string, state v1alpha1.State) {
		GinkgoHelper()
		a.expect(build, state)
		WaitForRollout(a.namespace, "app")
		snapshot := func() []string {
			return []string{a.field("deployment/app", ".spec")(), string(Pods(a.namespace, "app")[0].UID), string(a.watch.State("app"))}
		}
		before := snapshot()
		sync()
		release++
		sync()
		Expect(a.field("deployment/app", ".metadata.labels.release")()).To(Equal(fmt.Sprint("r", release)))
		a.watch.Check()
		Consistently(snapshot, "3s", "1s").Should(Equal(before))
	}

	BeforeEach(func() {
		a = newApp()
		template = a.template()
		sync()
	})

	It("keeps a delivery, a rollback and an undo", func() {
		a.follow("")
		a.push("B")
		expectNoChange("B", v1alpha1.StateCurrent)

		Registry.Push(a.image, badApp)
		a.watch.WaitForState("app", v1alpha1.StateRolledBack)
		expectNoChange("B", v1alpha1.StateRolledBack)

		By("upgrading the template, whose new pods still do not get the bad build")
		template = strings.Replace(template, `"name":"app"`, `"name":"app","env":[{"name":"NEW","value":"yes"}]`, 1)
		sync()
		WaitForRollout(a.namespace, "app")
		a.expect("B", v1alpha1.StateRolledBack)
		Expect(Pods(a.namespace, "app")[0].Spec.Containers[0].Env).To(HaveLen(1))

		a.push("C")
		a.expect("C", v1alpha1.StateCurrent)
		a.kubectl("rollout", "undo", "deployment/app")
		expectNoChange("B", v1alpha1.StateReverted)
	})

	It("keeps a hold and a freeze", func() {
		a.follow("")
		held := a.push("B")
		a.expect("B", v1alpha1.StateCurrent)
		a.push("C")
		a.expect("C", v1alpha1.StateCurrent)
		Plugin(a.namespace, "", "hold", "deploy/app", "--at", held)
		expectNoChange("B", v1alpha1.StateHeld)

		Plugin(a.namespace, "", "freeze")
		Plugin(a.namespace, "", "unhold", "deploy/app")
		expectNoChange("B", v1alpha1.StateWaiting)
		Plugin(a.namespace, "", "unfreeze")
		a.expect("C", v1alpha1.StateCurrent)
	})

	It("starts no fight over what writeTo: Template wrote", func() {
		Apply(a.namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata: {name: defaults}
spec: {writeTo: Template, containers: [{requests: {cpu: 7m}}]}`)
		container := func(field string) func() string {
			return a.field("deployment/app", ".spec.template.spec.containers[0]."+field)
		}
		Eventually(container("resources.requests.cpu")).Should(Equal("7m"))
		WaitForRollout(a.namespace, "app")
		a.follow("writeTo: Template")
		digest := a.push("B")
		a.expect("B", v1alpha1.StateCurrent)
		Expect(container("image")()).To(HaveSuffix(digest))

		sync()
		WaitForRollout(a.namespace, "app")
		a.watch.Check()
		Consistently(container("image"), "12s", "2s").Should(Equal(a.image))
		WaitForBuild(a.namespace, "app", "B")
		Expect(container("resources.requests.cpu")()).To(Equal("7m"))
	})
},
	Entry("Flux", tool(flux)),
	Entry("Helm 4", tool(helm)),
)
