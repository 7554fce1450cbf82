package plan

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Admit steers a new pod if its workload is waiting for a replacement: it keeps the pod off the nodes that the attempt avoids.
func Admit(pod *corev1.Pod, record *v1alpha1.CrashLoopRecord) {
	if attempt := AttemptOf(record); steersNewPods(attempt) {
		steer(pod, attempt)
	}
}

// NeedsLiveRecord tells whether Admit must get the record from the API server. The leader saves it only moments before
// it removes a pod, so another replica's cached copy may be behind. That replica's pods may be behind too: a pod that
// is still ready, or one restart short of the threshold, may already have been removed.
func NeedsLiveRecord(cached *v1alpha1.CrashLoopRecord, pods []*corev1.Pod, rules *Rules, now time.Time) bool {
	nearThreshold := func(status corev1.ContainerStatus) bool {
		return rules.watches(status.Name) && status.RestartCount >= max(1, rules.crashLoop.Restarts-1) &&
			diagnosis.RunTime(status.State, now) < rules.crashLoop.StableAfter
	}
	return AttemptOf(cached) != nil || slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(diagnosis.Statuses(pod), nearThreshold)
	})
}

// steersNewPods is true while new pods are to be kept off the attempt's nodes. The attempt may be nil.
func steersNewPods(attempt *v1alpha1.Attempt) bool {
	return attempt != nil && len(attempt.Avoid) > 0 &&
		(attempt.Phase == v1alpha1.PhaseRemoving || attempt.Phase == v1alpha1.PhaseReplacing)
}

// steeredFor tells whether the webhook has steered a pod for this attempt.
func steeredFor(pod *corev1.Pod, attempt *v1alpha1.Attempt) bool {
	value := pod.Annotations[v1alpha1.SteeredForAnnotation]
	return value != "" && value == string(attempt.PodUID)
}

// steer adds a node affinity that excludes the attempt's nodes. A second call changes nothing.
func steer(pod *corev1.Pod, attempt *v1alpha1.Attempt) {
	// The record is not trusted, and a bad name would make the API server refuse the pod.
	nodes := filter.Keep(attempt.Avoid, isNodeName)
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
	// Terms are alternatives, so each gets the exclusions. An empty term matches no node, and must stay empty.
	for i := range required.NodeSelectorTerms {
		if term := &required.NodeSelectorTerms[i]; !emptyTerm(*term) {
			term.MatchFields = append(term.MatchFields, exclusions(nodes)...)
		}
	}
}

// removeSteering undoes steer, which leaves the affinity that the pod's replacement starts with.
func removeSteering(pod *corev1.Pod) {
	required := requiredAffinity(pod)
	// Anyone who can write the pod or its template can set the annotation. It counts only if steer could have written it.
	avoided := strings.SplitN(pod.Annotations[v1alpha1.AvoidedNodesAnnotation], ",", maxFailedNodes)
	if required == nil || pod.Annotations[v1alpha1.SteeredForAnnotation] == "" || !filter.All(avoided, isNodeName) {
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
