package resources

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// autoscalerRecheck is how soon to look again at VerticalPodAutoscalers that could not be read. No event tells when they can.
const autoscalerRecheck = time.Minute

// autoscaler is the part of a VerticalPodAutoscaler that bears on defaults.
type autoscaler struct {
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
	// ControlledResources is nil for cpu and memory.
	ControlledResources []corev1.ResourceName `json:"controlledResources"`
}

// targets tells whether an autoscaler's targetRef leads to a workload's pods. pod is one of them, or nil.
// An autoscaler names the topmost controller that can be scaled, and compares only the kind and the name.
func targets(kind, name string, w *workload.Workload, pod *corev1.Pod) bool {
	if kind == "DeploymentConfig" && w.Kind == "ReplicationController" && pod != nil {
		// OpenShift puts a ReplicationController between the two, and names the DeploymentConfig in this label.
		return pod.Labels["deploymentconfig"] == name
	}
	owner := metav1.GetControllerOfNoCopy(w.Object)
	return kind == w.Kind && name == w.Name || owner != nil && kind == owner.Kind && name == owner.Name
}

// objectsToLimit says why a container must get no default limit, or returns "". Under RequestsOnly an autoscaler never
// raises a request above the limit; otherwise it raises both. It may be called on a nil pointer.
func (a *autoscaler) objectsToLimit(spec *corev1.PodSpec, container string, name corev1.ResourceName) string {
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

// splitCapping parts defaults that were given earlier into the limits that cap the autoscaler, and the others.
func (a *autoscaler) splitCapping(spec *corev1.PodSpec, given []value) (capping, others []value) {
	for _, v := range given {
		if v.side == limit && a.objectsToLimit(spec, v.container, v.resource) != "" {
			capping = append(capping, v)
		} else {
			others = append(others, v)
		}
	}
	return capping, others
}

// noteAutoscaler reports default limits that cap an autoscaler, or that may do so for all that is known.
func (s situation) noteAutoscaler(e *entry, v *verdict) {
	if len(v.capping) > 0 {
		remedy := "Replace the pods that have them"
		if writeTo(e) == v1alpha1.WriteToTemplate {
			remedy = "Remove them from the template"
		}
		v.noteConflict(fmt.Sprintf("Earlier defaults cap VerticalPodAutoscaler %s (%s). %s", s.autoscaler.Name, describeValues(v.capping), remedy))
	}
	givesLimits := slices.ContainsFunc(e.Rules, func(r rule) bool { return len(r.values.Limits) > 0 })
	if s.autoscalerErr != nil && givesLimits && v.State != v1alpha1.StateComplete {
		v.note("Whether a default limit caps a VerticalPodAutoscaler is unknown: " + s.autoscalerErr.Error())
		v.until = deadline.Earliest(v.until, s.now.Add(autoscalerRecheck))
	}
}
