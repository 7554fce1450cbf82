package plan

import (
	"cmp"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// noteBadNode blames the removed pod's node, once the replacement is healthy on another and nothing else can explain that.
func noteBadNode(d *draft, replacement *podHealth) {
	attempt, crash := d.record.Attempt, d.record.LastCrash
	if crash == nil || crash.Node == "" || replacement.Spec.NodeName == crash.Node || attempt.Trial || attempt.RaisesMemory {
		return
	}
	unexplained := !attempt.Renewed && (crash.Cause == v1alpha1.CauseCrashing || crash.Cause == v1alpha1.CauseFailingProbe)
	if !unexplained && crash.Cause != v1alpha1.CauseBadNode || !provenHealthy(d, replacement) || blamedSince(d.record, crash.Node, attempt.Vacancy.Since.Time) {
		return
	}
	if !blamedSince(d.record, crash.Node, d.Now.Add(-diagnosis.RecentNodeFailure)) {
		d.addEvents(action.Warning(reasonBadNode, "Pod %s failed on node %s, and its replacement is healthy on node %s: inspect node %s",
			crash.Pod, crash.Node, replacement.Spec.NodeName, crash.Node).
			As(action.Step{Action: reasonBadNode, Result: v1alpha1.ResultNoticed, Cause: v1alpha1.CauseBadNode, Warning: true}))
	}
	if crash.Cause != v1alpha1.CauseBadNode {
		crash.Cause = v1alpha1.CauseBadNode
		crash.Description = text.Shorten(describeCrash(crash)+", while the same revision is healthy on node "+replacement.Spec.NodeName, maxBlockedLength)
	}
	nodes := append(withoutBadNode(d.record, crash.Node), v1alpha1.BadNode{Name: crash.Node, Time: *recordTime(d.Now), Chosen: crash.NodeChosen})
	d.record.BadNodes = nodes[max(0, len(nodes)-maxFailedNodes):]
}

// retractBadNode is for a replacement that seemed healthy, and then failed too.
func retractBadNode(d *draft) {
	if crash := d.record.LastCrash; crash != nil && blamedSince(d.record, crash.Node, d.record.Attempt.Vacancy.Since.Time) {
		d.record.BadNodes = withoutBadNode(d.record, crash.Node)
	}
}

func blamedSince(record *v1alpha1.CrashLoopRecord, node string, since time.Time) bool {
	return slices.ContainsFunc(record.BadNodes, func(bad v1alpha1.BadNode) bool { return bad.Name == node && bad.Time.After(since) })
}

func withoutBadNode(record *v1alpha1.CrashLoopRecord, node string) []v1alpha1.BadNode {
	return filter.Keep(record.BadNodes, func(bad v1alpha1.BadNode) bool { return bad.Name != node })
}

// nextOnBadNode returns the next failing pod to move off the node of the removed pod, or nil. There is one only if a replacement
// has shown that node to be bad, and this one is ready on another. Each step leaves one pod fewer on the node, so the steps end.
// The last replacement is watched for stableAfter, like any other.
func nextOnBadNode(d *draft, replacement *podHealth) *podHealth {
	crash := d.record.LastCrash
	_, ready := diagnosis.HealthyAt(replacement.Pod, 0)
	_, judging := leftToImageWatch(d.Input)
	if crash == nil || crash.Cause != v1alpha1.CauseBadNode || !blamedSince(d.record, crash.Node, d.Now.Add(-diagnosis.RecentNodeFailure)) ||
		!ready || replacement.health >= restarting || replacement.Spec.NodeName == crash.Node || judging || d.frozen() || d.record.Attempt.Blocked != "" {
		return nil
	}
	candidates := filter.Keep(d.pods, func(pod *podHealth) bool {
		return pod.selected && pod.Spec.NodeName == crash.Node && whyNeverRemoved(pod, d.policy.Rules) == "" &&
			(pod.looping() || !suspectedAt(pod, d.policy.Rules).IsZero()) && (!createsPodsInOrder(d.Workload) || firstUnreadyBefore(pod, d.pods) == nil)
	})
	// A pod that is down now need not be waited for.
	slices.SortStableFunc(candidates, func(a, b *podHealth) int { return cmp.Compare(b.health, a.health) })
	for _, pod := range candidates[:min(len(candidates), maxDiagnosed)] {
		if pod.looping() && d.diagnose(pod).Cause == v1alpha1.CauseBadNode || dueToMove(d, pod) {
			return pod
		}
	}
	return nil
}

// moveNextPod turns the attempt to another pod. The workload keeps its place under maxConcurrent, and no back-off applies.
func moveNextPod(d *draft, pod *podHealth) {
	d.record.LastCrash = &pod.crash
	d.record.Attempt = &v1alpha1.Attempt{Policy: d.record.Attempt.Policy, Phase: v1alpha1.PhaseDue, PodUID: pod.UID}
	prepareRemoval(d)
}
