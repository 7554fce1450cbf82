package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/usage"
)

const (
	// saveInterval is the shortest time between two saves of a workload's readings.
	saveInterval = time.Hour
	// firstSaveDelay is longer, so that a few missed readings do not leave the first save just short of the default measured.after.
	firstSaveDelay = saveInterval + 10*time.Minute
	// lowUsePeriod is how long a container must stay within a default limit to get it again. It covers a daily peak.
	lowUsePeriod = 24 * time.Hour
)

// planUsage returns the usage section that the workload's record should have, and saves it if it differs. The record is how
// every replica's webhook learns what the leader has read.
func (p *Plan) planUsage(in Input) *v1alpha1.UsageRecord {
	if in.Record == nil {
		return nil
	}
	next := &v1alpha1.UsageRecord{}
	if in.Usage != nil {
		*next = *in.Usage
	}
	s := in.Sampling
	switch {
	case s.saveDue(in.Readings, in.Now) && !in.ReadOnly:
		next.SavedAt, next.Containers = new(metav1.NewTime(in.Now.Truncate(time.Second))), weekWithReadings(in)
		p.State.defaultsChangedAt = in.Now
	case next.SavedAt == nil || !in.Now.Before(usage.ExpiresAt(s.savedAt)):
		next.SavedAt, next.Containers = nil, nil
	default:
		p.Result.RequeueBy(in.Now, usage.ExpiresAt(s.savedAt))
	}
	// While there are pods, a reading leads to the plan that saves.
	if len(s.Pods) == 0 && !in.Readings.unsavedSince.IsZero() && !s.saveDue(in.Readings, in.Now) {
		p.Result.RequeueBy(in.Now, s.nextSave(in.Readings))
	}
	if above := usesAboveLimit(in); !slices.Equal(above, next.AboveLimit) {
		next.AboveLimit, p.State.defaultsChangedAt = above, in.Now
	}
	if len(next.Containers)+len(next.AboveLimit) == 0 {
		next = nil
	}
	if !in.ReadOnly && !equality.Semantic.DeepEqual(next, in.Usage) {
		in.Usage = next
		p.Actions = append(p.Actions, updateRecord(in, nil, "the metrics API gave new readings", in.Record.Resources))
	}
	return next
}

// nextSave is when the unsaved readings are saved at the latest.
func (s Sampling) nextSave(r Readings) time.Time {
	if s.savedAt.IsZero() {
		return r.unsavedSince.Add(firstSaveDelay)
	}
	return s.savedAt.Add(saveInterval)
}

// saveDue tells whether to save the readings now. The first save comes as soon as a rule's measured.after is reached.
func (s Sampling) saveDue(r Readings, now time.Time) bool {
	if r.unsavedSince.IsZero() {
		return false
	}
	// A time that was written by hand must not postpone the save.
	if !now.Before(s.nextSave(r)) || s.savedAt.After(now.Add(maxClockSkew)) {
		return true
	}
	return s.savedAt.IsZero() && slices.ContainsFunc(s.containers, func(c sampledContainer) bool {
		read, _ := r.of(c.name)
		return read.unsaved.CPU != nil && len(c.after) > 0 && time.Duration(read.unsaved.Seconds)*time.Second >= slices.Min(c.after)
	})
}

// weekWithReadings adds the unsaved readings to the stored week. A container with none stays while there is room for it.
func weekWithReadings(in Input) (containers []v1alpha1.ContainerUsage) {
	for _, c := range in.Readings.containers {
		if c.unsaved.CPU != nil {
			containers = append(containers, usage.Append(usage.Find(in.Usage, c.name, in.Now), c.unsaved, in.Now))
		}
	}
	if in.Usage != nil {
		for _, stored := range in.Usage.Containers {
			week := usage.Find(in.Usage, stored.Name, in.Now)
			if len(week.Days) > 0 && !slices.ContainsFunc(containers, func(c v1alpha1.ContainerUsage) bool { return c.Name == week.Name }) {
				containers = append(containers, week)
			}
		}
	}
	return containers[:min(len(containers), v1alpha1.MaxUsageContainers)]
}

// usesAboveLimit lists the containers whose default memory limit is to be left out.
func usesAboveLimit(in Input) (uses []v1alpha1.MemoryUse) {
	for _, c := range in.Sampling.containers {
		if bytes := c.useAboveLimit(in.Readings); bytes > 0 {
			uses = append(uses, v1alpha1.MemoryUse{Container: c.name, Bytes: bytes})
		}
	}
	// The limits of a stalled policy are not known to have changed.
	if uses == nil && in.Usage != nil && slices.ContainsFunc(in.Policies, func(p *Policy) bool { return p.Stall != nil }) {
		return in.Usage.AboveLimit
	}
	return uses
}

// useAboveLimit returns the use to store, or 0. It changes only when a limit is passed that the stored use does not pass, so a
// workload that stays above its limit causes one write.
func (c sampledContainer) useAboveLimit(r Readings) int64 {
	read, _ := r.of(c.name)
	switch {
	case slices.ContainsFunc(c.limits, func(bytes int64) bool { return read.memory > bytes && c.storedUse <= bytes }):
		return read.memory
	case len(c.limits) == 0 || c.storedUse <= slices.Min(c.limits):
		return 0
	case read.memory <= slices.Min(c.limits) && !read.lowSince.IsZero() && r.readAt.Sub(read.lowSince) >= lowUsePeriod:
		return 0
	}
	return c.storedUse
}

// awaitsReadings tells whether a policy's defaults depend on an answer that has not come yet.
func (in Input) awaitsReadings(p *Policy) bool {
	return in.Readings.Awaits(in.Sampling) && slices.Contains(in.Sampling.policies, p)
}
