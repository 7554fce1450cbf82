package e2e_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("An ImageWatch with a typo in its podSelector", Label("image"), func() {
	It("is Stalled, keeps a rejected image out of new pods, and keeps its record", func(ctx context.Context) {
		namespace := NewNamespace()
		ref := imagePushed(namespace, "app:dev")
		app := Create(imagePullAlways(imageProbed(Deployment(namespace, "app", ref, 1))))
		WaitForRollout(namespace, "app")
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		bad := Registry.Push(ref, imageBadApp)
		watch.WaitForState("app", v1alpha1.StateRolledBack)
		WaitForBuild(namespace, "app", "A")
		generation := Reload(app).Generation

		policy := watch.Get().(*v1alpha1.ImageWatch)
		selectWith := func(operator metav1.LabelSelectorOperator) {
			Change(policy, func() {
				policy.Spec.Workloads = &v1alpha1.WorkloadSelector{PodSelector: &metav1.LabelSelector{
					MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: operator, Values: []string{"app"}}},
				}}
			})
		}
		selectWith("in")
		Expect(watch.WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue).Message).To(ContainSubstring("podSelector"))

		By("adding a weaker policy that would deliver the image")
		weaker := PolicyOf(Create(&v1alpha1.ImageWatch{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "weaker"},
			Spec:       v1alpha1.ImageWatchSpec{PolicySpec: v1alpha1.PolicySpec{Priority: -1}, Images: policy.Spec.Images},
		}))
		weaker.WaitForState("app", v1alpha1.StateSuperseded)

		By("replacing the pod while the tag names the bad image")
		old := Pods(namespace, "app")[0]
		Expect(K8s.Delete(ctx, &old)).To(Succeed())
		WaitForBuild(namespace, "app", "A")
		Expect(imagePodUIDs(namespace, "app")).NotTo(ContainElement(old.UID))

		selectWith(metav1.LabelSelectorOpIn)
		watch.WaitForReady()
		Expect(watch.WaitForState("app", v1alpha1.StateRolledBack)).To(imageMentions(v1alpha1.StateRolledBack, bad))
		imageExpectNoRollout(watch, app)
		Expect(app.Generation).To(Equal(generation))
	})
})
