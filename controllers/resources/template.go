package resources

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// templateWrite is the next step for a workload's template.
type templateWrite struct {
	// by is the policy whose slot the patch takes. It is nil if there is to be no patch.
	by    *entry
	fills []value
	// memory is what to save first.
	memory *v1alpha1.ResourceRecord
}

func (s situation) writesTemplates() bool {
	return slices.ContainsFunc(s.policies, func(e *entry) bool { return writeTo(e) == v1alpha1.WriteToTemplate })
}

// templateFills returns the defaults of all policies that the template lacks and can have.
func (s situation) templateFills() []value {
	w := s.workload
	if w.Unwritable() != "" || w.Terminating {
		return nil
	}
	return s.planner(&w.Template.Spec, v1alpha1.WriteToTemplate, nil).plan(&w.Template.Spec).fills
}

// nextWrite puts all policies' defaults in one patch, so that they cost one rollout.
func (s situation) nextWrite() templateWrite {
	fills := s.templateFills()
	if len(fills) == 0 {
		return templateWrite{memory: s.afterWrite()}
	}
	if _, waits := s.imageWait(); waits {
		return templateWrite{memory: s.withoutWrite()}
	}
	if s.undone(fills) {
		memory := s.memory.DeepCopy()
		memory.Slot = ""
		return templateWrite{memory: memory}
	}
	by := s.policies[slices.IndexFunc(s.policies, func(e *entry) bool { return len(givenBy(e.Key.String(), fills)) > 0 })]
	memory := &v1alpha1.ResourceRecord{
		Patches: 1, PatchedAt: metav1.NewTime(s.now), Generation: s.workload.Object.GetGeneration(), Fingerprint: s.fingerprint(),
		Slot: by.Key.String(), Written: new(false),
	}
	if defaults := encodeReceipts(merged(slices.Clone(fills), s.recorded())); len(defaults) <= v1alpha1.MaxRecordedDefaults {
		memory.Defaults = defaults
	}
	if s.memory != nil {
		memory.Retry = s.memory.Retry
	}
	_, memory.Retry = s.retried(memory.Retry)
	switch {
	case !s.repeats(fills):
	case s.unwritten():
		memory.Patches, memory.PatchedAt = max(s.memory.Patches, 1), s.memory.PatchedAt
	default:
		memory.Patches = s.memory.Patches + 1
	}
	return templateWrite{by: by, fills: fills, memory: memory}
}

// withoutWrite returns the record of a workload whose patch is put off or refused.
// It holds a slot only while the values of an earlier patch are being rolled out.
func (s situation) withoutWrite() *v1alpha1.ResourceRecord {
	memory := s.memory.DeepCopy()
	if memory != nil && (s.unwritten() || s.rolloutOver() || len(s.inTemplate()) == 0) {
		memory.Slot = ""
	}
	return memory
}

// afterWrite returns what is still worth remembering of a workload that needs no patch.
func (s situation) afterWrite() *v1alpha1.ResourceRecord {
	if s.memory == nil || !s.writesTemplates() {
		return nil
	}
	memory := s.memory.DeepCopy()
	selected := slices.ContainsFunc(s.policies, func(e *entry) bool { return e.Key.String() == memory.Slot })
	if !selected || s.unwritten() || s.rolloutOver() {
		memory.Slot = ""
	}
	// A policy that is suspended or stalled plans no patch, which does not show that its last one has lasted.
	idle := slices.ContainsFunc(s.templatePolicies(), func(e *entry) bool { return !enforces(e) })
	if memory.Slot == "" && !s.now.Before(s.forgetAt()) && (!idle || memory.Patches < maxPatches) {
		return nil
	}
	return memory
}

// rolloutOver tells whether there is no rollout to wait for.
func (s situation) rolloutOver() bool {
	w := s.workload
	return w.RolledOut || w.Paused || w.OnDelete || w.Terminating
}
