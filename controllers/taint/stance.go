package taint

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// contender is a policy of this install, as a decision sees it.
type contender struct {
	types.NamespacedName
	uid        types.UID
	generation int64
	deletion   v1alpha1.DeletionPolicy
	// rules is nil while the policy is stalled.
	rules *rules
	// acts is false for a policy that is in Preview, suspended or stalled.
	acts    bool
	preview bool
	// changedAt is when the policy was last written. An edit can make a gate new, so creation would not do.
	changedAt time.Time
}

// situation is everything that a decision about one node depends on.
type situation struct {
	node   *corev1.Node
	record Record
	// policies is in order of precedence, and includes those that do not select the node.
	policies []*contender
	// deleted holds the deletion policy of each claimant that is known to be gone. A claim that is
	// neither here nor among the policies is another install's.
	deleted map[types.UID]v1alpha1.DeletionPolicy
	daemon  func(set types.NamespacedName, node string) daemon
	history *history
	// limits is asked only about a policy that is about to add a taint.
	limits func(*contender) verdict
	// joining is set at admission, where taints are only added, and never NoExecute.
	joining bool
	now     time.Time
}

// passing reports whether a slot belongs to a policy that lifts it by itself.
func (in *situation) passing(at slot) bool {
	return slices.ContainsFunc(in.policies, func(p *contender) bool {
		return p.rules != nil && len(p.rules.triggers) > 0 && at.in(p.rules.taints) != nil &&
			(p.acts || at.in(in.record.of(p.uid).Taints) != nil) && p.rules.selects(in.node)
	})
}

// mayBePassing also allows for a slot that a stalled policy holds, as its triggers are not known.
func (in *situation) mayBePassing(at slot) bool {
	return in.passing(at) || slices.ContainsFunc(in.policies, func(p *contender) bool {
		return p.rules == nil && at.in(in.record.of(p.uid).Taints) != nil
	})
}

// stance is what one policy, taken alone, wants on a node.
type stance struct {
	*contender
	claim    Claim
	selected bool
	wants    bool
	// keepsOnly is set if the policy wants its taints only because a trigger is unknown. It then adds none.
	keepsOnly bool
	// causes is what the claim's Causes become.
	causes []string
	// passed marks a Startup gate that has opened, or opens now.
	passed bool
	// why gives the cause of wants, or of its absence.
	why      string
	deadlock string
	// changesAt is when wants changes if nothing else does. Zero: never.
	changesAt time.Time
}

func assess(in *situation) []stance {
	stances := make([]stance, len(in.policies))
	for i, policy := range in.policies {
		stances[i] = assessOne(in, policy)
	}
	return stances
}

func assessOne(in *situation, policy *contender) stance {
	s := stance{contender: policy, claim: in.record.of(policy.uid)}
	s.passed, s.causes = s.claim.GatePassed, s.claim.Causes
	if s.claim.Generation > policy.generation {
		// Another replica admitted the node under a spec that this cache has not heard of yet.
		behind := *policy
		behind.acts, behind.deletion = false, s.claim.DeletionPolicy
		s.contender = &behind
	}
	if policy.rules == nil {
		return s
	}
	s.selected = policy.rules.selects(in.node)
	switch {
	case !s.selected:
		s.why = "the policy no longer selects this node"
		s.passed = s.passed || policy.rules.startup && len(s.claim.Taints) > 0
	case policy.rules.startup:
		s.followGate(in)
	case len(policy.rules.triggers) == 0:
		s.wants = true
	default:
		s.followTriggers(in)
	}
	return s
}

// followTriggers decides for a Continuous policy.
func (s *stance) followTriggers(in *situation) {
	findings := s.examine(in)
	if len(findings) > 1 {
		s.noteCauses(findings)
	}
	if !s.inPlace(in) {
		s.waitUntilSettled(findings, in.now)
		return
	}
	// A condition that a node has never reported, and that did not cause the taint, must not keep it there for ever.
	if len(s.causes) > 0 || !allSilent(findings) {
		for i, f := range findings {
			findings[i].unknown = f.unknown && (!f.silent || slices.Contains(s.causes, f.condition))
		}
	}
	s.holdUntilQuiet(findings, in.now)
}

// noteCauses adds the conditions that hold to those that have held since the taints were added.
func (s *stance) noteCauses(findings []finding) {
	var causes []string
	for _, f := range findings {
		if f.condition != "" && (f.holds || slices.Contains(s.claim.Causes, f.condition)) {
			causes = append(causes, f.condition)
		}
	}
	slices.Sort(causes)
	s.causes = slices.Compact(causes)
}

// inPlace reports whether the policy holds a taint on the node, or is about to adopt one.
func (s *stance) inPlace(in *situation) bool {
	return len(s.claim.Taints) > 0 || s.rules.adopts && slices.ContainsFunc(s.rules.taints, func(t v1alpha1.Taint) bool {
		return slotOf(t).on(in.node) != nil && !in.record.covers(slotOf(t))
	})
}

func (s *stance) examine(in *situation) []finding {
	findings := make([]finding, len(s.rules.triggers))
	for i, trigger := range s.rules.triggers {
		findings[i] = trigger.examine(in, s.rules.taints)
	}
	return findings
}

func (s *stance) anyUnknown(findings []finding) bool {
	i := slices.IndexFunc(findings, func(f finding) bool { return f.unknown })
	if i >= 0 {
		s.why = findings[i].why
	}
	return i >= 0
}

func (s *stance) anyHolds(findings []finding) bool {
	s.why = findings[0].why
	i := slices.IndexFunc(findings, func(f finding) bool { return f.holds })
	if i >= 0 {
		s.why, s.deadlock = findings[i].why, findings[i].deadlock
	}
	return i >= 0
}

// holdUntilQuiet wants the taints until every trigger has been known to be quiet for its delay.
func (s *stance) holdUntilQuiet(findings []finding, now time.Time) {
	if s.wants = s.anyHolds(findings); s.wants {
		return
	}
	if s.anyUnknown(findings) {
		s.wants, s.keepsOnly = true, true
		return
	}
	last := slices.MaxFunc(findings, func(a, b finding) int { return a.settles.Compare(b.settles) })
	if last.settles.After(now) {
		s.wants, s.changesAt, s.why = true, last.settles, last.why+", but not for long enough yet"
	}
}

// waitUntilSettled wants the taints once a trigger has held for its delay.
func (s *stance) waitUntilSettled(findings []finding, now time.Time) {
	if !s.anyHolds(findings) {
		return
	}
	holding := slices.DeleteFunc(findings, func(f finding) bool { return !f.holds })
	first := slices.MinFunc(holding, func(a, b finding) int { return a.settles.Compare(b.settles) })
	s.wants, s.why, s.deadlock = !first.settles.After(now), first.why, first.deadlock
	if !s.wants {
		s.changesAt, s.why = first.settles, first.why+", but not for long enough yet"
	}
}
