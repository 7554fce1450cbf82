package taint

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// troubleRetry is how often to look whether a withdrawn permission is back. No event tells.
const troubleRetry = 30 * time.Second

// roster is this install's policies in order of precedence, with the DaemonSets that they name.
type roster struct {
	entries []*entry
	// contenders has one element for each entry.
	contenders []*contender
	daemonSets map[types.NamespacedName]*appsv1.DaemonSet
	// troubled is set if a policy cannot read what it needs.
	troubled bool
}

func (c *controller) roster(ctx context.Context) (*roster, error) {
	entries, err := c.policies.Admin(ctx)
	if err != nil {
		return nil, err
	}
	r := &roster{entries: policy.Rank("", entries), daemonSets: map[types.NamespacedName]*appsv1.DaemonSet{}}
	for _, e := range r.entries {
		stall, err := c.findDaemonSets(ctx, e, r.daemonSets)
		r.troubled = r.troubled || err != nil
		next := newContender(e, stall != nil || err != nil)
		if next.uid == "" {
			c.standIn(ctx, next)
		}
		r.contenders = append(r.contenders, next)
	}
	return r, nil
}

func newContender(e *entry, stalled bool) *contender {
	c := &contender{
		NamespacedName: e.Key, uid: e.Policy.UID, generation: e.Policy.Generation, changedAt: e.ChangedAt(),
		deletion: deletionOf(e.Policy), preview: e.Preview(),
	}
	if e.Stall == nil && !stalled {
		// A read-only Scope decides as the operator would, and then does not write.
		c.rules, c.acts = e.Rules, !e.Preview() && !e.Policy.Spec.Suspend
	}
	return c
}

func deletionOf(p *v1alpha1.TaintPolicy) v1alpha1.DeletionPolicy {
	return cmp.Or(p.Spec.DeletionPolicy, v1alpha1.DeletionPolicyRemove)
}

// standIn has a policy that is only proposed count as applied now, with the claims of the stored one of its name.
func (c *controller) standIn(ctx context.Context, proposed *contender) {
	proposed.uid, proposed.changedAt = types.UID(proposed.String()), c.started
	if stored, err := c.policies.Store.Get(ctx, proposed.Namespace, proposed.Name); err == nil {
		proposed.uid, proposed.generation = stored.UID, stored.Generation+1
	}
}

// findDaemonSets adds a policy's DaemonSets to found, or says which is missing.
func (c *controller) findDaemonSets(ctx context.Context, e *entry, found map[types.NamespacedName]*appsv1.DaemonSet) (*policy.Stall, error) {
	cluster := c.env.Cluster
	for _, name := range e.Rules.daemonSets() {
		set, err := cluster.DaemonSets.Get(ctx, name.Namespace, name.Name)
		if apierrors.IsNotFound(err) {
			cause := "does not exist: create it, or correct spec.when"
			if !cluster.Watches(name.Namespace) {
				cause = "is in a namespace that this install does not watch: add that to WATCH_NAMESPACE"
			}
			return &policy.Stall{Reason: v1alpha1.ReasonDaemonSetNotFound, Message: fmt.Sprintf("DaemonSet %s %s", name, cause)}, nil
		}
		if err == nil {
			err = cluster.Pods.Ready(ctx)
		}
		if err != nil {
			return nil, err
		}
		found[name] = set
	}
	return nil, nil
}

func (c *controller) amend(ctx context.Context, e *entry, report *policy.Report) (err error) {
	report.Stall, err = c.findDaemonSets(ctx, e, map[types.NamespacedName]*appsv1.DaemonSet{})
	return err
}

// entryOf returns nil for a policy that is gone, or another install's.
func (r *roster) entryOf(uid types.UID) *entry {
	if i := indexOf(r.contenders, uid); i >= 0 {
		return r.entries[i]
	}
	return nil
}

func (r *roster) retryAt(now time.Time) time.Time {
	if !r.troubled {
		return time.Time{}
	}
	return now.Add(troubleRetry)
}

func indexOf(policies []*contender, uid types.UID) int {
	return slices.IndexFunc(policies, func(p *contender) bool { return p.uid == uid })
}
