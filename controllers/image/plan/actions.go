package plan

import (
	"errors"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

var errPatchUndone = errors.New("the template does not hold what was just written to it: a webhook may be undoing the change")

// podRemoval is a pod to evict or delete.
type podRemoval struct {
	pod *corev1.Pod
	// evict respects PodDisruptionBudgets. It is set for a pod that may be serving.
	evict bool
	why   string
}

// addActions turns a draft into actions. Saving the record is an action of its own, so that its Events are recorded even
// if a later write fails.
func (p *Plan) addActions(in Input, d *draft) {
	record := compact(d.record)
	save := newAction(d, action.UpdateRecord, "the images, their pods or their rollout were checked", nil)
	save.Record, save.Events = &v1alpha1.WorkloadRecordSpec{Images: record}, d.events
	save.NeedsWebhook = d.edit != nil || len(d.removals) > 0

	takesSlot := slotHolder(in.Record) == "" && slotHolder(record) != ""
	// A rollback waits for no slot. Nor does a rollout that resumes, because the workload's controller would not wait.
	save.Disruptive = d.needsSlot
	if takesSlot && d.needsSlot {
		save.Type, save.Cause = action.DeliverImage, "a tag has moved"
		if record.Rollout.Phase == v1alpha1.RolloutReplacing {
			save.Type, save.Cause = action.ReplacePod, "a pod runs the wrong build"
		}
		save.MaxConcurrent = d.rules.maxConcurrent
	}
	p.Actions = []action.Action{save}

	switch {
	case takesSlot:
		// The workload that freed the slot may have just blocked the digest. The next plan sees that.
		p.Replan = true
	case d.edit == nil:
		p.Actions = append(p.Actions, otherActions(d)...)
	case in.lastEdit != nil && in.lastEdit.stamp == d.edit.stamp:
		p.Err, p.State.patchFailed = errPatchUndone, true
	default:
		p.Actions, p.edit, p.Replan = append(p.Actions, patchAction(d)), d.edit, true
	}
}

func newAction(d *draft, actionType action.Type, cause string, change action.Change) action.Action {
	return action.Action{Policy: action.PolicyOf(d.entry), Target: d.workload.Object, Type: actionType, Cause: cause, Change: change}
}

func patchAction(d *draft) action.Action {
	patch := action.PatchTemplate{Workload: d.workload.TemplateOwner(), Edit: d.edit, ChangeCause: d.edit.changeCause}
	a := newAction(d, action.RollBackImage, "a new image has failed", patch)
	if !d.edit.isRollback {
		a.Type, a.Cause, a.Disruptive = action.DeliverImage, "a tag has moved to "+describe(d.edit.changes), true
	}
	a.NeedsWebhook = true
	return a
}

// otherActions returns the writes that are made only while the template needs no patch.
func otherActions(d *draft) (actions []action.Action) {
	for _, removal := range d.removals {
		a := newAction(d, action.ReplacePod, removal.why, action.RemovePod{Pod: removal.pod, Delete: !removal.evict})
		a.Disruptive, a.NeedsWebhook = removal.evict, true
		a.Events = []action.Event{action.Normal(v1alpha1.ReasonPodReplaced, "Removed pod %s: %s", removal.pod.Name, removal.why).
			As(action.Step{Action: v1alpha1.ActionReplacePod, Result: v1alpha1.ResultSucceeded, Cause: v1alpha1.CauseWrongBuild})}
		actions = append(actions, a)
	}
	if d.promote {
		actions = append(actions, newAction(d, action.RollBackImage, "a rollback must not wait for the Rollout's steps", action.PromoteRollout{Workload: d.workload}))
	}
	if d.ownPins && !d.state.ownsPins {
		annotations, labels := maps.Clone(d.workload.Template.Annotations), maps.Clone(d.workload.Template.Labels)
		maps.DeleteFunc(annotations, func(key, _ string) bool {
			return key != v1alpha1.ImagesAnnotation && key != v1alpha1.RewrittenAnnotation && key != d.rules.restartAnnotation
		})
		maps.DeleteFunc(labels, func(key, _ string) bool { return !isPinLabel(key) })
		own := action.OwnTemplateMetadata{Workload: d.workload.TemplateOwner(), Annotations: annotations, Labels: labels}
		actions = append(actions, newAction(d, action.KeepPins, "someone returned to an earlier pin", own))
	}
	return actions
}
