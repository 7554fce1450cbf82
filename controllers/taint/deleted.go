package taint

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
)

// deletedPolicyTTL is longer than it takes to remove a policy's taints from the largest cluster.
const deletedPolicyTTL = time.Hour

// deletedPolicyCache remembers which policies are deleted, so that removing a policy's taints from a thousand nodes costs
// one live read. The zero value is ready for use.
type deletedPolicyCache struct {
	mutex    sync.Mutex
	policies map[types.UID]lastKnownPolicy
	// readMutex makes the workers share one live read.
	readMutex sync.Mutex
}

type lastKnownPolicy struct {
	// deletion is the policy's last deletionPolicy, which the nodes' records may not have yet. It is empty if the watch
	// never delivered the policy.
	deletion v1alpha1.DeletionPolicy
	// deletedAt is zero until the watch or a live read says that the policy is deleted.
	deletedAt time.Time
	// confirmed is true once a live read has said so.
	confirmed bool
}

// onChange takes a watch event, and tells whether it is the deletion of a policy.
func (c *deletedPolicyCache) onChange(before, after *v1alpha1.TaintPolicy, now time.Time) bool {
	if after != nil {
		c.set(after.UID, lastKnownPolicy{deletion: plan.DeletionPolicyOf(after)})
	}
	deleted := before != nil && (after == nil || after.UID != before.UID)
	if deleted {
		c.set(before.UID, lastKnownPolicy{deletion: plan.DeletionPolicyOf(before), deletedAt: now})
	}
	return deleted
}

// confirm tells whether a claim's policy is deleted, and with which deletionPolicy. It reads the policy from the API server,
// because the replica that admitted the node may know a policy that this cache does not have yet. If it does not confirm
// the deletion, a watch event for the policy is on its way, and will queue the node again.
func (c *deletedPolicyCache) confirm(ctx context.Context, live client.Reader, claim plan.Claim, now time.Time) (v1alpha1.DeletionPolicy, bool, error) {
	c.readMutex.Lock()
	defer c.readMutex.Unlock()
	last, known := c.get(claim.UID)
	if exists := known && last.deletedAt.IsZero(); !exists && !last.confirmed {
		var stored v1alpha1.TaintPolicy
		if err := live.Get(ctx, claim.Policy(), &stored); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return "", false, err
		}
		if stored.UID != claim.UID {
			last.deletedAt, last.confirmed = now, true
			c.set(claim.UID, last)
		}
	}
	return cmp.Or(last.deletion, claim.DeletionPolicy), last.confirmed, nil
}

func (c *deletedPolicyCache) get(uid types.UID) (lastKnownPolicy, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	last, known := c.policies[uid]
	return last, known
}

// set also drops the expired entries when it stores a deletion.
func (c *deletedPolicyCache) set(uid types.UID, last lastKnownPolicy) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.policies == nil {
		c.policies = map[types.UID]lastKnownPolicy{}
	}
	c.policies[uid] = last
	if !last.deletedAt.IsZero() {
		maps.DeleteFunc(c.policies, func(_ types.UID, old lastKnownPolicy) bool {
			return !old.deletedAt.IsZero() && last.deletedAt.Sub(old.deletedAt) > deletedPolicyTTL
		})
	}
}
