package plan

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	// maxPatches allows a patch to be undone once, as by a redeployment from the manifest. Each patch causes a rollout.
	maxPatches = 2
	// recordTTL is how long a patch must last before it is forgotten. It is longer than a GitOps tool's sync interval.
	recordTTL = 24 * time.Hour
)

// patchHistory interprets a workload's record of recent template patches. It tells an undone patch from other reasons for
// a missing default, and works out the next record.
//
// A record "holds a slot" while its Slot names a policy: it then counts against that policy's maxConcurrent.
type patchHistory struct {
	// record is nil unless the template was patched recently.
	record   *v1alpha1.ResourceRecord
	workload *workload.Workload
	policies Policies
	now      time.Time
}

// recordedValues returns the values of the recent patches.
func (h patchHistory) recordedValues() []value {
	if h.record == nil {
		return nil
	}
	return parseAnnotation(h.record.Defaults)
}

// defaultsInTemplate returns the defaults that the template has.
// The record still lists them after an apply has removed the annotation.
func (h patchHistory) defaultsInTemplate() []value {
	template := h.workload.Template
	return mergeValues(annotatedDefaults(&template.ObjectMeta, &template.Spec), presentIn(&template.Spec, h.recordedValues()))
}

// wroteBefore tells whether a patch would only repeat an earlier one. A patch for a new container does not.
func (h patchHistory) wroteBefore(missing []value) bool {
	if h.record == nil {
		return false
	}
	recorded := h.recordedValues()
	if len(recorded) > 0 && (len(mergeValues(slices.Clone(recorded), missing)) > len(recorded) || amountsDiffer(recorded, missing)) {
		return false
	}
	// The rules of a stalled policy are not known to have changed.
	policies := templatePolicies(h.policies)
	return h.record.Fingerprint == fingerprint(policies) || slices.ContainsFunc(policies, func(p *Policy) bool { return p.Stall != nil })
}

// patchPending tells whether the recorded patch was counted but has not been made, as after a crash or a timeout.
func (h patchHistory) patchPending() bool {
	return !ptr.Deref(h.record.Written, true)
}

// keepsBeingUndone tells whether to stop patching a template that lacks its defaults.
func (h patchHistory) keepsBeingUndone(missing []value) bool {
	return h.wroteBefore(missing) && h.record.Patches >= maxPatches && !h.patchPending()
}

func (h patchHistory) expiresAt() time.Time {
	return h.record.PatchedAt.Add(recordTTL)
}

// recordBeforePatch returns the record that counts a new patch, and takes one of the policy's slots for it.
func (h patchHistory) recordBeforePatch(by *Policy, missing []value) *v1alpha1.ResourceRecord {
	policies := templatePolicies(h.policies)
	next := &v1alpha1.ResourceRecord{
		Patches: 1, PatchedAt: metav1.NewTime(h.now), Generation: h.workload.Object.GetGeneration(), Fingerprint: fingerprint(policies),
		Slot: by.Key.String(), Written: new(false),
	}
	if defaults := formatAnnotation(mergeValues(slices.Clone(missing), h.recordedValues())); len(defaults) <= v1alpha1.MaxRecordedDefaults {
		next.Defaults = defaults
	}
	if h.record != nil {
		next.Retry = h.record.Retry
	}
	_, next.Retry = retryRequested(policies, h.workload, next.Retry)
	switch {
	case !h.wroteBefore(missing):
	case h.patchPending():
		next.Patches, next.PatchedAt = max(h.record.Patches, 1), h.record.PatchedAt
	default:
		next.Patches = h.record.Patches + 1
	}
	return next
}

// recordWithoutPatch returns the record of a workload whose patch is postponed or refused.
// It holds a slot only while the values of an earlier patch are being rolled out.
func (h patchHistory) recordWithoutPatch() *v1alpha1.ResourceRecord {
	if h.record != nil && (h.patchPending() || !rollingOut(h.workload) || len(h.defaultsInTemplate()) == 0) {
		return withoutSlot(h.record)
	}
	return h.record
}

// recordWhenComplete returns the record of a workload that needs no patch, or nil if it no longer needs a record.
func (h patchHistory) recordWhenComplete() *v1alpha1.ResourceRecord {
	if h.record == nil || !WritesTemplates(h.policies) {
		return nil
	}
	next := h.record
	stillSelected := slices.ContainsFunc(h.policies, func(p *Policy) bool { return p.Key.String() == next.Slot })
	if !stillSelected || h.patchPending() || !rollingOut(h.workload) {
		next = withoutSlot(next)
	}
	// A suspended or stalled policy plans no patch, so needing none does not prove that its last patch is still in place.
	inactive := slices.ContainsFunc(templatePolicies(h.policies), func(p *Policy) bool { return !enforced(p) })
	if next.Slot == "" && !h.now.Before(h.expiresAt()) && (!inactive || next.Patches < maxPatches) {
		return nil
	}
	return next
}

func withoutSlot(record *v1alpha1.ResourceRecord) *v1alpha1.ResourceRecord {
	record = record.DeepCopy()
	record.Slot = ""
	return record
}

// rollingOut tells whether the workload has a rollout that can be waited for.
func rollingOut(w *workload.Workload) bool {
	return !w.RolledOut && !w.Paused && !w.OnDelete && !w.Terminating
}
