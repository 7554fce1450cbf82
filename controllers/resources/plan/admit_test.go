package plan

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
)

var _ = Describe("Admitting a pod", func() {
	It("adds a later sidecar to the annotation", func() {
		d, pod := podDefaulter("cpu=100m", "memory=1Gi"), fixture.Pod(fixture.Container("app", "memory=1Mi", ""))
		d.admit(pod)
		pod.Spec.Containers = append(pod.Spec.Containers, fixture.Container("proxy", "", "memory=1Mi"))
		d.admit(pod)
		Expect(pod.Annotations[v1alpha1.DefaultedAnnotation]).To(MatchJSON(`[
			{"container": "app", "policy": "shop/defaults", "requests": {"cpu": "100m"}, "limits": {"memory": "1Gi"}},
			{"container": "proxy", "policy": "shop/defaults", "requests": {"cpu": "100m"}}]`))
	})

	It("removes a default limit when a later webhook raises the request above it", func() {
		d, pod := podDefaulter("cpu=100m memory=128Mi", "memory=512Mi"), fixture.Pod(fixture.Container("app", "", ""))
		d.admit(pod)
		pod.Spec.Containers[0].Resources.Requests = fixture.List("cpu=100m memory=1Gi")
		d.admit(pod)
		Expect(fixture.ValuesIn(pod.Spec)).To(Equal("app: requests cpu=100m memory=1Gi"))
		Expect(pod.Annotations[v1alpha1.DefaultedAnnotation]).NotTo(ContainSubstring("memory"))
	})

	It("keeps the values of a copied pod, although the policy has changed", func() {
		pod := fixture.Pod(fixture.Container("app", "", ""))
		podDefaulter("cpu=100m", "").admit(pod)
		podDefaulter("cpu=200m", "").admit(pod)
		Expect(fixture.ValuesIn(pod.Spec)).To(Equal("app: requests cpu=100m"))
	})

	DescribeTable("replaces an annotation that is not true", func(annotation string) {
		pod := fixture.Pod(fixture.Container("app", "memory=1Gi", ""))
		pod.Annotations = map[string]string{v1alpha1.DefaultedAnnotation: annotation}
		podDefaulter("cpu=1", "").admit(pod)
		Expect(pod.Annotations[v1alpha1.DefaultedAnnotation]).To(MatchJSON(`[{"container": "app", "policy": "shop/defaults", "requests": {"cpu": "1"}}]`))
	},
		Entry("not JSON", "{"),
		Entry("another amount", `[{"container": "app", "requests": {"memory": "2Gi"}}]`),
		Entry("another container", `[{"container": "gone", "requests": {"memory": "1Gi"}}]`),
		Entry("a huge exponent", `[{"container": "app", "requests": {"memory": "1e999999999"}}]`),
	)

	It("leaves the annotation out where there is no room for it", func() {
		pod := fixture.Pod(fixture.Container("app", "", ""))
		pod.Annotations = map[string]string{"a": strings.Repeat("x", apivalidation.TotalAnnotationSizeLimitB-10)}
		podDefaulter("cpu=1", "").admit(pod)
		Expect(fixture.ValuesIn(pod.Spec)).To(Equal("app: requests cpu=1"))
		Expect(apivalidation.ValidateAnnotationsSize(pod.Annotations)).To(Succeed())
	})
})
