package taint

import (
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/test/property"
)

// simulation plans as the controller does: only for a node that an event or a timer has queued, and while the writes
// to other nodes are still in progress.
type simulation struct {
	fakeCluster
	caps   *capTracker
	state  *engine.TargetState[plan.State]
	queue  sets.Set[string]
	timers map[string]time.Time
	writes map[string]pendingWrite
	// passedGates holds each policy and node for which a Startup policy has removed its taints.
	passedGates sets.Set[[2]string]
	// checked counts the cases that the invariants were applied to.
	checked map[string]int
}

type pendingWrite struct {
	in    plan.Input
	after *corev1.Node
}

var _ = Describe("A simulation of nodes, policies, restarts and parallel writes", func() {
	It("keeps every invariant, and leaves no record once the policies are deleted", func() {
		checked := map[string]int{}
		property.Check(100, func(t *rapid.T, g Gomega) {
			s := newSimulation(t, checked)
			// One Repeat has 30 steps on average, which is too few for policies and caps to meet.
			for range 6 {
				t.Repeat(s.events())
			}
			for name := range s.policies {
				s.deletePolicy(name)
			}
			s.drainQueue()
			for _, node := range s.nodes {
				g.Expect(node.Annotations).NotTo(HaveKey(v1alpha1.TaintsAnnotation), node.Name)
			}
		})
		for _, name := range []string{"removed", "adopted", "limited", "added NoExecute", "added under maxTaintedNodes", "passed a gate"} {
			Expect(checked).To(HaveKey(name))
		}
	})
})

func newSimulation(t *rapid.T, checked map[string]int) *simulation {
	s := &simulation{checked: checked, passedGates: sets.New[[2]string](), fakeCluster: fakeCluster{
		t: t, now: time.Unix(1e9, 0),
		nodes: map[string]*corev1.Node{}, policies: map[string]*plan.PolicyEntry{}, deleted: map[types.UID]v1alpha1.DeletionPolicy{},
	}}
	s.onNodeChange = func(node string) {
		s.caps.nodeChanged(node)
		s.queue.Insert(node)
	}
	s.onPolicyChange = func() { s.queue.Insert(s.sortedNodes()...) }
	s.restart()
	for range 8 {
		s.addNode()
	}
	return s
}

func (s *simulation) events() map[string]func(*rapid.T) {
	editNode := func(edit func(*corev1.Node)) func(*rapid.T) { return func(*rapid.T) { s.editNode(edit) } }
	setCondition := editNode(func(node *corev1.Node) {
		node.Status.Conditions = []corev1.NodeCondition{{Type: "Broken", Status: s.drawStatus(), LastTransitionTime: metav1.NewTime(s.now)}}
	})
	return map[string]func(*rapid.T){
		"": func(t *rapid.T) {
			for range rapid.IntRange(0, 6).Draw(t, "steps of work") {
				s.work()
			}
		},
		"a condition changes":       setCondition,
		"a condition changes again": setCondition,
		"a node changes its pool":   editNode(func(node *corev1.Node) { node.Labels["pool"] = s.drawPool() }),
		"a node opts out or in": editNode(func(node *corev1.Node) {
			node.Labels[v1alpha1.IgnoreKey] = pick(&s.fakeCluster, "ignore", "", "ImageWatch", "true")
		}),
		"a person sets or removes a taint": editNode(func(node *corev1.Node) {
			taint := s.drawTaint()
			node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(other corev1.Taint) bool { return other.MatchTaint(&taint) })
			if s.oneIn(2, "sets it") {
				node.Spec.Taints = append(node.Spec.Taints, taint)
			}
		}),
		"a node joins or leaves": func(*rapid.T) {
			if len(s.nodes) >= 12 || len(s.nodes) > 4 && s.oneIn(2, "leaves") {
				s.store(pick(&s.fakeCluster, "node", s.sortedNodes()...), nil)
			} else {
				s.addNode()
			}
		},
		"a policy changes": func(*rapid.T) { s.changePolicy() },
		"the queue drains": func(*rapid.T) { s.drainQueue() },
		"time passes": func(t *rapid.T) {
			s.advance(time.Duration(rapid.IntRange(0, int(reservationTimeout/time.Second)-1).Draw(t, "seconds")) * time.Second)
		},
		"the operator may restart": func(*rapid.T) {
			if s.oneIn(4, "restarts") {
				s.restart()
			}
		},
	}
}

// advance ends the pending writes, because none outlasts its reservation, and fires the timers that are due.
func (s *simulation) advance(by time.Duration) {
	s.now = s.now.Add(by)
	for _, name := range slices.Sorted(maps.Keys(s.writes)) {
		s.finishWrite(name)
	}
	for name, at := range s.timers {
		if !at.After(s.now) {
			delete(s.timers, name)
			s.queue.Insert(name)
		}
	}
}

func (s *simulation) restart() {
	s.state = &engine.TargetState[plan.State]{}
	s.caps = newCapTracker(&s.fakeCluster, s.state, func(node string) { s.queue.Insert(node) })
	s.queue, s.timers, s.writes = sets.New(s.sortedNodes()...), map[string]time.Time{}, map[string]pendingWrite{}
}

func (s *simulation) addNode() {
	snapshot, node := s.snapshot(), s.drawNode()
	admitted := node.DeepCopy()
	s.caps.admit(snapshot, s.input(snapshot, admitted, s.now))
	for _, taint := range admitted.Spec.Taints {
		if taint.Effect == corev1.TaintEffectNoExecute && !slices.Contains(node.Spec.Taints, taint) {
			s.t.Fatalf("admission gave %s the taint %s", node.Name, taint.ToString())
		}
	}
	s.checkWrite(s.input(snapshot, node, s.now), admitted)
	s.store(node.Name, admitted)
}

// work starts or ends one reconciliation.
func (s *simulation) work() {
	names := sets.List(s.queue.Union(sets.KeySet(s.writes)))
	if len(names) == 0 {
		return
	}
	name := pick(&s.fakeCluster, "next node", names...)
	if _, pending := s.writes[name]; pending {
		s.finishWrite(name)
		return
	}
	s.queue.Delete(name)
	snapshot := s.snapshot()
	defer s.caps.recheck(snapshot, s.now)
	if s.nodes[name] == nil {
		s.caps.forget(name)
		return
	}
	in := s.input(snapshot, s.nodes[name], s.now)
	p := s.caps.decide(snapshot, in)
	for _, outcome := range p.Result.Outcomes {
		if outcome.State == v1alpha1.StateLimited {
			s.checked["limited"]++
		}
	}
	if p.Result.RequeueAfter > 0 {
		s.timers[name] = s.now.Add(p.Result.RequeueAfter)
	}
	if p.Writes {
		s.writes[name] = pendingWrite{in: in, after: writtenNode(p)}
		s.checkWrite(in, writtenNode(p))
	}
}

func writtenNode(p plan.Plan) *corev1.Node {
	return p.Actions[len(p.Actions)-1].Change.(action.SetTaints).Node
}

// finishWrite stores the node, unless it has changed since the plan was made.
func (s *simulation) finishWrite(name string) {
	write := s.writes[name]
	delete(s.writes, name)
	s.queue.Insert(name)
	if s.nodes[name] == write.in.Node {
		s.store(name, write.after)
		s.notePassedGates(write)
	}
	s.caps.release(name)
}

// drainQueue works until nothing is queued. A new count of all nodes must then find nothing left to do.
func (s *simulation) drainQueue() {
	for steps := 0; len(s.queue)+len(s.writes) > 0; steps++ {
		if steps > 1000 {
			s.t.Fatal("the queue never drains")
		}
		s.work()
	}
	snapshot, recount := s.snapshot(), newCapTracker(&s.fakeCluster, s.state, func(string) {})
	for _, name := range s.sortedNodes() {
		if p := recount.decide(snapshot, s.input(snapshot, s.nodes[name], s.now)); p.Writes {
			s.t.Fatalf("nothing queued %s, which should go from %v to %v", name, s.nodes[name].Spec.Taints, writtenNode(p).Spec.Taints)
		}
	}
}
