package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// templatePatch is what AfterPatch needs to know about a planned patch.
type templatePatch struct {
	// id changes with the workload's generation, the values, and a check or retry annotation.
	id string
	// by is the policy whose maxConcurrent the patch counts against.
	by *Policy
	// record is saved before the patch is sent.
	record *v1alpha1.ResourceRecord
}

// missingFromTemplate returns the defaults of all policies that the template lacks and can have.
func missingFromTemplate(in Input) []value {
	w := in.Workload
	if w.Unwritable() != "" || w.Terminating {
		return nil
	}
	return newDefaulter(in.DefaultsInput, &w.Template.Spec, v1alpha1.WriteToTemplate, nil).choose(&w.Template.Spec).added
}

// planTemplate adds the action that patches the template, or else the one that updates the record.
// It returns the history that the outcomes should describe.
func (p *Plan) planTemplate(in Input, history patchHistory) patchHistory {
	missing := missingFromTemplate(in)
	var cause string
	switch {
	case len(missing) == 0:
		history.record, cause = history.recordWhenComplete(), "the template lacks no defaults"
		p.State.stopWaiting()
	case findImageWait(in) != nil:
		history.record, cause = history.recordWithoutPatch(), "the patch waits for an image's rollout"
		p.State.imageWaitSince = cmp.Or(p.State.imageWaitSince, in.Now)
	case history.keepsBeingUndone(missing):
		history.record, cause = withoutSlot(history.record), "the patch keeps being undone"
		p.State.stopWaiting()
	case in.Frozen:
		history.record, cause = history.recordWithoutPatch(), "the patch waits for the freeze to end"
	case slices.ContainsFunc(in.Policies, func(by *Policy) bool { return in.awaitsReadings(by) && len(givenBy(by, missing)) > 0 }):
		history.record, cause = history.recordWithoutPatch(), "the patch waits for the metrics API"
	default:
		p.planPatch(in, history, missing)
		return history
	}
	save := updateRecord(in, nil, cause, recordToStore(in, history.record))
	save.Events = unreportedPatch(in)
	p.Actions = append(p.Actions, save)
	return history
}

// unreportedPatch returns the Event of a patch that was made, if the operator did not see the answer.
func unreportedPatch(in Input) []action.Event {
	stored := in.Record.Resources
	if stored == nil || ptr.Deref(stored.Written, true) {
		return nil
	}
	history := loadHistory(in)
	if history.patchPending() {
		return nil
	}
	event := defaultedEvent(history.recordedValues())
	event.Steps[0].Ends = true
	if i := slices.IndexFunc(in.Policies, func(p *Policy) bool { return p.Key.String() == stored.Slot }); i >= 0 {
		event.Policy = new(action.PolicyOf(in.Policies[i]))
	}
	return []action.Event{event}
}

func defaultedEvent(given []value) action.Event {
	return action.Normal(v1alpha1.ReasonTemplateDefaulted, "Wrote into the template %s", describeValues(given)).
		As(action.Step{Action: v1alpha1.ActionWriteDefaults, Result: v1alpha1.ResultSucceeded, Cause: v1alpha1.CauseDefaultsMissing})
}

// planPatch puts the defaults of all policies into one patch, so that they cause only one rollout.
func (p *Plan) planPatch(in Input, history patchHistory, missing []value) {
	w := in.Workload
	var by *Policy
	var events []action.Event
	for _, candidate := range in.Policies {
		if given := givenBy(candidate, missing); len(given) > 0 {
			event := defaultedEvent(given)
			event.Policy = new(action.PolicyOf(candidate))
			by, events = cmp.Or(by, candidate), append(events, event)
		}
	}
	record := history.recordBeforePatch(by, missing)
	id := fmt.Sprint(w.Object.GetGeneration(), record.Defaults, by.CheckToken(w.Object))
	if p.State.backoff.delays(id, in.Now) {
		p.Refusal = p.State.backoff.err
		return
	}
	p.patch = &templatePatch{id: id, by: by, record: record}
	p.Actions = append(p.Actions, action.Action{
		Policy: action.PolicyOf(by), Target: w.Object, Type: action.WriteDefaults, Cause: "the template lacks defaults",
		Disruptive: true, MaxConcurrent: max(by.Policy.Spec.MaxConcurrent, 1),
		Record: &v1alpha1.WorkloadRecordSpec{Resources: record, Usage: in.Usage},
		Change: action.PatchTemplate{Workload: w, Edit: templateEdit{values: missing}},
		Events: events,
	})
}

// AfterPatch returns what is left to do after the actions of a plan that PatchesTemplate. in is that plan's input.
// Keep the new State only once the new actions have succeeded, so that a back-off never delays the release of a slot.
func AfterPatch(in Input, before Plan, result action.Result) Plan {
	in.Usage = before.usage
	if !result.Saved {
		// The patch was not sent, usually because the policy is at maxConcurrent.
		before.Actions, before.patch = nil, nil
		if in.atMaxDisruptions = result.Status == action.AtMaxDisruptions; in.atMaxDisruptions {
			before.Result = policy.TargetResult{}
			before.setOutcomes(in, loadHistory(in))
		}
		return before
	}
	p, patch, history := Plan{State: before.State}, before.patch, loadHistory(in)
	record := patch.record.DeepCopy()
	var cause string
	switch result.Status {
	case action.Done:
		in.Workload, cause = result.Workload, "the patch was made"
		record.Written, record.PatchedAt.Time = new(true), in.Now
		p.State.stopWaiting()
	case action.NoEffect:
		// An admission webhook undid the whole patch and would do so again, so no attempts are left.
		in.Workload, cause = result.Workload, "a webhook undid the patch"
		record.Written, record.Patches, record.Slot = new(true), maxPatches, ""
		p.State.stopWaiting()
	case action.Refused:
		// No rollout has begun, so the patch does not count and the other workloads need not wait for it.
		record, cause = history.recordWithoutPatch(), "the API server refused the patch"
		p.Refusal, p.State.backoff = result.Refusal.Err, p.State.backoff.next(patch.id, result.Refusal.Err, in.Now)
	}
	// After any other error the patch may have been made, so the record stays as it was saved.
	if cause != "" {
		p.Actions = []action.Action{updateRecord(in, patch.by, cause, record)}
	}
	history.workload, history.record = in.Workload, record
	p.setOutcomes(in, history)
	return p
}

// updateRecord returns the action that saves a record along with in.Usage, or removes whichever is nil. by may be nil.
func updateRecord(in Input, by *Policy, cause string, record *v1alpha1.ResourceRecord) action.Action {
	return action.Action{
		Policy: action.PolicyOf(by), Target: in.Workload.Object, Type: action.UpdateRecord, Cause: cause,
		Record: &v1alpha1.WorkloadRecordSpec{Resources: record, Usage: in.Usage},
	}
}

// stopWaiting forgets what has delayed the template's patch.
func (s *State) stopWaiting() {
	s.imageWaitSince, s.backoff = time.Time{}, nil
}

// WritesTemplates tells whether any of the policies has writeTo: Template.
func WritesTemplates(policies Policies) bool {
	return slices.ContainsFunc(policies, func(p *Policy) bool { return WriteTo(p) == v1alpha1.WriteToTemplate })
}

// InProgress names the policy whose maxConcurrent a record counts against, or returns "".
func InProgress(record *v1alpha1.WorkloadRecordSpec) string {
	if record.Resources == nil {
		return ""
	}
	return record.Resources.Slot
}
