package taint

import (
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// A client that keeps undoing a write would otherwise be answered as fast as the API server allows.
const (
	promptRepeats  = 10
	repeatInterval = 10 * time.Second
)

// writeBackoff slows down the writes that only repeat a node's last one. It remembers that write itself,
// because the other client may remove the node's record along with the taints.
type writeBackoff struct {
	mu    sync.Mutex
	nodes map[string]lastWrite
}

type lastWrite struct {
	done   bool
	record Record
	// repeatsUntil moves on by repeatInterval with each repeat.
	repeatsUntil time.Time
	// undone says, for each policy, what the other client did before the last repeat.
	undone map[types.NamespacedName]string
}

func (b *writeBackoff) of(node string) lastWrite {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.nodes[node]
}

// wrote notes a plan that has been carried out.
func (b *writeBackoff) wrote(in *situation, p *plan) {
	b.mu.Lock()
	defer b.mu.Unlock()
	last := b.nodes[in.node.Name]
	next := lastWrite{done: true, record: p.record, repeatsUntil: last.repeatsUntil}
	if last.repeatedBy(p) {
		if next.repeatsUntil.Before(in.now) {
			next.repeatsUntil = in.now
		}
		next.repeatsUntil, next.undone = next.repeatsUntil.Add(repeatInterval), undone(in, p)
	}
	if b.nodes == nil {
		b.nodes = map[string]lastWrite{}
	}
	b.nodes[in.node.Name] = next
}

func (b *writeBackoff) forget(node string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.nodes, node)
}

// repeatedBy reports whether the plan needs a write to reach what the last write had already reached.
func (w lastWrite) repeatedBy(p *plan) bool {
	return w.done && p.changed && slices.EqualFunc(w.record, p.record, Claim.same)
}

// nextRepeat is the earliest time at which the write may be repeated.
func (w lastWrite) nextRepeat() time.Time {
	return w.repeatsUntil.Add(-(promptRepeats - 1) * repeatInterval)
}

// undone says, for each policy that a repeated plan writes for, what another client has done.
func undone(in *situation, p *plan) map[types.NamespacedName]string {
	all := map[types.NamespacedName]string{}
	for i := range p.stances {
		s := &p.stances[i]
		claim := p.claimOf(in, i)
		switch e := p.effectOn(s.claim, claim, s); {
		case len(e.added)+len(e.restored) > 0:
			all[s.NamespacedName] = "removing or editing " + describe(slices.Concat(e.added, e.restored)...)
		case len(e.lifted) > 0:
			all[s.NamespacedName] = "adding " + describe(e.lifted...)
		case len(e.adopted) > 0 || claim.GatePassed != s.claim.GatePassed:
			all[s.NamespacedName] = "removing or editing the annotation " + v1alpha1.TaintsAnnotation
		}
	}
	return all
}

// reportUndone gives those policies the state Conflict.
func reportUndone(result *policy.TargetResult, undone map[types.NamespacedName]string) {
	for key, what := range undone {
		if outcome, concerned := result.Outcomes[key]; concerned {
			conflict := setback{v1alpha1.StateConflict, v1alpha1.ReasonForeignTaint,
				"Something keeps " + what + ", so the node is corrected more slowly: stop that client, or opt the node out"}
			outcome.State = ""
			conflict.addTo(&outcome)
			result.Set(key, outcome)
		}
	}
}
