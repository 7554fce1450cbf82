package plan

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Autoscaler is the part of a VerticalPodAutoscaler that affects defaults.
type Autoscaler struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		UpdatePolicy struct {
			UpdateMode string `json:"updateMode"`
		} `json:"updatePolicy"`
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

// FindAutoscaler returns the VerticalPodAutoscaler that sets a workload's requests, or nil. If several select the
// workload, the oldest one does. pod is one of the workload's pods, or nil.
func FindAutoscaler(objects []*unstructured.Unstructured, w *workload.Workload, pod *corev1.Pod) (*Autoscaler, error) {
	var active []*Autoscaler
	for _, object := range objects {
		// A namespace may have an autoscaler for each workload, so only those for this workload are decoded.
		if !scalesWorkload(object, w, pod) {
			continue
		}
		a := &Autoscaler{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, a); err != nil {
			return nil, fmt.Errorf("reading VerticalPodAutoscaler %s: %w", object.GetName(), err)
		}
		if a.Spec.UpdatePolicy.UpdateMode != "Off" {
			active = append(active, a)
		}
	}
	if len(active) == 0 {
		return nil, nil
	}
	return slices.MinFunc(active, func(a, b *Autoscaler) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}), nil
}

// scalesWorkload tells whether an autoscaler's targetRef leads to a workload's pods.
// An autoscaler names the topmost controller that can be scaled, and compares only the kind and the name.
func scalesWorkload(autoscaler *unstructured.Unstructured, w *workload.Workload, pod *corev1.Pod) bool {
	kind, name := kube.NestedString(autoscaler, "spec", "targetRef", "kind"), kube.NestedString(autoscaler, "spec", "targetRef", "name")
	if kind == "DeploymentConfig" && w.Kind == "ReplicationController" && pod != nil {
		// OpenShift puts a ReplicationController between a DeploymentConfig and its pods, and names the DeploymentConfig in this label.
		return pod.Labels["deploymentconfig"] == name
	}
	owner := metav1.GetControllerOfNoCopy(w.Object)
	return kind == w.Kind && name == w.Name || owner != nil && kind == owner.Kind && name == owner.Name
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
