package taint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// departureMemory outlasts the lifting of a policy's taints from the largest cluster.
const departureMemory = time.Hour

// departures knows which policies are gone, so that lifting from a thousand nodes costs one live read.
type departures struct {
	mu    sync.Mutex
	fates map[types.UID]fate
	// asking makes the workers share a live read.
	asking sync.Mutex
}

type fate struct {
	// deletion is the policy's last word, which nodes may not have heard yet. Empty: it went unseen.
	deletion v1alpha1.DeletionPolicy
	// goneAt is zero until the watch or a live read says that the policy is gone.
	goneAt    time.Time
	confirmed bool
}

// observe notes a watch event, and tells whether a policy went.
func (d *departures) observe(before, after *v1alpha1.TaintPolicy, now time.Time) bool {
	if after != nil {
		d.set(after.UID, fate{deletion: deletionOf(after)})
	}
	went := before != nil && (after == nil || after.UID != before.UID)
	if went {
		d.set(before.UID, fate{deletion: deletionOf(before), goneAt: now})
	}
	return went
}

func (d *departures) set(uid types.UID, f fate) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.fates == nil {
		d.fates = map[types.UID]fate{}
	}
	d.fates[uid] = f
	if !f.goneAt.IsZero() {
		maps.DeleteFunc(d.fates, func(_ types.UID, old fate) bool {
			return !old.goneAt.IsZero() && f.goneAt.Sub(old.goneAt) > departureMemory
		})
	}
}

func (d *departures) get(uid types.UID) (fate, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f, known := d.fates[uid]
	return f, known
}

// deletedClaimants returns the deletion policy of each of this install's claimants that is gone for certain.
// After an error, it returns those that it has confirmed so far.
func (c *controller) deletedClaimants(ctx context.Context, in *situation) (map[types.UID]v1alpha1.DeletionPolicy, error) {
	deleted := map[types.UID]v1alpha1.DeletionPolicy{}
	for _, claim := range in.record {
		if !c.env.Scope.IsAdmin(claim.Namespace) || indexOf(in.policies, claim.UID) >= 0 {
			continue
		}
		f, err := c.departures.confirm(ctx, c.env.Cluster.Client, claim, in.now)
		if err != nil {
			return deleted, fmt.Errorf("checking that TaintPolicy %s is gone: %w", claim.Policy(), err)
		}
		if f.confirmed {
			deleted[claim.UID] = cmp.Or(f.deletion, claim.DeletionPolicy)
		}
	}
	return deleted, nil
}

// confirm reads a policy live: the replica that admitted the node may know one that this cache does not yet.
// Wherever it leaves a claim unconfirmed, a watch event is on its way and brings the node back.
func (d *departures) confirm(ctx context.Context, live client.Reader, claim Claim, now time.Time) (fate, error) {
	d.asking.Lock()
	defer d.asking.Unlock()
	f, known := d.get(claim.UID)
	if f.confirmed || known && f.goneAt.IsZero() {
		return f, nil
	}
	var stored v1alpha1.TaintPolicy
	if err := live.Get(ctx, claim.Policy(), &stored); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
		return f, err
	}
	if stored.UID != claim.UID {
		f.goneAt, f.confirmed = now, true
		d.set(claim.UID, f)
	}
	return f, nil
}
