package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// nodeResolution is the taints and the record that a node should have.
type nodeResolution struct {
	// desired has one element for each policy.
	desired []desiredTaints
	// resolutions has one element for each key and effect, in sorted order.
	resolutions []*taintResolution
	taints      []corev1.Taint
	record      Record
	// changed is true if the taints or the record differ from the node's.
	changed bool
	// changesAt is when time alone changes the result. It is zero if it never does.
	changesAt time.Time
}

func resolveNode(e *evaluation, desired []desiredTaints) *nodeResolution {
	n := &nodeResolution{desired: desired, taints: slices.Clone(e.Node.Spec.Taints)}
	for _, id := range relevantTaints(e.Record, desired) {
		r := resolveTaint(e, desired, id)
		if e.atAdmission && (id.effect == corev1.TaintEffectNoExecute || r.after == nil) {
			r.leaveUnchanged()
		}
		n.resolutions = append(n.resolutions, r)
		if r.changesNode() {
			n.setTaint(id, r.after, e.Now)
		}
	}
	for _, claim := range e.Record {
		if e.isFromOtherInstall(claim) {
			n.record = append(n.record, claim)
		}
	}
	for i, d := range desired {
		if claim := n.newClaim(i, e.atAdmission); len(claim.Taints) > 0 || claim.GatePassed || claim.Retest != nil {
			n.record = append(n.record, claim)
		}
		n.changesAt = deadline.Earliest(n.changesAt, d.changesAt)
	}
	n.record.sortByPolicy()
	n.changed = n.changed || !n.record.equivalent(e.Record)
	return n
}

// isFromOtherInstall is also true for a claim whose policy is missing from the cache and not yet known to be deleted.
func (e *evaluation) isFromOtherInstall(claim Claim) bool {
	_, deleted := e.Deleted[claim.UID]
	return !deleted && IndexOf(e.Policies, claim.UID) < 0
}

// relevantTaints lists, in sorted order, each key and effect that a claim or an acting policy names.
func relevantTaints(record Record, desired []desiredTaints) []taintID {
	var ids []taintID
	add := func(taints []v1alpha1.Taint) {
		for _, taint := range taints {
			ids = append(ids, idOf(taint))
		}
	}
	for _, claim := range record {
		add(claim.Taints)
	}
	for _, d := range desired {
		if d.acts && d.selected {
			add(d.rules.taints)
		}
	}
	slices.SortFunc(ids, taintID.compare)
	return slices.Compact(ids)
}

// setTaint adds or replaces a taint, or removes it if taint is nil.
func (n *nodeResolution) setTaint(id taintID, taint *v1alpha1.Taint, now time.Time) {
	n.changed = true
	i := slices.IndexFunc(n.taints, id.matches)
	if taint == nil {
		n.taints = slices.Delete(n.taints, i, i+1)
		return
	}
	core := coreTaint(*taint)
	if core.Effect == corev1.TaintEffectNoExecute {
		core.TimeAdded = &metav1.Time{Time: now}
	}
	if i < 0 {
		n.taints = append(n.taints, core)
		return
	}
	n.taints[i] = core
}

// newClaim returns the next claim of the policy at index i.
func (n *nodeResolution) newClaim(i int, atAdmission bool) Claim {
	d := n.desired[i]
	claim := Claim{
		Namespace: d.Entry.Key.Namespace, Name: d.Entry.Key.Name, UID: d.UID, Generation: max(d.Generation, d.claim.Generation),
		DeletionPolicy: d.deletion, GatePassed: d.claim.GatePassed || d.acts && d.gatePassed && !atAdmission,
	}
	for _, r := range n.resolutions {
		if owned := r.results[i].owns; owned != nil {
			claim.Taints = append(claim.Taints, *owned)
		}
	}
	if len(claim.Taints) > 0 {
		claim.Causes = d.causes
	}
	// The time until the retest runs only once the policy has its taints, which a cap or another policy may prevent.
	if claim.Retest = d.claim.Retest; d.acts && (len(claim.Taints) > 0 || d.retest == nil) {
		claim.Retest = d.retest
	}
	if claim.equivalent(d.claim) {
		claim.Generation = d.claim.Generation
	}
	return claim
}

// resolveAsIfEnforced resolves the node again as if the policy at index i were acting.
func (n *nodeResolution) resolveAsIfEnforced(e *evaluation, i int) *nodeResolution {
	desired := slices.Clone(n.desired)
	enforced := *desired[i].Policy
	enforced.acts, enforced.preview = true, false
	desired[i].Policy = &enforced
	return resolveNode(e, desired)
}

func (n *nodeResolution) applyTo(node *corev1.Node) {
	node.Spec.Taints = n.taints
	n.record.writeTo(node)
}

// claimDiff is what a write does to the taints of one policy.
type claimDiff struct {
	added, restored, adopted, lifted, released []v1alpha1.Taint
}

// diffOf compares the claim of the policy at index i before and after the write.
func (n *nodeResolution) diffOf(i int) claimDiff {
	d := &n.desired[i]
	return n.diff(d.claim, n.record.ClaimOf(d.UID), d)
}

// diff compares two claims of one policy. d is nil for a deleted policy.
func (n *nodeResolution) diff(before, after Claim, d *desiredTaints) claimDiff {
	var diff claimDiff
	for _, r := range n.resolutions {
		was, is := r.id.in(before.Taints), r.id.in(after.Taints)
		switch {
		case is != nil && r.changesNode() && equal(was, is):
			diff.restored = append(diff.restored, *is)
		case is != nil && r.changesNode():
			diff.added = append(diff.added, *is)
		case is != nil && !equal(was, is):
			diff.adopted = append(diff.adopted, *is)
		case is != nil:
		case r.changesNode() && r.after == nil && (was != nil || d != nil && d.adopts(r.id)):
			diff.lifted = append(diff.lifted, *r.before)
		case was != nil:
			diff.released = append(diff.released, *was)
		}
	}
	return diff
}
