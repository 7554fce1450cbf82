package plan

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// unschedulableTimeout is how long a steered pod may be unschedulable before it is deleted.
const unschedulableTimeout = 30 * time.Second

// unscheduledReplacement returns the steered pod with no node whose deadline comes first, or nil. The attempt must
// not end while there is one, because only the attempt shows that the pod may be deleted.
func unscheduledReplacement(attempt *v1alpha1.Attempt, pods []*podHealth) *podHealth {
	waiting := filter.Keep(pods, func(pod *podHealth) bool { return pod.Spec.NodeName == "" && steeredFor(pod.Pod, attempt) })
	if len(waiting) == 0 {
		return nil
	}
	return slices.MinFunc(waiting, func(a, b *podHealth) int {
		return cmp.Or(schedulingDeadline(a.Pod).Compare(schedulingDeadline(b.Pod)), compareAge(a, b))
	})
}

func schedulingDeadline(pod *corev1.Pod) time.Time {
	if refusal := diagnosis.Unschedulable(pod); refusal != nil {
		return refusal.LastTransitionTime.Add(unschedulableTimeout)
	}
	return pod.CreationTimestamp.Add(startTimeout)
}

// awaitScheduling waits for a steered pod to get a node. At the deadline it stops steering and has the pod deleted,
// so that the next one may run anywhere.
func awaitScheduling(d *draft, pod *podHealth) {
	d.report(v1alpha1.StateRemediating, "waiting for another node to take the replacement, pod %s", pod.Name)
	if deadline := schedulingDeadline(pod.Pod); d.Now.Before(deadline) {
		d.requeueBy(deadline)
		return
	}
	d.record.Attempt.Phase, d.record.Attempt.Avoid = v1alpha1.PhaseReplacing, nil
	d.step, d.pod = stepDeleteUnschedulable, pod
}

// deleteUnschedulable deletes a pod that has found no node because of what the webhook did to it. The pod never ran, so this disrupts nothing
// and no disruption budget is asked.
func deleteUnschedulable(d *draft) {
	d.requeueBy(d.Now.Add(cacheLag))
	if d.Live.Pod.Spec.NodeName != "" {
		d.Skipped = "pod " + d.pod.Name + " has just got a node"
		return
	}
	if attempt := d.record.Attempt; attempt != nil && steeredFor(d.pod.Pod, attempt) {
		d.addEvents(action.Warning(reasonSteeringLifted, "No other node took pod %s, so it is replaced by one that may run anywhere", d.pod.Name))
	} else {
		d.addEvents(action.Normal(reasonDeleted, "Deleted pod %s, for whose raised memory limit no node had room", d.pod.Name).
			As(action.Step{Action: v1alpha1.ActionReplacePod, Result: v1alpha1.ResultSucceeded, Cause: v1alpha1.CauseNoRoom}))
	}
	d.addAction(action.Action{Type: action.ReplacePod, Cause: causeUnschedulable, Change: action.RemovePod{Pod: d.Live.Pod, Delete: true}})
	d.followUp = handleUnschedulableDeletion
}

func afterUnschedulableDeletion(d *draft, result action.Result) {
	if result.Status != action.Refused {
		return
	}
	why := describeRefusal(result.Refusal)
	d.reportForAttention(v1alpha1.StateBlocked, "no other node takes pod %s, and %s", d.pod.Name, why)
	d.requeueAt = d.Now.Add(blockedPoll)
	if attempt := d.record.Attempt; attempt != nil {
		attempt.Blocked = text.Shorten(why, maxBlockedLength)
	}
	d.saveRecord()
}
