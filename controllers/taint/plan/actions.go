package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

// These are the reasons of the kind's Events.
const (
	reasonAdded      = "TaintAdded"
	reasonRestored   = "TaintRestored"
	reasonAdopted    = "TaintAdopted"
	reasonLifted     = "TaintLifted"
	reasonReleased   = "TaintReleased"
	reasonUnreadable = "RecordUnreadable"
)

// admissionEventWindow is how long after a node's creation its admission is still reported. A standby replica that takes
// over later must not report it again.
const admissionEventWindow = time.Minute

// noPolicy stands for a deleted policy, or for several policies at once.
var noPolicy = action.Policy{Kind: v1alpha1.KindTaintPolicy}

// setTaints returns the one write that serves all policies. repeated is true if it repeats the node's last write.
func setTaints(e *evaluation, n *nodeResolution, repeated bool) action.Action {
	// The copy shares all but the taints and the annotations with the cached node.
	node := *e.Node
	node.Annotations = maps.Clone(node.Annotations)
	n.applyTo(&node)
	change := action.SetTaints{Node: &node}
	for _, r := range n.resolutions {
		change.Verify = append(change.Verify, corev1.Taint{Key: r.id.key, Effect: r.id.effect})
	}
	a := action.Action{
		Policy: noPolicy, Target: e.Node, Type: action.UpdateTaints, Cause: "the node's taints or their record differ from the policies",
		Change: change, Events: writeEvents(e, n, repeated),
	}
	if d := firstToAddNoExecute(n); d != nil {
		a.Policy, a.Disruptive, a.Cause = action.PolicyOf(d.Entry), true, cmp.Or(d.why, "the policy selects this node")
	}
	return a
}

// firstToAddNoExecute returns the strongest acting policy for which the write sets a NoExecute taint, or nil. No other
// effect interrupts a running pod.
func firstToAddNoExecute(n *nodeResolution) *desiredTaints {
	for i := range n.desired {
		if n.desired[i].acts && slices.ContainsFunc(n.resolutions, func(r *taintResolution) bool {
			return r.id.effect == corev1.TaintEffectNoExecute && r.changesNode() && r.results[i].owns != nil
		}) {
			return &n.desired[i]
		}
	}
	return nil
}

func writeEvents(e *evaluation, n *nodeResolution, repeated bool) (events []action.Event) {
	for i, d := range n.desired {
		diff := n.diffOf(i)
		if repeated {
			// The other client may have removed the record too, which makes a restored taint look new.
			diff.added, diff.restored = nil, append(diff.restored, diff.added...)
		}
		events = append(events, diff.events(action.PolicyOf(d.Entry), d.why, additionStep(&d, diff.added))...)
	}
	for _, claim := range e.Record {
		if _, deleted := e.Deleted[claim.UID]; deleted {
			by := action.Policy{Kind: v1alpha1.KindTaintPolicy, Key: claim.Policy()}
			events = append(events, n.diff(claim, Claim{}, nil).events(by, "TaintPolicy "+claim.Policy().String()+" was deleted", action.Step{})...)
		}
	}
	return events
}

// additionStep is the history's entry for new taints. It is a warning if pods failed on the node, or if a trigger evicts its pods.
func additionStep(d *desiredTaints, added []v1alpha1.Taint) action.Step {
	step := action.Step{Action: v1alpha1.ActionAddTaint, Result: v1alpha1.ResultSucceeded, Cause: v1alpha1.CauseNodeSelected}
	if d.rules != nil && len(d.rules.triggers) > 0 {
		step.Cause, step.Warning = cmp.Or(d.cause, v1alpha1.CauseTriggerHolds), d.cause != "" || hasNoExecute(added) && !d.rules.startup
	}
	return step
}

func (diff claimDiff) events(by action.Policy, why string, addition action.Step) (events []action.Event) {
	add := func(reason, verb string, taints []v1alpha1.Taint, why string, steps ...action.Step) {
		if len(taints) > 0 {
			events = append(events, action.Event{Reason: reason, Message: withCause(verb+" "+describe(taints...), why), Policy: new(by), Steps: steps})
		}
	}
	add(reasonAdded, "Added", diff.added, why, addition)
	add(reasonRestored, "Put back", diff.restored, "someone removed or edited it",
		action.Step{Action: v1alpha1.ActionAddTaint, Result: v1alpha1.ResultSucceeded, Cause: v1alpha1.CauseTaintRemoved})
	add(reasonAdopted, "Adopted", diff.adopted, why)
	add(reasonLifted, "Lifted", diff.lifted, cmp.Or(why, "the policy no longer lists it"),
		action.Step{Action: v1alpha1.ActionLiftTaint, Result: v1alpha1.ResultSucceeded, Cause: v1alpha1.CauseNoLongerWanted})
	add(reasonReleased, "Gave up its claim to", diff.released, why)
	return events
}

// reportAdmission reports the taints that the webhook gave a new node. The webhook records no Event itself, because it
// cannot know whether the node will be stored.
func reportAdmission(e *evaluation) []action.Action {
	if !e.State.JustAdmitted || e.Now.Sub(e.Node.CreationTimestamp.Time) > admissionEventWindow {
		return nil
	}
	var events []action.Event
	for _, claim := range e.Record {
		if i := IndexOf(e.Policies, claim.UID); i >= 0 && len(claim.Taints) > 0 {
			events = append(events, action.Event{
				Reason: reasonAdded, Message: "Admitted the node with " + describe(claim.Taints...), Policy: new(action.PolicyOf(e.Policies[i].Entry)),
			})
		}
	}
	return report(e.Node, "the node was tainted at admission", events...)
}

// report returns an action that only records Events, or none if there are no Events.
func report(node *corev1.Node, cause string, events ...action.Event) []action.Action {
	if len(events) == 0 {
		return nil
	}
	return []action.Action{{Policy: noPolicy, Target: node, Type: action.Report, Cause: cause, Events: events}}
}
