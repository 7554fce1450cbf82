package plan

import (
	"cmp"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

// deliveryStep is the first step of a delivery in the workload's history.
func (r *rollout) deliveryStep(result v1alpha1.Result) action.Step {
	return action.Step{Action: v1alpha1.ActionDeliverImage, Result: result, Cause: v1alpha1.CauseTagMoved, Builds: r.builds()}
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
