package taint

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// plan is the decision about one node.
type plan struct {
	stances  []stance
	contests []*contest
	taints   []corev1.Taint
	record   Record
	// changed is set if the taints or the record differ from the node's.
	changed bool
	// changesAt is when the decision changes if nothing else does. Zero: never.
	changesAt time.Time
}

// decide settles a node's taints. It writes nothing.
func decide(in *situation) *plan { return resolve(in, assess(in)) }

// rehearse decides again as if the policy at index i were enforced.
func (p *plan) rehearse(in *situation, i int) *plan {
	stances := slices.Clone(p.stances)
	enforced := *stances[i].contender
	enforced.acts, enforced.preview = true, false
	stances[i].contender = &enforced
	return resolve(in, stances)
}

func resolve(in *situation, stances []stance) *plan {
	p := &plan{stances: stances, taints: slices.Clone(in.node.Spec.Taints)}
	for _, at := range slotsAtStake(in, stances) {
		contest := settle(in, stances, at)
		if in.joining && (at.effect == corev1.TaintEffectNoExecute || contest.result == nil) {
			contest.postpone()
		}
		p.contests = append(p.contests, contest)
		if !equal(contest.present, contest.result) {
			p.set(at, contest.result, in.now)
		}
	}
	for _, claim := range in.record {
		_, deleted := in.deleted[claim.UID]
		if !deleted && !slices.ContainsFunc(stances, func(s stance) bool { return s.uid == claim.UID }) {
			p.record = append(p.record, claim)
		}
	}
	for i, s := range stances {
		if claim := p.claimOf(in, i); len(claim.Taints) > 0 || claim.GatePassed {
			p.record = append(p.record, claim)
		}
		p.changesAt = deadline.Earliest(p.changesAt, s.changesAt)
	}
	p.changed = p.changed || !slices.EqualFunc(p.record.sorted(), in.record, Claim.same)
	return p
}

// slotsAtStake lists, in order, the slots that a claim or an acting policy names.
func slotsAtStake(in *situation, stances []stance) []slot {
	var slots []slot
	add := func(taints []v1alpha1.Taint) {
		for _, taint := range taints {
			slots = append(slots, slotOf(taint))
		}
	}
	for _, claim := range in.record {
		add(claim.Taints)
	}
	for _, s := range stances {
		if s.acts && s.selected {
			add(s.rules.taints)
		}
	}
	slices.SortFunc(slots, slot.compare)
	return slices.Compact(slots)
}

func (p *plan) set(at slot, taint *v1alpha1.Taint, now time.Time) {
	p.changed = true
	i := slices.IndexFunc(p.taints, at.holds)
	if taint == nil {
		p.taints = slices.Delete(p.taints, i, i+1)
		return
	}
	core := coreTaint(*taint)
	if core.Effect == corev1.TaintEffectNoExecute {
		core.TimeAdded = &metav1.Time{Time: now}
	}
	if i < 0 {
		p.taints = append(p.taints, core)
		return
	}
	p.taints[i] = core
}

func (p *plan) claimOf(in *situation, i int) Claim {
	s := p.stances[i]
	claim := Claim{
		Namespace: s.Namespace, Name: s.Name, UID: s.uid, Generation: max(s.generation, s.claim.Generation),
		DeletionPolicy: s.deletion, GatePassed: s.claim.GatePassed || s.acts && s.passed && !in.joining,
	}
	for _, contest := range p.contests {
		if held := contest.shares[i].holds; held != nil {
			claim.Taints = append(claim.Taints, *held)
		}
	}
	if len(claim.Taints) > 0 {
		claim.Causes = s.causes
	}
	if claim.same(s.claim) {
		claim.Generation = s.claim.Generation
	}
	return claim
}

func (p *plan) applyTo(node *corev1.Node) {
	node.Spec.Taints = p.taints
	p.record.writeTo(node)
}

// appliedTo returns a copy of the node with the plan carried out.
func (p *plan) appliedTo(node *corev1.Node) *corev1.Node {
	planned := node.DeepCopy()
	p.applyTo(planned)
	return planned
}

// effect is what a plan does for one claimant.
type effect struct {
	added, restored, adopted, lifted, released []v1alpha1.Taint
}

// effectOn compares a claim before and after the plan.
func (p *plan) effectOn(before, after Claim, adopter *stance) effect {
	var e effect
	for _, c := range p.contests {
		was, is := c.at.in(before.Taints), c.at.in(after.Taints)
		moved := !equal(c.present, c.result)
		switch {
		case is != nil && moved && equal(was, is):
			e.restored = append(e.restored, *is)
		case is != nil && moved:
			e.added = append(e.added, *is)
		case is != nil && !equal(was, is):
			e.adopted = append(e.adopted, *is)
		case is != nil:
		case moved && c.result == nil && (was != nil || adopter.adoptsSlot(c.at)):
			e.lifted = append(e.lifted, *c.present)
		case was != nil:
			e.released = append(e.released, *was)
		}
	}
	return e
}

func (s *stance) adoptsSlot(at slot) bool {
	return s != nil && s.acts && s.selected && s.rules.adopts && at.in(s.rules.taints) != nil
}
