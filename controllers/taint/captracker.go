package taint

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// capTracker keeps the plans of parallel workers within maxTaintedNodes and maxNoExecuteNodes. It counts no node until a
// plan needs the status of a cap. It counts from the nodes' records, so a restart loses nothing.
type capTracker struct {
	state *engine.TargetState[plan.State]
	// enqueue queues a node for reconciliation.
	enqueue func(node string)

	// mutex makes a plan and its reservation one step, so that two workers cannot both take the last place under a cap.
	mutex   sync.Mutex
	counter *nodeCounter
	caps    map[types.UID]*trackedCaps
}

// trackedCaps is the last status of a policy's caps, with the nodes whose plans depend on it.
type trackedCaps struct {
	status     plan.CapStatus
	dependents sets.Set[string]
}

func newCapTracker(nodes nodeReader, state *engine.TargetState[plan.State], enqueue func(node string)) *capTracker {
	return &capTracker{state: state, enqueue: enqueue, counter: newNodeCounter(nodes, state), caps: map[types.UID]*trackedCaps{}}
}

// nodeChanged has a node counted again, because it or a DaemonSet's pod on it has changed. It never waits for a count.
func (t *capTracker) nodeChanged(node string) { t.counter.stale.add(node) }

// allNodesChanged has every node counted again. It never waits for a count.
func (t *capTracker) allNodesChanged() { t.counter.stale.addAll() }

// decide calls plan.Decide with the node's state and the caps that it needs, and stores the next state. If the plan writes,
// its taints count towards the caps until release is called.
func (t *capTracker) decide(snapshot *policySnapshot, in plan.Input) plan.Plan {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	node := in.Node.Name
	t.removeDependent(node)
	p := t.decideWithState(in)
	if len(p.NeedsCaps) > 0 {
		t.counter.refresh(snapshot, in.Now)
		// The cache may hold another version of the node. The version in the plan counts, but only for this plan.
		t.counter.add(in)
		t.nodeChanged(node)
		in.Caps = map[types.UID]plan.CapStatus{}
	}
	for len(p.NeedsCaps) > 0 {
		for _, uid := range p.NeedsCaps {
			caps := t.updateStatus(snapshot, uid)
			caps.dependents.Insert(node)
			in.Caps[uid] = caps.status
		}
		p = t.decideWithState(in)
	}
	if p.Writes {
		// A write is reserved even if no policy has a cap, because one may be set while the write is in progress.
		t.counter.reserve(node, p.Record, in.Now)
	}
	return p
}

// decideWithState reads and replaces the state in one step, because the node watch writes it too.
func (t *capTracker) decideWithState(in plan.Input) (p plan.Plan) {
	t.state.Update(kube.NodeRef(in.Node.Name), func(state *plan.State) {
		in.State = *state
		p = plan.Decide(in)
		*state = p.State
	})
	return p
}

// admit calls plan.Admit with the caps that it needs. It reserves nothing: the node counts in its own admission, and in
// other plans only once it is stored.
func (t *capTracker) admit(snapshot *policySnapshot, in plan.Input) {
	needed := plan.Admit(in)
	if len(needed) == 0 {
		return
	}
	t.mutex.Lock()
	t.counter.refresh(snapshot, in.Now)
	counts := t.counter.countsWith(in.Node.Name, plan.ClassifyAtAdmission(in))
	t.mutex.Unlock()
	in.Caps = map[types.UID]plan.CapStatus{}
	for ; len(needed) > 0; needed = plan.Admit(in) {
		for _, uid := range needed {
			in.Caps[uid] = counts.CapStatus(snapshot.policies, uid)
		}
	}
}

// release ends a node's reservation. Call it once the write is in the cache, or has failed.
func (t *capTracker) release(node string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counter.release(node)
}

// forget drops a node that is no longer a target.
func (t *capTracker) forget(node string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counter.release(node)
	t.removeDependent(node)
}

// recheck queues the nodes whose plans depend on a status that has changed.
func (t *capTracker) recheck(snapshot *policySnapshot, now time.Time) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for uid, caps := range t.caps {
		if i := plan.IndexOf(snapshot.policies, uid); i < 0 || !snapshot.policies[i].HasCaps() || len(caps.dependents) == 0 {
			// The dependents are queued and not just dropped, because the snapshot may be older than their plans.
			t.enqueueDependents(caps)
			delete(t.caps, uid)
			continue
		}
		t.counter.refresh(snapshot, now)
		t.updateStatus(snapshot, uid)
	}
}

// updateStatus checks a policy's caps against the current counts, and queues the dependents if the status has changed.
func (t *capTracker) updateStatus(snapshot *policySnapshot, uid types.UID) *trackedCaps {
	if t.caps[uid] == nil {
		t.caps[uid] = &trackedCaps{dependents: sets.New[string]()}
	}
	caps := t.caps[uid]
	if status := t.counter.counts.CapStatus(snapshot.policies, uid); status != caps.status {
		t.enqueueDependents(caps)
		caps.status = status
	}
	return caps
}

func (t *capTracker) enqueueDependents(caps *trackedCaps) {
	for node := range caps.dependents {
		t.enqueue(node)
	}
	clear(caps.dependents)
}

func (t *capTracker) removeDependent(node string) {
	for _, caps := range t.caps {
		caps.dependents.Delete(node)
	}
}
