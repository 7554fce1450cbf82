// This suite does what a new user does, outside the checkout: it clones HEAD, deploys the operator, and installs the plugin in both ways.
// `make test-neighbours` runs it on the oldest Kubernetes that is supported.
package clone_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/cluster/image"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

func TestClone(t *testing.T) { RunSuite(t, "Shipkeeper, from a clone") }

var _ = Describe("A clone of the repository", Ordered, func() {
	var clone, namespace string

	BeforeAll(func() {
		versions := Kubectl("version") + Kubectl("get", "nodes", "--output=jsonpath=Kubelet: {.items[0].status.nodeInfo.kubeletVersion}")
		AddReportEntry("Kubernetes", versions)
		// A program on PATH takes precedence over the release that was asked for.
		for _, component := range []string{"Server Version: v", "Kubelet: v"} {
			Expect(versions).To(ContainSubstring(component + os.Getenv("KUBERNETES_VERSION")))
		}
		clone, namespace = GinkgoT().TempDir(), NewNamespace()
		Run("git", "clone", "--quiet", "file://"+RepoPath(), clone)
	})

	It("deploys an operator in which each kind does its main job", func() {
		Run("make", "-C", clone, "build")
		ref := Registry.Ref("clone", "shipkeeper:dev")
		Registry.PushImage(ref, image.Operator(filepath.Join(clone, "bin", "manager")))
		Run("make", "-C", clone, "deploy", "IMG="+ref)
		Kubectl("set", "env", "--namespace", OperatorNamespace, "deployments", "--all", "SHIPKEEPER_INSECURE_REGISTRIES="+InsecureRegistries)
		Operator.WaitUntilReady()

		TaintNode(OperatorNamespace)
		ExpectJoiningNodeTainted(OperatorNamespace)
		DefaultRequests(namespace)
		first := StartCrashLoop(namespace)
		crashLoops := ApplyPolicy(v1alpha1.KindCrashLoopPolicy, namespace, `{workloads: {names: [broken]}, restartThreshold: 1, maxAttempts: 1}`)
		watch := FollowTag(Registry, namespace, "Pods")
		Expect(ReplacementOf(first, crashLoops).Spec.NodeName).NotTo(Equal(first.Spec.NodeName))

		Registry.Push(Registry.Ref(namespace, "web:dev"), App{Build: "bad", Script: CrashScript})
		watch.WaitForState("web", v1alpha1.StateRolledBack)
		WaitForBuild(namespace, "web", "2")
	})

	DescribeTable("gives a plugin that explains, freezes and previews", func(install func(into string)) {
		dir := GinkgoT().TempDir()
		install(dir)
		// PATH holds nothing of the checkout but kubectl, so kubectl can find only this plugin.
		plugin := func(args ...string) string {
			GinkgoHelper()
			kubectl := []string{"--chdir=" + dir, "PATH=" + dir, RepoPath("bin", "kubernetes", "kubectl"), "shipkeeper"}
			return Run("env", append(append(kubectl, args...), "--namespace", namespace)...)
		}
		Expect(plugin("why", "deploy/broken")).To(And(ContainSubstring("GaveUp"), ContainSubstring("Exit code: 1")))
		Expect(plugin("history")).To(And(ContainSubstring("DeliverImage"), ContainSubstring("RollBackImage"), ContainSubstring("RecoverPods")))

		plugin("freeze", "--reason", "a drill")
		Expect(Policy(v1alpha1.KindImageWatch, namespace, "test").Condition(v1alpha1.ConditionFrozen).Message).To(ContainSubstring("a drill"))
		plugin("unfreeze")

		manifest := PolicyYAML(v1alpha1.KindResourceDefaultPolicy, "test", "{containers: [{requests: {memory: 9Mi}}]}")
		Expect(os.WriteFile(filepath.Join(dir, "policy.yaml"), []byte(manifest), 0o600)).To(Succeed())
		Expect(plugin("preview", "-f", "policy.yaml")).To(MatchRegexp(`/web +WouldChange .*memory=9Mi`))
	},
		Entry("from go install", func(into string) {
			Run("env", "GOBIN="+into, "go", "install", "-C", clone, "./cmd/kubectl-shipkeeper")
		}),
		Entry("from its archive", func(into string) {
			Run("make", "-C", clone, "plugin-release", "VERSION=1.2.3", "PLUGIN_PLATFORMS=linux/"+runtime.GOARCH)
			Run("tar", "-xzf", filepath.Join(clone, "dist", "krew", "kubectl-shipkeeper_v1.2.3_linux_"+runtime.GOARCH+".tar.gz"), "-C", into)
		}),
	)
})
