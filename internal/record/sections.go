package record

import (
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// SetSection replaces one kind's section of the record with a copy of that section in from.
func (r *Record) SetSection(kind string, from *v1alpha1.WorkloadRecordSpec) {
	switch kind {
	case v1alpha1.KindImageWatch:
		r.Spec.Images = from.Images.DeepCopy()
	case v1alpha1.KindCrashLoopPolicy:
		r.Spec.CrashLoop = from.CrashLoop.DeepCopy()
	case v1alpha1.KindResourceDefaultPolicy:
		r.Spec.Resources, r.Spec.Usage = from.Resources.DeepCopy(), from.Usage.DeepCopy()
	}
}

// HasSection tells whether a kind has stored anything in a record.
func HasSection(kind string, spec *v1alpha1.WorkloadRecordSpec) bool {
	return kind == v1alpha1.KindImageWatch && spec.Images != nil ||
		kind == v1alpha1.KindCrashLoopPolicy && spec.CrashLoop != nil ||
		kind == v1alpha1.KindResourceDefaultPolicy && (spec.Resources != nil || spec.Usage != nil)
}

// OnlyUsageChanged tells whether a change to a record is the hourly save of a workload's use, which one kind alone reads.
func OnlyUsageChanged(before, after *v1alpha1.WorkloadRecord) bool {
	if before == nil || after == nil || equality.Semantic.DeepEqual(before.Spec.Usage, after.Spec.Usage) {
		return false
	}
	rest := before.Spec
	rest.Usage = after.Spec.Usage
	return equality.Semantic.DeepEqual(rest, after.Spec)
}

// InProgress tells whether a kind has a rollout or an attempt under way on the workload.
func (r *Record) InProgress(kind string) bool {
	return kind == v1alpha1.KindImageWatch && r.Spec.Images != nil && r.Spec.Images.Rollout != nil ||
		kind == v1alpha1.KindCrashLoopPolicy && r.Spec.CrashLoop != nil && r.Spec.CrashLoop.Attempt != nil
}

// History returns the workload's history, which the caller must not change in place.
func (r *Record) History() v1alpha1.History { return ptr.Deref(r.Spec.History, nil) }

// SetHistory replaces the workload's history.
func (r *Record) SetHistory(history v1alpha1.History) {
	if r.Spec.History = nil; len(history) > 0 {
		r.Spec.History = &history
	}
}

// BusyPolicies names the policies of a kind, as namespace/name, that have unfinished work on the workload.
func (r *Record) BusyPolicies(kind string) []string {
	var policies []string
	switch spec := &r.Spec; {
	case kind == v1alpha1.KindImageWatch && spec.Images != nil:
		for _, rollout := range []*v1alpha1.ImageRollout{spec.Images.Rollout, spec.Images.Probation} {
			if rollout != nil {
				policies = append(policies, rollout.Policy)
			}
		}
	case kind == v1alpha1.KindCrashLoopPolicy && spec.CrashLoop != nil && spec.CrashLoop.Attempt != nil:
		policies = append(policies, spec.CrashLoop.Attempt.Policy)
	case kind == v1alpha1.KindResourceDefaultPolicy && spec.Resources != nil && spec.Resources.Slot != "":
		policies = append(policies, spec.Resources.Slot)
	}
	return policies
}
