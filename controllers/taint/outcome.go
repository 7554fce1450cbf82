package taint

import (
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// outcomes says what a plan means to each policy that selects the node, or keeps a taint on it while not acting.
func outcomes(in *situation, p *plan, readOnly bool) policy.TargetResult {
	var result policy.TargetResult
	for i, s := range p.stances {
		holds := len(s.claim.Taints) > 0
		switch {
		case s.rules == nil && holds:
			result.Set(s.NamespacedName, policy.Outcome{
				State: v1alpha1.StateTainted, Message: "Keeps " + describe(s.claim.Taints...) + " while the policy is stalled",
			})
		case s.acts && (s.selected || holds && readOnly):
			result.Set(s.NamespacedName, p.outcome(in, i, readOnly))
		case !s.acts && (s.selected || holds):
			result.Set(s.NamespacedName, p.rehearse(in, i).outcome(in, i, true))
		}
	}
	return result
}

// outcome describes the plan to the policy at index i, as what would happen if it is not carried out.
func (p *plan) outcome(in *situation, i int, wouldOnly bool) policy.Outcome {
	s := &p.stances[i]
	var held, respected []v1alpha1.Taint
	var outcome policy.Outcome
	for _, c := range p.contests {
		share := c.shares[i]
		if share.holds != nil {
			held = append(held, *share.holds)
		}
		if share.respects != nil {
			respected = append(respected, *share.respects)
		}
		if share.setback != nil {
			share.setback.addTo(&outcome)
		}
	}
	if outcome.State != "" {
		return outcome
	}

	outcome.State, outcome.Message = v1alpha1.StateClear, sentence(s.why)
	e := p.effectOn(s.claim, p.claimOf(in, i), s)
	switch would := phrases(phrase{"add", e.added}, phrase{"put back", e.restored}, phrase{"adopt", e.adopted}, phrase{"lift", e.lifted}); {
	case wouldOnly && would != "":
		outcome.State, outcome.Message = v1alpha1.StateWouldChange, because("Would "+would, s.why)
	case len(held)+len(respected) > 0:
		outcome.State = v1alpha1.StateTainted
		outcome.Message = sentence(because(phrases(phrase{"has", held}, phrase{"respects someone else's", respected}), s.why))
	}
	if s.wants && s.deadlock != "" {
		outcome.Message, outcome.NeedsAttention = outcome.Message+". "+s.deadlock, true
	}
	return outcome
}

// addTo gives the outcome the state of its first setback that needs a person, or failing that of its first.
func (s *setback) addTo(outcome *policy.Outcome) {
	condition := v1alpha1.ConditionConflicting
	if s.state == v1alpha1.StateLimited {
		condition = v1alpha1.ConditionLimited
	}
	outcome.Findings = append(outcome.Findings, policy.Finding{Condition: condition, Reason: s.reason, Message: s.message})
	if needsPerson := s.state != v1alpha1.StateSuperseded; outcome.State == "" || needsPerson && !outcome.NeedsAttention {
		outcome.State, outcome.Message, outcome.NeedsAttention = s.state, s.message, needsPerson
	}
}

type phrase struct {
	verb   string
	taints []v1alpha1.Taint
}

// phrases gives the form "add a:NoSchedule and lift b:NoSchedule", without the verbs that have no taint.
func phrases(all ...phrase) string {
	var parts []string
	for _, p := range all {
		if len(p.taints) > 0 {
			parts = append(parts, p.verb+" "+describe(p.taints...))
		}
	}
	return strings.Join(parts, " and ")
}

func because(what, why string) string {
	if why == "" {
		return what
	}
	return what + ", as " + why
}

func sentence(text string) string {
	first := min(len(text), 1)
	return strings.ToUpper(text[:first]) + text[first:]
}
