package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// taintResolution decides the value of one key and effect on a node, and which policies own it.
type taintResolution struct {
	*evaluation
	desired []desiredTaints
	id      taintID
	// before and after are the node's taint before and after the plan. Nil means that it has none.
	before, after *v1alpha1.Taint
	// results has one element for each element of desired.
	results []policyResult

	// winner is the value that takes precedence, and winnerPolicy is the first policy that owns it.
	winner       *v1alpha1.Taint
	winnerPolicy types.NamespacedName
	// otherInstall is true if winnerPolicy belongs to another install.
	otherInstall bool
	// suspended is the strongest policy that wants this taint and is suspended. It still takes precedence over weaker ones.
	suspended *desiredTaints
	// claimed is true if the record names an owner of this taint.
	claimed bool
	// orphaned is true if a deleted policy with deletionPolicy Keep owned this taint.
	orphaned bool
	// adopted is true if a policy takes over this taint, whoever set it.
	adopted bool
}

// policyResult is what one policy gets from a taintResolution.
type policyResult struct {
	// owns is the taint that the policy claims afterwards.
	owns *v1alpha1.Taint
	// respects is a taint that someone else set, and that is exactly what the policy wants.
	respects *v1alpha1.Taint
	blocker  *blocker
}

func resolveTaint(e *evaluation, desired []desiredTaints, id taintID) *taintResolution {
	r := &taintResolution{evaluation: e, desired: desired, id: id, before: id.on(e.Node), results: make([]policyResult, len(desired))}
	r.readClaims()
	r.adopted = slices.ContainsFunc(desired, func(d desiredTaints) bool { return d.adopts(id) })
	r.after = r.before
	for i := range desired {
		switch d := &desired[i]; {
		case d.acts:
			r.results[i] = r.resolveFor(d)
		case !d.preview:
			r.results[i].owns = r.keepClaim(d)
			if r.suspended == nil && d.wanted && id.in(d.rules.taints) != nil {
				r.suspended = d
			}
		}
	}
	// Policies in Preview come last, so that they keep what they own without taking precedence over any other policy.
	for i := range desired {
		if d := &desired[i]; d.preview && !d.acts {
			r.results[i].owns = r.keepClaim(d)
		}
	}
	if r.winner == nil && r.mayRemove() {
		r.after = nil
	}
	return r
}

func (r *taintResolution) changesNode() bool { return !equal(r.before, r.after) }

// leaveUnchanged discards the result, so that the taint and the claims to it stay as they were.
func (r *taintResolution) leaveUnchanged() {
	r.after = r.before
	for i, d := range r.desired {
		r.results[i] = policyResult{owns: r.id.in(d.claim.Taints)}
	}
}

func (r *taintResolution) readClaims() {
	for _, claim := range r.Record {
		switch owned := r.id.in(claim.Taints); {
		case owned == nil:
		case r.Deleted[claim.UID] == v1alpha1.DeletionPolicyKeep:
			r.orphaned = true
		case r.isFromOtherInstall(claim):
			r.claimed, r.winner, r.winnerPolicy, r.otherInstall = true, owned, claim.Policy(), true
		default:
			r.claimed = true
		}
	}
}

// keepClaim returns the taint that a policy already owns, unless another value takes precedence.
func (r *taintResolution) keepClaim(d *desiredTaints) *v1alpha1.Taint {
	owned := r.id.in(d.claim.Taints)
	if owned == nil || r.winner != nil && *r.winner != *owned {
		return nil
	}
	r.setWinner(d, owned)
	return owned
}

// setWinner does nothing if a stronger policy has already won.
func (r *taintResolution) setWinner(d *desiredTaints, taint *v1alpha1.Taint) {
	if r.winner == nil {
		r.winner, r.winnerPolicy = taint, d.Entry.Key
	}
}

// resolveFor gives an acting policy the taint that it wants, or says why it cannot have it.
func (r *taintResolution) resolveFor(d *desiredTaints) policyResult {
	want := r.id.in(d.rules.taints)
	if want == nil || !d.wanted || r.mustNotAdd(d) {
		return policyResult{}
	}
	foreign := r.before != nil && !r.claimed
	present := equal(r.before, want)
	owned := equal(r.id.in(d.claim.Taints), want)
	switch {
	case foreign && !r.adopted && present:
		return policyResult{respects: want}
	case foreign && !r.adopted:
		return policyResult{blocker: blockedByForeignTaint(*r.before, *want)}
	case r.winner != nil && *r.winner != *want:
		return policyResult{blocker: r.blockedByWinner()}
	case !owned && r.suspendedWantsOtherThan(want):
		return policyResult{owns: r.keepClaim(d), blocker: supersededBy(r.suspended.Entry.Key, *r.id.in(r.suspended.rules.taints))}
	case !owned && (!foreign || !present):
		if limited := r.capStatus(d.Policy).blockerFor(want.Effect); limited != nil {
			return policyResult{owns: r.keepClaim(d), blocker: limited}
		}
	}
	if !present && r.heldByFreeze(d) {
		return policyResult{owns: r.keepClaim(d), blocker: blockedByFreeze(*want)}
	}
	r.setWinner(d, want)
	r.after = want
	return policyResult{owns: want}
}

// heldByFreeze is false for a start-up gate that evicts no pod, because its node is not in service yet.
func (r *taintResolution) heldByFreeze(d *desiredTaints) bool {
	return r.Frozen && d.Entry.Acts() && (!d.rules.startup || r.id.effect == corev1.TaintEffectNoExecute)
}

// mustNotAdd tells whether the node lacks the taint, and the policy may only keep taints that are there.
func (r *taintResolution) mustNotAdd(d *desiredTaints) bool {
	return r.before == nil && (d.rules.startup && d.claim.GatePassed || d.keepOnly && r.id.in(d.claim.Taints) == nil)
}

// suspendedWantsOtherThan tells whether a stronger policy would set another value if it were not suspended.
func (r *taintResolution) suspendedWantsOtherThan(want *v1alpha1.Taint) bool {
	return r.winner == nil && r.suspended != nil && !equal(r.id.in(r.suspended.rules.taints), want)
}

func (r *taintResolution) blockedByWinner() *blocker {
	if r.otherInstall {
		return blockedByOtherInstall(r.winnerPolicy, *r.winner)
	}
	return supersededBy(r.winnerPolicy, *r.winner)
}

// mayRemove tells whether the operator may remove the node's taint, which no policy owns any longer.
func (r *taintResolution) mayRemove() bool {
	if !r.orphaned && slices.ContainsFunc(r.Record, func(claim Claim) bool { return equal(r.id.in(claim.Taints), r.before) }) {
		return true
	}
	// Someone else's taint stays while a policy wants to replace it and is blocked.
	return r.adopted && !slices.ContainsFunc(r.results, func(result policyResult) bool { return result.blocker != nil })
}
