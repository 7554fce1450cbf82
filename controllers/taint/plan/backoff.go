package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// A write that another client undoes is repeated repeatBurst times at once, and then once per repeatInterval.
// Without this limit, the two clients would write as fast as the API server allows.
const (
	repeatBurst    = 10
	repeatInterval = 10 * time.Second
)

// lastWrite is the operator's last write to a node. It is kept in memory, because the other client may remove the
// node's record along with the taints.
type lastWrite struct {
	exists bool
	record Record
	// burstRefilledAt is when a whole burst of repeats is allowed again. Each repeat moves it on by repeatInterval.
	burstRefilledAt time.Time
	// undone says, for each policy, what the other client did before the last repeat.
	undone map[types.NamespacedName]string
}

// isRepeatedBy tells whether the node needs a write to get back to where the last write left it.
func (w lastWrite) isRepeatedBy(n *nodeResolution) bool {
	return w.exists && n.changed && w.record.equivalent(n.record)
}

// next returns what to remember once n has been written.
func (w lastWrite) next(n *nodeResolution, now time.Time) lastWrite {
	next := lastWrite{exists: true, record: n.record, burstRefilledAt: w.burstRefilledAt}
	if w.isRepeatedBy(n) {
		next.burstRefilledAt, next.undone = deadline.Latest(w.burstRefilledAt, now).Add(repeatInterval), describeUndone(n)
	}
	return next
}

// backoffEnds is the earliest time at which the write may be repeated.
func (w lastWrite) backoffEnds() time.Time {
	return w.burstRefilledAt.Add(-(repeatBurst - 1) * repeatInterval)
}

func (w lastWrite) inBackoff(now time.Time) bool { return w.backoffEnds().After(now) }

// reportBackoff gives the state Conflict to the policies whose write was undone, for as long as the back-off lasts.
func (w lastWrite) reportBackoff(result *policy.TargetResult, now time.Time) {
	if !w.inBackoff(now) {
		return
	}
	result.RequeueBy(now, w.backoffEnds())
	for key, what := range w.undone {
		if outcome, found := result.Outcomes[key]; found {
			conflict := blocker{
				state: v1alpha1.StateConflict, reason: v1alpha1.ReasonForeignTaint,
				message: "Something keeps " + what + ", so the node is corrected more slowly: stop that client, or opt the node out",
			}
			outcome.State = ""
			conflict.addTo(&outcome)
			result.Set(key, outcome)
		}
	}
}

// describeUndone says what another client has done, for each policy that a repeated write serves.
func describeUndone(n *nodeResolution) map[types.NamespacedName]string {
	undone := map[types.NamespacedName]string{}
	for i, d := range n.desired {
		switch diff := n.diffOf(i); {
		case len(diff.added)+len(diff.restored) > 0:
			undone[d.Entry.Key] = "removing or editing " + describe(slices.Concat(diff.added, diff.restored)...)
		case len(diff.lifted) > 0:
			undone[d.Entry.Key] = "adding " + describe(diff.lifted...)
		case len(diff.adopted) > 0 || n.record.ClaimOf(d.UID).GatePassed != d.claim.GatePassed:
			undone[d.Entry.Key] = "removing or editing the annotation " + v1alpha1.TaintsAnnotation
		}
	}
	return undone
}
