// Package plan decides what an ImageWatch does about a workload, and which image a new pod gets. It is pure: it makes no
// request, reads no clock and keeps no state. It uses these terms:
//
//   - A build is an image with its digest, written repository:tag@digest.
//   - An image's candidates are the builds that its rule has named. A gate, such as minAge or approval, keeps a candidate waiting.
//   - An image's target is the newest candidate that has passed the gates. With no gates, that is what its tag names now.
//   - An upstream is a policy that this one names in after. It proves a build by being healthy on it.
//   - A pin is the build that a pod template names for an image. The webhook starts the template's pods on it.
//   - A delivery writes new pins, and then verifies the rollout that follows.
//   - Probation is the time after a verified delivery during which a failure still leads to a rollback.
//   - A hold keeps a target from one workload. A block keeps it from all workloads of a policy.
//   - An obstacle is what made a delivery fail, if that was not the image. It leads to a hold, and never to a block.
//   - A slot is one of the places under a policy's maxConcurrent.
package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// MaxSteps is how many plans one reconciliation needs at most: to take a slot, to patch, and to see what the patch did.
const MaxSteps = 4

// cacheLag is the longest that a cached workload is assumed to be behind its record.
const cacheLag = time.Minute

// Plan is what one policy does about one workload.
type Plan struct {
	// Queries lists what Decide needs and Input.Answers lacks. If there are any, the plan is otherwise empty. The caller
	// adds the answers and calls Decide again.
	Queries []Query

	// Actions is empty for a policy that does not act. Otherwise the first action saves the record, and the others may
	// be carried out only if that succeeds.
	Actions []action.Action
	// Replan is true if Decide must be called again after the actions.
	Replan bool
	// Err is set if a patch was undone. The workload is to be reported as failed, and tried again with back-off.
	Err error

	Outcome   policy.Outcome
	RequeueAt time.Time
	State     State
	// Health is what the workload adds to the policy's proofs. It is nil if that is not tracked, or not known.
	Health []WorkloadHealth
	// DeliveredIn is set when a delivery is verified. It is the time since its digest was first seen.
	DeliveredIn time.Duration

	edit *templateEdit
}

// Decide returns the plan for one policy. It does not change its input.
func Decide(in Input) Plan {
	switch {
	case in.Policy.Stall != nil:
		return Plan{State: in.State, Outcome: newOutcome(v1alpha1.StatePaused, "The policy is stalled. Its pins stay")}
	case len(in.images) == 0:
		// Someone changed the images just after a patch, so they must be assigned to the policies again.
		return Plan{State: in.State, Outcome: justWritten(), RequeueAt: in.Now}
	case isOlderThanRecord(in):
		// The old template would look like someone's undo.
		return Plan{State: in.State.observe(in.Workload, in.Policy, in.Now), Outcome: justWritten(), RequeueAt: in.Now.Add(rolloutCheckInterval)}
	}
	if queries := unansweredTags(in); len(queries) > 0 {
		return Plan{Queries: queries}
	}

	d := newDraft(in)
	if r := d.rollout(); r != nil {
		r.noticePatch()
	}
	for _, img := range d.images {
		img.noticeUndo()
		img.noticeRetry()
		img.resolveTarget()
	}
	reviewObstacles(d)
	for _, img := range d.images {
		img.comparePods()
	}
	advanceRollout(d)
	startDelivery(d)
	replacePods(d)
	expireEvidence(d)
	for _, img := range d.images {
		img.recordWaiting()
	}
	health, outcome := recordHealth(d), workloadOutcome(d)
	if addProbeWarning(d, &outcome); in.WantsHints {
		addPatternHint(d, &outcome)
	}

	if len(d.queries.unanswered) > 0 {
		return Plan{Queries: d.queries.unanswered}
	}
	p := Plan{Outcome: outcome, RequeueAt: d.requeueAt, State: d.state, Health: health, DeliveredIn: d.deliveredIn}
	if in.Policy.Acts() {
		p.addActions(in, d)
	}
	return p
}

// WaitForWebhook replaces a plan whose first action was not admitted, because the webhook may not be reachable yet.
func WaitForWebhook(until time.Time) Plan {
	outcome := newOutcome(v1alpha1.StateWaiting, "The operator has just started, and waits for its webhook to be in service")
	outcome.Findings = []policy.Finding{notUpToDate(outcome.State)}
	return Plan{Outcome: outcome, RequeueAt: until}
}

// isOlderThanRecord tells whether the cached workload is from before the last patch.
func isOlderThanRecord(in Input) bool {
	return in.Record != nil && in.Record.Generation > in.Workload.TemplateOwner().Object.GetGeneration() &&
		in.Now.Sub(in.Record.Written.Time).Abs() < cacheLag
}

func justWritten() policy.Outcome {
	return newOutcome(v1alpha1.StateUpdating, "Its template has just been written")
}

// unansweredTags returns the queries that every plan needs, so that no work is done before they are answered.
func unansweredTags(in Input) (queries []Query) {
	for _, image := range in.images {
		query := in.Policy.Rules.ruleFor(image.image).query(image, time.Time{})
		if _, answered := in.Answers[query]; !answered {
			queries = append(queries, query)
		}
	}
	return queries
}
