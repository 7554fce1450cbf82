package usage

import (
	"math"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

const (
	secondsPerDay = 24 * 60 * 60
	// keptDays is how many days are kept besides today, so that there is always a whole week.
	keptDays = 7
	// tolerance is by how much the request that fits must differ from the stored one to replace it. It keeps replicas alike.
	tolerance = 0.1
)

func dayOf(t time.Time) int32 { return int32(t.Unix() / secondsPerDay) }

// Find returns the last week of a container. Its Days are empty if nothing is known. stored may be nil.
func Find(stored *v1alpha1.UsageRecord, container string, now time.Time) v1alpha1.ContainerUsage {
	if stored != nil {
		for _, c := range stored.Containers {
			if c.Name == container {
				return lastWeek(c, now)
			}
		}
	}
	return v1alpha1.ContainerUsage{Name: container}
}

// lastWeek keeps tomorrow too, because the clock of the replica that saved it may be ahead.
func lastWeek(c v1alpha1.ContainerUsage, now time.Time) v1alpha1.ContainerUsage {
	today := dayOf(now)
	c.Days = filter.Keep(c.Days, func(d v1alpha1.DailyUsage) bool { return d.Day >= today-keptDays && d.Day <= today+1 })
	return c
}

// Length is for how long a container was measured.
func Length(c v1alpha1.ContainerUsage) (length time.Duration) {
	for _, d := range c.Days {
		length += time.Duration(addSeconds(d.Seconds, 0)) * time.Second
	}
	return length
}

// ExpiresAt is when nothing that was saved at the given time counts any longer.
func ExpiresAt(savedAt time.Time) time.Time {
	return time.Unix(int64(dayOf(savedAt)+keptDays+1)*secondsPerDay, 0)
}

// Append adds a sum to today's, and moves each request that no longer fits. c comes from Find.
func Append(c v1alpha1.ContainerUsage, sum v1alpha1.DailyUsage, now time.Time) v1alpha1.ContainerUsage {
	if len(c.Days) == 0 {
		c.CPURequest, c.MemoryRequest = 0, 0
	}
	days := slices.Clone(c.Days)
	if len(days) == 0 || days[len(days)-1].Day < dayOf(now) {
		days = append(days, v1alpha1.DailyUsage{Day: dayOf(now)})
	}
	today := &days[len(days)-1]
	var cpu histogram
	cpu.addEncoded(today.CPU)
	cpu.addEncoded(sum.CPU)
	today.CPU, today.Seconds, today.PeakMemory = cpu.encode(), addSeconds(today.Seconds, sum.Seconds), max(today.PeakMemory, sum.PeakMemory)

	c.Days = days[max(0, len(days)-keptDays-1):]
	use := UseOf(c.Days...)
	c.CPURequest, c.MemoryRequest = moved(c.CPURequest, use.CPURequest()), moved(c.MemoryRequest, use.MemoryRequest())
	return c
}

func moved(stored, fitting int64) int64 {
	if math.Abs(float64(fitting)-float64(stored)) > tolerance*float64(stored) {
		return fitting
	}
	return stored
}
