package plan

import (
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// recoveredFor is how long a workload is reported as Recovered before its record is dropped.
const recoveredFor = time.Hour

func recentlyRecovered(record *v1alpha1.CrashLoopRecord, now time.Time) bool {
	return record.RecoveredAt != nil && now.Before(record.RecoveredAt.Add(recoveredFor))
}

// trackRecovery clears the counts once the whole workload has stayed up. The absence of recent restarts is not
// enough, because a pod that someone has just recreated has none either.
func trackRecovery(d *draft, noRecentRestarts bool) {
	if !noRecentRestarts || !hasCounts(d.record) {
		d.record.QuietSince = nil
		return
	}
	if d.record.QuietSince == nil {
		d.record.QuietSince = recordTime(d.Now)
	}
	stableAfter := d.policy.Rules.crashLoop.StableAfter
	quietEnoughAt := d.record.QuietSince.Add(stableAfter)
	stablePods := len(filter.Keep(d.pods, func(pod *podHealth) bool { return pod.health == stable }))
	allStable := stablePods == len(d.pods) && stablePods >= int(wantedReplicas(d.Workload))
	if !allStable && d.Now.Before(quietEnoughAt) {
		d.requeueBy(quietEnoughAt)
		return
	}
	if stablePods == 0 {
		return
	}
	clearCounts(d.record)
	if d.record.RecoveredAt == nil {
		d.record.RecoveredAt = recordTime(d.Now)
		d.addEvents(action.Normal(reasonRecovered, "The pods have stayed up for %s", stableAfter))
	}
}

// dropUnneededRecord removes the record once it holds no count, no back-off and no recent recovery.
func dropUnneededRecord(d *draft) {
	if hasCounts(d.record) || d.outcome.State == v1alpha1.StateRecovered {
		return
	}
	switch backoffEnd := d.policy.Rules.backoffEnd(d.record); {
	case d.Now.Before(backoffEnd):
		d.requeueBy(backoffEnd)
	case recentlyRecovered(d.record, d.Now):
	case d.Record != nil && d.record.RetryToken != "":
		// The retry values are kept, so that one that comes back later is not taken for a new one.
		d.record = &v1alpha1.CrashLoopRecord{TemplateHash: d.record.TemplateHash, RetryToken: d.record.RetryToken}
	default:
		d.record = nil
	}
}
