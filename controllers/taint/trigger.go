package taint

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// trigger is one entry of a policy's when list.
type trigger struct {
	// Exactly one of condition and daemonSet is set.
	condition *v1alpha1.ConditionTrigger
	daemonSet types.NamespacedName
	delay     time.Duration
}

// finding is what a trigger says about a node.
type finding struct {
	holds bool
	// unknown marks a trigger that does not hold, and cannot tell that all is well either.
	unknown bool
	// silent marks a trigger with nothing to go by: the node lacks the condition, or the DaemonSet does not target it.
	silent bool
	// condition is the type of the trigger's condition, if it has one.
	condition string
	// settles is when the present value will have lasted for the trigger's delay.
	settles time.Time
	why     string
	// deadlock says why the trigger can never stop holding, if so.
	deadlock string
}

func allSilent(findings []finding) bool {
	return !slices.ContainsFunc(findings, func(f finding) bool { return !f.silent })
}

func (t trigger) examine(in *situation, taints []v1alpha1.Taint) finding {
	if t.condition != nil {
		return t.examineCondition(in)
	}
	return t.examineDaemonSet(in, taints)
}

func (t trigger) examineCondition(in *situation) finding {
	seen := reading{signal: "condition " + t.condition.Type, status: corev1.ConditionUnknown}
	conditions := in.node.Status.Conditions
	i := slices.IndexFunc(conditions, func(c corev1.NodeCondition) bool { return string(c.Type) == t.condition.Type })
	if i >= 0 {
		seen.changed = conditions[i].LastTransitionTime.Time
		if slices.Contains(statuses[:], conditions[i].Status) {
			seen.status = conditions[i].Status
		}
	}
	among := t.condition.Statuses
	found := finding{
		holds: slices.Contains(among, seen.status), silent: i < 0, condition: t.condition.Type,
		why: fmt.Sprintf("%s is %s", seen.signal, seen.status),
	}
	if found.silent {
		found.why = seen.signal + " is not reported"
	}
	if !found.holds {
		found.unknown = seen.status == corev1.ConditionUnknown
		// Time spent Unknown does not count towards the delay before a lift.
		among = append(slices.Clone(among), corev1.ConditionUnknown)
	}
	found.settles = t.settles(in, seen, among)
	return found
}

func (t trigger) examineDaemonSet(in *situation, taints []v1alpha1.Taint) finding {
	daemon := in.daemon(t.daemonSet, in.node.Name)
	switch {
	case daemon.unreadable:
		return finding{unknown: true, why: fmt.Sprintf("the pods of DaemonSet %s cannot be read", t.daemonSet)}
	case !daemon.targets(in.node, in.mayBePassing):
		return finding{silent: true, why: fmt.Sprintf("DaemonSet %s does not target this node", t.daemonSet)}
	case !daemon.targets(in.node, in.passing):
		return finding{unknown: true, why: fmt.Sprintf("a stalled policy's taint keeps DaemonSet %s off this node", t.daemonSet)}
	}
	seen := daemon.readiness()
	found := finding{
		holds:   seen.status != corev1.ConditionTrue,
		settles: t.settles(in, seen, []corev1.ConditionStatus{corev1.ConditionFalse}),
		why:     seen.signal + " has a ready pod here",
	}
	if !found.holds {
		return found
	}
	found.why = seen.signal + " has no ready pod here"
	if blocking := daemon.lockedOutBy(taints); len(blocking) > 0 {
		found.deadlock = fmt.Sprintf("%s does not tolerate %s, so its pod cannot start here: add the toleration",
			seen.signal, describe(blocking...))
	}
	return found
}

func (t trigger) settles(in *situation, seen reading, among []corev1.ConditionStatus) time.Time {
	if t.delay == 0 {
		return time.Time{}
	}
	if in.joining {
		return in.now.Add(t.delay)
	}
	return in.history.since(in.node.Name, seen, among, in.now).Add(t.delay)
}
