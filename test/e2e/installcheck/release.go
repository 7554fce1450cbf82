// Package installcheck holds what the install suite and the OLM suite share: the two releases that they install, and the checks
// that an install works and that an upgrade loses nothing. It is meant to be dot-imported, and touches only the test cluster,
// its registry and temporary directories.
package installcheck

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/blang/semver/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// Release is a version whose images are in the cluster's registry.
type Release struct {
	Version string
	// DistDir holds the files that users of the release download.
	DistDir string
	// ImagePrefix is how the reference of its operator's image starts.
	ImagePrefix string
}

// Earlier is the last release, and Current is this tree. PrepareReleases sets them.
var Earlier, Current Release

// File returns the path of a file in DistDir. It replaces the word VERSION in the name.
func (r Release) File(name string) string {
	return filepath.Join(r.DistDir, strings.ReplaceAll(name, "VERSION", r.Version))
}

// PrepareReleases calls push for the checkout of the last release and then for this one, and sets Earlier and Current.
// push returns the release's ImagePrefix. It passes makeVariables to make, which then writes the release's files to DistDir.
func PrepareReleases(push func(checkout, version string, makeVariables ...string) (imagePrefix string)) {
	lastCheckout := RepoPath("bin", "last-release")
	text, err := os.ReadFile(filepath.Join(lastCheckout, "VERSION"))
	Expect(err).NotTo(HaveOccurred(), "run `make last-release` first")
	lastVersion := strings.TrimSpace(string(text))
	next := semver.MustParse(lastVersion)
	Expect(next.IncrementMinor()).To(Succeed())

	prepare := func(checkout, version string) Release {
		By("pushing release " + version)
		distDir := GinkgoT().TempDir()
		prefix := push(checkout, version, "VERSION="+version, "IMAGE_TAG_BASE="+Registry.Ref("shipkeeper"), "DIST_DIR="+distDir)
		return Release{Version: version, DistDir: distDir, ImagePrefix: prefix}
	}
	Earlier = prepare(lastCheckout, lastVersion)
	Current = prepare(RepoPath(), next.String())
}

// RemoveCRDs deletes the CRDs that an uninstall leaves, so that the next install starts on an empty cluster.
func RemoveCRDs() {
	Kubectl("delete", "customresourcedefinitions", "--selector=app.kubernetes.io/name=shipkeeper", "--timeout", Patience.String())
}

// ExpectRunning waits until the operator runs a release.
func ExpectRunning(operator OperatorDeployment, r Release) {
	GinkgoHelper()
	ExpectVersion(operator, r.Version)
	Expect(operator.Pods()).To(HaveEach(HaveField("Spec.Containers", HaveEach(HaveField("Image", HavePrefix(r.ImagePrefix))))))
}

// ExpectVersion waits until the leader has logged its version.
func ExpectVersion(operator OperatorDeployment, version string) {
	GinkgoHelper()
	operator.WaitUntilReady()
	// OLM may roll the pods once more, and a pod that is starting has no log yet.
	Eventually(func() (string, error) {
		return TryKubectl("logs", "--namespace", operator.Namespace, "pod/"+operator.Leader())
	}).Should(ContainSubstring(`"version":%q`, version))
}

// ExpectHighlyAvailable checks that the replicas are on different nodes, and that a budget covers them.
func ExpectHighlyAvailable(operator OperatorDeployment) {
	GinkgoHelper()
	operator.WaitUntilReady()
	pods := operator.Pods()
	Expect(pods).To(HaveLen(DefaultReplicas))
	Expect(pods[0].Spec.NodeName).NotTo(Equal(pods[1].Spec.NodeName))
	Eventually(Field(operator.Namespace, "poddisruptionbudget/"+operator.Name, ".status.disruptionsAllowed")).Should(Equal("1"))
}

// ExpectNoPrometheusCRDs shows that an install has worked without the Prometheus Operator's CRDs.
func ExpectNoPrometheusCRDs() {
	GinkgoHelper()
	Expect(Kubectl("get", "customresourcedefinitions", "--output=name")).NotTo(ContainSubstring("monitoring.coreos.com"))
}
