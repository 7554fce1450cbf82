package plan

import (
	"fmt"
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/test/property"
)

// simulation takes a fakeCluster through drawn events. The fakeOperator checks each removal.
type simulation struct {
	*fakeCluster
	// resetAt is how many removals there had been at the last new template or retry.
	resetAt int
	// extraAttempts is how many attempts may have been added since then: by a changed ConfigMap, or by a scale-down
	// that ended an attempt without a result.
	extraAttempts int
	// kills says, for each of the next moments before and after a write, whether the operator is killed there.
	kills []bool
}

func newSimulation(t *rapid.T, g Gomega, changes ...func(*spec)) *simulation {
	policySpec := spec{
		RestartThreshold: rapid.Int32Range(1, 4).Draw(t, "restartThreshold"),
		MaxAttempts:      rapid.Int32Range(1, 3).Draw(t, "maxAttempts"),
		Backoff:          v1alpha1.Duration(fmt.Sprint(10*rapid.IntRange(0, 3).Draw(t, "backoff in ticks"), "s")),
		StableAfter:      "2m",
	}
	if rapid.Bool().Draw(t, "refresh") {
		policySpec.Secrets = refreshing
	}
	for _, change := range changes {
		change(&policySpec)
	}
	s := &simulation{fakeCluster: newCluster(rapid.Int32Range(1, 4).Draw(t, "replicas"), policySpec)}
	s.g = g
	s.killed = func() (killed bool) {
		if len(s.kills) > 0 {
			killed, s.kills = s.kills[0], s.kills[1:]
		}
		return killed
	}
	return s
}

// events returns what can happen to any workload.
func (s *simulation) events() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"a new template": func(*rapid.T) { s.templateHash, s.resetAt, s.extraAttempts = s.now.String(), len(s.removals), 0 },
		"a retry":        func(*rapid.T) { s.workloadRetry, s.resetAt, s.extraAttempts = s.now.String(), len(s.removals), 0 },
		"a changed ConfigMap": func(*rapid.T) {
			s.configVersion++
			s.extraAttempts++
		},
		"scaling": func(t *rapid.T) {
			before := s.replicas
			if s.replicas = rapid.Int32Range(0, 4).Draw(t, "replicas"); s.replicas < before && AttemptOf(s.record) != nil {
				s.extraAttempts++
			}
		},
		"someone deletes a pod": func(t *rapid.T) {
			if len(s.pods) > 0 {
				i := rapid.IntRange(0, len(s.pods)-1).Draw(t, "pod")
				s.pods = slices.Delete(s.pods, i, i+1)
			}
		},
		"a budget forbids evictions":     func(*rapid.T) { s.budgetForbids = true },
		"the policy is at maxConcurrent": func(*rapid.T) { s.atMaxConcurrent = true },
		"the other nodes fill up":        func(*rapid.T) { s.fullNodes = []string{"b", "c"} },
		"an ImageWatch starts a rollout": func(*rapid.T) { s.imageJudgedUntil = s.now.Add(2 * time.Minute) },
	}
}

// withCauses adds the events that make pods fail for each cause.
func (s *simulation) withCauses(events map[string]func(*rapid.T)) map[string]func(*rapid.T) {
	somePods := func(t *rapid.T) func(*corev1.Pod) bool {
		nodes := rapid.SampledFrom([][]string{nil, {"a"}, {"b"}, s.nodes}).Draw(t, "nodes")
		return func(pod *corev1.Pod) bool { return slices.Contains(nodes, pod.Spec.NodeName) }
	}
	events["pods crash"] = func(t *rapid.T) { s.crashes = somePods(t) }
	events["pods cannot start"] = func(t *rapid.T) {
		affects, reason := somePods(t), rapid.SampledFrom([]string{missingKey, cannotPull, settingUp}).Draw(t, "reason")
		s.waits = waitingFor(reason, affects)
	}
	events["the need for memory changes"] = func(t *rapid.T) {
		s.memoryNeeded = rapid.SampledFrom([]int64{0, 60, 500}).Draw(t, "needed")
		s.memoryRoom = rapid.SampledFrom([]int64{0, 50}).Draw(t, "room")
	}
	events["some nodes fill up"] = func(t *rapid.T) { s.fullNodes = s.nodes[:rapid.IntRange(1, 3).Draw(t, "full nodes")] }
	events["a shared outage begins or ends"] = func(*rapid.T) {
		if s.outage.Member {
			s.crashes, s.outage = never, diagnosis.Outage{LeftAt: s.now}
		} else {
			s.crashes, s.outage = always, diagnosis.Outage{Since: s.now, Member: true}
		}
	}
	return events
}

// run lets time pass after each event, and calls check after each tick. It then stops all failures,
// and checks that nothing is left half done.
func (s *simulation) run(t *rapid.T, events map[string]func(*rapid.T), check func()) {
	events[""] = func(t *rapid.T) {
		s.kills = rapid.SliceOfN(rapid.Bool(), 0, 12).Draw(t, "kills")
		for range rapid.IntRange(1, 40).Draw(t, "ticks") {
			given, givenCopy := s.record, s.record.DeepCopy()
			s.step()
			s.g.Expect(given).To(Equal(givenCopy), "a plan does not change its input")
			check()
		}
		for i := s.resetAt + 1; i < len(s.removals); i++ {
			if !s.removals[i].waitsForBackoff {
				continue
			}
			s.g.Expect(s.removals[i].at.Sub(s.removals[i-1].at)).To(BeNumerically(">=", s.policy.Rules.backoff), "removal %d waits for the back-off", i)
		}
		if rapid.Bool().Draw(t, "the obstacles go") {
			s.budgetForbids, s.atMaxConcurrent, s.fullNodes = false, false, nil
		}
	}
	t.Repeat(events)

	s.budgetForbids, s.atMaxConcurrent, s.replicas, s.crashes, s.kills = false, false, max(1, s.replicas), never, nil
	s.waits, s.memoryNeeded, s.memoryRoom, s.outage = func(*corev1.Pod) string { return "" }, 0, 0, diagnosis.Outage{}
	if len(s.fullNodes) == len(s.nodes) {
		s.fullNodes = nil
	}
	s.runFor(30 * time.Minute)
	s.g.Expect(s.outcome.State).To(BeElementOf(v1alpha1.StateHealthy, v1alpha1.StateRecovered))
	s.g.Expect(s.pods).To(HaveEach(HaveField("Spec.NodeName", Not(BeEmpty()))))
	s.g.Expect(s.record).To(Or(BeNil(), And(HaveField("Attempt", BeNil()), HaveField("FailedAttempts", BeZero()))))
}

var _ = Describe("a simulation in which the operator is killed before and after writes", func() {
	const runs = 100

	It("never gives a workload that always crashes more than its attempts", func() {
		removals := 0
		property.Check(runs, func(t *rapid.T, g Gomega) {
			s := newSimulation(t, g)
			s.run(t, s.events(), func() {
				g.Expect(len(s.removals) - s.resetAt).To(BeNumerically("<=", int(s.policy.Rules.maxAttempts)+s.extraAttempts))
			})
			removals += len(s.removals)
		})
		Expect(removals).To(BeNumerically(">", 3*runs), "the simulation must reach removals to prove anything")
	})

	It("removes only looping pods, one at a time, as the causes come and go", func() {
		removals := 0
		property.Check(runs, func(t *rapid.T, g Gomega) {
			s := newSimulation(t, g)
			badNode, removedBefore := "a", 0
			var crashesOnce *corev1.Pod
			s.crashes = func(pod *corev1.Pod) bool { return pod.Spec.NodeName == badNode || pod == crashesOnce }

			events := s.events()
			events["the fault moves to a node"] = func(t *rapid.T) { badNode = rapid.SampledFrom(s.nodes).Draw(t, "node") }
			events["a container crashes once"] = func(t *rapid.T) {
				if len(s.pods) > 0 {
					crashesOnce = s.pods[rapid.IntRange(0, len(s.pods)-1).Draw(t, "pod")]
				}
			}
			s.run(t, events, func() {
				g.Expect(len(s.removals)-removedBefore).To(BeNumerically("<=", 1), "pods are removed one at a time")
				removedBefore, crashesOnce = len(s.removals), nil
			})
			removals += len(s.removals)
		})
		Expect(removals).To(BeNumerically(">", runs), "the simulation must reach removals to prove anything")
	})

	It("takes no action that the cause rules out", func() {
		causes := map[v1alpha1.Cause]bool{}
		property.Check(runs, func(t *rapid.T, g Gomega) {
			s := newSimulation(t, g, func(policySpec *spec) {
				policySpec.MoveStuckAfter = rapid.SampledFrom([]v1alpha1.Duration{"", "1m"}).Draw(t, "moveStuckAfter")
				policySpec.Memory = rapid.SampledFrom([]*v1alpha1.MemoryRaise{nil, {Max: "100Mi"}}).Draw(t, "memory")
			})
			s.crashes, s.memoryLimit = never, 32
			failedBefore := int32(0)
			s.run(t, s.withCauses(s.events()), func() {
				causes[s.outcome.Cause] = true
				g.Expect(s.pods).NotTo(ContainElement(WithTransform(limitOf, BeNumerically(">", 100))), "no pod gets more than memory.max")
				failed := ptr.Deref(s.record, v1alpha1.CrashLoopRecord{}).FailedAttempts
				if s.outcome.Cause == v1alpha1.CauseSharedOutage {
					g.Expect(failed).To(BeNumerically("<=", failedBefore), "an outage counts against no workload")
					g.Expect(s.outcome.State).NotTo(Equal(v1alpha1.StateGaveUp))
				}
				failedBefore = failed
			})
		})
		Expect(slices.Collect(maps.Keys(causes))).To(ContainElements(v1alpha1.CauseNoRoom, v1alpha1.CauseCannotPull, v1alpha1.CauseMissingConfig,
			v1alpha1.CauseBadNode, v1alpha1.CauseSharedOutage, v1alpha1.CauseOutOfMemory, v1alpha1.CauseCrashing))
	})
})
