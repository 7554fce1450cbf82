package plan

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// onNodes has one term for each node.
func onNodes(names ...string) *corev1.NodeSelector {
	selector := &corev1.NodeSelector{}
	for _, name := range names {
		selector.NodeSelectorTerms = append(selector.NodeSelectorTerms, corev1.NodeSelectorTerm{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{name}}},
		})
	}
	return selector
}

// allowedNodes names those of the nodes a, b and c that a pod's affinity allows.
func allowedNodes(pod *corev1.Pod) []string {
	return filter.Keep([]string{"a", "b", "c"}, func(name string) bool {
		fits, err := nodeaffinity.GetRequiredNodeAffinity(pod).Match(namedNodes(name)[0])
		Expect(err).NotTo(HaveOccurred())
		return fits
	})
}

var _ = Describe("placement", func() {
	var pod *corev1.Pod
	var constraints NodeConstraints
	var template *corev1.PodTemplateSpec
	avoiding := func(nodes ...string) *v1alpha1.Attempt { return &v1alpha1.Attempt{PodUID: "old", Avoid: nodes} }
	BeforeEach(func() {
		pod, template, constraints = &corev1.Pod{}, &corev1.PodTemplateSpec{}, NodeConstraints{Nodes: namedNodes("a", "b", "c")}
	})

	DescribeTable("of a pod that failed on a, then on b,",
		func(change func(), want string) {
			change()
			pod.Spec.NodeName = "b"
			Expect(choosePlacement(pod, template, []string{"a", "b"}, constraints).String()).To(HaveSuffix(want))
		},
		Entry("avoids both", func() {}, "kept off a, b"),
		Entry("avoids both if nodes cannot be read", func() { constraints.Nodes = nil }, "kept off a, b"),
		Entry("returns to a if c is cordoned", func() { constraints.Nodes[2].Spec.Unschedulable = true }, "kept off b"),
		Entry("returns to a if c is tainted, although the pod itself was steered off a", func() {
			steer(pod, avoiding("a"))
			constraints.Nodes[2].Spec.Taints = []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}
		}, "kept off b"),
		Entry("stays for a node selector", func() { pod.Spec.NodeSelector = map[string]string{corev1.LabelHostname: "b"} }, "no other node can run it"),
		Entry("stays for a local volume", func() { constraints.Volumes = []*corev1.NodeSelector{onNodes("b")} }, "its volume is on that node"),
		Entry("stays for a template that names the node", func() { template.Spec.NodeName = "b" }, "names the node"),
		Entry("stays for a DaemonSet", func() {
			pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "DaemonSet", Controller: new(true)}}
		}, "belongs to its node"),
	)

	It("narrows each of the pod's own alternatives, once, and can be taken out again", func() {
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: onNodes("a", "b")}}
		steer(pod, avoiding("b"))
		once := pod.DeepCopy()
		steer(pod, avoiding("b"))
		Expect(pod).To(Equal(once))
		Expect(allowedNodes(pod)).To(Equal([]string{"a"}))
		removeSteering(pod)
		Expect(allowedNodes(pod)).To(Equal([]string{"a", "b"}))
	})

	DescribeTable("keeps the pod's own affinity under an avoided-nodes annotation that it did not write",
		func(steeredFor, avoided string) {
			steer(pod, avoiding("a"))
			requiredAffinity(pod).NodeSelectorTerms[0].MatchFields = exclusions([]string{avoided})
			pod.Annotations = map[string]string{v1alpha1.SteeredForAnnotation: steeredFor, v1alpha1.AvoidedNodesAnnotation: avoided}
			own := pod.DeepCopy()
			removeSteering(pod)
			Expect(pod).To(Equal(own))
		},
		Entry("on a pod that was not steered", "", "a"),
		Entry("with an invalid node name", "old", "a\nb"),
	)

	It("leaves out a node name that would make the pod invalid", func() {
		steer(pod, avoiding("a", "Not a name"))
		Expect(allowedNodes(pod)).To(Equal([]string{"b", "c"}))
	})

	It("steers no other pod of a StatefulSet", func() {
		attempt := avoiding("a")
		attempt.Vacancy, pod.Name = &v1alpha1.Vacancy{Name: "db-0"}, "db-1"
		steer(pod, attempt)
		Expect(pod.Spec.Affinity).To(BeNil())
	})
})
