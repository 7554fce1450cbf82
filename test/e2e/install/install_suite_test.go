// This suite installs the last release and this tree in each way that docs/install.md describes, except through OLM.
package install_test

import (
	"runtime"
	"testing"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/publish"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

// Each install has the cluster to itself, so the suite runs in one process.
func TestInstall(t *testing.T) {
	RunSuite(t, "Shipkeeper's installs", func() { PrepareReleases(pushOperator) })
}

var _ = Describe("Shipkeeper", Serial, func() {
	AfterEach(ExpectNoPrometheusCRDs)
	Context("from Helm", Label("helm"), Ordered, helmSpecs)
	Context("on a restricted cluster", Label("plain"), plainSpecs)
	Context("from the operator-sdk targets", Label("sdk"), Ordered, sdkSpecs)
})

// pushOperator builds the operator's image as `make publish` does, and writes the single YAML file and the chart's package.
// The OLM suite runs the whole target.
func pushOperator(checkout, version string, makeVariables ...string) string {
	publisher := publish.Publisher{
		Version: semver.MustParse(version), Platforms: []v1.Platform{{OS: "linux", Architecture: runtime.GOARCH}},
		Programs: publish.Checkout{Dir: checkout, Version: version, Log: GinkgoWriter},
	}
	index, err := publisher.OperatorImage(GinkgoT().Context())
	Expect(err).NotTo(HaveOccurred())
	image := Registry.Ref("shipkeeper:v" + version)
	Expect(remote.WriteIndex(parseImage(image), index, registryOptions()...)).To(Succeed())
	Run("make", append([]string{"-C", checkout, "installer", "chart-package"}, makeVariables...)...)
	return image
}

func parseImage(image string) name.Reference {
	GinkgoHelper()
	reference, err := name.ParseReference(image, name.Insecure)
	Expect(err).NotTo(HaveOccurred())
	return reference
}

func registryOptions() []remote.Option {
	GinkgoHelper()
	options, err := Registry.Remote(GinkgoT().Context())
	Expect(err).NotTo(HaveOccurred())
	return options
}
