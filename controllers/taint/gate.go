package taint

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// followGate closes a gate without delay: by the end of one, pods would have landed.
func (s *stance) followGate(in *situation) {
	carries := slices.ContainsFunc(s.rules.taints, func(t v1alpha1.Taint) bool { return slotOf(t).on(in.node) != nil })
	switch {
	case s.inPlace(in):
		findings := s.examine(in)
		s.holdUntilQuiet(findings, in.now)
		s.holdUntilTargeted(findings, in)
		s.passed = s.passed || !s.wants
	case s.passed:
		s.why = "this node has passed the gate"
	case !carries && !in.joining && in.node.CreationTimestamp.Time.Before(s.changedAt):
		s.why = "this node joined before the policy, so it is not gated"
	default:
		findings := s.examine(in)
		s.wants = s.anyHolds(findings)
		// Silence is no pass: a label or a first report may be moments away.
		s.passed = !s.wants && !s.anyUnknown(findings) && !allSilent(findings)
	}
}

// labelGrace is how long a new node has to get the labels that make a DaemonSet target it.
const labelGrace = 5 * time.Minute

// holdUntilTargeted keeps a gate closed for a while on a new node that none of its DaemonSets targets.
func (s *stance) holdUntilTargeted(findings []finding, in *situation) {
	if s.wants || s.passed || !allSilent(findings) {
		return
	}
	joined := in.node.CreationTimestamp.Time
	if in.joining {
		joined = in.now
	}
	if until := joined.Add(labelGrace); until.After(in.now) {
		s.wants, s.keepsOnly, s.changesAt = true, true, until
		s.why += " yet; the gate opens if that is still so five minutes after the node joined"
	}
}
