package engine

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// Finding an outage sorts a policy's failing workloads. With more than manyFailures, that is done at most once per outageInterval.
const (
	manyFailures   = 200
	outageInterval = time.Second
)

// failures holds the failing workloads of one policy, and the shared outage among them. It is rebuilt after a restart, from
// the outcomes. The mutex of the resultStore guards it.
type failures struct {
	failing map[kube.Ref]diagnosis.Failure
	// workloads counts the policy's own workloads, without those that opted out or belong to another policy.
	workloads int
	// complete is true once every workload has been looked at.
	complete bool

	members sets.Set[kube.Ref]
	since   time.Time
	// leftAt holds the workloads that were members, and still fail.
	leftAt map[kube.Ref]time.Time

	stale   bool
	foundAt time.Time
}

// update replaces a workload's outcome. An outcome with no state stands for none.
func (f *failures) update(ref kube.Ref, before, after policy.Outcome) {
	weight := func(o policy.Outcome) int {
		if o.State == "" || o.State == v1alpha1.StateOptedOut || o.State == v1alpha1.StateSuperseded {
			return 0
		}
		return 1
	}
	f.workloads += weight(after) - weight(before)
	switch {
	case after.Failure != nil:
		if f.failing == nil {
			f.failing = map[kube.Ref]diagnosis.Failure{}
		}
		f.failing[ref] = *after.Failure
	case after.State == v1alpha1.StateFailed:
		// A workload that could not be read has not been seen to recover.
	default:
		delete(f.failing, ref)
		delete(f.leftAt, ref)
	}
	f.stale = true
}

// refresh finds the outage again, and returns the workloads that have joined or left it.
func (f *failures) refresh(now time.Time) (changed sets.Set[kube.Ref]) {
	if !f.stale || len(f.failing) > manyFailures && now.Sub(f.foundAt) < outageInterval {
		return nil
	}
	before := f.members
	f.members, f.since = diagnosis.FindOutage(f.failing, f.workloads)
	f.stale, f.foundAt = false, now
	if len(before)+len(f.members) == 0 {
		return nil
	}
	changed = before.SymmetricDifference(f.members)
	if f.leftAt == nil {
		f.leftAt = map[kube.Ref]time.Time{}
	}
	for ref := range changed {
		delete(f.leftAt, ref)
		if _, fails := f.failing[ref]; fails && !f.members.Has(ref) {
			f.leftAt[ref] = now
		}
	}
	return changed
}

// outage returns what a workload's plan needs to know, and the workloads that have just joined or left the outage.
func (r *resultStore) outage(key types.NamespacedName, ref kube.Ref, now time.Time) (diagnosis.Outage, sets.Set[kube.Ref]) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := r.policies[key]
	if s == nil {
		return diagnosis.Outage{Unknown: true}, nil
	}
	f := &s.failures
	if !f.complete && s.startedAt > 0 {
		f.complete = !s.awaitsFirstOutcome(ref)
	}
	changed := f.refresh(now)
	_, counted := f.failing[ref]
	return diagnosis.Outage{Unknown: !f.complete, Since: f.since, Member: f.members.Has(ref), Uncounted: !counted, LeftAt: f.leftAt[ref]}, changed
}

// awaitsFirstOutcome tells whether a target other than the given one has not been reconciled yet.
func (s *policyResults) awaitsFirstOutcome(except kube.Ref) bool {
	for ref := range s.waiting {
		if _, known := s.rows[ref]; !known && ref != except {
			return true
		}
	}
	return false
}

// Outage says whether a policy's workloads fail together, from the Failure in their outcomes. It reads nothing.
func (e *Engine[P, R, T]) Outage(key types.NamespacedName, ref kube.Ref) diagnosis.Outage {
	outage, changed := e.results.outage(key, ref, e.env.Clock.Now())
	for ref := range changed {
		e.Enqueue(ref)
	}
	// The plugin evaluates only what it is asked about, and has nothing to wait for.
	outage.Unknown = outage.Unknown && e.env.Manager != nil
	return outage
}

// outageFinding returns the finding for the condition SharedOutage, if there is an outage.
func (e *Engine[P, R, T]) outageFinding(key types.NamespacedName) []policy.Finding {
	outage := e.Outage(key, kube.Ref{})
	if !outage.Active() {
		return nil
	}
	return []policy.Finding{{
		Condition: v1alpha1.ConditionSharedOutage, Reason: v1alpha1.ReasonWorkloadsFailTogether,
		Message: fmt.Sprintf("Many workloads began to fail from %s on, on several nodes: look for a dependency that they share", text.Time(outage.Since)),
	}}
}

// Evaluated tells whether this process has looked at each of a policy's targets.
func (e *Engine[P, R, T]) Evaluated(key types.NamespacedName) bool {
	return !e.Outage(key, kube.Ref{}).Unknown
}

// IsTarget tells whether a policy has an outcome for a target.
func (e *Engine[P, R, T]) IsTarget(key types.NamespacedName, ref kube.Ref) bool {
	_, linked := e.results.policiesOf(ref)[key]
	return linked
}
