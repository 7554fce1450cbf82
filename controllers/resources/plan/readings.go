package plan

import (
	"cmp"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/usage"
)

// podMetricsDelay is how long the metrics API may take to report a new pod. metrics-server needs two of its own readings.
const podMetricsDelay = 5 * time.Minute

// Readings is what the metrics API has said about a workload. It is kept in memory, and its methods return changed copies.
type Readings struct {
	// readAt is the time of the last answer or failure. It is zero until there is one for the pods that run now.
	readAt time.Time
	// failure has no Reason unless the last read failed.
	failure    policy.Finding
	containers []containerReadings

	// unsavedSince is the time of the first reading that the record lacks, or zero.
	unsavedSince time.Time
	// savedAt is that of the record when the unsaved readings began.
	savedAt time.Time
}

type containerReadings struct {
	name string
	// memory is the highest use among the pods at the last read, or 0 if that had none.
	memory int64
	// lowSince is since when no reading has been above a default limit, or zero.
	lowSince time.Time
	unsaved  v1alpha1.DailyUsage
}

// Answer is the result of one request to the metrics API.
type Answer struct {
	Pods usage.Pods
	// Failure has no Reason if the request succeeded.
	Failure policy.Finding
	At      time.Time
	// Interval is the usual time between two requests.
	Interval time.Duration
}

func (r Readings) of(container string) (containerReadings, bool) {
	i := slices.IndexFunc(r.containers, func(c containerReadings) bool { return c.name == container })
	if i < 0 {
		return containerReadings{name: container}, false
	}
	return r.containers[i], true
}

// Awaits tells whether the sampling has yet to get its first answer.
func (r Readings) Awaits(s Sampling) bool {
	return len(s.Pods) > 0 && (r.readAt.IsZero() || !filter.All(s.containers, func(c sampledContainer) bool {
		_, read := r.of(c.name)
		return read
	}))
}

// For drops what a new sampling makes obsolete. Readings count as saved once the record's time has moved, so a save whose
// answer was lost does not add them twice.
func (r Readings) For(s Sampling) Readings {
	saved := !r.savedAt.Equal(s.savedAt)
	r.containers = filter.Keep(r.containers, func(c containerReadings) bool {
		return slices.ContainsFunc(s.containers, func(sampled sampledContainer) bool { return sampled.name == c.name })
	})
	for i := range r.containers {
		if saved {
			r.containers[i].unsaved = v1alpha1.DailyUsage{}
		}
		if len(s.Pods) == 0 {
			r.containers[i].memory = 0
		}
	}
	if filter.All(r.containers, func(c containerReadings) bool { return c.unsaved.CPU == nil }) {
		r.unsavedSince = time.Time{}
	}
	if r.savedAt = s.savedAt; len(s.Pods) == 0 {
		r.readAt, r.failure = time.Time{}, policy.Finding{}
	}
	return r
}

// Empty tells whether there is nothing to remember.
func (r Readings) Empty() bool { return len(r.containers) == 0 }

// Add returns the readings after an answer, and tells whether the workload's plan may change because of it.
func (r Readings) Add(s Sampling, answer Answer) (next Readings, replan bool) {
	first, length := r.Awaits(s), min(answer.At.Sub(r.readAt), 2*answer.Interval)
	if len(s.Pods) == 0 || !first && length < answer.Interval/2 {
		// The request was made for another workload. Counting it would give times with many new workloads more weight.
		return r, false
	}
	if r.readAt.IsZero() {
		length = 0
	}
	next = r
	next.readAt, next.containers = answer.At, make([]containerReadings, len(s.containers))
	for i, sampled := range s.containers {
		c, _ := r.of(sampled.name)
		next.containers[i] = c.add(sampled, answer.Pods.Of(s.Pods, sampled.name), answer.At, length)
		if next.containers[i].unsaved.CPU != nil {
			next.unsavedSince = cmp.Or(next.unsavedSince, answer.At)
		}
	}
	// A failure keeps its first message, because the text of an error can differ each time, and status would follow it.
	if failure := cmp.Or(answer.Failure, s.missingPods(answer)); failure.Reason != r.failure.Reason {
		next.failure, replan = failure, true
	}
	return next, replan || first || s.saveDue(next, answer.At) ||
		slices.ContainsFunc(s.containers, func(c sampledContainer) bool { return c.useAboveLimit(next) != c.storedUse })
}

func (c containerReadings) add(sampled sampledContainer, readings []usage.Reading, now time.Time, length time.Duration) containerReadings {
	c.memory = 0
	for _, reading := range readings {
		c.memory = max(c.memory, reading.Memory)
	}
	// A time with no reading proves nothing about the use.
	if len(readings) == 0 || slices.ContainsFunc(sampled.limits, func(bytes int64) bool { return c.memory > bytes }) {
		c.lowSince = time.Time{}
	} else {
		c.lowSince = cmp.Or(c.lowSince, now)
	}
	if len(readings) > 0 && len(sampled.after) > 0 {
		c.unsaved = usage.Add(c.unsaved, readings, length)
	}
	return c
}

// missingPods is the failure of an answer that has none of the workload's pods, as when their kubelets cannot be reached.
func (s Sampling) missingPods(answer Answer) policy.Finding {
	if answer.At.Sub(s.startedAt) < podMetricsDelay || slices.ContainsFunc(s.Pods, func(pod string) bool { return len(answer.Pods[pod]) > 0 }) {
		return policy.Finding{}
	}
	return policy.Finding{Reason: v1alpha1.ReasonNoPodMetrics, Message: "The metrics API reports none of its running pods: check kubectl top pods"}
}
