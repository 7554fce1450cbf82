package plan

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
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

// dropUnneededRecord removes the record once it holds no count, no back-off, no recent recovery and nothing else worth keeping.
func dropUnneededRecord(d *draft) {
	if hasCounts(d.record) || d.outcome.State == v1alpha1.StateRecovered || d.cause == v1alpha1.CauseSharedOutage && d.record.Trials != nil {
		return
	}
	switch backoffEnd := d.policy.Rules.backoffEnd(d.record); {
	case d.Now.Before(backoffEnd):
		d.requeueBy(backoffEnd)
		return
	case recentlyRecovered(d.record, d.Now):
		return
	}
	keep := func(saved metav1.Time, ttl time.Duration) bool {
		kept := d.Now.Sub(saved.Time).Abs() < ttl
		if kept {
			d.requeueBy(saved.Add(ttl))
		}
		return kept
	}
	record := withoutCounts(d.record)
	record.BadNodes = filter.Keep(record.BadNodes, func(bad v1alpha1.BadNode) bool { return keep(bad.Time, diagnosis.LongestNodeMemory) })
	if record.Evidence != nil && !keep(record.Evidence.Time, diagnosis.EvidenceTTL) {
		record.Evidence = nil
	}
	if d.Record == nil || record.RetryToken == "" && record.Evidence == nil && len(record.BadNodes)+len(record.Memory) == 0 {
		record = nil
	}
	d.record = record
}
