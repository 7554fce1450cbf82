package plan

import (
	"cmp"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// desiredTaints says whether one policy wants its taints on a node, regardless of the other policies and the caps.
type desiredTaints struct {
	*Policy
	// claim is the policy's claim before the plan.
	claim    Claim
	selected bool
	wanted   bool
	// keepOnly is true if the taints are wanted only because a trigger is unknown. The policy then adds none.
	keepOnly bool
	// causes is the next value of the claim's Causes.
	causes []string
	// gatePassed is true if a Startup policy has let the node through, or does so in this plan.
	gatePassed bool
	// why says why the taints are wanted or not.
	why string
	// deadlock, if set, says why the policy's own taints keep its trigger matching for ever.
	deadlock string
	// changesAt is when time alone changes wanted. It is zero if it never does.
	changesAt time.Time
	// cause is set if failing pods are why the taints are wanted.
	cause v1alpha1.Cause
	// retest is the next value of the claim's Retest, provided that the policy gets its taints.
	retest *Retest
}

func desiredByAll(e *evaluation) []desiredTaints {
	desired := make([]desiredTaints, len(e.Policies))
	for i, p := range e.Policies {
		desired[i] = desiredBy(e, p)
	}
	return desired
}

func desiredBy(e *evaluation, p *Policy) desiredTaints {
	d := desiredTaints{Policy: p, claim: e.Record.ClaimOf(p.UID)}
	d.gatePassed, d.causes = d.claim.GatePassed, d.claim.Causes
	if d.claim.Generation > p.Generation {
		// Another replica admitted the node under a newer spec than this cache has, so the cached policy must not act.
		outdated := *p
		outdated.acts, outdated.deletion = false, d.claim.DeletionPolicy
		d.Policy = &outdated
	}
	if p.rules == nil {
		return d
	}
	d.selected = p.rules.selects(e.Node)
	switch {
	case !d.selected:
		d.why = "the policy no longer selects this node"
		d.gatePassed = d.gatePassed || p.rules.startup && len(d.claim.Taints) > 0
	case !p.rules.until.IsZero() && !e.Now.Before(p.rules.until):
		d.why = "the policy ended at " + text.Time(p.rules.until)
		return d
	case p.rules.startup:
		d.decideStartup(e)
	case len(p.rules.triggers) == 0:
		d.wanted = true
	default:
		d.decideContinuous(e)
	}
	if d.selected {
		d.changesAt = deadline.Earliest(d.changesAt, p.rules.until)
	}
	return d
}

// adopts tells whether the policy takes over a taint with this key and effect that someone else set.
func (d *desiredTaints) adopts(id taintID) bool {
	return d.acts && d.selected && d.rules.adopts && id.in(d.rules.taints) != nil
}

// ownsOrAdoptsTaint tells whether the policy owns a taint on the node, or is about to adopt one.
func (d *desiredTaints) ownsOrAdoptsTaint(e *evaluation) bool {
	return len(d.claim.Taints) > 0 || d.rules.adopts && slices.ContainsFunc(d.rules.taints, func(t v1alpha1.Taint) bool {
		return idOf(t).on(e.Node) != nil && !e.Record.claims(idOf(t))
	})
}

// decideContinuous decides for a Continuous policy that has triggers.
func (d *desiredTaints) decideContinuous(e *evaluation) {
	results := evaluateTriggers(e, d.Policy)
	if len(results) > 1 {
		d.causes = results.causes(d.claim.Causes)
	}
	var changesAt time.Time
	for _, r := range results {
		d.cause, d.retest, changesAt = cmp.Or(d.cause, r.cause), cmp.Or(d.retest, r.retest), deadline.Earliest(changesAt, r.changesAt)
	}
	if d.ownsOrAdoptsTaint(e) {
		d.keepUntilHealthy(d.withoutUnreported(results), e.Now)
	} else {
		d.addAfterDelay(results, e.Now)
	}
	d.changesAt = deadline.Earliest(d.changesAt, changesAt)
}

// withoutUnreported keeps a condition that the node has never reported, and that did not cause the taint, from holding it for ever.
func (d *desiredTaints) withoutUnreported(results triggerResults) triggerResults {
	if len(d.causes) > 0 || !results.allAbsent() {
		for i, r := range results {
			results[i].unknown = r.unknown && (!r.absent || slices.Contains(d.causes, r.condition))
		}
	}
	return results
}

// explainMatch tells whether any trigger matches. It takes why from the first that does, or else from the first trigger.
func (d *desiredTaints) explainMatch(results triggerResults) bool {
	d.why = results[0].why
	i := slices.IndexFunc(results, func(r triggerResult) bool { return r.matches })
	if i >= 0 {
		d.why, d.deadlock = results[i].why, results[i].deadlock
	}
	return i >= 0
}

// explainUnknown tells whether any trigger is unknown. It takes why from the first that is.
func (d *desiredTaints) explainUnknown(results triggerResults) bool {
	i := slices.IndexFunc(results, func(r triggerResult) bool { return r.unknown })
	if i >= 0 {
		d.why = results[i].why
	}
	return i >= 0
}

// keepUntilHealthy wants the taints until every trigger has been known not to match for its delay.
func (d *desiredTaints) keepUntilHealthy(results triggerResults, now time.Time) {
	if d.wanted = d.explainMatch(results); d.wanted {
		return
	}
	if d.explainUnknown(results) {
		d.wanted, d.keepOnly = true, true
		return
	}
	if last := slices.MaxFunc(results, compareDelayEnds); last.delayEnds.After(now) {
		d.wanted, d.changesAt, d.why = true, last.delayEnds, last.why+", but not for long enough yet"
	}
}

// addAfterDelay wants the taints once a trigger has matched for its delay.
func (d *desiredTaints) addAfterDelay(results triggerResults, now time.Time) {
	if !d.explainMatch(results) {
		return
	}
	matching := slices.DeleteFunc(results, func(r triggerResult) bool { return !r.matches })
	first := slices.MinFunc(matching, compareDelayEnds)
	d.wanted, d.why, d.deadlock = !first.delayEnds.After(now), first.why, first.deadlock
	if !d.wanted {
		d.changesAt, d.why = first.delayEnds, first.why+", but not for long enough yet"
	}
}
