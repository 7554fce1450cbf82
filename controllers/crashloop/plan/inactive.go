package plan

import (
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// windDown ends the attempt on a workload on which no policy acts, without leaving a steered pod Pending.
// The counts are kept while any policy selects the workload. A stalled policy also keeps its attempt,
// and continues it once it is corrected.
func windDown(d *draft) {
	if attempt := AttemptOf(d.record); attempt != nil {
		var pods []*podHealth
		for _, pod := range filter.Keep(d.Workload.Pods, workload.Active) {
			pods = append(pods, &podHealth{Pod: pod})
		}
		switch unscheduled := unscheduledReplacement(attempt, pods); {
		case unscheduled != nil:
			awaitScheduling(d, unscheduled)
		case ownedByStalledPolicy(attempt, d.policy):
			// The webhook does not steer for a stalled policy. That must not be reported later as a missed admission.
			attempt.Avoid = nil
		default:
			abandonAttempt(d)
		}
	}
	if AttemptOf(d.record) == nil && len(d.Policies) == 0 {
		d.record = nil
	}
}

// DecideMissing returns the plan for an attempt whose workload cannot be found. A custom kind is known only through its
// pods, so that is also the case after its only pod was removed. The attempt then waits for the replacement,
// but stops counting against maxConcurrent after startTimeout. The plan is always Final.
func DecideMissing(in Input) Plan {
	d := newDraft(in, nil)
	switch attempt := AttemptOf(d.record); {
	case attempt == nil:
	case attempt.Vacancy == nil || removedInFuture(attempt, in.Now):
		endAttempt(d)
	case in.Now.Before(attempt.Vacancy.Since.Add(startTimeout)):
		d.requeueBy(attempt.Vacancy.Since.Add(startTimeout))
	default:
		attempt.Blocked = messageNoReplacement
	}
	d.saveRecord()
	d.Result.RequeueBy(in.Now, d.requeueAt)
	return d.Plan
}
