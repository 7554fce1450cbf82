package plan

import (
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// State is what the operator remembers about a workload between plans. It is not saved, because a new leader checks
// every registry and tries every patch anyway.
type State struct {
	templateHash string
	// checkTokens is a list because most workloads have one policy, for which a map would take ten times the memory.
	checkTokens []checkToken
	// checkRequestedAt is when someone last changed a check annotation or the template.
	checkRequestedAt time.Time
	// patchFailed is true if the last patch of the template failed.
	patchFailed bool
	// ownsPins is true once the operator is known to be a field manager of this template's pins.
	ownsPins bool
	// crashingSince is when the workload began to crash on a build that has worked before.
	crashingSince time.Time
	// healthSeenAt is when the workload's healthy periods were last brought up to date.
	healthSeenAt time.Time
	// obstacleCheckAt is when the obstacle to a delivery is next looked for.
	obstacleCheckAt time.Time
}

// checkToken is the last value of a policy's check annotation.
type checkToken struct {
	policy types.NamespacedName
	value  string
}

// observe notices a new template or a new check annotation. Either asks for a check of the registry.
func (s State) observe(w *workload.Workload, entry *Policy, now time.Time) State {
	if s.checkTokens != nil && s.templateHash != w.TemplateHash {
		s.checkRequestedAt, s.ownsPins = now, false
	}
	s.templateHash = w.TemplateHash
	token := checkToken{policy: entry.Key, value: entry.CheckToken(w.Object)}
	if slices.Contains(s.checkTokens, token) {
		return s
	}
	others := filter.Keep(s.checkTokens, func(other checkToken) bool { return other.policy != entry.Key })
	if len(others) < len(s.checkTokens) {
		s.checkRequestedAt = now
	}
	s.checkTokens = slices.Concat(others, []checkToken{token})
	return s
}

// afterOwnPatch keeps the operator's own change to the template from asking for a check.
func (s State) afterOwnPatch(patched *workload.Workload) State {
	s.templateHash, s.patchFailed, s.ownsPins = patched.TemplateHash, false, false
	return s
}

// After returns the state once an admitted action has ended. err is nil unless the action failed or was refused.
func (s State) After(a action.Action, err error) State {
	switch a.Change.(type) {
	case action.PatchTemplate:
		s.patchFailed = s.patchFailed || err != nil && !apierrors.IsConflict(err)
	case action.OwnTemplateMetadata:
		s.ownsPins = err == nil
	}
	return s
}
