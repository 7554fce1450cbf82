package crashloop

import (
	"fmt"
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const (
	// recoveredFor is how long a cured workload is reported as Recovered before its record is dropped.
	recoveredFor = time.Hour
	// inputsPoll is how often Secrets and ConfigMaps are read after giving up. They cannot be watched.
	inputsPoll = 15 * time.Second
)

// consider decides about a workload on which no attempt is under way.
func (d *decision) consider() {
	sick := sickPods(d.in.pods, d.in.ordered)
	d.noteQuiet(len(sick) == 0)
	if looping := keep(sick, (*patient).looping); len(looping) > 0 {
		d.considerLooping(looping)
		return
	}
	switch {
	case len(sick) > 0 && d.exhausted():
		d.giveUp(sick[0])
	case len(sick) > 0 && d.record.FailedAttempts > 0 && d.record.RecoveredAt == nil:
		d.report(v1alpha1.StateLooping, "%s; waiting to see whether it stays up", describe(&sick[0].crash))
	case d.record.RecoveredAt != nil && d.in.now.Before(d.record.RecoveredAt.Add(recoveredFor)):
		d.report(v1alpha1.StateRecovered, "running again; before that, %s", describe(d.record.LastCrash))
		d.wake(d.record.RecoveredAt.Add(recoveredFor))
	default:
		d.state = v1alpha1.StateHealthy
	}
}

func (d *decision) considerLooping(looping []*patient) {
	removable := keep(looping, func(p *patient) bool { return d.in.rules.whyKept(p) == "" })
	if len(removable) == 0 {
		d.report(v1alpha1.StateLooping, "%s; %s", describe(&looping[0].crash), d.in.rules.whyKept(looping[0]))
		d.needsPerson = true
		return
	}
	first := removable[0]
	wait := func(format string, args ...any) {
		d.report(v1alpha1.StateLooping, "%s; %s", describe(&first.crash), fmt.Sprintf(format, args...))
	}
	next := d.nextAttemptAt()
	switch {
	case d.in.terminating:
		wait("the workload is being deleted")
	case d.judging():
		wait("an ImageWatch is judging this rollout, and will roll it back if the image is bad")
		d.wake(d.in.judgingUntil)
	case d.exhausted():
		d.giveUp(first)
	case d.in.now.Before(next):
		wait("backing off until %s", next.UTC().Format(time.RFC3339))
		d.wake(next)
	case d.in.ordered && unreadyBefore(first, d.in.pods) != nil:
		wait("the StatefulSet would not replace it until pod %s is ready", unreadyBefore(first, d.in.pods).Name)
	default:
		wait(messageQueued)
		d.next = first
		if d.in.ordered {
			removable = removable[:1]
		}
		if i := slices.IndexFunc(removable, func(p *patient) bool { return p.health == down }); i >= 0 {
			d.step, d.pod = stepBegin, removable[i]
		}
	}
}

func (d *decision) giveUp(p *patient) {
	d.report(v1alpha1.StateGaveUp, "%s", gaveUpMessage(d.record.FailedAttempts, &p.crash))
	d.needsPerson = true
	d.step, d.pod = stepCheckInputs, p
	d.wake(d.in.now.Add(inputsPoll))
}

// noteQuiet clears the counts once the whole workload has proved itself. A pod that someone has
// just recreated has no restarts yet, which proves nothing.
func (d *decision) noteQuiet(quiet bool) {
	if !quiet || !hasCounts(d.record) {
		d.record.QuietSince = nil
		return
	}
	if d.record.QuietSince == nil {
		d.record.QuietSince = stamp(d.in.now)
	}
	quietEnough := d.record.QuietSince.Add(d.in.rules.stableAfter)
	proven := len(keep(d.in.pods, func(p *patient) bool { return p.health == stable }))
	allProven := proven == len(d.in.pods) && proven >= int(d.in.replicas)
	if !allProven && d.in.now.Before(quietEnough) {
		d.wake(quietEnough)
		return
	}
	if proven == 0 {
		return
	}
	clearCounts(d.record)
	if d.record.RecoveredAt == nil {
		d.record.RecoveredAt = stamp(d.in.now)
		d.events = append(d.events, normal(reasonRecovered, "The pods have stayed up for %s", d.in.rules.stableAfter))
	}
}

func (d *decision) dropSpentRecord() {
	if hasCounts(d.record) || d.state == v1alpha1.StateRecovered {
		return
	}
	if next := d.nextAttemptAt(); d.in.now.Before(next) {
		d.wake(next)
		return
	}
	switch {
	case d.record.RecoveredAt != nil && d.in.now.Before(d.record.RecoveredAt.Add(recoveredFor)):
	case d.in.record != nil && d.record.RetryToken != "":
		// The retry values outlive the counts, so that one that comes back later is not taken for a new one.
		d.record = &v1alpha1.CrashLoopRecord{TemplateHash: d.record.TemplateHash, RetryToken: d.record.RetryToken}
	default:
		d.record = nil
	}
}

func (d *decision) exhausted() bool {
	return d.record.FailedAttempts >= d.in.rules.maxAttempts && !d.record.OneMore
}

func (d *decision) judging() bool { return d.in.now.Before(d.in.judgingUntil) }

func (d *decision) nextAttemptAt() time.Time {
	if d.record.LastAttemptEnd == nil {
		return time.Time{}
	}
	return d.record.LastAttemptEnd.Add(d.in.rules.backoffAfter(d.record.FailedAttempts))
}

func hasCounts(r *v1alpha1.CrashLoopRecord) bool {
	return r.FailedAttempts > 0 || len(r.FailedNodes) > 0
}

func clearCounts(r *v1alpha1.CrashLoopRecord) {
	r.FailedAttempts, r.OneMore, r.FailedNodes, r.Inputs, r.QuietSince = 0, false, nil, nil, nil
}
