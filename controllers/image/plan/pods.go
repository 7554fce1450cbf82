package plan

import (
	"cmp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// podContainer is a container of a pod that uses a followed image.
type podContainer struct {
	pod      *corev1.Pod
	revision string
	status   corev1.ContainerStatus
	// image is the pod's image field, and pin what the pod's template pinned it to.
	image, pin string
	// fromNodeCopy is true if admission told the container to use its node's copy of the image.
	fromNodeCopy bool
}

func (c podContainer) hasDigest() bool { return digestOf(c.image) != "" }

// imageID says what the container runs, or is "" if that is not known yet. A runtime reports the first digest
// that it knew for an image, so the spec is used if it has a digest.
func (c podContainer) imageID() string {
	if c.hasDigest() {
		return c.image
	}
	if _, known := imageinfo.ParseImageID(c.status.ImageID); !known {
		return ""
	}
	return c.status.ImageID
}

// containersOf returns an image's containers, in the oldest pod first.
func containersOf(w *workload.Workload, t templateImage) []podContainer {
	type origin struct {
		owner                                       types.UID
		revision, byImage, byContainer, name, image string
	}
	type match struct {
		pin     string
		belongs bool
	}
	// Thousands of pods come from a few templates, so each template is matched once.
	matches := map[origin]match{}
	containers := make([]podContainer, 0, len(w.Pods))
	for _, pod := range w.Pods {
		for _, container := range workload.Containers(&pod.Spec) {
			if !slices.Contains(t.containerNames, container.Name) {
				continue
			}
			key := origin{
				ptr.Deref(metav1.GetControllerOfNoCopy(pod), metav1.OwnerReference{}).UID, revisionOf(pod.Labels),
				pod.Annotations[v1alpha1.ImagesAnnotation], pod.Annotations[v1alpha1.RewrittenAnnotation], container.Name, container.Image,
			}
			found, known := matches[key]
			if !known {
				found.pin, found.belongs = pinOfContainer(w, t, pod, container)
				matches[key] = found
			}
			if found.belongs {
				containers = append(containers, podContainer{
					pod: pod, revision: key.revision, status: diagnosis.StatusOf(pod, container.Name), image: container.Image, pin: found.pin,
					fromNodeCopy: usesNodeCopy(pod, container.Name),
				})
			}
		}
	}
	slices.SortStableFunc(containers, func(a, b podContainer) int { return a.pod.CreationTimestamp.Compare(b.pod.CreationTimestamp.Time) })
	return containers
}

// revisionOf reads the labels of a pod or a ReplicaSet.
func revisionOf(labels map[string]string) string {
	return cmp.Or(labels["rollouts-pod-template-hash"], labels[appsv1.DefaultDeploymentUniqueLabelKey], labels[appsv1.ControllerRevisionHashLabelKey])
}

// currentRevision returns the revision that a workload's controller is moving to, or "" if there is none to be seen.
func currentRevision(w *workload.Workload) string {
	switch o := w.Object.(type) {
	case *appsv1.StatefulSet:
		return o.Status.UpdateRevision
	case *appsv1.DaemonSet:
		// A DaemonSet's status names no revision, so it is taken from the newest pods.
		return highest(w.Pods, func(pod *corev1.Pod) (string, string) {
			return pod.Labels[workload.TemplateGenerationLabel], revisionOf(pod.Labels)
		})
	}
	return highest(w.ReplicaSets, func(set *appsv1.ReplicaSet) (string, string) {
		return cmp.Or(set.Annotations["rollout.argoproj.io/revision"], set.Annotations["deployment.kubernetes.io/revision"]), revisionOf(set.Labels)
	})
}

func highest[T any](items []T, read func(T) (number, revision string)) string {
	best, found := 0, ""
	for _, item := range items {
		text, revision := read(item)
		if number, _ := strconv.Atoi(text); number > best {
			best, found = number, revision
		}
	}
	return found
}

// partition is how many of a StatefulSet's pods its author keeps on the old template.
func partition(w *workload.Workload) int32 {
	if set, ok := w.Object.(*appsv1.StatefulSet); ok && set.Spec.UpdateStrategy.RollingUpdate != nil {
		return ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate.Partition, 0)
	}
	return 0
}
