package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// maxClockSkew is how far the clock of an earlier leader may have been ahead.
const maxClockSkew = time.Minute

// loadHistory brings a copy of the stored record up to date with the workload and its policies.
func loadHistory(in Input) patchHistory {
	history := patchHistory{workload: in.Workload, policies: in.Policies, now: in.Now}
	if in.Record == nil || in.Record.Resources == nil {
		return history
	}
	record, policies := in.Record.Resources.DeepCopy(), templatePolicies(in.Policies)
	if record.PatchedAt.After(in.Now.Add(maxClockSkew)) {
		// Otherwise a record that was written by hand could postpone every deadline.
		record.PatchedAt.Time = in.Now
	}
	if record.Written == nil {
		// Release 0.1.0 did not set Written, and included the retry annotations in the fingerprint.
		record.Written = new(writtenByOldRelease(record, in.Workload))
		if _, seen := retryRequested(policies, in.Workload, ""); seen != "" && record.Fingerprint != fingerprint(policies) {
			record.Retry, record.Fingerprint = seen, fingerprint(policies)
		}
	}
	if template := in.Workload.Template; !*record.Written && template != nil {
		// The operator may have stopped after the patch, before it could save that the patch was made.
		*record.Written = wasPatched(&template.Spec, parseAnnotation(record.Defaults))
	}
	var retry bool
	if retry, record.Retry = retryRequested(policies, in.Workload, record.Retry); retry {
		record.Patches = 0
	}
	history.record = record
	return history
}

// wasPatched tells whether a template has at least one of the values, and none of its containers lacks one.
func wasPatched(spec *corev1.PodSpec, values []value) bool {
	return len(presentIn(spec, values)) > 0 &&
		!slices.ContainsFunc(values, func(v value) bool { return v.listIn(spec) != nil && v.amountIn(spec) == nil })
}

// writtenByOldRelease tells whether the patch in a record of release 0.1.0 was made. That release compared generations.
func writtenByOldRelease(stored *v1alpha1.ResourceRecord, w *workload.Workload) bool {
	return stored.Slot == "" || stored.Generation != w.Object.GetGeneration()
}

// recordToStore returns next, unless it only adds Written to a record of release 0.1.0.
// It then returns the stored record, so that an upgrade causes no write.
func recordToStore(in Input, next *v1alpha1.ResourceRecord) *v1alpha1.ResourceRecord {
	stored := in.Record.Resources
	if stored == nil || stored.Written != nil {
		return next
	}
	upgraded := stored.DeepCopy()
	upgraded.Written = new(writtenByOldRelease(stored, in.Workload))
	if equality.Semantic.DeepEqual(upgraded, next) {
		return stored
	}
	return next
}

// templatePolicies returns the policies that write templates, or will again once they are resumed or corrected.
func templatePolicies(policies Policies) Policies {
	return filter.Keep(policies, func(p *Policy) bool { return WriteTo(p) == v1alpha1.WriteToTemplate && !p.Preview() })
}

// retryRequested tells whether the workload or a policy has a retry annotation that is not among those seen before.
// It also returns all that have now been seen.
func retryRequested(policies Policies, w *workload.Workload, seenBefore string) (requested bool, seen string) {
	seen = seenBefore
	for _, p := range policies {
		if p.Stall == nil {
			var isNew bool
			isNew, seen = p.Retried(w.Object, seen)
			requested = requested || isNew
		}
	}
	return requested, seen
}

// fingerprint is a hash of the policies' rules. When it changes, a patch that was undone is tried again.
func fingerprint(policies Policies) string {
	sum := sha256.New()
	for _, p := range policies {
		if p.Stall == nil {
			rules, _ := json.Marshal(p.Policy.Spec.Containers) // A decoded spec always encodes.
			sum.Write(rules)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
