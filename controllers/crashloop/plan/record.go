package plan

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// The limits that the WorkloadRecord's schema sets.
const (
	maxFailedNodes   = 32
	maxNewestPods    = 64
	maxCount         = 1000000
	maxBlockedLength = 1024
)

// clockSkew is how far an earlier leader's clock may have been ahead of this one's.
const clockSkew = time.Minute

// AttemptOf returns the attempt that is under way, or nil. The record may be nil.
func AttemptOf(record *v1alpha1.CrashLoopRecord) *v1alpha1.Attempt {
	if record == nil {
		return nil
	}
	return record.Attempt
}

// InProgressFor names the policy whose maxConcurrent a record counts against, or returns "".
func InProgressFor(spec *v1alpha1.WorkloadRecordSpec) string {
	if attempt := AttemptOf(spec.CrashLoop); attempt != nil && attempt.Blocked == "" {
		return attempt.Policy
	}
	return ""
}

// DelaysUpgrade tells whether a pod or a Secret is being replaced, during which the operator should not be upgraded.
func DelaysUpgrade(policies Policies, record *v1alpha1.CrashLoopRecord) bool {
	attempt := AttemptOf(record)
	return attempt != nil && attempt.Blocked == "" && !ownedByStalledPolicy(attempt, policies.Winner(nil)) &&
		attempt.Phase != v1alpha1.PhaseDue && attempt.Phase != v1alpha1.PhaseWatching
}

func ownedByStalledPolicy(attempt *v1alpha1.Attempt, winner *Policy) bool {
	return winner != nil && winner.Stall != nil && attempt.Policy == winner.Key.String()
}

// removedInFuture is true for an attempt whose removal time has not come yet. Such an attempt would never time out.
func removedInFuture(attempt *v1alpha1.Attempt, now time.Time) bool {
	return attempt.Vacancy != nil && attempt.Vacancy.Since.After(now.Add(clockSkew))
}

// newRecord returns a record with no counts, in which the current retry annotations are marked as seen.
func newRecord(d *draft) *v1alpha1.CrashLoopRecord {
	_, token := d.policy.Retried(d.Workload.Object, "")
	return &v1alpha1.CrashLoopRecord{TemplateHash: d.Workload.TemplateHash, RetryToken: token}
}

// withoutCounts returns what outlasts a recovery and a new template. The retry values are kept, so that one that comes back later
// is not taken for a new one.
func withoutCounts(record *v1alpha1.CrashLoopRecord) *v1alpha1.CrashLoopRecord {
	return &v1alpha1.CrashLoopRecord{
		TemplateHash: record.TemplateHash, RetryToken: record.RetryToken, Evidence: record.Evidence, BadNodes: record.BadNodes, Memory: record.Memory,
	}
}

func hasCounts(record *v1alpha1.CrashLoopRecord) bool {
	return record.FailedAttempts > 0 || len(record.FailedNodes) > 0
}

func clearCounts(record *v1alpha1.CrashLoopRecord) {
	record.FailedAttempts, record.OneMore, record.FailedNodes, record.Inputs, record.QuietSince = 0, false, nil, nil, nil
}

// addFailedNode moves a node to the end of the failed nodes, and drops the oldest ones if the list is full.
func addFailedNode(record *v1alpha1.CrashLoopRecord, node string) {
	if node == "" {
		return
	}
	removeFailedNode(record, node)
	record.FailedNodes = append(record.FailedNodes, node)
	record.FailedNodes = record.FailedNodes[max(0, len(record.FailedNodes)-maxFailedNodes):]
}

func removeFailedNode(record *v1alpha1.CrashLoopRecord, node string) {
	record.FailedNodes = filter.Keep(record.FailedNodes, func(other string) bool { return other != node })
}

// recordTime rounds a time up to the whole second that a record can hold, so that no wait is cut short.
func recordTime(t time.Time) *metav1.Time {
	return &metav1.Time{Time: t.Add(time.Second - 1).Truncate(time.Second)}
}
