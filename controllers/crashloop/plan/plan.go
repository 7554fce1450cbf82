// Package plan decides what a CrashLoopPolicy does about a workload. It is pure: it reads nothing but its input,
// and returns every write as an action.
//
// Decide works in two stages. It first brings the workload's record up to date and picks one step: followAttempt does
// that while an attempt is under way, and chooseResponse does it otherwise. It then turns the step into actions.
package plan

import (
	"strings"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// Plan is what to do next about a workload. The caller executes Actions. Unless the plan is Final, it then answers
// Need and calls Next. Every change is saved before it is made, so the operator may stop between any two writes.
type Plan struct {
	Actions []action.Action
	Need    Need
	// Result and State are those of the reconciliation if it ends with this plan.
	Result policy.TargetResult
	State  State
	// Skipped says why a step was left out, where the outcome does not. It is only logged.
	Skipped string

	followUp followUp
	progress
}

// progress is the part of the winning policy's decision that Next continues from.
type progress struct {
	// outcome has no state if no policy acts and no attempt is being wound down.
	outcome policy.Outcome
	// requeueAt is zero if only a change in the cluster can change the decision.
	requeueAt time.Time
	// pod is the pod that the step is about.
	pod *podHealth
	// cause, nextStep and failure complete the outcome.
	cause    v1alpha1.Cause
	nextStep string
	failure  *diagnosis.Failure
}

// Final tells whether the reconciliation ends with this plan's actions.
func (p Plan) Final() bool { return p.followUp == noFollowUp }

// followUp says how Next continues after a plan's actions.
type followUp int

const (
	noFollowUp followUp = iota
	decideAgain
	handleRenewal
	handleDryRun
	handleRemoval
	handleUnschedulableDeletion
)

// Decide returns the first plan of a reconciliation. If no policy acts on the workload, it winds down what is left.
func Decide(in Input) Plan {
	d := newDraft(in, in.Policies.Winner(nil))
	restarts := diagnosis.NewRestartCounter(in.State.Restarts, in.Now)
	switch {
	case d.policyActs():
		d.pods = gradePods(in.Workload, d.policy, restarts, in.Now)
		chooseStep(d)
	case !in.ReadOnly:
		windDown(d)
	}
	d.saveRecord()
	planStep(d)

	d.Result = targetResult(d, restarts)
	if d.lacking != nil {
		return Plan{Need: *d.lacking, State: in.State, followUp: decideAgain}
	}
	d.Plan.State.CrashingSince, d.Plan.State.LackingSince = d.crashingSince, d.lackingSince
	if history := restarts.History(); len(history) > 0 {
		// An empty history is left out, so that a healthy workload takes no memory.
		d.Plan.State.Restarts = history
	}
	return d.Plan
}

// Next returns the plan that follows one that was not Final. result is that of the previous plan's last action.
// in has the record as it was last saved, and the answer to the previous plan's Need.
func Next(in Input, previous Plan, result action.Result) Plan {
	if previous.followUp == decideAgain && result.Admitted() {
		return Decide(in)
	}
	d := newDraft(in, in.Policies.Winner(nil))
	d.progress, d.Plan.State = previous.progress, previous.State
	if result.Admitted() {
		handleResult(d, previous.followUp, result)
	} else {
		d.requeueBy(result.RetryAt)
	}
	if result.Status == action.AtMaxDisruptions {
		d.outcome.Message = strings.Replace(d.outcome.Message, messageQueued, messageAtMaxDisruptions, 1)
	}
	d.Result = targetResult(d, diagnosis.NewRestartCounter(in.State.Restarts, in.Now))
	return d.Plan
}

func handleResult(d *draft, how followUp, result action.Result) {
	switch how {
	case handleRenewal:
		afterRenewal(d, result.Renewal)
	case handleDryRun:
		afterDryRun(d, result)
	case handleRemoval:
		afterRemoval(d, result)
	case handleUnschedulableDeletion:
		afterUnschedulableDeletion(d, result)
	}
}
