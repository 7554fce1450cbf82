package plan

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var (
	kindNode                  = schema.GroupKind{Kind: "Node"}
	kindReplicationController = schema.GroupKind{Kind: "ReplicationController"}
	kindExperiment            = schema.GroupKind{Group: workload.Rollout.Group, Kind: "Experiment"}
)

// whyNeverRemoved says why a pod is only reported, or returns "" if it may be removed.
func whyNeverRemoved(pod *podHealth, rules *Rules) string {
	if pod.inExperiment && !policy.HasKind(rules.extraOwnerKinds, kindExperiment) {
		return "an Argo Experiment's pod is not removed, as that would change what the experiment measures"
	}
	kind := controllerKind(pod.Pod)
	switch kind {
	case workload.ReplicaSet, workload.StatefulSet, workload.DaemonSet, kindReplicationController:
		return ""
	case schema.GroupKind{}:
		return "the pod is not removed, as it has no controller to replace it"
	case kindNode:
		return "a static pod is not removed: fix its manifest on the node"
	case workload.Job:
		return "a Job's pod is not removed, as that would spend the Job's backoffLimit"
	}
	if policy.HasKind(rules.extraOwnerKinds, kind) {
		return ""
	}
	return fmt.Sprintf("the pod is not removed: add %s to extraOwnerKinds if that controller replaces its pods", kind)
}

// controllerKind is the kind of an object's direct controller. It is empty if there is none.
func controllerKind(object metav1.Object) schema.GroupKind {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return workload.OwnerKind(owner)
	}
	return schema.GroupKind{}
}

// inExperiment tells whether a workload's pod belongs to a ReplicaSet of an Argo Experiment.
func inExperiment(w *workload.Workload, pod *corev1.Pod) bool {
	owns := func(set metav1.Object) bool {
		return controllerKind(set) == kindExperiment && metav1.IsControlledBy(pod, set)
	}
	return owns(w.Object) || slices.ContainsFunc(w.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return owns(set) })
}

// restartedPods lists the selected pods that have recent restarts, in the order in which they get an attempt.
// Unless that is by ordinal, the oldest comes first, so that a failed replacement goes to the back.
func restartedPods(pods []*podHealth, byOrdinal bool) []*podHealth {
	restarted := filter.Keep(pods, func(pod *podHealth) bool { return pod.selected && pod.health >= restarting })
	if byOrdinal {
		slices.SortFunc(restarted, compareOrdinal)
	} else {
		slices.SortFunc(restarted, compareAge)
	}
	return restarted
}

func compareAge(a, b *podHealth) int { return workload.CompareAge(a.Pod, b.Pod) }

func compareOrdinal(a, b *podHealth) int {
	return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
}

// firstUnreadyBefore returns the first pod that comes before pod in its StatefulSet and is not ready, or nil.
func firstUnreadyBefore(pod *podHealth, pods []*podHealth) *podHealth {
	unready := filter.Keep(pods, func(other *podHealth) bool { return compareOrdinal(other, pod) < 0 && !workload.Ready(other.Pod) })
	if len(unready) == 0 {
		return nil
	}
	return slices.MinFunc(unready, compareOrdinal)
}

func podByUID(pods []*podHealth, uid types.UID) *podHealth {
	if i := slices.IndexFunc(pods, func(pod *podHealth) bool { return pod.UID == uid }); i >= 0 {
		return pods[i]
	}
	return nil
}
