package plan

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/window"
)

// trigger is one entry of a policy's when list.
type trigger struct {
	// Exactly one of the first four is set.
	condition   *v1alpha1.ConditionTrigger
	daemonSet   types.NamespacedName
	podsFailing *podsFailing
	window      *window.Window
	delay       time.Duration
}

// triggerResult is what a trigger says about a node.
type triggerResult struct {
	matches bool
	// unknown is true if the trigger does not match, and cannot tell that the node is healthy either.
	unknown bool
	// absent is true if the trigger has no data: the node lacks the condition, or the DaemonSet does not target the node.
	absent bool
	// condition is the type of the trigger's condition, if it has one.
	condition string
	// delayEnds is when the current value will have lasted for the trigger's delay.
	delayEnds time.Time
	why       string
	// deadlock, if set, says why the trigger can never stop matching.
	deadlock string
	// changesAt is when time alone may change matches. It is zero if it never does.
	changesAt time.Time
	// cause and retest are set only by podsFailing.
	cause  v1alpha1.Cause
	retest *Retest
}

func compareDelayEnds(a, b triggerResult) int { return a.delayEnds.Compare(b.delayEnds) }

// triggerResults has one element for each trigger of a policy.
type triggerResults []triggerResult

func (results triggerResults) allAbsent() bool {
	return !slices.ContainsFunc(results, func(r triggerResult) bool { return !r.absent })
}

// causes returns, sorted, the conditions that match or are among the earlier causes.
func (results triggerResults) causes(earlier []string) []string {
	var causes []string
	for _, r := range results {
		if r.condition != "" && (r.matches || slices.Contains(earlier, r.condition)) {
			causes = append(causes, r.condition)
		}
	}
	slices.Sort(causes)
	return slices.Compact(causes)
}

func evaluateTriggers(e *evaluation, p *Policy) triggerResults {
	results := make(triggerResults, len(p.rules.triggers))
	for i, t := range p.rules.triggers {
		switch {
		case t.condition != nil:
			results[i] = t.evaluateCondition(e)
		case t.podsFailing != nil:
			results[i] = t.podsFailing.evaluate(e, e.Record.ClaimOf(p.UID).Retest)
		case t.window != nil:
			results[i] = t.evaluateWindow(e.Now)
		default:
			results[i] = t.evaluateDaemonSet(e, p.rules.taints)
		}
	}
	return results
}

func (t trigger) evaluateWindow(now time.Time) triggerResult {
	open, changesAt := t.window.Open(now)
	why := "the window next opens at "
	if open {
		why = "the window is open until "
	}
	return triggerResult{matches: open, changesAt: changesAt, why: why + text.Time(changesAt)}
}

func (t trigger) evaluateCondition(e *evaluation) triggerResult {
	current := signal{name: "condition " + t.condition.Type, status: corev1.ConditionUnknown}
	conditions := e.Node.Status.Conditions
	i := slices.IndexFunc(conditions, func(c corev1.NodeCondition) bool { return string(c.Type) == t.condition.Type })
	if i >= 0 {
		current.transitionTime = conditions[i].LastTransitionTime.Time
		if slices.Contains(allStatuses[:], conditions[i].Status) {
			current.status = conditions[i].Status
		}
	}
	unhealthy := t.condition.Statuses
	result := triggerResult{
		matches: slices.Contains(unhealthy, current.status), absent: i < 0, condition: t.condition.Type,
		why: fmt.Sprintf("%s is %s", current.name, current.status),
	}
	if result.absent {
		result.why = current.name + " is not reported"
	}
	if !result.matches {
		result.unknown = current.status == corev1.ConditionUnknown
		// Time spent Unknown does not count towards the delay before the taints are removed.
		unhealthy = append(slices.Clone(unhealthy), corev1.ConditionUnknown)
	}
	result.delayEnds = t.delayEnds(e, current, unhealthy)
	return result
}

func (t trigger) evaluateDaemonSet(e *evaluation, taints []v1alpha1.Taint) triggerResult {
	daemonSet := e.DaemonSets[t.daemonSet]
	switch {
	case daemonSet.Unreadable:
		return triggerResult{unknown: true, why: fmt.Sprintf("the pods of DaemonSet %s cannot be read", t.daemonSet)}
	case !daemonSet.targets(e.Node, e.mayBeTemporary):
		return triggerResult{absent: true, why: fmt.Sprintf("DaemonSet %s does not target this node", t.daemonSet)}
	case !daemonSet.targets(e.Node, e.isTemporary):
		return triggerResult{unknown: true, why: fmt.Sprintf("a stalled policy's taint keeps DaemonSet %s off this node", t.daemonSet)}
	}
	current := daemonSet.readiness()
	result := triggerResult{
		matches:   current.status != corev1.ConditionTrue,
		delayEnds: t.delayEnds(e, current, []corev1.ConditionStatus{corev1.ConditionFalse}),
		why:       current.name + " has a ready pod here",
	}
	if !result.matches {
		return result
	}
	result.why = current.name + " has no ready pod here"
	if blocking := daemonSet.blockingTaints(taints); len(blocking) > 0 {
		result.deadlock = fmt.Sprintf("%s does not tolerate %s, so its pod cannot start here: add the toleration",
			current.name, describe(blocking...))
	}
	return result
}

// delayEnds adds the signal to the node's history, and returns when it will have been healthy, or unhealthy, for the delay.
func (t trigger) delayEnds(e *evaluation, current signal, unhealthy []corev1.ConditionStatus) time.Time {
	if t.delay == 0 {
		return time.Time{}
	}
	if e.atAdmission {
		return e.Now.Add(t.delay)
	}
	e.State.signals = e.State.signals.with(current, e.Now)
	return e.State.signals[current.name].stableSince(unhealthy).Add(t.delay)
}
