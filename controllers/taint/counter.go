package taint

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// reservationTimeout is the longest that a write, and so its reservation, may last.
const reservationTimeout = 30 * time.Second

// nodeReader reads the cluster's nodes from a cache. Its calls do not block.
type nodeReader interface {
	nodeNames() ([]string, error)
	// node returns nil for a node that does not exist.
	node(name string) (*corev1.Node, error)
	input(snapshot *policySnapshot, node *corev1.Node, now time.Time) plan.Input
}

// reservation is a write that is not in the cache yet.
type reservation struct {
	record  plan.Record
	expires time.Time
}

// nodeCounter counts the nodes in each plan.NodeClass. It classifies every node once, and then only those that change.
// Only its field stale is safe for concurrent use.
type nodeCounter struct {
	nodes        nodeReader
	state        *engine.TargetState[plan.State]
	stale        staleNodes
	reservations map[string]reservation

	// policies are those that the nodes were classified with.
	policies []*plan.Policy
	counts   plan.NodeCounts
	classes  map[string]plan.NodeClass
	// changesAt holds the nodes whose class changes with time alone. None changes before nextChange.
	changesAt  map[string]time.Time
	nextChange time.Time
}

func newNodeCounter(nodes nodeReader, state *engine.TargetState[plan.State]) *nodeCounter {
	return &nodeCounter{nodes: nodes, state: state, reservations: map[string]reservation{}}
}

func (c *nodeCounter) reserve(node string, record plan.Record, now time.Time) {
	c.reservations[node] = reservation{record: record, expires: now.Add(reservationTimeout)}
	c.stale.add(node)
}

func (c *nodeCounter) release(node string) {
	if _, found := c.reservations[node]; found {
		delete(c.reservations, node)
		c.stale.add(node)
	}
}

// refresh brings the counts up to date. If the cache cannot be read, the next refresh starts over.
func (c *nodeCounter) refresh(snapshot *policySnapshot, now time.Time) {
	stale, all := c.stale.take()
	if all || c.counts == nil || !slices.EqualFunc(c.policies, snapshot.policies, (*plan.Policy).Equal) {
		c.policies, c.counts, c.classes = snapshot.policies, plan.NodeCounts{}, map[string]plan.NodeClass{}
		c.changesAt, c.nextChange = map[string]time.Time{}, time.Time{}
		names, err := c.nodes.nodeNames()
		if err != nil {
			c.stale.addAll()
		}
		stale = sets.KeySet(c.reservations).Insert(names...)
	}
	c.addExpired(stale, now)
	for name := range stale {
		node, err := c.nodes.node(name)
		if err != nil {
			c.stale.addAll()
		}
		if node == nil {
			c.remove(name)
			continue
		}
		c.add(c.nodes.input(snapshot, node, now))
	}
}

// addExpired adds to stale the nodes whose reservation or class has expired.
func (c *nodeCounter) addExpired(stale sets.Set[string], now time.Time) {
	for name, reserved := range c.reservations {
		if now.After(reserved.expires) {
			delete(c.reservations, name)
			stale.Insert(name)
		}
	}
	if c.nextChange.IsZero() || c.nextChange.After(now) {
		return
	}
	c.nextChange = time.Time{}
	for name, at := range c.changesAt {
		if at.After(now) {
			c.nextChange = deadline.Earliest(c.nextChange, at)
		} else {
			stale.Insert(name)
		}
	}
}

// add counts a node, in place of any earlier version. It stores the node's next state, so that a trigger's delay also runs
// for a node that is never reconciled, as on a standby replica.
func (c *nodeCounter) add(in plan.Input) {
	name := in.Node.Name
	var result plan.Classification
	c.state.Update(kube.NodeRef(name), func(state *plan.State) {
		in.State = *state
		result = plan.Classify(in, c.reservations[name].record)
		*state = result.State
	})
	c.remove(name)
	c.classes[name] = result.Class
	c.counts[result.Class]++
	if !result.ChangesAt.IsZero() {
		c.changesAt[name], c.nextChange = result.ChangesAt, deadline.Earliest(c.nextChange, result.ChangesAt)
	}
}

func (c *nodeCounter) remove(name string) {
	class, found := c.classes[name]
	if !found {
		return
	}
	delete(c.classes, name)
	delete(c.changesAt, name)
	if c.counts[class]--; c.counts[class] == 0 {
		delete(c.counts, class)
	}
}

// countsWith returns a copy of the counts in which the named node has the given class.
func (c *nodeCounter) countsWith(name string, class plan.NodeClass) plan.NodeCounts {
	counts := maps.Clone(c.counts)
	if stored, found := c.classes[name]; found {
		counts[stored]--
	}
	counts[class]++
	return counts
}
