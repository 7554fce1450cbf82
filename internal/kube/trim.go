package kube

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The Trim functions here and in trim_workloads.go decide what the caches hold. Any other field reads as unset.

// DeploymentConfigAnnotation names, on a pod, the OpenShift DeploymentConfig that it belongs to.
const DeploymentConfigAnnotation = "openshift.io/deployment-config.name"

func keepsAnnotation(key string) bool {
	switch key {
	case corev1.MirrorPodAnnotationKey, limitRangerAnnotation, "deployment.kubernetes.io/revision",
		"rollout.argoproj.io/revision", appsv1.DeprecatedTemplateGeneration, DeploymentConfigAnnotation,
		templateHashKey, settingsHashKey, templateImagesKey, unprobedKey, choseNodeKey, requestedAtKey:
		return true
	}
	return strings.HasPrefix(key, "shipkeeper.dev/")
}

func trimMeta(object *metav1.ObjectMeta) {
	keepRequestedAt(object)
	var kept map[string]string
	for key, value := range object.Annotations {
		if keepsAnnotation(key) {
			if kept == nil {
				kept = map[string]string{}
			}
			kept[key] = value
		}
	}
	object.Annotations = kept
	object.ManagedFields = nil
	object.GenerateName = ""
}

// TrimNamespace drops the fields that no kind reads.
func TrimNamespace(namespace *corev1.Namespace) {
	trimMeta(&namespace.ObjectMeta)
}

// TrimNode drops the fields that no kind reads. They include the heartbeat times, so a heartbeat changes only the resource version.
func TrimNode(node *corev1.Node) {
	trimMeta(&node.ObjectMeta)
	node.Spec = corev1.NodeSpec{Taints: node.Spec.Taints, Unschedulable: node.Spec.Unschedulable}
	conditions := make([]corev1.NodeCondition, len(node.Status.Conditions))
	for i, c := range node.Status.Conditions {
		conditions[i] = corev1.NodeCondition{Type: c.Type, Status: c.Status, LastTransitionTime: c.LastTransitionTime}
	}
	info := node.Status.NodeInfo
	node.Status = corev1.NodeStatus{
		Allocatable: node.Status.Allocatable,
		Conditions:  conditions,
		NodeInfo:    corev1.NodeSystemInfo{OperatingSystem: info.OperatingSystem, Architecture: info.Architecture},
	}
}

// TrimPod drops the fields that no kind reads.
func TrimPod(pod *corev1.Pod) {
	if asksForNode(pod) {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, choseNodeKey, "")
	}
	trimMeta(&pod.ObjectMeta)
	pod.Spec = trimmedPodSpec(&pod.Spec)
	var conditions []corev1.PodCondition
	for _, c := range pod.Status.Conditions {
		switch {
		case c.Type == corev1.PodReady:
			conditions = append(conditions, corev1.PodCondition{Type: c.Type, Status: c.Status, LastTransitionTime: c.LastTransitionTime})
		case c.Type == corev1.PodScheduled && c.Status != corev1.ConditionTrue:
			conditions = append(conditions, c)
		}
	}
	pod.Status = corev1.PodStatus{
		Phase:                 pod.Status.Phase,
		Reason:                pod.Status.Reason,
		StartTime:             pod.Status.StartTime,
		Conditions:            conditions,
		InitContainerStatuses: trimmedStatuses(pod.Status.InitContainerStatuses),
		ContainerStatuses:     trimmedStatuses(pod.Status.ContainerStatuses),
	}
}

func trimmedPodSpec(spec *corev1.PodSpec) corev1.PodSpec {
	return corev1.PodSpec{
		NodeName:           spec.NodeName,
		ServiceAccountName: spec.ServiceAccountName,
		ImagePullSecrets:   spec.ImagePullSecrets,
		RestartPolicy:      spec.RestartPolicy,
		Resources:          spec.Resources,
		InitContainers:     trimmedContainers(spec.InitContainers),
		Containers:         trimmedContainers(spec.Containers),
	}
}

func trimmedContainers(containers []corev1.Container) []corev1.Container {
	if len(containers) == 0 {
		return nil
	}
	kept := make([]corev1.Container, len(containers))
	for i := range containers {
		c := &containers[i]
		kept[i] = corev1.Container{
			Name: c.Name, Image: c.Image, ImagePullPolicy: c.ImagePullPolicy, Resources: c.Resources, RestartPolicy: c.RestartPolicy,
		}
	}
	return kept
}

func trimmedStatuses(statuses []corev1.ContainerStatus) []corev1.ContainerStatus {
	if len(statuses) == 0 {
		return nil
	}
	kept := make([]corev1.ContainerStatus, len(statuses))
	for i := range statuses {
		s := &statuses[i]
		for _, ended := range []*corev1.ContainerStateTerminated{s.State.Terminated, s.LastTerminationState.Terminated} {
			if ended != nil {
				// A termination message can be the tail of the container's log.
				ended.Message, ended.ContainerID = "", ""
			}
		}
		kept[i] = corev1.ContainerStatus{
			Name: s.Name, State: s.State, LastTerminationState: s.LastTerminationState,
			Ready: s.Ready, Started: s.Started, RestartCount: s.RestartCount, ImageID: s.ImageID,
		}
	}
	return kept
}
