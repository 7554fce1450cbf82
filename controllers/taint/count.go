package taint

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

// count is a census that is kept up to date node by node.
type count struct {
	// policies are those that the profiles were made for.
	policies []*contender
	census   census
	profiles map[string]profile
	// expiries holds the nodes whose profile changes with time alone. None is due before nextExpiry.
	expiries   map[string]time.Time
	nextExpiry time.Time
}

// refresh brings the census up to date with base's policies and time.
func (t *tally) refresh(base *situation) {
	t.staleMu.Lock()
	stale, all := t.stale, t.allStale
	t.stale, t.allStale = sets.New[string](), false
	t.staleMu.Unlock()

	if all || t.census == nil || !slices.EqualFunc(t.policies, base.policies, (*contender).same) {
		t.count = count{policies: base.policies, census: census{}, profiles: map[string]profile{}, expiries: map[string]time.Time{}}
		stale = sets.New(t.fleet.nodeNames()...).Union(sets.KeySet(t.pledges))
	}
	for name, pledge := range t.pledges {
		if base.now.After(pledge.until) {
			delete(t.pledges, name)
			stale.Insert(name)
		}
	}
	t.expire(stale, base.now)
	for name := range stale {
		in := *base
		if in.node, in.joining = t.fleet.node(name), false; in.node == nil {
			t.remove(name)
			continue
		}
		var err error
		if in.record, err = ReadRecord(in.node); err != nil {
			in.record = possibleClaims(&in)
		}
		t.add(name, &in, t.pledges[name].record)
	}
}

// possibleClaims stands in for an unreadable record under the caps: each policy may hold those of its taints that the node has.
func possibleClaims(in *situation) (record Record) {
	for _, policy := range in.policies {
		if policy.rules != nil {
			absent := func(taint v1alpha1.Taint) bool { return slotOf(taint).on(in.node) == nil }
			record = append(record, Claim{UID: policy.uid, Taints: slices.DeleteFunc(slices.Clone(policy.rules.taints), absent)})
		}
	}
	return record
}

// expire adds to stale the nodes that time has changed.
func (c *count) expire(stale sets.Set[string], now time.Time) {
	if c.nextExpiry.IsZero() || c.nextExpiry.After(now) {
		return
	}
	c.nextExpiry = time.Time{}
	for name, at := range c.expiries {
		if at.After(now) {
			c.nextExpiry = deadline.Earliest(c.nextExpiry, at)
		} else {
			stale.Insert(name)
		}
	}
}

func (c *count) add(name string, in *situation, pledged Record) {
	c.remove(name)
	profile, changesAt := profileOf(in, pledged)
	c.profiles[name] = profile
	c.census[profile]++
	if !changesAt.IsZero() {
		c.expiries[name], c.nextExpiry = changesAt, deadline.Earliest(c.nextExpiry, changesAt)
	}
}

func (c *count) remove(name string) {
	profile, found := c.profiles[name]
	if !found {
		return
	}
	delete(c.profiles, name)
	delete(c.expiries, name)
	if c.census[profile]--; c.census[profile] == 0 {
		delete(c.census, profile)
	}
}

func (c *contender) same(other *contender) bool {
	return c.uid == other.uid && c.generation == other.generation && c.changedAt.Equal(other.changedAt) &&
		c.acts == other.acts && (c.rules == nil) == (other.rules == nil)
}
