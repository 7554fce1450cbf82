package plan

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// draft is a Plan that is being built for one policy, together with its Input.
type draft struct {
	Input
	Plan

	// policy is nil if no policy selects the workload, or if all that do are in Preview.
	policy *Policy
	// pods are graded by the policy's rules. They are unset while an attempt is wound down.
	pods []*podHealth
	// record is the draft's own copy of the record. saved is what the cluster will hold after the actions so far.
	record, saved *v1alpha1.CrashLoopRecord
	// events are recorded by the next action.
	events []action.Event
	step   step
	// nextPod is the pod on which an attempt begins as soon as it is not ready and maxConcurrent allows it.
	nextPod *podHealth
	// retried is true if a retry annotation has a new value.
	retried bool
	// crashingSince and lackingSince become those of the next State.
	crashingSince, lackingSince time.Time
	// lacking is the first read that the draft needed and did not have. The draft then rests on a guess, and must not be used.
	lacking *Need
}

func newDraft(in Input, by *Policy) *draft {
	return &draft{Input: in, policy: by, record: in.Record.DeepCopy(), saved: in.Record}
}

func (d *draft) policyActs() bool { return d.policy != nil && d.policy.Acts() }

// frozen is false for a policy that does not act, so that it still reports what it would do.
func (d *draft) frozen() bool { return d.Frozen && d.policyActs() }

func (d *draft) report(state v1alpha1.State, format string, args ...any) {
	d.outcome = policy.Outcome{State: state, Message: fmt.Sprintf(format, args...)}
}

// reportForAttention is report for a state that only a person can end.
func (d *draft) reportForAttention(state v1alpha1.State, format string, args ...any) {
	d.report(state, format, args...)
	d.outcome.NeedsAttention = true
}

func (d *draft) requeueBy(at time.Time) { d.requeueAt = deadline.Earliest(d.requeueAt, at) }

func (d *draft) addEvents(events ...action.Event) { d.events = append(d.events, events...) }

// need ends the plan with a read about the step's pod. The decision is then made again, with the answer.
func (d *draft) need(read Read) {
	d.Need, d.followUp = Need{Read: read, Pod: d.pod.Pod}, decideAgain
}

func (d *draft) lacks(need Need) { d.lacking = cmp.Or(d.lacking, &need) }

func (d *draft) recordChanged() bool { return !equality.Semantic.DeepEqual(d.record, d.saved) }

// addAction appends an action that also saves the record, if that has changed, and records the events added so far.
func (d *draft) addAction(a action.Action) {
	a.Policy, a.Target = action.PolicyOf(d.policy), d.Workload.Object
	a.Events, d.events = d.events, nil
	if d.recordChanged() {
		d.saved = d.record.DeepCopy()
		a.Record = &v1alpha1.WorkloadRecordSpec{CrashLoop: d.saved}
	}
	d.Actions = append(d.Actions, a)
}

// saveRecord appends an action for the record and the events alone. It does nothing if neither has anything new.
func (d *draft) saveRecord() {
	switch {
	case d.recordChanged():
		d.addAction(action.Action{Type: action.UpdateRecord, Cause: causeRecordChanged})
	case len(d.events) > 0:
		d.addAction(action.Action{Type: action.Report, Cause: d.events[0].Reason})
	}
}
