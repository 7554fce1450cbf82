package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Admit gives a new pod its defaults, in place. It may be called again after other webhooks have changed the pod.
func Admit(pod *corev1.Pod, in DefaultsInput) {
	newDefaulter(in, &pod.Spec, v1alpha1.WriteToPods, nil).admit(pod)
}

func (d defaulter) admit(pod *corev1.Pod) {
	if hasPodLevelResources(&pod.Spec) || isMirrorPod(pod) {
		return
	}
	for _, name := range resourceNames {
		d.removeRefusedDefaults(pod, name)
	}
	addDefaults(&pod.ObjectMeta, &pod.Spec, d.choose(&pod.Spec).added)
}

// removeRefusedDefaults removes a resource's earlier defaults if the API server would refuse the pod because of them.
// That happens when a later webhook adds a sidecar that takes the pod over a LimitRange, or raises a request
// above a default limit.
func (d defaulter) removeRefusedDefaults(pod *corev1.Pod, name corev1.ResourceName) {
	earlier := annotatedDefaults(&pod.ObjectMeta, &pod.Spec)
	forResource := func(v value) bool { return v.resource == name }
	if !slices.ContainsFunc(earlier, forResource) || !d.wouldBeRefused(&pod.Spec, name) {
		return
	}
	without := pod.Spec.DeepCopy()
	for _, v := range earlier {
		if forResource(v) {
			delete(*v.listIn(without), name)
		}
	}
	defaultedAgain := without.DeepCopy()
	setValues(defaultedAgain, d.choose(without).added)
	if d.wouldBeRefused(defaultedAgain, name) {
		return
	}
	pod.Spec = *without
	setAnnotation(&pod.ObjectMeta, slices.DeleteFunc(earlier, forResource))
}

// wouldBeRefused tells whether the API server may refuse the spec because of one resource.
func (d defaulter) wouldBeRefused(spec *corev1.PodSpec, name corev1.ResourceName) bool {
	return len(constraintsOf(d.limitRanges, name).violations(podResourceOf(spec, name))) > 0
}

// isMirrorPod tells whether a pod only represents a static pod, which runs with the values in its node's manifest.
func isMirrorPod(pod *corev1.Pod) bool {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return mirror
}
