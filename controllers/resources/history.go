package resources

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// This file reads a workload's record of template writes, to tell an undo from any other reason for a missing default.

const (
	// maxPatches allows for one undoing, such as a redeployment from the manifest. Each patch costs a rollout.
	maxPatches = 2
	// rememberFor is how long a patch must last to be forgotten. It outlasts a GitOps tool's sync interval.
	rememberFor = 24 * time.Hour
)

// recall returns a stored record, which may be nil, brought up to date with the workload and its policies.
func (s situation) recall(stored *v1alpha1.ResourceRecord) *v1alpha1.ResourceRecord {
	if stored == nil {
		return nil
	}
	memory := stored.DeepCopy()
	if memory.PatchedAt.After(s.now.Add(maxSkew)) {
		// Otherwise a record written by hand could put off every deadline.
		memory.PatchedAt.Time = s.now
	}
	if memory.Written == nil {
		memory.Written = new(s.impliesWritten(stored))
		// Release 0.1.0 had the retry annotations in the fingerprint.
		if _, seen := s.retried(""); seen != "" && memory.Fingerprint != s.fingerprint() {
			memory.Retry, memory.Fingerprint = seen, s.fingerprint()
		}
	}
	if template := s.workload.Template; !*memory.Written && template != nil {
		// The operator may have stopped between the patch and its note of it.
		recorded := parseReceipts(memory.Defaults)
		*memory.Written = len(presentIn(&template.Spec, recorded)) > 0 &&
			!slices.ContainsFunc(recorded, func(v value) bool { return v.listIn(&template.Spec) != nil && v.amountIn(&template.Spec) == nil })
	}
	retried, seen := s.retried(memory.Retry)
	if memory.Retry = seen; retried {
		memory.Patches = 0
	}
	return memory
}

// toStore returns the stored record if next only spells out what release 0.1.0 implied, so that an upgrade causes no write.
func (s situation) toStore(stored, next *v1alpha1.ResourceRecord) *v1alpha1.ResourceRecord {
	if stored == nil || stored.Written != nil {
		return next
	}
	implied := stored.DeepCopy()
	if implied.Written = new(s.impliesWritten(stored)); equality.Semantic.DeepEqual(implied, next) {
		return stored
	}
	return next
}

// impliesWritten tells whether the patch in a record of release 0.1.0 was made. That release went by the generation.
func (s situation) impliesWritten(stored *v1alpha1.ResourceRecord) bool {
	return stored.Slot == "" || stored.Generation != s.workload.Object.GetGeneration()
}

// templatePolicies returns the policies that write templates, or will again once they are resumed or corrected.
func (s situation) templatePolicies() ranked {
	return slices.DeleteFunc(slices.Clone(s.policies), func(e *entry) bool { return writeTo(e) != v1alpha1.WriteToTemplate || e.Preview() })
}

// retried tells whether the workload or a policy has a retry annotation that is not among those seen, and returns those seen by now.
func (s situation) retried(seen string) (bool, string) {
	var retried bool
	for _, e := range s.templatePolicies() {
		if e.Stall == nil {
			var isNew bool
			isNew, seen = e.Retried(s.workload.Object, seen)
			retried = retried || isNew
		}
	}
	return retried, seen
}

// fingerprint changes with the policies' rules, which gives a patch a new reason to be tried.
func (s situation) fingerprint() string {
	sum := sha256.New()
	for _, e := range s.templatePolicies() {
		if e.Stall == nil {
			rules, _ := json.Marshal(e.Policy.Spec.Containers) // A decoded spec always encodes.
			sum.Write(rules)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// recorded returns the values of the recent writes.
func (s situation) recorded() []value {
	if s.memory == nil {
		return nil
	}
	return parseReceipts(s.memory.Defaults)
}

// repeats tells whether a patch would write again what was written before. One for a new container does not.
func (s situation) repeats(fills []value) bool {
	if s.memory == nil {
		return false
	}
	recorded := s.recorded()
	if len(recorded) > 0 && (len(merged(slices.Clone(recorded), fills)) > len(recorded) || outdated(recorded, fills)) {
		return false
	}
	// The rules of a stalled policy are not known to have changed.
	return s.memory.Fingerprint == s.fingerprint() || slices.ContainsFunc(s.templatePolicies(), func(e *entry) bool { return e.Stall != nil })
}

// unwritten tells whether the remembered patch was counted and has not been made, as after a crash or a refusal.
func (s situation) unwritten() bool {
	return !ptr.Deref(s.memory.Written, true)
}

// undone tells whether to stop patching a template that lacks its defaults.
func (s situation) undone(fills []value) bool {
	return s.repeats(fills) && s.memory.Patches >= maxPatches && !s.unwritten()
}

func (s situation) forgetAt() time.Time {
	return s.memory.PatchedAt.Add(rememberFor)
}
