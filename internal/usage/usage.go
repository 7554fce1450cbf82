// Package usage sums up readings of a container's CPU and memory in a bounded size, and works out the requests that fit them.
// It is pure, changes no argument, and trusts no stored value.
package usage

import (
	"math"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const (
	cpuPercentile = 0.9
	// margin is what a request adds to the use.
	margin = 1.15

	mebibyte = 1 << 20
	// maxMemory is above any real use, and keeps arithmetic on a damaged value from overflowing.
	maxMemory = 1 << 50
)

// Reading is what one container of one pod uses at one time.
type Reading struct {
	Container string
	Cores     float64
	// Memory is the working set, in bytes.
	Memory int64
}

// Pods holds one answer of the metrics API, by the name of the pod.
type Pods map[string][]Reading

// Of returns the readings of one container in the named pods.
func (p Pods) Of(pods []string, container string) []Reading {
	readings := make([]Reading, 0, len(pods))
	for _, pod := range pods {
		if i := slices.IndexFunc(p[pod], func(r Reading) bool { return r.Container == container }); i >= 0 {
			readings = append(readings, p[pod][i])
		}
	}
	return readings
}

// Add returns a sum with more readings of one container, which stand for the given length of time. It ignores the sum's Day.
func Add(sum v1alpha1.DailyUsage, readings []Reading, length time.Duration) v1alpha1.DailyUsage {
	var cpu histogram
	cpu.addEncoded(sum.CPU)
	for _, r := range readings {
		cpu.add(r.Cores)
		sum.PeakMemory = max(sum.PeakMemory, r.Memory)
	}
	sum.CPU, sum.Seconds = cpu.encode(), addSeconds(sum.Seconds, int32(length.Round(time.Second)/time.Second))
	return sum
}

// addSeconds counts at most a week for each part.
func addSeconds(a, b int32) int32 {
	const week = keptDays * secondsPerDay
	return min(max(a, 0), week) + min(max(b, 0), week)
}

// Use is what a container needs, going by some readings.
type Use struct {
	// Cores is the 90th percentile.
	Cores float64
	// Memory is the peak, in bytes.
	Memory int64
}

// UseOf returns the use over some sums.
func UseOf(sums ...v1alpha1.DailyUsage) Use {
	var use Use
	var cpu histogram
	for _, sum := range sums {
		cpu.addEncoded(sum.CPU)
		use.Memory = min(max(use.Memory, sum.PeakMemory), maxMemory)
	}
	use.Cores = cpu.percentile(cpuPercentile)
	return use
}

// CPURequest is the request that fits the use, in thousandths of a core.
func (u Use) CPURequest() int64 {
	return max(int64(math.Round(u.Cores*1000*margin)), 1)
}

// MemoryRequest is the request that fits the use, in bytes.
func (u Use) MemoryRequest() int64 {
	return WholeMebibytes(float64(u.Memory) * margin)
}

// WholeMebibytes rounds a number of bytes up to at least one MiB.
func WholeMebibytes(bytes float64) int64 {
	return max(int64(math.Ceil(min(bytes, maxMemory)/mebibyte)), 1) * mebibyte
}
