package taint

import (
	"fmt"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// setback is why a policy does not get a taint that it wants.
type setback struct {
	state   v1alpha1.State
	reason  string
	message string
}

// share is one policy's part in a contest.
type share struct {
	// holds is what the policy claims afterwards.
	holds *v1alpha1.Taint
	// respects is someone else's taint that is just what the policy wants.
	respects *v1alpha1.Taint
	setback  *setback
}

// contest settles one slot of a node among the policies.
type contest struct {
	in      *situation
	stances []stance
	at      slot
	// present is the node's taint before, and result afterwards. Nil: none.
	present, result *v1alpha1.Taint
	// shares has one element for each stance.
	shares []share

	// winner is the taint that prevails, and holder the first policy that has it.
	winner *v1alpha1.Taint
	holder string
	// suspended is the first policy that wants the slot and is not acting. It keeps its targets all the same.
	suspended *stance
	// elsewhere is set if the holder belongs to another install.
	elsewhere bool
	// claimed is set if the present taint is recorded, and kept if a deleted policy asked to leave it.
	claimed, kept bool
	// adopted is set if a policy takes over whatever is in this slot.
	adopted bool
}

func settle(in *situation, stances []stance, at slot) *contest {
	c := &contest{in: in, stances: stances, at: at, present: at.on(in.node), shares: make([]share, len(stances))}
	c.readRecord()
	c.adopted = slices.ContainsFunc(stances, func(s stance) bool { return s.adoptsSlot(at) })
	c.result = c.present
	for i := range stances {
		switch s := &stances[i]; {
		case s.acts:
			c.shares[i] = c.bid(s)
		case !s.preview:
			c.shares[i].holds = c.retain(s)
			if c.suspended == nil && s.wants && at.in(s.rules.taints) != nil {
				c.suspended = s
			}
		}
	}
	// A Preview policy keeps what it held, but displaces nobody.
	for i := range stances {
		if s := &stances[i]; s.preview && !s.acts {
			c.shares[i].holds = c.retain(s)
		}
	}
	if c.winner == nil && c.liftable() {
		c.result = nil
	}
	return c
}

// postpone leaves the slot, and the claims to it, as they were.
func (c *contest) postpone() {
	c.result = c.present
	for i, s := range c.stances {
		c.shares[i] = share{holds: c.at.in(s.claim.Taints)}
	}
}

func (c *contest) readRecord() {
	for _, claim := range c.in.record {
		held := c.at.in(claim.Taints)
		if held == nil {
			continue
		}
		deletion, deleted := c.in.deleted[claim.UID]
		if deletion == v1alpha1.DeletionPolicyKeep {
			c.kept = true
			continue
		}
		c.claimed = true
		if !deleted && !slices.ContainsFunc(c.stances, func(s stance) bool { return s.uid == claim.UID }) {
			c.winner, c.holder, c.elsewhere = held, claim.Policy().String(), true
		}
	}
}

// retain keeps a policy's claim as it is, unless another value has won.
func (c *contest) retain(s *stance) *v1alpha1.Taint {
	held := c.at.in(s.claim.Taints)
	if held == nil || c.winner != nil && *c.winner != *held {
		return nil
	}
	c.take(s, held)
	return held
}

func (c *contest) take(s *stance, taint *v1alpha1.Taint) {
	if c.winner == nil {
		c.winner, c.holder = taint, s.String()
	}
}

func (c *contest) bid(s *stance) share {
	want := c.at.in(s.rules.taints)
	if want == nil || !s.wants || s.rules.startup && s.claim.GatePassed && c.present == nil {
		return share{}
	}
	unowned := c.present != nil && !c.claimed
	there := equal(c.present, want)
	held := equal(c.at.in(s.claim.Taints), want)
	switch {
	case s.keepsOnly && c.present == nil && c.at.in(s.claim.Taints) == nil:
		return share{}
	case unowned && !c.adopted:
		return c.respect(want)
	case c.winner != nil && *c.winner != *want:
		return share{setback: c.lostTo()}
	case !held && c.reservedAgainst(want):
		return share{holds: c.retain(s), setback: supersededBy(c.suspended.String(), *c.at.in(c.suspended.rules.taints))}
	case !held && (!unowned || !there):
		if limit := c.in.limits(s.contender).on(want.Effect); limit != nil {
			return share{holds: c.retain(s), setback: limit}
		}
	}
	c.take(s, want)
	c.result = want
	return share{holds: want}
}

// reservedAgainst reports whether a stronger policy would set another value, were it not suspended.
func (c *contest) reservedAgainst(want *v1alpha1.Taint) bool {
	return c.winner == nil && c.suspended != nil && !equal(c.at.in(c.suspended.rules.taints), want)
}

func (c *contest) respect(want *v1alpha1.Taint) share {
	if *c.present == *want {
		return share{respects: want}
	}
	return share{setback: &setback{v1alpha1.StateConflict, v1alpha1.ReasonForeignTaint, fmt.Sprintf(
		"Someone else set %s: remove it, or set existingTaints: Adopt to replace it with %s", describe(*c.present), describe(*want))}}
}

func (c *contest) lostTo() *setback {
	if c.elsewhere {
		return &setback{v1alpha1.StateConflict, v1alpha1.ReasonCompetingPolicy, fmt.Sprintf(
			"TaintPolicy %s of another Shipkeeper install holds %s: give both policies the same value, or different keys", c.holder, describe(*c.winner))}
	}
	return supersededBy(c.holder, *c.winner)
}

func supersededBy(policy string, taint v1alpha1.Taint) *setback {
	return &setback{v1alpha1.StateSuperseded, v1alpha1.ReasonCompetingPolicy, fmt.Sprintf(
		"TaintPolicy %s takes precedence with %s: change a priority, or give both policies the same value", policy, describe(taint))}
}

// liftable reports whether the present taint, which nobody holds any longer, is ours to remove.
func (c *contest) liftable() bool {
	if !c.kept && slices.ContainsFunc(c.in.record, func(claim Claim) bool { return equal(c.at.in(claim.Taints), c.present) }) {
		return true
	}
	// Someone else's taint stays while a policy wants the slot and cannot have it.
	return c.adopted && !slices.ContainsFunc(c.shares, func(s share) bool { return s.setback != nil })
}

func equal(a, b *v1alpha1.Taint) bool { return a == b || a != nil && b != nil && *a == *b }
