package taint

import (
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// fleet is a complete view of the cluster's nodes. Its calls do not block.
type fleet interface {
	nodeNames() []string
	// node returns nil for a node that is gone.
	node(name string) *corev1.Node
}

// tally holds decisions to the caps. It counts nothing until a capped policy is about to add a taint.
// It then counts every node, and from there on only those that changed.
type tally struct {
	fleet fleet
	// wake has a node decided again.
	wake func(node string)

	// mu also makes a decision and its pledge one step, so that two workers cannot both take a cap's last place.
	mu sync.Mutex
	count
	// pledges holds the writes that are not in the cache yet.
	pledges map[string]pledge
	rulings map[types.UID]*ruling

	// staleMu is separate, so that a watch never waits for a count.
	staleMu  sync.Mutex
	stale    sets.Set[string]
	allStale bool
}

type pledge struct {
	record Record
	until  time.Time
}

// pledgeLife bounds a write, and so its pledge.
const pledgeLife = 30 * time.Second

// ruling is the last verdict on a policy, with the nodes whose decision rests on it.
type ruling struct {
	verdict verdict
	nodes   sets.Set[string]
}

func newTally(nodes fleet, wake func(node string)) *tally {
	return &tally{fleet: nodes, wake: wake, pledges: map[string]pledge{}, rulings: map[types.UID]*ruling{}, stale: sets.New[string]()}
}

// touch notes that a node, or a DaemonSet's pod on it, has changed.
func (t *tally) touch(node string) {
	t.staleMu.Lock()
	defer t.staleMu.Unlock()
	if t.allStale {
		return
	}
	t.stale.Insert(node)
	// With no capped policy at work nothing drains the set, and names would pile up as nodes come and go.
	const most = 10000
	if len(t.stale) > most {
		t.stale, t.allStale = sets.New[string](), true
	}
}

// touchAll notes a change that may bear on any node.
func (t *tally) touchAll() {
	t.staleMu.Lock()
	defer t.staleMu.Unlock()
	t.allStale = true
}

// decide returns a node's plan under the caps. A binding plan counts towards them until release.
// inspect, if set, may rehearse the plan under the same caps.
func (t *tally) decide(in *situation, binding bool, inspect func(*plan)) *plan {
	t.mu.Lock()
	defer t.mu.Unlock()
	name, counted := in.node.Name, false
	t.unsubscribe(name)
	in.limits = func(policy *contender) verdict {
		if !policy.capped() {
			return verdict{}
		}
		if !counted {
			counted = true
			t.refresh(in)
			t.add(name, in, t.pledges[name].record)
		}
		r := t.rule(in.policies, policy.uid)
		r.nodes.Insert(name)
		return r.verdict
	}
	p := decide(in)
	if inspect != nil {
		inspect(p)
	}
	if binding && p.changed {
		// Also with no cap in sight, as one may be set while the write is under way.
		t.pledges[name], counted = pledge{record: p.record, until: in.now.Add(pledgeLife)}, true
	}
	if counted {
		t.touch(name)
	}
	return p
}

// decideJoining returns the plan for a node that is being admitted. The node counts towards the caps in this
// decision only, and in others once it is stored.
func (t *tally) decideJoining(in *situation) *plan {
	in.limits = func(policy *contender) verdict {
		if !policy.capped() {
			return verdict{}
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.refresh(in)
		nodes := maps.Clone(t.census)
		if stored, found := t.profiles[in.node.Name]; found {
			nodes[stored]--
		}
		joining, _ := profileOf(in, nil)
		nodes[joining]++
		return nodes.judge(in.policies, indexOf(in.policies, policy.uid))
	}
	return decide(in)
}

// release ends a node's pledge: the write is in the cache, or it failed.
func (t *tally) release(node string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, found := t.pledges[node]; found {
		delete(t.pledges, node)
		t.touch(node)
	}
}

// review wakes the nodes that were decided under a verdict that no longer holds.
func (t *tally) review(base *situation) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for uid, r := range t.rulings {
		if i := indexOf(base.policies, uid); i < 0 || !base.policies[i].capped() || len(r.nodes) == 0 {
			// base may be older than the ruling, so its nodes are not simply dropped.
			t.overturn(r)
			delete(t.rulings, uid)
			continue
		}
		t.refresh(base)
		t.rule(base.policies, uid)
	}
}

func (t *tally) rule(policies []*contender, uid types.UID) *ruling {
	if t.rulings[uid] == nil {
		t.rulings[uid] = &ruling{nodes: sets.New[string]()}
	}
	r := t.rulings[uid]
	if v := t.census.judge(policies, indexOf(policies, uid)); v != r.verdict {
		t.overturn(r)
		r.verdict = v
	}
	return r
}

func (t *tally) overturn(r *ruling) {
	for node := range r.nodes {
		t.wake(node)
	}
	clear(r.nodes)
}

// dismiss forgets a node that is gone.
func (t *tally) dismiss(node string) {
	t.release(node)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unsubscribe(node)
}

func (t *tally) unsubscribe(node string) {
	for _, r := range t.rulings {
		r.nodes.Delete(node)
	}
}
