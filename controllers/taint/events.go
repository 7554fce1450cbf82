package taint

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// The reasons of Events.
const (
	reasonAdded      = "TaintAdded"
	reasonRestored   = "TaintRestored"
	reasonAdopted    = "TaintAdopted"
	reasonLifted     = "TaintLifted"
	reasonReleased   = "TaintReleased"
	reasonUnreadable = "RecordUnreadable"
)

// arrivalNews is for how long a node's joining is news. A standby replica must not repeat it when it takes over.
const arrivalNews = time.Minute

// announce reports a plan that has been carried out. One that repeats the last write has put its taints back.
func (c *controller) announce(ctx context.Context, r *roster, in *situation, p *plan, repeated bool) {
	for i := range p.stances {
		s := &p.stances[i]
		e := p.effectOn(s.claim, p.record.of(s.uid), s)
		if repeated {
			e.added, e.restored = nil, append(e.restored, e.added...)
		}
		c.announceEffect(ctx, r.entries[i], in.node, e, s.why)
	}
	for _, claim := range in.record {
		if _, deleted := in.deleted[claim.UID]; deleted {
			c.announceEffect(ctx, nil, in.node, p.effectOn(claim, Claim{}, nil), "TaintPolicy "+claim.Policy().String()+" was deleted")
		}
	}
}

func (c *controller) announceEffect(ctx context.Context, by *entry, node *corev1.Node, e effect, why string) {
	say := func(reason, verb string, taints []v1alpha1.Taint, why string) {
		if len(taints) > 0 {
			c.engine.Announce(ctx, by, node, action.Event{Reason: reason, Message: because(verb+" "+describe(taints...), why)})
		}
	}
	say(reasonAdded, "Added", e.added, why)
	say(reasonRestored, "Put back", e.restored, "someone removed or edited it")
	say(reasonAdopted, "Adopted", e.adopted, why)
	say(reasonLifted, "Lifted", e.lifted, cmp.Or(why, "the policy no longer lists it"))
	say(reasonReleased, "Gave up its claim to", e.released, why)
}

// announceArrival reports what admission did, which could not know whether the node would be stored.
func (c *controller) announceArrival(ctx context.Context, r *roster, in *situation) {
	if !c.notes.takeArrival(in.node.Name) || in.now.Sub(in.node.CreationTimestamp.Time) > arrivalNews {
		return
	}
	for _, claim := range in.record {
		if by := r.entryOf(claim.UID); by != nil && len(claim.Taints) > 0 {
			c.engine.Announce(ctx, by, in.node, action.Event{Reason: reasonAdded, Message: "Admitted the node with " + describe(claim.Taints...)})
		}
	}
}

// unreadable reports a record that cannot be read. Without it, no taint on the node is known to be ours to change.
func (c *controller) unreadable(ctx context.Context, node *corev1.Node, selecting []*entry, cause error) policy.TargetResult {
	next := "repair or remove the annotation"
	if errors.Is(cause, ErrNewerRecord) {
		next = "upgrade this install, or remove the annotation"
	}
	message := sentence(cause.Error()) + ", so the node's taints are left as they are: " + next
	if c.notes.complain(node.Name, message) {
		c.engine.Announce(ctx, nil, node, action.Event{Reason: reasonUnreadable, Message: message, Warning: true})
	}
	var result policy.TargetResult
	for _, e := range selecting {
		result.Set(e.Key, policy.Outcome{State: v1alpha1.StateFailed, Message: message, NeedsAttention: true})
	}
	return result
}
