package resources

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// recordOf returns a Deployment's WorkloadRecord, to be created.
func recordOf(d *appsv1.Deployment, spec v1alpha1.WorkloadRecordSpec) *v1alpha1.WorkloadRecord {
	spec.Format = v1alpha1.RecordFormat
	return &v1alpha1.WorkloadRecord{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: d.Namespace, Name: record.Name("Deployment", d.Name, d.UID),
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: d.Name, UID: d.UID}},
	}}
}

var _ = It("A template's defaults wait for an image's rollout and the watch after it, and hold no slot meanwhile", func() {
	ns := server.NewNamespace()
	d, other := fixture.Deployment(ns, "api", 1), fixture.Deployment(ns, "other", 1)
	server.Create(d, other)
	stored := recordOf(d, v1alpha1.WorkloadRecordSpec{Images: &v1alpha1.ImageRecord{Rollout: fixture.ImageRollout(time.Now())}})
	server.Create(stored)
	startOperator(apiserver.NoWebhook)
	p := apply(ns, "defaults", `maxConcurrent: 1, `+fixture.TemplateRules)
	expectTarget(p, "api", v1alpha1.StateQueued, "It waits for ImageWatch shop/follow")
	Eventually(inTemplate).WithArguments(other).Should(Equal(fixture.Values))
	finishRollout(other)

	server.Change(stored, func() { stored.Spec.Images = &v1alpha1.ImageRecord{Probation: fixture.ImageRollout(time.Now())} })
	server.Check(p)
	expectTarget(p, "api", v1alpha1.StateQueued, "It waits for ImageWatch shop/follow")
	Expect(inTemplate(d)).To(BeEmpty())

	server.Change(stored, func() { stored.Spec.Images = nil })
	Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
})
