package plan

import (
	"cmp"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

// deliveryStep is the first step of a delivery in the workload's history.
func (r *rollout) deliveryStep(result v1alpha1.Result) action.Step {
	cause := v1alpha1.CauseTagMoved
	if r.holdRequest.active {
		cause = v1alpha1.CauseHeld
	}
	return action.Step{Action: v1alpha1.ActionDeliverImage, Result: result, Cause: cause, Builds: r.builds()}
}

// notice makes an Event about a build an entry of its own. A receiver then hears once of all the workloads that it concerns.
func notice(event action.Event, build string) action.Event {
	return event.As(action.Step{
		Action: event.Reason, Result: v1alpha1.ResultNoticed, Builds: []v1alpha1.BuildChange{{To: build}}, Warning: event.Warning, Replaces: true,
	})
}

// changeCause is what `kubectl rollout history` shows for the revision.
func (r *rollout) changeCause() string {
	var builds []string
	for _, change := range r.builds() {
		builds = append(builds, cmp.Or(change.To, "the earlier build"))
	}
	if r.Phase == v1alpha1.RolloutRollingBack {
		return "rolled back to " + strings.Join(builds, ", ")
	}
	return "delivered " + strings.Join(builds, ", ")
}

// resultStep ends the history's entry for the delivery or the rollback in progress.
func (r *rollout) resultStep(result v1alpha1.Result) action.Step {
	step := action.Step{Action: v1alpha1.ActionDeliverImage, Result: result, Ends: true, Builds: r.builds(), Warning: result == v1alpha1.ResultFailed}
	if r.Phase == v1alpha1.RolloutRollingBack {
		step.Action, step.Warning = v1alpha1.ActionRollBackImage, true
	}
	return step
}

// builds lists what the rollout changes. A template with no pin runs the last build that was seen to work.
func (r *rollout) builds() (builds []v1alpha1.BuildChange) {
	for _, change := range changedBuilds(r.Changes) {
		good := r.followed(change.Image).saved.Good
		builds = append(builds, v1alpha1.BuildChange{From: cmp.Or(change.From, good), To: cmp.Or(change.To, good)})
	}
	return builds
}
