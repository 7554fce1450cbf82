// This suite publishes the last release and this tree with `make publish`, and installs them through a real OLM.
package olm_test

import (
	"runtime"
	"testing"

	. "github.com/onsi/ginkgo/v2"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

// Each install has the cluster to itself, so the suite runs in one process.
func TestOLM(t *testing.T) {
	RunSuite(t, "Shipkeeper on OLM", startOLM, publishReleases)
}

var _ = Describe("Shipkeeper", Serial, func() {
	AfterEach(ExpectNoPrometheusCRDs)
	Context("from the published catalog", Label("published"), Ordered, olmSpecs)
	Context("from the operator-sdk targets", Label("sdk"), sdkSpecs)
})

func publishReleases() {
	catalog, platform := GinkgoT().TempDir(), "linux/"+runtime.GOARCH
	PrepareReleases(func(checkout, _ string, makeVariables ...string) string {
		Run("make", append([]string{"-C", checkout, "publish", "PLATFORMS=" + platform, "CATALOG_PLATFORMS=" + platform, "CATALOG_DIR=" + catalog},
			makeVariables...)...)
		return Registry.Ref("shipkeeper") + "@sha256:"
	})
}

func csvName(r Release) string { return "shipkeeper.v" + r.Version }

// tool is the path of an Operator Framework program, which `make olm-tools` has built.
func tool(name string) string {
	GinkgoHelper()
	return Run(RepoPath("hack", "tools", "build.sh"), name)
}
