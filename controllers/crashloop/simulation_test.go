package crashloop

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// history drives a world through random events. The world itself checks each removal.
type history struct {
	*world
	random *rand.Rand
	// resetAt is how many removals there had been at the last new template or retry, and granted how many
	// attempts may have been added since: by changed settings, or by a scale-down that left one without a verdict.
	resetAt, granted int
}

func newHistory(seed uint64) *history {
	random := rand.New(rand.NewPCG(seed, 0))
	s := spec{
		RestartThreshold: 1 + random.Int32N(4), MaxAttempts: 1 + random.Int32N(3), StableAfter: "2m",
		Backoff: v1alpha1.Duration(fmt.Sprint(10*random.IntN(4), "s")),
	}
	if random.IntN(2) == 0 {
		s.Secrets = refreshing
	}
	h := &history{world: newWorld(1+random.Int32N(4), s), random: random}
	h.fault = func() error {
		if random.IntN(8) > 0 {
			return nil
		}
		h.streaks = nil
		return errors.New("the operator died")
	}
	return h
}

func (h *history) disturb() {
	switch h.random.IntN(150) {
	case 0:
		h.templateHash, h.resetAt, h.granted = h.now.String(), len(h.removals), 0
	case 1:
		h.workloadRetry, h.resetAt, h.granted = h.now.String(), len(h.removals), 0
	case 2, 3:
		h.settings++
		h.granted++
	case 4, 5:
		before := h.replicas
		if h.replicas = h.random.Int32N(5); h.replicas < before && h.record != nil && h.record.Attempt != nil {
			h.granted++
		}
	case 6, 7, 8:
		if len(h.cluster) > 0 {
			i := h.random.IntN(len(h.cluster))
			h.cluster = slices.Delete(h.cluster, i, i+1)
		}
	case 9, 10:
		h.refusal = "a budget forbids it"
	case 11, 12:
		h.noSlot = true
	case 13, 14:
		h.full = []string{"b", "c"}
	case 15:
		h.judgingUntil = h.now.Add(3 * time.Minute)
	case 16, 17, 18, 19, 20, 21, 22, 23:
		h.refusal, h.noSlot, h.full = "", false, nil
	}
}

// play calls check after each step, then calms the world down and checks that nothing is left half done.
func (h *history) play(seed uint64, check func()) {
	for range 300 {
		h.disturb()
		h.step()
		check()
		for i := h.resetAt + 1; i < len(h.removals); i++ {
			if h.removals[i].at.Sub(h.removals[i-1].at) < h.rules.backoff {
				Fail(fmt.Sprintf("seed %d: removal %d did not wait for the back-off", seed, i))
			}
		}
	}
	h.refusal, h.noSlot, h.replicas, h.crashes, h.fault = "", false, max(1, h.replicas), never, func() error { return nil }
	h.pass(30 * time.Minute)
	Expect(h.verdict.state).To(BeElementOf(v1alpha1.StateHealthy, v1alpha1.StateRecovered), "seed %d", seed)
	Expect(h.cluster).To(HaveEach(HaveField("Spec.NodeName", Not(BeEmpty()))), "seed %d", seed)
	Expect(h.record).To(Or(BeNil(), And(HaveField("Attempt", BeNil()), HaveField("FailedAttempts", BeZero()))), "seed %d", seed)
}

var _ = Describe("random histories, in which the operator dies around one write in four,", func() {
	const seeds = 100

	It("never give a hopeless workload more than its attempts", func() {
		removals := 0
		for seed := range uint64(seeds) {
			h := newHistory(seed)
			h.play(seed, func() {
				if made, allowed := len(h.removals)-h.resetAt, int(h.rules.maxAttempts)+h.granted; made > allowed {
					Fail(fmt.Sprintf("seed %d: %d removals where %d are allowed", seed, made, allowed))
				}
			})
			removals += len(h.removals)
		}
		Expect(removals).To(BeNumerically(">", 3*seeds))
	})

	It("remove only looping pods, one at a time, as the causes come and go", func() {
		removals := 0
		for seed := range uint64(seeds) {
			h := newHistory(seed)
			bad, seen := "a", 0
			h.crashes = func(pod *corev1.Pod) bool { return pod.Spec.NodeName == bad || h.random.IntN(50) == 0 }
			h.play(seed, func() {
				if len(h.removals) > seen+1 {
					Fail(fmt.Sprintf("seed %d: several pods were removed at once", seed))
				}
				if seen = len(h.removals); h.random.IntN(40) == 0 {
					bad = h.nodes[h.random.IntN(len(h.nodes))]
				}
			})
			removals += len(h.removals)
		}
		Expect(removals).To(BeNumerically(">", seeds))
	})
})
