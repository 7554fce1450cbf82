package crashloop

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// steer keeps a new pod off the attempt's nodes. Doing it twice changes nothing more.
func steer(pod *corev1.Pod, attempt *v1alpha1.Attempt) {
	// The record is not trusted, and a bad name would make the API server refuse the pod.
	nodes := keep(attempt.Avoid, isNodeName)
	if len(nodes) == 0 || steeredFor(pod, attempt) || (attempt.Vacancy != nil && attempt.Vacancy.Name != "" && attempt.Vacancy.Name != pod.Name) {
		return
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.SteeredForAnnotation, string(attempt.PodUID))
	// The kubelet would refuse a pod that names a node which its affinity excludes.
	if pod.Spec.NodeName != "" {
		delete(pod.Annotations, v1alpha1.AvoidedNodesAnnotation)
		return
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.AvoidedNodesAnnotation, strings.Join(nodes, ","))

	required := requiredAffinity(pod)
	if required == nil {
		workload.EnsureNodeAffinity(pod).RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: exclusions(nodes)}},
		}
		return
	}
	// Terms are alternatives, so each gets the exclusions. An empty one matches no node, and must stay so.
	for i := range required.NodeSelectorTerms {
		if term := &required.NodeSelectorTerms[i]; !emptyTerm(*term) {
			term.MatchFields = append(term.MatchFields, exclusions(nodes)...)
		}
	}
}

// unsteer takes out what steer put in, which gives the affinity that the pod's replacement starts with.
func unsteer(pod *corev1.Pod) {
	required := requiredAffinity(pod)
	// Anyone who can write the pod or its template can set the annotation. Only one that steer could have written counts.
	avoided := strings.SplitN(pod.Annotations[v1alpha1.AvoidedNodesAnnotation], ",", maxNodes)
	if required == nil || pod.Annotations[v1alpha1.SteeredForAnnotation] == "" || len(keep(avoided, isNodeName)) != len(avoided) {
		return
	}
	added := exclusions(avoided)
	for i := range required.NodeSelectorTerms {
		term := &required.NodeSelectorTerms[i]
		if own := len(term.MatchFields) - len(added); own >= 0 && slices.EqualFunc(term.MatchFields[own:], added, sameRequirement) {
			term.MatchFields = term.MatchFields[:own]
		}
	}
	if !slices.ContainsFunc(required.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool { return !emptyTerm(term) }) {
		pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
	}
}

func isNodeName(name string) bool {
	return len(validation.IsDNS1123Subdomain(name)) == 0
}

// exclusions has an entry for each node, as matchFields takes one name at a time.
func exclusions(nodes []string) []corev1.NodeSelectorRequirement {
	requirements := make([]corev1.NodeSelectorRequirement, len(nodes))
	for i, node := range nodes {
		requirements[i] = corev1.NodeSelectorRequirement{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpNotIn, Values: []string{node}}
	}
	return requirements
}

func requiredAffinity(pod *corev1.Pod) *corev1.NodeSelector {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.NodeAffinity == nil {
		return nil
	}
	return pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func emptyTerm(term corev1.NodeSelectorTerm) bool {
	return len(term.MatchExpressions)+len(term.MatchFields) == 0
}

func sameRequirement(a, b corev1.NodeSelectorRequirement) bool {
	return a.Key == b.Key && a.Operator == b.Operator && slices.Equal(a.Values, b.Values)
}
