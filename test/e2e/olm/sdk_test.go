package olm_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/publish"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

func sdkSpecs() {
	It("builds a bundle and a catalog, from which OLM installs the operator", func() {
		project := NewProject()
		project.PushOperator()
		opmImage, catalogImage := Registry.Ref("sdk", "opm:test"), Registry.Ref("sdk", "catalog:dev")
		Registry.PushImage(opmImage, ImageSpec{
			User: "1001", Copy: map[string]string{"/bin/opm": tool("opm"), "/bin/grpc_health_probe": tool("grpc_health_probe")},
		})
		project.Make("bundle", "bundle-build", "catalog-build", "bundle-push", "catalog-push", "CHANNELS=stable,fast", "DEFAULT_CHANNEL=fast",
			"BUNDLE_IMG="+Registry.Ref("sdk", "bundle:dev"), "CATALOG_IMG="+catalogImage, "OPM_IMG="+opmImage)

		DeferCleanup(removeOLMInstall)
		DeferCleanup(dumpOLM)
		Expect(TryApply("", string(publish.Subscription(catalogImage, "fast")))).To(Succeed())
		Eventually(csvField(Release{Version: ProjectVersion}, ".status.phase")).Should(Equal("Succeeded"))
		ExpectVersion(Operator, ProjectVersion)
		DefaultRequests(NewNamespace())
	})
}
