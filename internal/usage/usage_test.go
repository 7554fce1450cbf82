package usage

import (
	"encoding/base64"
	"math"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/property"
)

func TestUsage(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Usage")
}

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func oneHour(cores float64, memory int64) v1alpha1.DailyUsage {
	return Add(v1alpha1.DailyUsage{}, []Reading{{Cores: cores, Memory: memory}}, time.Hour)
}

func weekOf(c v1alpha1.ContainerUsage, now time.Time) v1alpha1.ContainerUsage {
	return Find(&v1alpha1.UsageRecord{Containers: []v1alpha1.ContainerUsage{c}}, c.Name, now)
}

var _ = Describe("Usage", func() {
	It("is within 2.5% of the 90th percentile of any readings, however they are split into sums", func() {
		property.Check(200, func(t *rapid.T, g Gomega) {
			var sums []v1alpha1.DailyUsage
			var all []float64
			for _, part := range rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(0.001, 1000), 1, 30), 1, 8).Draw(t, "cores") {
				var sum v1alpha1.DailyUsage
				for _, cores := range part {
					sum = Add(sum, []Reading{{Cores: cores}}, time.Minute)
				}
				sums, all = append(sums, sum), append(all, part...)
			}
			slices.Sort(all)
			g.Expect(UseOf(sums...).Cores / all[int(math.Ceil(0.9*float64(len(all))))-1]).To(BeNumerically("~", 1, 0.025))
		})
	})

	It("fits the CRD's limit with every bucket full", func() {
		var full histogram
		for i := range full {
			full[i] = math.MaxUint64
		}
		Expect(base64.StdEncoding.EncodedLen(len(full.encode()))).To(BeNumerically("<=", 2400))
	})

	It("moves a request only by more than 10%", func() {
		c := Append(v1alpha1.ContainerUsage{}, oneHour(1, 1000*mebibyte), noon)
		Expect(c.MemoryRequest).To(BeEquivalentTo(1150 * mebibyte))
		c = Append(c, oneHour(1, 1099*mebibyte), noon)
		Expect(c.MemoryRequest).To(BeEquivalentTo(1150 * mebibyte))
		c = Append(c, oneHour(1, 1120*mebibyte), noon)
		Expect(c.MemoryRequest).To(BeEquivalentTo(1288 * mebibyte))
	})

	It("forgets a peak after a week, and not before", func() {
		c := Append(v1alpha1.ContainerUsage{}, oneHour(1, 1000*mebibyte), noon)
		for day := 1; day <= 8; day++ {
			Expect(c.MemoryRequest).To(BeEquivalentTo(1150 * mebibyte))
			now := noon.AddDate(0, 0, day)
			c = Append(weekOf(c, now), oneHour(1, 100*mebibyte), now)
		}
		Expect(c.MemoryRequest).To(BeEquivalentTo(115 * mebibyte))
		Expect(Length(c)).To(Equal(8 * time.Hour))
		last := noon.AddDate(0, 0, 8)
		Expect(weekOf(c, ExpiresAt(last).Add(-time.Second)).Days).To(HaveLen(1))
		Expect(weekOf(c, ExpiresAt(last)).Days).To(BeEmpty())
	})
})

func FuzzStoredDay(f *testing.F) {
	f.Add(oneHour(1, 1).CPU, int32(60), int64(1))
	f.Add([]byte{0xff, 0xff, 0xff}, int32(math.MinInt32), int64(math.MaxInt64))
	f.Add([]byte{3, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1, 4}, int32(math.MaxInt32), int64(-1))
	f.Fuzz(func(t *testing.T, cpu []byte, seconds int32, memory int64) {
		stored := v1alpha1.ContainerUsage{CPURequest: memory, Days: []v1alpha1.DailyUsage{{Day: dayOf(noon), CPU: cpu, Seconds: seconds, PeakMemory: memory}}}
		c, g := Append(stored, oneHour(1, mebibyte), noon), NewWithT(t)
		g.Expect(c.CPURequest).To(BeNumerically("~", 1e6, 1e6-1))
		g.Expect(c.MemoryRequest).To(BeNumerically(">", mebibyte))
		g.Expect(Length(c)).To(BeNumerically(">=", time.Hour))
	})
}
