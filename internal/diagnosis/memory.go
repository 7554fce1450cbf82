package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// diagnoseOOM says which limit a container ran into. Without a limit, it was the node that ran out of memory.
func diagnoseOOM(d Diagnosis, pod *corev1.Pod, facts Facts) Diagnosis {
	limit := MemoryLimit(pod, d.Container)
	if limit == 0 {
		d = d.with(v1alpha1.CauseOutOfMemory, ", and has no memory limit of its own", "give it a memory request that covers its use")
		facts.InOutage = false
		return d.orSurroundings(pod, facts)
	}
	setBy, nextStep := limitOrigin(pod, d.Container)
	return d.with(v1alpha1.CauseOutOfMemory, fmt.Sprintf(", at its memory limit of %s, which %s", FormatBytes(limit), setBy), nextStep)
}

// MemoryLimit is a container's memory limit in bytes, or zero.
func MemoryLimit(pod *corev1.Pod, container string) int64 {
	if spec := ContainerOf(pod, container); spec != nil {
		return spec.Resources.Limits.Memory().Value()
	}
	return 0
}

// FormatBytes gives a form such as 48Mi.
func FormatBytes(bytes int64) string {
	if bytes%1024 != 0 {
		return resource.NewQuantity(bytes, resource.DecimalSI).String()
	}
	return resource.NewQuantity(bytes, resource.BinarySI).String()
}

// LimitRaised tells whether the pod webhook raised a container's memory limit.
func LimitRaised(pod *corev1.Pod, container string) bool {
	return slices.Contains(strings.Split(pod.Annotations[v1alpha1.RaisedMemoryAnnotation], ","), container)
}

// limitOrigin says who set a container's memory limit, and where to change it.
func limitOrigin(pod *corev1.Pod, container string) (setBy, nextStep string) {
	const inTemplate = "set a higher limit in the template, or look for a leak"
	if LimitRaised(pod, container) {
		return "a CrashLoopPolicy raised", inTemplate
	}
	for _, entry := range kube.Defaulted(pod.Annotations[v1alpha1.DefaultedAnnotation]) {
		given, err := v1alpha1.Quantity(entry.Limits[corev1.ResourceMemory]).Parse()
		if entry.Container == container && err == nil && given.Value() == MemoryLimit(pod, container) {
			return "is Shipkeeper's own default, from ResourceDefaultPolicy " + text.Name(entry.Policy), "raise that default, or set a limit in the template"
		}
	}
	if slices.Contains(kube.SetByLimitRanger(pod), kube.ResourceField{Container: container, Resource: corev1.ResourceMemory, Limit: true}) {
		return "is the default of a LimitRange", inTemplate
	}
	return "its template sets", inTemplate
}
