package workloadclient

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWorkload(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Workloads")
}

var _ = DescribeTable("A pod's event wakes the kinds that read what changed", func(change func(*corev1.Pod), health, phase bool) {
	before, after := &corev1.Pod{}, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "2"}}
	change(after)
	Expect(!PodHealth.ignores(before, after)).To(Equal(health))
	Expect(!PodPhase.ignores(before, after)).To(Equal(phase))
},
	Entry("nothing that is cached", func(*corev1.Pod) {}, false, false),
	Entry("a restart", func(p *corev1.Pod) { p.Status.ContainerStatuses = []corev1.ContainerStatus{{RestartCount: 1}} }, true, false),
	Entry("an OOM kill", func(p *corev1.Pod) {
		p.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "OOMKilled"}}}}
	}, true, true),
	Entry("the phase", func(p *corev1.Pod) { p.Status.Phase = corev1.PodFailed }, true, true),
	Entry("a label", func(p *corev1.Pod) { p.Labels = map[string]string{"a": "b"} }, true, true),
	Entry("deletion", func(p *corev1.Pod) { p.DeletionTimestamp = new(metav1.Now()) }, true, true),
	Entry("the spec", func(p *corev1.Pod) { p.Spec.NodeName = "a" }, true, true),
)
