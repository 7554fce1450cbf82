package main_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("preview", func() {
	var ns string
	BeforeEach(func() { ns = server.NewNamespace() })

	It("works before the operator and its CRDs are installed, and writes nothing", func() {
		Expect(envtest.UninstallCRDs(server.Config, server.Env.CRDInstallOptions)).To(Succeed())
		DeferCleanup(func() {
			Expect(envtest.InstallCRDs(server.Config, server.Env.CRDInstallOptions)).Error().NotTo(HaveOccurred())
			Eventually(shipkeeper).WithArguments("status").Should(exit(0))
		})
		Eventually(kubectl).WithArguments("get crds -o name").Should(HaveField("Out", BeEmpty()))
		Eventually(shipkeeper).WithArguments("status").Should(failWith("install the operator first"))

		node, api := newNode(), deployment(ns, "api")
		server.Create(api)
		version := api.ResourceVersion
		Expect(shipkeeper("preview -f -",
			taintPolicy(apiserver.Namespace, "gpu", node, ""), defaultsPolicy(ns, "cpu", "writeTo: Template"),
			policy("CrashLoopPolicy", ns, "loops", ""), policy("ImageWatch", ns, "follow", "mode: Preview, images: [{tags: [latest]}]"),
		)).To(exit(0,
			`Node `+node.Name+` +WouldChange +Would add example.com/gpu:NoSchedule`,
			`ResourceDefaultPolicy `+ns+`/cpu: 1 matched: 1 WouldChange; would add requests of cpu=200m`,
			`Deployment `+ns+`/api +WouldChange +Would write into the template app: requests cpu=100m`,
			`CrashLoopPolicy `+ns+`/loops: 1 matched`,
			`ImageWatch `+ns+`/follow \(Preview, so it would only report\)`))
		server.Reload(api)
		Expect(api.ResourceVersion).To(Equal(version))
		Expect(taintsOf(node)).To(BeEmpty())
	})

	It("ranks a new policy after the stored ones, and keeps the rank of an edited one", func() {
		server.Create(deployment(ns, "api"))
		apply(defaultsPolicy(ns, "first", ""))
		Expect(shipkeeper("preview -f -", defaultsPolicy(ns, "second", ""))).To(exit(0, `Deployment \S+ +Superseded +\S+ `+ns+`/first`))
		apply(defaultsPolicy(ns, "second", ""))
		Expect(shipkeeper("preview -f -", defaultsPolicy(ns, "first", ""))).To(exit(0, `Deployment \S+ +WouldChange`))
	})

	It("names the stored policy that a new one would displace", func() {
		server.Create(deployment(ns, "api"))
		apply(defaultsPolicy(ns, "old", ""))
		Expect(shipkeeper("preview -f -", defaultsPolicy(ns, "new", "priority: 1"))).To(
			exit(0, `It takes precedence over ResourceDefaultPolicy `+ns+`/old on 1 of its targets`))
		Expect(shipkeeper("preview -f -", defaultsPolicy(ns, "new", "")).Out).NotTo(ContainSubstring("precedence over"))
	})

	It("exits with 1 for a policy that would stall, and finds the admin namespaces in the operator's Deployment", func() {
		gpu := taintPolicy(ns, "gpu", newNode(), "")
		Expect(shipkeeper("preview -f -", gpu)).To(And(exit(1, `.* would be Stalled: .* only in an admin namespace`), haveStderr("--admin-namespaces")))
		Expect(shipkeeper("preview -f - --admin-namespaces "+ns, gpu)).To(exit(0, `Node \S+ +WouldChange`))

		operator := deployment(apiserver.Namespace, "manager")
		operator.Labels = map[string]string{"app.kubernetes.io/name": "shipkeeper"}
		operator.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "SHIPKEEPER_ADMIN_NAMESPACES", Value: ns}}
		server.Create(operator)
		Expect(shipkeeper("preview -f -", gpu)).To(exit(0, `Node \S+ +WouldChange`))
	})

	It("needs only a tenant's rights, and says what it could not see", func() {
		server.Create(deployment(ns, "api"))
		tenant := asTenant(ns)
		Expect(shipkeeper("preview -o yaml -f -"+tenant, defaultsPolicy("", "cpu", ""), policy("CrashLoopPolicy", "", "loops", ""))).To(And(
			exit(0, ` +state: WouldChange`, `unseen:\n- the policies in admin namespace shipkeeper-system`), haveStderr("You may not read")))
		Expect(shipkeeper("preview -f -"+tenant, defaultsPolicy("other", "cpu", ""))).To(failWith("its namespace is other"))
		Expect(shipkeeper("preview -f - --as "+ns, defaultsPolicy("default", "cpu", ""))).To(exit(2, `.* could not be evaluated: .*forbidden`))
	})

	It("reads a folder, and skips what is not a policy", func() {
		folder := GinkgoT().TempDir()
		for name, content := range map[string]string{
			"a.yml": defaultsPolicy(ns, "a", ""), "b.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}", "kustomization.yaml": "resources: []", "README.md": "Read me",
		} {
			Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600)).To(Succeed())
		}
		Expect(shipkeeper("preview -f " + folder)).To(And(exit(0, `ResourceDefaultPolicy \S+/a: Nothing matches`), haveStderr(`skipped ConfigMap "b"`)))
	})

	It("accepts the samples", func() {
		Expect(shipkeeper("preview -n " + apiserver.Namespace + " -f " + apiserver.RepoPath("config", "samples"))).To(
			exit(0, "TaintPolicy", "ResourceDefaultPolicy", "ImageWatch", "CrashLoopPolicy"))
	})

	DescribeTable("refuses", func(input, message string) {
		Expect(shipkeeper("preview -f -", input)).To(And(failWith(message), HaveField("Out", BeEmpty())))
	},
		Entry("a misspelt field", defaultsPolicy("", "a", "priorty: 1"), `stdin:1: ResourceDefaultPolicy "a" is invalid:`+"\n"+`  unknown field "spec.priorty"`),
		Entry("one policy twice", defaultsPolicy("", "a", "")+"---\n"+defaultsPolicy("", "a", ""), "is also at stdin:1"),
		Entry("empty metadata", "apiVersion: shipkeeper.dev/v1alpha1\nkind: CrashLoopPolicy\nmetadata:\n", "is invalid:\n  metadata.name: Required"),
		Entry("no policy", "# nothing\n", "the input holds no policy"),
	)
})
