package plan

import (
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// outcomes returns an outcome for each policy that selects the node, or that owns a taint on it and is not acting.
func outcomes(e *evaluation, n *nodeResolution) policy.TargetResult {
	var result policy.TargetResult
	for i, d := range n.desired {
		ownsTaints := len(d.claim.Taints) > 0
		switch {
		case d.rules == nil && ownsTaints:
			result.Set(d.Entry.Key, policy.Outcome{
				State: v1alpha1.StateTainted, Message: "Keeps " + describe(d.claim.Taints...) + " while the policy is stalled",
			})
		case d.acts && (d.selected || ownsTaints && e.ReadOnly):
			result.Set(d.Entry.Key, outcomeOf(n, i, e.ReadOnly))
		case !d.acts && (d.selected || ownsTaints):
			result.Set(d.Entry.Key, outcomeOf(n.resolveAsIfEnforced(e, i), i, true))
		}
	}
	return result
}

// outcomeOf returns the outcome of the policy at index i. With dryRun, it reports a change as one that would happen.
func outcomeOf(n *nodeResolution, i int, dryRun bool) policy.Outcome {
	var owned, respected []v1alpha1.Taint
	outcome := policy.Outcome{Cause: n.desired[i].cause}
	for _, r := range n.resolutions {
		result := r.results[i]
		if result.owns != nil {
			owned = append(owned, *result.owns)
		}
		if result.respects != nil {
			respected = append(respected, *result.respects)
		}
		if result.blocker != nil {
			result.blocker.addTo(&outcome)
		}
	}
	if outcome.State != "" {
		return outcome
	}

	var changes string
	if dryRun {
		diff := n.diffOf(i)
		changes = joinPhrases(phrase{"add", diff.added}, phrase{"put back", diff.restored}, phrase{"adopt", diff.adopted}, phrase{"lift", diff.lifted})
	}
	d := &n.desired[i]
	switch {
	case changes != "":
		outcome.State, outcome.Message = v1alpha1.StateWouldChange, withCause("Would "+changes, d.why)
	case len(owned)+len(respected) > 0:
		outcome.State = v1alpha1.StateTainted
		outcome.Message = text.Capitalize(withCause(joinPhrases(phrase{"has", owned}, phrase{"respects someone else's", respected}), d.why))
	default:
		outcome.State, outcome.Message = v1alpha1.StateClear, text.Capitalize(d.why)
	}
	if d.wanted && d.deadlock != "" {
		outcome.Message, outcome.NeedsAttention = outcome.Message+". "+d.deadlock, true
	}
	return outcome
}

type phrase struct {
	verb   string
	taints []v1alpha1.Taint
}

// joinPhrases gives the form "add a:NoSchedule and lift b:NoSchedule". It leaves out the verbs that have no taint.
func joinPhrases(all ...phrase) string {
	var parts []string
	for _, p := range all {
		if len(p.taints) > 0 {
			parts = append(parts, p.verb+" "+describe(p.taints...))
		}
	}
	return strings.Join(parts, " and ")
}

func withCause(what, why string) string {
	if why == "" {
		return what
	}
	return what + ", as " + why
}
