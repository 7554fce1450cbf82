package plan

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/usage"
)

// trace gives a pod's cores and MiB, before noise, when it has run for so long. Run the specs with -ginkgo.v for the figures
// in docs/resourcedefaultpolicy.md.
type trace func(sinceStart time.Duration) (cores, mebibytes float64)

const (
	traceStep   = 15 * time.Second
	traceLength = 10 * 24 * time.Hour
	week        = 7 * 24 * time.Hour
)

// errorRange holds the lowest and the highest error, in percent.
type errorRange struct{ low, high float64 }

func (r *errorRange) add(result, exact float64) {
	r.low, r.high = min(r.low, 100*(result/exact-1)), max(r.high, 100*(result/exact-1))
}

// startUp spikes for so long after each start. The pods are replaced every 31 hours.
func startUp(length time.Duration) trace {
	return func(t time.Duration) (float64, float64) {
		if t%(31*time.Hour+traceStep) < length {
			return 1.5, 900
		}
		return 0.05, 300
	}
}

// Three pods follow a trace with noise, at metrics-server's resolution of 15 seconds. The operator sees one point in four. From the
// second day on, a new pod's requests are compared every three hours with the exact values of the last 168 hours, plus 15%.
var _ = DescribeTable("Measured requests on a trace", func(use trace, cpuBounds, memoryBounds errorRange) {
	m := newMeasuring(`containers: [{measured: {max: {cpu: 100, memory: 100Gi}}}]`, 3)
	noise := rand.New(rand.NewPCG(1, 1))
	var cores, memory []float64
	cpuError, memoryError := errorRange{math.Inf(1), math.Inf(-1)}, errorRange{math.Inf(1), math.Inf(-1)}
	for t := traceStep; t <= traceLength; t += traceStep {
		pods := usage.Pods{}
		for _, pod := range m.Workload.Pods {
			c, mebibytes := use(t)
			r := usage.Reading{Container: "app", Cores: c * math.Exp(0.2*noise.NormFloat64()), Memory: int64(mebibytes * mebibyte * (1 + 0.01*noise.NormFloat64()))}
			pods[pod.Name], cores, memory = []usage.Reading{r}, append(cores, r.Cores), append(memory, float64(r.Memory))
		}
		if t%time.Minute == 0 {
			m.answer(Answer{Pods: pods})
		}
		if t >= 24*time.Hour && t%(3*time.Hour) == 0 {
			from, requests := max(0, len(cores)-3*int(week/traceStep)), m.newPod().Spec.Containers[0].Resources.Requests
			sorted := slices.Sorted(slices.Values(cores[from:]))
			cpuError.add(requests.Cpu().AsApproximateFloat64(), 1.15*sorted[len(sorted)*9/10])
			memoryError.add(requests.Memory().AsApproximateFloat64(), 1.15*slices.Max(memory[from:]))
		}
	}
	stored, err := json.Marshal(m.Record.Usage)
	Expect(err).NotTo(HaveOccurred())
	GinkgoWriter.Printf("CPU %+.1f%% to %+.1f%%, memory %+.1f%% to %+.1f%%, %d writes, %d bytes\n",
		cpuError.low, cpuError.high, memoryError.low, memoryError.high, len(m.writes), len(stored))
	for result, bounds := range map[*errorRange]errorRange{&cpuError: cpuBounds, &memoryError: memoryBounds} {
		Expect(result.low).To(BeNumerically(">=", bounds.low))
		Expect(result.high).To(BeNumerically("<=", bounds.high))
	}
	Expect(len(m.writes)).To(BeNumerically("<=", traceLength/time.Hour))
},
	Entry("steady", trace(func(time.Duration) (float64, float64) { return 0.2, 300 }), errorRange{-12, 12}, errorRange{-12, 12}),
	Entry("a daily peak", trace(func(t time.Duration) (float64, float64) {
		load := math.Pow(math.Sin(math.Pi*t.Hours()/24), 8)
		return 0.05 + load, 300 + 500*load
	}), errorRange{-12, 12}, errorRange{-12, 12}),
	Entry("a start-up spike of two minutes", startUp(2*time.Minute), errorRange{-12, 12}, errorRange{-12, 12}),
	Entry("a start-up spike of 30 seconds", startUp(30*time.Second), errorRange{-12, 12}, errorRange{-70, 12}),
	Entry("a leak of 5 MiB an hour", trace(func(t time.Duration) (float64, float64) { return 0.2, 300 + 5*t.Hours() }), errorRange{-12, 12}, errorRange{-12, 12}),
)
