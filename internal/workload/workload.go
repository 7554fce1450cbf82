// Package workload gives one view of every kind of object that owns pods. It is pure: it makes no request.
package workload

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

// The kinds that the operator can read. Any other controller of pods is a custom kind.
var (
	Deployment  = schema.GroupKind{Group: appsv1.GroupName, Kind: "Deployment"}
	StatefulSet = schema.GroupKind{Group: appsv1.GroupName, Kind: "StatefulSet"}
	DaemonSet   = schema.GroupKind{Group: appsv1.GroupName, Kind: "DaemonSet"}
	ReplicaSet  = schema.GroupKind{Group: appsv1.GroupName, Kind: "ReplicaSet"}
	CronJob     = schema.GroupKind{Group: batchv1.GroupName, Kind: "CronJob"}
	Job         = schema.GroupKind{Group: batchv1.GroupName, Kind: "Job"}
	Rollout     = kube.RolloutKind.GroupKind()
	Pod         = schema.GroupKind{Kind: "Pod"}
)

// Workload is the Deployment, StatefulSet, DaemonSet, CronJob or Argo Rollout that a pod belongs to. If there is none, it is
// the pod's direct controller, or else the pod itself. The objects in it are trimmed and shared with the caches: do not
// change them.
type Workload struct {
	kube.Ref
	// Object is the workload itself. For a custom kind it holds only what is in its pods' owner references.
	Object kube.Object
	// Template is nil for a bare pod, a custom kind, and a Rollout whose workloadRef names no Deployment.
	Template *corev1.PodTemplateSpec
	// TemplateHash changes with any field of the template, also one that the cache drops.
	TemplateHash string
	// SettingsHash changes with any field of the template's spec but its containers' images and resources.
	SettingsHash string
	// Unprobed names the containers that a rollout takes for available as soon as they have started. They have no readiness or
	// startup probe, and the workload has no minReadySeconds.
	Unprobed []string
	// TemplateFrom is the Deployment that a Rollout takes its template from, without its pods.
	TemplateFrom *Workload
	// TemplateFor names a Rollout that takes its template from this Deployment.
	TemplateFor string
	// Pods are sorted by name, and include terminating and finished ones.
	Pods []*corev1.Pod
	// ReplicaSets are a Deployment's or a Rollout's. Of their templates, only the annotations and images are kept.
	ReplicaSets []*appsv1.ReplicaSet
	// Jobs are a CronJob's. Of their templates, only the annotations and images are kept.
	Jobs []*batchv1.Job

	// Replicas is how many pods the workload wants. For a custom kind, it is how many it has.
	Replicas int32
	// Paused is true for a paused Deployment or Rollout, and a suspended CronJob or Job.
	Paused bool
	// OnDelete is true if a new template reaches a pod only when someone deletes that pod.
	OnDelete bool
	// Terminating is true while the workload is being deleted.
	Terminating bool
	// Observed is true once the workload's controller has seen this generation.
	Observed bool
	// RolledOut is true when every pod that should run this template does, and is available.
	// It is always true for a kind that has no rollouts.
	RolledOut bool
}

// Custom tells whether the workload is of a kind that the operator cannot read.
func (w *Workload) Custom() bool {
	_, onlyMetadata := w.Object.(*metav1.PartialObjectMetadata)
	return onlyMetadata
}

// TemplateOwner returns the workload in whose spec the template is stored.
func (w *Workload) TemplateOwner() *Workload {
	return cmp.Or(w.TemplateFrom, w)
}

// TemplateImage returns the image that a pod's template gave a container, before any webhook changed it, or "".
// If that template is not cached, it returns the current template's image, and false.
func (w *Workload) TemplateImage(pod *corev1.Pod, container string) (image string, certain bool) {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		if i := slices.IndexFunc(w.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return set.UID == owner.UID }); i >= 0 {
			return kube.TemplateImage(w.ReplicaSets[i], container), true
		}
		if i := slices.IndexFunc(w.Jobs, func(job *batchv1.Job) bool { return job.UID == owner.UID }); i >= 0 {
			return kube.TemplateImage(w.Jobs[i], container), true
		}
	}
	if w.Template == nil {
		return "", false
	}
	for _, c := range Containers(&w.Template.Spec) {
		if c.Name == container {
			image = c.Image
		}
	}
	switch o := w.Object.(type) {
	case *appsv1.StatefulSet:
		certain = w.Observed && pod.Labels[appsv1.ControllerRevisionHashLabelKey] == o.Status.UpdateRevision
	case *appsv1.DaemonSet:
		certain = pod.Labels[TemplateGenerationLabel] == o.Annotations[appsv1.DeprecatedTemplateGeneration]
	}
	return image, certain
}

// IstioPlaceholder is the image of a container that Istio's webhook fills in. No registry has it.
const IstioPlaceholder = "auto"

// TemplateGenerationLabel counts a DaemonSet's templates, on its pods.
const TemplateGenerationLabel = "pod-template-generation"

// Unwritable says why the workload's template may not be written, or returns "" if it may.
func (w *Workload) Unwritable() string {
	switch {
	case w.deploymentConfig() != "":
		return fmt.Sprintf("it belongs to DeploymentConfig %.253q, whose template Shipkeeper does not write", w.deploymentConfig())
	case w.GroupKind() == Pod:
		return "a pod with no controller has no template to write"
	case !HasWritableTemplate(w.GroupKind()):
		return fmt.Sprintf("Shipkeeper does not write the template of a %s", w.Kind)
	case w.TemplateFrom != nil:
		return "it takes its template from Deployment " + w.TemplateFrom.Name + ", through workloadRef"
	case w.Template == nil:
		return "it has no template of its own, and its workloadRef names no Deployment that exists"
	}
	if owner := metav1.GetControllerOfNoCopy(w.Object); owner != nil {
		return fmt.Sprintf("%s %s owns it, and would undo a change to its template", owner.Kind, owner.Name)
	}
	return ""
}

// deploymentConfig names the OpenShift DeploymentConfig of which the workload is one revision, or returns "".
func (w *Workload) deploymentConfig() string {
	if w.GroupKind() != (schema.GroupKind{Kind: "ReplicationController"}) || len(w.Pods) == 0 {
		return ""
	}
	return w.Pods[0].Annotations[kube.DeploymentConfigAnnotation]
}

// OwnerKind returns the kind that an owner reference points to.
func OwnerKind(owner *metav1.OwnerReference) schema.GroupKind {
	return schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
}

// OwnerRef names the object that an owner reference in the given namespace points to.
func OwnerRef(namespace string, owner *metav1.OwnerReference) kube.Ref {
	return kube.NewRef(OwnerKind(owner), namespace, owner.Name)
}
