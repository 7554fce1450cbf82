package taint

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// simulation runs the decision in a world as the controller does: only for a node that an event or a timer
// calls for, and with writes that are under way while other nodes are decided.
type simulation struct {
	world
	t       *testing.T
	history *history
	timers  map[string]time.Time
	flights map[string]flight
	// opened holds each policy and node for which a Startup gate has let go.
	opened sets.Set[[2]string]
	// seen counts what the checks had to judge.
	seen map[string]int
}

// flight is a write under way.
type flight struct {
	in *situation
	to *corev1.Node
}

func TestRandomHistories(t *testing.T) {
	const steps = 400
	// These reach rare races between the caps and writes under way.
	seeds := []uint64{106, 183, 188, 540, 1340}
	for seed := range uint64(40) {
		seeds = append(seeds, seed)
	}
	seen := map[string]int{}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &simulation{t: t, seen: seen, opened: sets.New[[2]string](), world: world{
				Rand: rand.New(rand.NewPCG(seed, 0)), now: time.Unix(1e9, 0),
				nodes: map[string]*corev1.Node{}, policies: map[string]*entry{}, deleted: map[types.UID]v1alpha1.DeletionPolicy{},
			}}
			s.restart()
			for range 8 {
				s.join()
			}
			for range steps {
				s.step()
			}
			for name := range s.policies {
				s.deletePolicy(name)
			}
			s.settle()
			for _, node := range s.nodes {
				if hasRecord(node) {
					t.Errorf("%s has a record with no policy left: %v", node.Name, node.Annotations)
				}
			}
		})
	}
	for _, kind := range []string{"lifted", "adopted", "limited", "added NoExecute", "added under maxTaintedNodes", "opened"} {
		if seen[kind] == 0 {
			t.Errorf("no history had a taint %s", kind)
		}
	}
}

func (s *simulation) step() {
	switch n := s.IntN(100); {
	case n < 1:
		s.restart()
	case n < 4 && len(s.nodes) < 12:
		s.join()
	case n < 6 && len(s.nodes) > 4:
		s.store(pick(&s.world, s.nodeNames()...), nil)
	case n < 11:
		s.disturbPolicy()
	case n < 16:
		s.now = s.now.Add(time.Duration(s.IntN(pledgeSeconds)) * time.Second)
		s.timeOut()
	case n < 20:
		s.settle()
	case n < 45:
		s.disturbNode()
	default:
		s.work()
	}
}

const pledgeSeconds = int(pledgeLife / time.Second)

// timeOut ends the writes under way, as none outlives its pledge, and fires the timers that are due.
func (s *simulation) timeOut() {
	for _, name := range slices.Sorted(maps.Keys(s.flights)) {
		s.land(name)
	}
	for name, at := range s.timers {
		if !at.After(s.now) {
			delete(s.timers, name)
			s.queue.Insert(name)
		}
	}
}

func (s *simulation) restart() {
	s.tally, s.history = newTally(&s.world, func(node string) { s.queue.Insert(node) }), &history{}
	s.queue, s.timers, s.flights = sets.New(s.nodeNames()...), map[string]time.Time{}, map[string]flight{}
}

func (s *simulation) situation(node *corev1.Node) *situation {
	in := &situation{node: node, deleted: s.deleted, history: s.history, now: s.now}
	for _, e := range policy.Rank("", slices.Collect(maps.Values(s.policies))) {
		in.policies = append(in.policies, newContender(e, false))
	}
	if node != nil {
		in.record = s.recordOn(node)
	}
	return in
}

func (s *simulation) recordOn(node *corev1.Node) Record {
	record, err := ReadRecord(node)
	if err != nil {
		s.t.Fatalf("%s: %v", node.Name, err)
	}
	return record
}

func (s *simulation) join() {
	node := s.newNode()
	in := s.situation(node)
	in.joining = true
	admitted := s.tally.decideJoining(in).appliedTo(node)
	for _, taint := range admitted.Spec.Taints {
		if taint.Effect == corev1.TaintEffectNoExecute && !slices.Contains(node.Spec.Taints, taint) {
			s.t.Fatalf("admission gave %s the taint %s", node.Name, taint.ToString())
		}
	}
	s.check(in, admitted)
	s.store(node.Name, admitted)
}

// work starts or ends one reconciliation.
func (s *simulation) work() {
	names := sets.List(s.queue.Union(sets.KeySet(s.flights)))
	if len(names) == 0 {
		return
	}
	name := pick(&s.world, names...)
	if _, flying := s.flights[name]; flying {
		s.land(name)
		return
	}
	s.queue.Delete(name)
	in := s.situation(s.nodes[name])
	defer s.tally.review(in)
	if in.node == nil {
		s.tally.dismiss(name)
		return
	}
	p := s.tally.decide(in, true, func(p *plan) {
		for _, outcome := range outcomes(in, p, false).Outcomes {
			if outcome.State == v1alpha1.StateLimited {
				s.seen["limited"]++
			}
		}
	})
	if !p.changesAt.IsZero() {
		s.timers[name] = p.changesAt
	}
	if p.changed {
		s.flights[name] = flight{in: in, to: p.appliedTo(in.node)}
		s.check(in, s.flights[name].to)
	}
}

func (s *simulation) land(name string) {
	f := s.flights[name]
	delete(s.flights, name)
	s.queue.Insert(name)
	if s.nodes[name] == f.in.node {
		s.store(name, f.to)
		s.noteOpenedGates(f)
	}
	s.tally.release(name)
}

// settle works until nothing is queued. A fresh count of all nodes must then find nothing left to do.
func (s *simulation) settle() {
	for turns := 0; len(s.queue)+len(s.flights) > 0; turns++ {
		if turns > 1000 {
			s.t.Fatal("the nodes never settle")
		}
		s.work()
	}
	recount := newTally(&s.world, func(string) {})
	for _, name := range s.nodeNames() {
		if p := recount.decide(s.situation(s.nodes[name]), false, nil); p.changed {
			s.t.Fatalf("nothing woke %s, which should go from %v to %v", name, s.nodes[name].Spec.Taints, p.taints)
		}
	}
}
