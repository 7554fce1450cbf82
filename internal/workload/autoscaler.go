package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// AutoscalerKind is the VerticalPodAutoscaler, which a cluster may or may not have.
var AutoscalerKind = schema.GroupVersionKind{Group: "autoscaling.k8s.io", Version: "v1", Kind: "VerticalPodAutoscaler"}

// Autoscaler returns the VerticalPodAutoscaler that sets the workload's requests, or nil. If several select the
// workload, the oldest one does. pod is one of the workload's pods, or nil.
func (w *Workload) Autoscaler(autoscalers []*unstructured.Unstructured, pod *corev1.Pod) *unstructured.Unstructured {
	active := filter.Keep(autoscalers, func(a *unstructured.Unstructured) bool {
		kind, name := kube.NestedString(a, "spec", "targetRef", "kind"), kube.NestedString(a, "spec", "targetRef", "name")
		return w.IsScaleTarget(kind, name, pod) && kube.NestedString(a, "spec", "updatePolicy", "updateMode") != "Off"
	})
	if len(active) == 0 {
		return nil
	}
	return slices.MinFunc(active, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
	})
}

// IsScaleTarget tells whether the target of a horizontal or a vertical autoscaler leads to the workload's pods.
// An autoscaler names the topmost controller that can be scaled, and compares only the kind and the name.
func (w *Workload) IsScaleTarget(kind, name string, pod *corev1.Pod) bool {
	if kind == "DeploymentConfig" && w.Kind == "ReplicationController" && pod != nil {
		// OpenShift puts a ReplicationController between a DeploymentConfig and its pods, and names the DeploymentConfig in this label.
		return pod.Labels["deploymentconfig"] == name
	}
	owner := metav1.GetControllerOfNoCopy(w.Object)
	return kind == w.Kind && name == w.Name || owner != nil && kind == owner.Kind && name == owner.Name
}
