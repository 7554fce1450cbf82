package crashloop

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

var (
	kindNode                  = schema.GroupKind{Kind: "Node"}
	kindReplicationController = schema.GroupKind{Kind: "ReplicationController"}
	kindExperiment            = schema.GroupKind{Group: workload.Rollout.Group, Kind: "Experiment"}
)

// controllerKind is the kind of an object's direct controller, and empty if it has none.
func controllerKind(object metav1.Object) schema.GroupKind {
	owner := metav1.GetControllerOfNoCopy(object)
	if owner == nil {
		return schema.GroupKind{}
	}
	return schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
}

// inExperiment tells whether a workload's pod belongs to a ReplicaSet of an Argo Experiment.
func inExperiment(w *workload.Workload, pod *corev1.Pod) bool {
	owns := func(set metav1.Object) bool {
		return controllerKind(set) == kindExperiment && metav1.IsControlledBy(pod, set)
	}
	return owns(w.Object) || slices.ContainsFunc(w.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return owns(set) })
}

// whyKept says why a pod is never removed, and is empty if it may be.
func (r *rules) whyKept(p *patient) string {
	if p.experiment && !policy.HasKind(r.extraOwnerKinds, kindExperiment) {
		return "an Argo Experiment's pod is not removed, as that would change what the experiment measures"
	}
	kind := controllerKind(p.Pod)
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
	if policy.HasKind(r.extraOwnerKinds, kind) {
		return ""
	}
	return fmt.Sprintf("the pod is not removed: add %s to extraOwnerKinds if that controller replaces its pods", kind)
}

// sickPods lists the selected pods with recent restarts, in the order in which they are treated:
// the oldest first, so that a failed replacement goes to the back, or else by ordinal.
func sickPods(pods []*patient, ordered bool) []*patient {
	sick := keep(pods, func(p *patient) bool { return p.covered && p.health >= shaky })
	if ordered {
		slices.SortFunc(sick, byOrdinal)
	} else {
		slices.SortFunc(sick, byAge)
	}
	return sick
}

func byOrdinal(a, b *patient) int {
	return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
}

// unreadyBefore is the first pod that comes before p in its StatefulSet and is not ready, or nil.
func unreadyBefore(p *patient, pods []*patient) *patient {
	unready := keep(pods, func(other *patient) bool { return byOrdinal(other, p) < 0 && !workload.Ready(other.Pod) })
	if len(unready) == 0 {
		return nil
	}
	return slices.MinFunc(unready, byOrdinal)
}

func podByUID(pods []*patient, uid types.UID) *patient {
	if i := slices.IndexFunc(pods, func(p *patient) bool { return p.UID == uid }); i >= 0 {
		return pods[i]
	}
	return nil
}

// keep returns, in a new slice, the items that pass the test.
func keep[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
