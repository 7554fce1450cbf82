// This suite publishes two releases with `make publish`, and installs them in every way that docs/install.md describes.
package install_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// Each install has the cluster to itself, so the suite runs in one process.
func TestInstall(t *testing.T) {
	RunSuite(t, "Shipkeeper's published releases", startOLM, publishReleases)
}

var _ = Describe("Shipkeeper", Serial, func() {
	AfterEach(func() {
		Expect(Kubectl("get", "customresourcedefinitions", "--output=name")).NotTo(ContainSubstring("monitoring.coreos.com"),
			"every install must work without the Prometheus CRDs")
	})
	Context("on OLM", Label("olm"), Ordered, olmSpecs)
	Context("from Helm", Label("helm"), Ordered, helmSpecs)
	Context("on a restricted cluster", Label("plain"), plainSpecs)
	Context("from the operator-sdk targets", Label("sdk"), Ordered, sdkSpecs)
})

// release is a published version, and the folder with what its users download.
type release struct{ version, distDir string }

// earlier is the last release, and current is this tree.
var earlier, current release

func (r release) file(format string) string {
	return filepath.Join(r.distDir, strings.ReplaceAll(format, "VERSION", r.version))
}

func (r release) csv() string { return "shipkeeper.v" + r.version }

func publishReleases() {
	checkout := RepoPath("bin", "last-release")
	text, err := os.ReadFile(filepath.Join(checkout, "VERSION"))
	Expect(err).NotTo(HaveOccurred(), "run `make install-tools` first")
	version := strings.TrimSpace(string(text))
	next := semver.MustParse(version)
	Expect(next.IncrementMinor()).To(Succeed())

	catalog := GinkgoT().TempDir()
	publish := func(checkout, version string) release {
		By("publishing " + version)
		published, platform := release{version, GinkgoT().TempDir()}, "linux/"+runtime.GOARCH
		run("make", "-C", checkout, "publish", "VERSION="+version, "IMAGE_TAG_BASE="+Registry.Ref("shipkeeper"),
			"PLATFORMS="+platform, "CATALOG_PLATFORMS="+platform, "CATALOG_DIR="+catalog, "DIST_DIR="+published.distDir)
		return published
	}
	earlier = publish(checkout, version)
	current = publish(RepoPath(), next.String())
}

// run returns what a program prints. KUBECONFIG names the test cluster.
func run(program string, arguments ...string) string {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*Patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, arguments...)
	command.Env = append(os.Environ(), "KUBECONFIG="+Cluster.Kubeconfig())
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	Expect(err).NotTo(HaveOccurred(), "%s %s:\n%s%s", program, strings.Join(arguments, " "), output, &stderr)
	return strings.TrimSpace(string(output))
}

// tool is the path of an Operator Framework program, which `make install-tools` has built.
func tool(name string) string {
	GinkgoHelper()
	return run(RepoPath("hack", "tools", "build.sh"), name)
}

// field returns a function that reads a JSONPath from an object, for Eventually.
func field(namespace, object, path string) func() (string, error) {
	return func() (string, error) {
		return TryKubectl("get", "--namespace", namespace, object, fmt.Sprintf("--output=jsonpath={%s}", path))
	}
}

// removeCRDs deletes the CRDs that an uninstall leaves, so that the next install starts on an empty cluster.
func removeCRDs() {
	Kubectl("delete", "customresourcedefinitions", "--selector=app.kubernetes.io/name=shipkeeper", "--timeout", Patience.String())
}

// expectRunning waits until the operator runs a published release, whose image is named by digest.
func expectRunning(operator OperatorDeployment, r release) {
	GinkgoHelper()
	expectVersion(operator, r.version)
	Expect(operator.Pods()).To(HaveEach(HaveField("Spec.Containers", HaveEach(HaveField("Image", ContainSubstring("@sha256:"))))))
}

func expectVersion(operator OperatorDeployment, version string) {
	GinkgoHelper()
	operator.WaitUntilReady()
	// OLM may roll the pods once more, and a pod that is starting has no log yet.
	Eventually(func() (string, error) {
		return TryKubectl("logs", "--namespace", operator.Namespace, "pod/"+operator.Leader())
	}).Should(ContainSubstring(`"version":%q`, version))
}

// expectHighlyAvailable checks that the replicas are on different nodes, and that a budget covers them.
func expectHighlyAvailable(operator OperatorDeployment) {
	GinkgoHelper()
	operator.WaitUntilReady()
	pods := operator.Pods()
	Expect(pods).To(HaveLen(DefaultReplicas))
	Expect(pods[0].Spec.NodeName).NotTo(Equal(pods[1].Spec.NodeName))
	Eventually(field(operator.Namespace, "poddisruptionbudget/"+operator.Name, ".status.disruptionsAllowed")).Should(Equal("1"))
}
