package plan

import (
	"cmp"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	// setUpTime is how long a pod may take to start before its Events are read.
	setUpTime = 30 * time.Second
	// refusalLag is how long a workload may lack pods before its Events are read.
	refusalLag = 10 * time.Second
	// maxDiagnosed limits how many of a workload's pods are read for one decision.
	maxDiagnosed = 3
)

// suspectedAt is when a pod that is not crash-looping is worth a diagnosis. It is zero for a pod that is ready.
func suspectedAt(pod *podHealth, rules *Rules) time.Time {
	since := diagnosis.ReadinessSince(pod.Pod)
	switch {
	case !pod.selected || pod.looping() || pod.health == stable || workload.Ready(pod.Pod):
		return time.Time{}
	case diagnosis.ReportsStartError(pod.Pod):
		return since
	case diagnosis.Stuck(pod.Pod) || statusMayBeStale(pod.Pod) && pod.Spec.NodeName != "":
		return since.Add(min(setUpTime, cmp.Or(rules.moveStuckAfter, setUpTime)))
	case diagnosis.MarkedUnready(pod.Pod) || pod.Spec.NodeName == "":
		return since.Add(startTimeout)
	}
	return time.Time{}
}

// notStarting tells whether a pod cannot start, or has had ample time and has not. If so, the pod has been diagnosed.
func notStarting(d *draft, pod *podHealth) bool {
	switch at := suspectedAt(pod, d.policy.Rules); {
	case at.IsZero():
		return false
	case d.Now.Before(at):
		d.requeueBy(at)
		return false
	}
	cause, nextStep := d.cause, d.nextStep
	found, since := d.diagnose(pod), diagnosis.ReadinessSince(pod.Pod)
	d.requeueBy(d.Now.Add(diagnosis.RecheckAfter(d.Now.Sub(since))))
	if late := since.Add(startTimeout); d.Now.Before(late) {
		d.requeueBy(late)
	}
	hasStarted := pod.Spec.NodeName != "" && !diagnosis.Stuck(pod.Pod)
	ownProblem := !hasStarted || found.Container != "" && d.policy.Rules.watches(found.Container)
	if found.Reported || ownProblem && d.Now.Sub(since) >= startTimeout || dueToMove(d, pod) {
		return true
	}
	d.cause, d.nextStep = cause, nextStep
	return false
}

// firstNotStarting returns a pod that cannot start, or nil. It prefers one that may be moved, and then one with an error.
func firstNotStarting(d *draft) *podHealth {
	suspects := filter.Keep(d.pods, func(pod *podHealth) bool { return !suspectedAt(pod, d.policy.Rules).IsZero() })
	rank := func(pod *podHealth) int {
		switch {
		case d.policy.Rules.moveStuckAfter > 0 && pod.Spec.NodeName != "" && !d.Now.Before(moveAt(d, pod)):
			return 0
		case diagnosis.ReportsStartError(pod.Pod):
			return 1
		}
		return 2
	}
	slices.SortFunc(suspects, func(a, b *podHealth) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), suspectedAt(a, d.policy.Rules).Compare(suspectedAt(b, d.policy.Rules)), compareAge(a, b))
	})
	for _, pod := range suspects[:min(len(suspects), maxDiagnosed)] {
		if notStarting(d, pod) {
			return pod
		}
	}
	return nil
}

func moveAt(d *draft, pod *podHealth) time.Time {
	return deadline.Latest(diagnosis.ReadinessSince(pod.Pod), d.WatchingSince).Add(d.policy.Rules.moveStuckAfter)
}

// dueToMove tells whether moveStuckAfter lets a pod be removed now.
func dueToMove(d *draft, pod *podHealth) bool {
	if d.policy.Rules.moveStuckAfter == 0 || suspectedAt(pod, d.policy.Rules).IsZero() || whyNeverRemoved(pod, d.policy.Rules) != "" {
		return false
	}
	if at := moveAt(d, pod); d.Now.Before(at) {
		d.requeueBy(at)
		return false
	}
	found, kind := d.diagnose(pod), controllerKind(pod.Pod)
	if found.NodeDown {
		// These two wait until the kubelet confirms that the pod has ended, which a node that is down never does.
		return found.RunsElsewhere && kind != workload.StatefulSet && kind != workload.DaemonSet
	}
	// A pull that fails while the image runs elsewhere may be this node's fault.
	return found.RunsElsewhere && diagnosis.Stuck(pod.Pod) && (found.Cause == v1alpha1.CauseBadNode || found.Cause == v1alpha1.CauseCannotPull)
}

// respondToNotStarting reports a pod that cannot start, and moves it if the policy allows that.
func respondToNotStarting(d *draft, pod *podHealth) {
	if dueToMove(d, pod) {
		pod.stuck = true
		chooseAttempt(d, v1alpha1.StateNotStarting, []*podHealth{pod})
		return
	}
	found := d.diagnose(pod)
	d.report(v1alpha1.StateNotStarting, "%s", found.Evidence)
	d.outcome.NeedsAttention = found.Reported && d.Now.Sub(diagnosis.ReadinessSince(pod.Pod)) >= startTimeout
}

// refusal says why the workload's new pods are refused. It returns false if they are not known to be.
func refusal(d *draft) (diagnosis.Diagnosis, bool) {
	found, refused := diagnosis.Refused(d.Workload, nil)
	inEvents := diagnosis.RefusalsInEvents(d.Workload) && (!createsPodsInOrder(d.Workload) || filter.All(d.Workload.Pods, workload.Ready))
	if !refused && !inEvents {
		return found, false
	}
	d.lackingSince = deadline.Earliest(d.Input.State.LackingSince, d.Now)
	lasted := d.Now.Sub(d.lackingSince)
	d.requeueBy(d.Now.Add(diagnosis.RecheckAfter(lasted)))
	if refused || lasted < refusalLag && !d.ReadOnly {
		return found, refused
	}
	if d.Live.WorkloadEvents == nil {
		d.lacks(Need{Read: WorkloadEvents})
		return found, false
	}
	return diagnosis.Refused(d.Workload, *d.Live.WorkloadEvents)
}

// reportRefusal reports a workload whose new pods are refused, and tells whether they are.
func reportRefusal(d *draft) bool {
	found, refused := refusal(d)
	if refused {
		d.report(v1alpha1.StateNotStarting, "%s", found.Evidence)
		d.cause, d.nextStep, d.outcome.NeedsAttention = found.Cause, found.NextStep, d.Now.Sub(d.lackingSince) >= startTimeout
	}
	return refused
}
