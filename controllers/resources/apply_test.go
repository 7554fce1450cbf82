package resources

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("A manifest that is applied over written defaults", func() {
	var (
		p *v1alpha1.ResourceDefaultPolicy
		d *appsv1.Deployment
	)
	BeforeEach(func() {
		startOperator(apiserver.NoWebhook)
		p = apply(server.NewNamespace(), "defaults", fixture.TemplateRules)
		d = fixture.Deployment(p.Namespace, "api", 1)
	})
	// applyManifest takes a line for the template's metadata and one for its container.
	applyManifest := func(inMetadata, inContainer string, flags ...string) {
		GinkgoHelper()
		output, err := server.Kubectl(fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata:
      labels: {app: api}
      %s
    spec:
      containers:
      - name: app
        image: registry.example/app:1
        %s
`, inMetadata, inContainer), append([]string{"apply", "--namespace", p.Namespace, "--filename", "-"}, flags...)...)
		Expect(err).NotTo(HaveOccurred(), output)
	}
	asHelm := []string{"--server-side", "--field-manager=helm"}

	DescribeTable("leaves the template as it is", func(inMetadata, inContainer string, flags []string) {
		applyManifest(inMetadata, inContainer, flags...)
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
		finishRollout(d)
		expectTarget(p, "api", v1alpha1.StateDefaulted, fixture.Values)
		written := d.Spec.Template.DeepCopy()
		for range patchesBeforeGivingUp + 1 {
			applyManifest(inMetadata, inContainer, flags...)
			finishRollout(d)
			Expect(d.Spec.Template).To(Equal(*written))
			server.Check(p)
		}
		expectTarget(p, "api", v1alpha1.StateDefaulted, fixture.Values)
	},
		Entry("with nothing after annotations:", "annotations:", "", nil),
		Entry("with resources: {}", "", "resources: {}", nil),
		Entry("server-side, with nothing after annotations:, and resources: {}", "annotations:", "resources: {}", asHelm),
		Entry("server-side, with nothing after resources:", "", "resources:", asHelm),
	)

	It("causes no second patch and no wrong status by removing the template's annotations", func() {
		applyManifest("", "")
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
		applyManifest("annotations:", "")
		server.Check(p)
		expectTarget(p, "api", v1alpha1.StateAwaitingRestart, "It is rolling out "+fixture.Values)
		finishRollout(d)
		expectTarget(p, "api", v1alpha1.StateDefaulted, fixture.Values)
		server.Reload(d)
		Expect(d.Spec.Template.Annotations).To(BeEmpty())
	})

	It("is named as a cause if it removes the values each time, and the patch is not repeated", func() {
		for range patchesBeforeGivingUp {
			applyManifest("", "resources:")
			Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
		}
		applyManifest("", "resources:")
		expectTarget(p, "api", v1alpha1.StateConflict, `nothing after "resources:"`)
		Expect(inTemplate(d)).To(BeEmpty())
	})

	It("can set values of its own server-side, with no conflict", func() {
		applyManifest("", "resources: {}", asHelm...)
		expectTarget(p, "api", v1alpha1.StateAwaitingRestart, fixture.Values)
		applyManifest("", "resources: {limits: {memory: 1Gi}}", asHelm...)
		server.Check(p)
		Expect(inTemplate(d)).To(Equal("app: requests cpu=100m memory=128Mi, limits memory=1Gi"))
	})
})
