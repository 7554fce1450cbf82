package install_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/oci"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

// sdkSpecs follows the tutorial of an operator-sdk project. The OLM suite goes on to the catalog.
func sdkSpecs() {
	var project *Project
	installed := func(kinds string) string {
		return Kubectl("get", kinds, "--selector=app.kubernetes.io/name=shipkeeper", "--output=name")
	}

	BeforeAll(func() {
		project = NewProject()
	})

	It("installs the CRDs, runs the operator outside the cluster, and uninstalls the CRDs", func() {
		DeferCleanup(RemoveCRDs)
		project.Make("install")
		Expect(strings.Fields(installed("customresourcedefinitions"))).To(HaveLen(5))
		Kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all", "--timeout", Patience.String())

		adminNamespace := NewNamespace()
		operator := exec.CommandContext(GinkgoT().Context(), "make", project.MakeArguments("run", "ARGS=--namespace="+adminNamespace)...)
		operator.Stdout, operator.Stderr = GinkgoWriter, GinkgoWriter
		// make starts go, which starts the operator, so the whole process group has to be stopped.
		operator.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		operator.Cancel = func() error { return syscall.Kill(-operator.Process.Pid, syscall.SIGKILL) }
		Expect(operator.Start()).To(Succeed())
		TaintNode(adminNamespace)
		RemoveTaints()
		Expect(operator.Cancel()).To(Succeed())
		Expect(operator.Wait()).To(MatchError(ContainSubstring("killed")))

		project.Make("uninstall")
		Expect(installed("customresourcedefinitions")).To(BeEmpty())
		project.Make("uninstall", "ignore-not-found=true")
	})

	It("builds the Dockerfile, deploys the image without changing a file, and undeploys it", func() {
		project.PushOperator()
		DeferCleanup(func() { project.Make("undeploy", "ignore-not-found=true") })
		project.Make("deploy")
		ExpectVersion(Operator, ProjectVersion)
		Expect(Operator.Pods()).To(HaveEach(HaveField("Spec.Containers", ConsistOf(HaveField("Image", project.Image)))))
		DefaultRequests(NewNamespace())

		project.Make("undeploy")
		Expect(installed("namespaces,customresourcedefinitions,clusterroles,clusterrolebindings,mutatingwebhookconfigurations")).To(BeEmpty())
		Expect(Run("git", "-C", project.Dir, "ls-files", "--modified", "--others", "--exclude-standard")).To(BeEmpty())
	})

	It("generates a bundle for that image, and builds it with bundle.Dockerfile", func() {
		bundleImage := Registry.Ref("sdk", "bundle:dev")
		project.Make("bundle", "bundle-build", "bundle-push", "CHANNELS=stable,fast", "DEFAULT_CHANNEL=fast", "BUNDLE_IMG="+bundleImage)

		pulled, err := remote.Image(parseImage(bundleImage), registryOptions()...)
		Expect(err).NotTo(HaveOccurred())
		files, err := oci.Extract(pulled)
		Expect(err).NotTo(HaveOccurred())
		Expect(tree.Read(filepath.Join(project.Dir, bundle.Dir))).To(BeComparableTo(files))
		Expect(bundle.CSV(files)).To(And(
			HaveField("Name", "shipkeeper.v"+ProjectVersion), HaveField("Spec.RelatedImages", ConsistOf(HaveField("Image", project.Image)))))
		Expect(bundle.Channels(files)).To(Equal(source.Channels{Names: []string{"stable", "fast"}, Default: "fast"}))

		config, err := pulled.ConfigFile()
		Expect(err).NotTo(HaveOccurred())
		annotations, err := bundle.Annotations(files)
		Expect(err).NotTo(HaveOccurred())
		for key, value := range annotations {
			Expect(config.Config.Labels).To(HaveKeyWithValue(key, value))
		}
	})
}
