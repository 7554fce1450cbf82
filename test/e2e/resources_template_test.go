package e2e_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("A default in a template", Label("resources"), func() {
	var ns, ref string
	BeforeEach(func() {
		ns = NewNamespace()
		ref = imagePushed(ns, "app:dev")
	})

	It("waits for a bad image to be rolled back, and is written then", func(ctx SpecContext) {
		app := Create(imageProbed(Deployment(ns, "app", ref, 1)))
		WaitForRollout(ns, "app")
		watch := imageWatch(ns)
		imageWaitForCurrent(watch, "app", "A")
		// While this quota exists, the bad image's pod is not created, so its rollout stays under way.
		quota := Create(&corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "no-surge"},
			Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")}},
		})
		Eventually(func() corev1.ResourceList { return Reload(quota).Status.Used }).Should(HaveKey(corev1.ResourcePods))
		Registry.Push(ref, imageBadApp)
		Eventually(imageRevisions).WithArguments(ns, "app").Should(Equal(2))

		policy := resourcesPolicy(ns, "writeTo: Template")
		Expect(policy.WaitForState("app", v1alpha1.StateQueued).Message).To(ContainSubstring("It waits for ImageWatch"))
		Expect(resourcesOf(Reload(app).Spec.Template.Spec)).To(Equal(resourcesUnset))

		Expect(K8s.Delete(ctx, quota)).To(Succeed())
		watch.WaitForState("app", v1alpha1.StateRolledBack)
		policy.WaitForState("app", v1alpha1.StateDefaulted)
		Expect(BuildOf(resourcesExpectRunning(ns, "app", resourcesDefaulted))).To(Equal("A"))
		Expect(watch.State("app")).To(Equal(v1alpha1.StateRolledBack))
	})

	It("stays, with the same pod, when a manifest with an empty annotations key is applied again", func() {
		spec, err := json.Marshal(PodTemplate("app", ref).Spec)
		Expect(err).NotTo(HaveOccurred())
		manifest := `
apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata:
      labels: {app: app}
      annotations:
    spec: ` + string(spec)
		Apply(ns, manifest)
		policy := resourcesPolicy(ns, "writeTo: Template")
		policy.WaitForState("app", v1alpha1.StateDefaulted)
		pod := resourcesExpectRunning(ns, "app", resourcesDefaulted)

		Apply(ns, manifest)
		WaitForRollout(ns, "app")
		policy.Check()
		Expect(policy.State("app")).To(Equal(v1alpha1.StateDefaulted))
		Expect(imagePodUIDs(ns, "app")).To(ConsistOf(pod.UID))
		Expect(imageRevisions(ns, "app")).To(Equal(2))
	})
})
