// Package plan decides which taints a node should have, and which TaintPolicy owns each. It is pure: it makes no
// request, reads no clock and keeps no state.
//
// Decide works in three steps. It finds the taints that each policy wants on its own (desiredTaints), resolves each key
// and effect among the policies (taintResolution), and turns the result into one write, its Events and the outcomes.
package plan

import (
	"errors"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// Plan is what to do about one node.
type Plan struct {
	// NeedsCaps lists the policies that are about to add a taint, and whose caps are missing from Input.Caps. If there
	// are any, the plan is empty and State is unchanged. The caller adds the caps and calls Decide again.
	NeedsCaps []types.UID

	// Actions has at most one SetTaints, which comes last.
	Actions []action.Action
	// Writes is true if there is a SetTaints. Record is then the record that it stores.
	Writes bool
	Record Record

	Result policy.TargetResult
	State  State

	now time.Time
	// write becomes the State's last write if the SetTaints succeeds.
	write lastWrite
}

// Decide returns the plan for a node. It does not change its input.
func Decide(in Input) Plan {
	if in.RecordError != nil {
		return reportUnreadableRecord(in)
	}
	e := &evaluation{Input: in}
	resolved := resolveNode(e, desiredByAll(e))
	p := Plan{now: in.Now}
	if len(e.missingCaps) == 0 {
		// The outcome of a policy that does not act may need further caps.
		p.Result = outcomes(e, resolved)
	}
	if len(e.missingCaps) > 0 {
		return Plan{NeedsCaps: e.missingCaps, State: in.State}
	}
	p.Result.RequeueBy(in.Now, resolved.changesAt)
	p.Actions = reportAdmission(e)
	p.State = e.State
	p.State.JustAdmitted, p.State.reportedError = false, ""
	if !in.ReadOnly {
		p.addWrite(e, resolved)
	}
	return p
}

// addWrite plans the write, unless it would repeat one that another client has undone too often.
func (p *Plan) addWrite(e *evaluation, resolved *nodeResolution) {
	last := e.State.lastWrite
	repeated := last.isRepeatedBy(resolved)
	switch {
	case !resolved.changed:
		last.reportBackoff(&p.Result, e.Now)
	case repeated && last.inBackoff(e.Now):
		last.undone = describeUndone(resolved)
		last.reportBackoff(&p.Result, e.Now)
	default:
		p.Actions = append(p.Actions, setTaints(e, resolved, repeated))
		p.Writes, p.Record, p.write = true, resolved.record, last.next(resolved, e.Now)
	}
}

// AfterExecute returns the node's final result and state, given the result of the plan's last action. It takes the
// current state, because that may have changed while the actions ran.
func (p Plan) AfterExecute(executed action.Result, state State) (policy.TargetResult, State) {
	switch {
	case executed.Status == action.Gone:
		return policy.TargetResult{}, state
	case executed.Status != action.Done || !p.Writes:
		return p.Result, state
	}
	result := p.Result
	result.Outcomes = maps.Clone(result.Outcomes)
	p.write.reportBackoff(&result, p.now)
	state.lastWrite = p.write
	return result, state
}

// reportUnreadableRecord changes nothing on the node, because without the record no taint is known to be a policy's.
func reportUnreadableRecord(in Input) Plan {
	nextStep := "repair or remove the annotation"
	if errors.Is(in.RecordError, ErrNewerRecord) {
		nextStep = "upgrade this install, or remove the annotation"
	}
	message := text.Capitalize(in.RecordError.Error()) + ", so the node's taints are left as they are: " + nextStep
	p := Plan{State: in.State}
	if message != in.State.reportedError {
		p.State.reportedError = message
		p.Actions = report(in.Node, "the node's record cannot be read", action.Warning(reasonUnreadable, "%s", message))
	}
	for _, each := range in.Policies {
		if each.Entry.Rules.selects(in.Node) {
			p.Result.Set(each.Entry.Key, policy.Outcome{State: v1alpha1.StateFailed, Message: message, NeedsAttention: true})
		}
	}
	return p
}
