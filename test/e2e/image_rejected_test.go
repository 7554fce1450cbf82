package e2e_test

import (
	"os/exec"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("ImageWatch after a rollback", Label("image"), func() {
	var namespace, ref string
	BeforeEach(func() {
		namespace = NewNamespace()
		ref = Registry.Ref(namespace, "app:dev")
	})

	It("starts pods from their node's copy of a pruned build, and says so where there is none", func(ctx SpecContext) {
		good := Registry.Push(ref, App{Build: "A"})
		app := Create(imagePullAlways(imageProbed(Deployment(namespace, "app", ref, 1))))
		WaitForRollout(namespace, "app")
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		Registry.Push(ref, imageBadApp)
		Registry.DeleteManifest(ref, good)
		watch.WaitForState("app", v1alpha1.StateRolledBack)
		watch.Check()

		deleted := Pods(namespace, "app")[0]
		Expect(K8s.Delete(ctx, &deleted)).To(Succeed())
		WaitForBuild(namespace, "app", "A")
		watch.WaitForState("app", v1alpha1.StateRolledBack)

		By("moving the workload to a node that never ran the build")
		other := Nodes[slices.IndexFunc(Nodes, func(node string) bool { return node != deleted.Spec.NodeName })]
		Change(app, func() { app.Spec.Template.Spec.NodeSelector = map[string]string{corev1.LabelHostname: other} })
		Expect(watch.WaitForState("app", v1alpha1.StateFailed).Message).To(ContainSubstring("no copy to use on node " + other))
		Expect(Pods(namespace, "app")).To(ConsistOf(WithTransform(BuildOf, Equal("A")), WithTransform(BuildOf, BeEmpty())))

		Registry.Push(ref, App{Build: "C"})
		WaitForBuild(namespace, "app", "C")
	})

	It("warns when the policy is deleted, and has cleanup write the good build", func(ctx SpecContext) {
		plugin, good := RepoPath("bin", "kubectl-shipkeeper"), Registry.Push(ref, App{Build: "A"})
		app := Create(imagePullAlways(imageProbed(Deployment(namespace, "app", ref, 1))))
		WaitForRollout(namespace, "app")
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		Registry.Push(ref, imageBadApp)
		watch.WaitForState("app", v1alpha1.StateRolledBack)

		Expect(K8s.Delete(ctx, watch.Get())).To(Succeed())
		Eventually(EventsOf).WithArguments(namespace, "app").Should(ContainElement(And(HavePrefix("NotFollowed: "), ContainSubstring("which was rejected"))))
		Kubectl("create", "rolebinding", "tenant", "--namespace", namespace, "--clusterrole=edit", "--user=tenant")
		Eventually(func() (string, error) {
			output, err := exec.CommandContext(ctx, plugin, "cleanup", "--yes", "--as=tenant", "--namespace", namespace,
				"--kubeconfig", Cluster.Kubeconfig(), "--cache-dir", GinkgoT().TempDir()).CombinedOutput()
			return string(output), err
		}).Should(ContainSubstring("Pinned 1 of 1"))
		Expect(Reload(app).Spec.Template.Spec.Containers[0].Image).To(Equal(ref + "@" + good))
		WaitForRollout(namespace, "app")
		WaitForBuild(namespace, "app", "A")
	})

	It("replaces a pod that pulls the rejected build when its container restarts", func() {
		Registry.Push(ref, App{Build: "A"})
		Create(imagePullAlways(imageProbed(Deployment(namespace, "app", ref, 1))))
		WaitForRollout(namespace, "app")
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		Registry.Push(ref, imageBadApp)
		watch.WaitForState("app", v1alpha1.StateRolledBack)

		restarted := Pods(namespace, "app")[0]
		Expect(Cluster.KillContainer(restarted.Status.ContainerStatuses[0].ContainerID)).To(Succeed())
		Eventually(EventsOf).WithArguments(namespace, "app").Should(ContainElement(And(HavePrefix("PodReplaced: "), ContainSubstring(restarted.Name))))
		WaitForBuild(namespace, "app", "A")
	})
})
