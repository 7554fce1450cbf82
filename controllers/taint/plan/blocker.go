package plan

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// blocker says why a policy does not get a taint that it wants.
type blocker struct {
	state   v1alpha1.State
	reason  string
	message string
	// winner is the policy that takes precedence, if the state is Superseded.
	winner types.NamespacedName
}

func blockedByForeignTaint(present, want v1alpha1.Taint) *blocker {
	return &blocker{state: v1alpha1.StateConflict, reason: v1alpha1.ReasonForeignTaint, message: fmt.Sprintf(
		"Someone else set %s: remove it, or set existingTaints: Adopt to replace it with %s", describe(present), describe(want))}
}

func blockedByOtherInstall(owner types.NamespacedName, taint v1alpha1.Taint) *blocker {
	return &blocker{state: v1alpha1.StateConflict, reason: v1alpha1.ReasonCompetingPolicy, message: fmt.Sprintf(
		"TaintPolicy %s of another Shipkeeper install holds %s: give both policies the same value, or different keys", owner, describe(taint))}
}

func supersededBy(winner types.NamespacedName, taint v1alpha1.Taint) *blocker {
	return &blocker{state: v1alpha1.StateSuperseded, reason: v1alpha1.ReasonCompetingPolicy, winner: winner, message: fmt.Sprintf(
		"TaintPolicy %s takes precedence with %s: change a priority, or give both policies the same value", winner, describe(taint))}
}

func blockedByFreeze(taint v1alpha1.Taint) *blocker {
	return &blocker{state: v1alpha1.StateWaiting, message: "It waits for the freeze to end, to get " + describe(taint)}
}

// addTo adds the blocker to an outcome. The outcome takes its state from the first blocker that needs attention, or from
// the first blocker if none does.
func (b *blocker) addTo(outcome *policy.Outcome) {
	if b.state == v1alpha1.StateWaiting {
		outcome.State, outcome.Message = cmp.Or(outcome.State, b.state), cmp.Or(outcome.Message, b.message)
		return
	}
	condition := v1alpha1.ConditionConflicting
	if b.state == v1alpha1.StateLimited {
		condition = v1alpha1.ConditionLimited
	}
	outcome.Findings = append(outcome.Findings, policy.Finding{Condition: condition, Reason: b.reason, Message: b.message})
	superseded := b.state == v1alpha1.StateSuperseded
	if superseded && !slices.Contains(outcome.SupersededBy, b.winner) {
		outcome.SupersededBy = append(outcome.SupersededBy, b.winner)
	}
	if outcome.State == "" || !superseded && !outcome.NeedsAttention {
		outcome.State, outcome.Message, outcome.NeedsAttention = b.state, b.message, !superseded
	}
}
