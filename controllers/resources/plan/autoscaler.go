package plan

import (
	"cmp"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Autoscaler is the part of a VerticalPodAutoscaler that affects defaults.
type Autoscaler struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		ResourcePolicy struct {
			ContainerPolicies []containerScaling `json:"containerPolicies"`
		} `json:"resourcePolicy"`
	} `json:"spec"`
}

type containerScaling struct {
	ContainerName    string `json:"containerName"`
	Mode             string `json:"mode"`
	ControlledValues string `json:"controlledValues"`
	// ControlledResources means cpu and memory if it is nil.
	ControlledResources []corev1.ResourceName `json:"controlledResources"`
}

// FindAutoscaler returns the VerticalPodAutoscaler that sets a workload's requests, or nil. pod is one of the workload's pods, or nil.
func FindAutoscaler(objects []*unstructured.Unstructured, w *workload.Workload, pod *corev1.Pod) (*Autoscaler, error) {
	object := w.Autoscaler(objects, pod)
	if object == nil {
		return nil, nil
	}
	a := &Autoscaler{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, a); err != nil {
		return nil, fmt.Errorf("reading VerticalPodAutoscaler %s: %w", object.GetName(), err)
	}
	return a, nil
}

// FindHorizontalAutoscalers returns those that scale a workload, by name. pod is one of the workload's pods, or nil.
func FindHorizontalAutoscalers(all []*autoscalingv2.HorizontalPodAutoscaler, w *workload.Workload, pod *corev1.Pod) []*autoscalingv2.HorizontalPodAutoscaler {
	found := filter.Keep(all, func(a *autoscalingv2.HorizontalPodAutoscaler) bool {
		return w.IsScaleTarget(a.Spec.ScaleTargetRef.Kind, a.Spec.ScaleTargetRef.Name, pod)
	})
	slices.SortFunc(found, func(a, b *autoscalingv2.HorizontalPodAutoscaler) int { return cmp.Compare(a.Name, b.Name) })
	return found
}

// whyNoLimit says why a container must get no default limit, or returns "". With RequestsOnly, an autoscaler never
// raises a request above the limit. Otherwise it raises both. It may be called on a nil pointer.
func (a *Autoscaler) whyNoLimit(spec *corev1.PodSpec, container string, name corev1.ResourceName) string {
	// Init containers are not scaled.
	if a == nil || !slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool { return c.Name == container }) {
		return ""
	}
	var scaling containerScaling
	for _, candidate := range a.Spec.ResourcePolicy.ContainerPolicies {
		if candidate.ContainerName == container {
			scaling = candidate
			break
		}
		if candidate.ContainerName == "*" {
			scaling = candidate
		}
	}
	if scaling.ControlledResources == nil {
		scaling.ControlledResources = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}
	}
	if scaling.Mode == "Off" || scaling.ControlledValues != "RequestsOnly" || !slices.Contains(scaling.ControlledResources, name) {
		return ""
	}
	return fmt.Sprintf("it would cap the request that VerticalPodAutoscaler %s sets", a.Name)
}

// splitCappingLimits splits defaults that were given earlier into the limits that cap the autoscaler, and the others.
// It may be called on a nil pointer.
func (a *Autoscaler) splitCappingLimits(spec *corev1.PodSpec, given []value) (capping, others []value) {
	for _, v := range given {
		if v.kind == limit && a.whyNoLimit(spec, v.container, v.resource) != "" {
			capping = append(capping, v)
		} else {
			others = append(others, v)
		}
	}
	return capping, others
}
