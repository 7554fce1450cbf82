package diagnosis_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

var _ = Describe("Room for a pod that requests one CPU", func() {
	cpus := func(name corev1.ResourceName, amount string) corev1.ResourceList {
		return corev1.ResourceList{name: resource.MustParse(amount), corev1.ResourcePods: resource.MustParse(amount)}
	}
	pod := healthy("api-1", "a")
	pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}

	DescribeTable("on a node with four", func(used string, cordoned, fits bool) {
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: corev1.NodeSpec{Unschedulable: cordoned},
			Status: corev1.NodeStatus{Allocatable: cpus(corev1.ResourceCPU, "4")},
		}
		Expect(diagnosis.FitsANode(pod, []*corev1.Node{node}, map[string]corev1.ResourceList{"a": cpus(corev1.ResourceCPU, used)})).To(Equal(fits))
	},
		Entry("of which one is free", "3", false, true),
		Entry("of which none is free", "4", false, false),
		Entry("that is cordoned", "0", true, false),
	)

	DescribeTable("under a quota of four", func(used string, scopes []corev1.ResourceQuotaScope, fits bool) {
		Expect(diagnosis.FitsQuotas(pod, []corev1.ResourceQuota{{
			Spec:   corev1.ResourceQuotaSpec{Scopes: scopes},
			Status: corev1.ResourceQuotaStatus{Hard: cpus(corev1.ResourceRequestsCPU, "4"), Used: cpus(corev1.ResourceRequestsCPU, used)},
		}})).To(Equal(fits))
	},
		Entry("of which one is free", "3", nil, true),
		Entry("of which none is free", "4", nil, false),
		Entry("that may be for other pods", "4", []corev1.ResourceQuotaScope{corev1.ResourceQuotaScopeTerminating}, true),
	)
})
