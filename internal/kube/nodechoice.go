package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// choseNodeKey marks a cached pod that asked for a node. It is not a valid annotation key, so no stored pod has it.
const choseNodeKey = "chose node"

// ChoseNode tells whether a cached pod asked for a particular node, as a requirement or as a preference.
func ChoseNode(cached *corev1.Pod) bool {
	return metav1.HasAnnotation(cached.ObjectMeta, choseNodeKey)
}

// asksForNode reads an untrimmed pod. Keeping off some nodes, as a steered pod does, is not asking for one.
func asksForNode(pod *corev1.Pod) bool {
	// The scheduler's binding leaves no managed field, so a manager of nodeName is whoever created the pod.
	setsNodeName := func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource == "" && OwnsField(entry, "nodeName")
	}
	if _, byName := pod.Spec.NodeSelector[corev1.LabelHostname]; byName || slices.ContainsFunc(pod.ManagedFields, setsNodeName) {
		return true
	}
	affinity := pod.Spec.Affinity
	return affinity != nil && (namesNode(affinity.NodeAffinity) || joinsPodOnNode(affinity.PodAffinity))
}

func namesNode(affinity *corev1.NodeAffinity) bool {
	if affinity == nil {
		return false
	}
	var terms []corev1.NodeSelectorTerm
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		terms = slices.Clone(required.NodeSelectorTerms)
	}
	for _, preferred := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		terms = append(terms, preferred.Preference)
	}
	byName := func(r corev1.NodeSelectorRequirement) bool {
		return r.Operator == corev1.NodeSelectorOpIn && (r.Key == corev1.LabelHostname || r.Key == metav1.ObjectNameField)
	}
	return slices.ContainsFunc(terms, func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, byName) || slices.ContainsFunc(term.MatchFields, byName)
	})
}

func joinsPodOnNode(affinity *corev1.PodAffinity) bool {
	if affinity == nil {
		return false
	}
	sameNode := func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == corev1.LabelHostname }
	return slices.ContainsFunc(affinity.RequiredDuringSchedulingIgnoredDuringExecution, sameNode) ||
		slices.ContainsFunc(affinity.PreferredDuringSchedulingIgnoredDuringExecution, func(preferred corev1.WeightedPodAffinityTerm) bool {
			return sameNode(preferred.PodAffinityTerm)
		})
}
