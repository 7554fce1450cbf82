package diagnosis

import (
	"cmp"
	"regexp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// quotaRefusal matches the part of a quota's refusal that stays the same. The rest has the pod's random name and the current use.
var quotaRefusal = regexp.MustCompile(`exceeded quota: [^,]+, requested: \S*[^\s,]|failed quota: .*`)

// Refused says why the API server refuses a workload's new pods. It returns false if no refusal is known.
// events are the workload's own. They are needed only if RefusalsInEvents is true.
func Refused(w *workload.Workload, events []Event) (Diagnosis, bool) {
	message := ""
	sets := w.ReplicaSets
	if set, bare := w.Object.(*appsv1.ReplicaSet); bare {
		sets = []*appsv1.ReplicaSet{set}
	}
	for _, set := range sets {
		for _, c := range set.Status.Conditions {
			lacksPods := set.Status.Replicas < ptr.Deref(set.Spec.Replicas, 1)
			if lacksPods && c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue && c.Reason == "FailedCreate" {
				message = c.Message
			}
		}
	}
	last := lastEvent(events, func(e Event) bool { return e.Reason == "FailedCreate" || e.Reason == "SuccessfulCreate" })
	if last != nil && last.Reason == "FailedCreate" && RefusalsInEvents(w) {
		message = last.Message
	}
	if quota := quotaRefusal.FindString(message); quota != "" {
		return Diagnosis{
			Cause: v1alpha1.CauseNoRoom, Reported: true, Evidence: "a quota refuses its new pods: " + quote(quota),
			NextStep: "raise the quota, or free some of it",
		}, true
	}
	_, why, _ := strings.Cut(message, "is forbidden: ")
	return Diagnosis{Reported: true, Evidence: "its new pods are refused: " + quote(cmp.Or(why, message)), NextStep: "read the workload's Events"}, message != ""
}

// RefusalsInEvents is true for a StatefulSet or a DaemonSet that lacks pods. Unlike a ReplicaSet, neither has a condition that says why.
func RefusalsInEvents(w *workload.Workload) bool {
	kind := w.GroupKind()
	return (kind == workload.StatefulSet || kind == workload.DaemonSet) && len(w.Pods) < int(w.Replicas)
}
