package plan

import (
	"fmt"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	// The wait between two trial attempts doubles from the policy's backoff, within these bounds.
	shortestTrialWait = 30 * time.Second
	longestTrialWait  = 30 * time.Minute
	// nextRestartWithin is a little more than the kubelet's longest back-off.
	nextRestartWithin = 6 * time.Minute
)

func (d *draft) outage() diagnosis.Outage { return d.Outages[d.policy.Key] }

// isCurrent tells whether trials belong to the present outage. A record is not trusted, so a time in the future does not count.
func isCurrent(d *draft, trials *v1alpha1.Trials) bool {
	return trials != nil && trials.Policy == d.policy.Key.String() && !trials.Last.Time.Before(d.outage().Since) && trials.Last.Sub(d.Now) < clockSkew
}

// ownTrials returns the workload's trials in the present outage, or an empty count.
func ownTrials(d *draft) v1alpha1.Trials {
	if isCurrent(d, d.record.Trials) {
		return *d.record.Trials
	}
	return v1alpha1.Trials{Policy: d.policy.Key.String()}
}

// allTrials sums up the trials of all workloads. Last and Cured are those of the latest.
func allTrials(d *draft) v1alpha1.Trials {
	sum := ownTrials(d)
	for _, trials := range d.OtherTrials {
		if !isCurrent(d, &trials) {
			continue
		}
		sum.Failed = min(sum.Failed+trials.Failed, maxCount)
		if trials.Last.After(sum.Last.Time) || trials.Last.Equal(&sum.Last) && !trials.Cured {
			sum.Last, sum.Cured = trials.Last, trials.Cured
		}
	}
	return sum
}

// followsCure tells whether the workload may have an attempt at once, because the latest trial worked.
// It may have one cure for each of its pods. More would mean that the cures do not last.
func followsCure(d *draft) bool {
	return allTrials(d).Cured && int(ownTrials(d).Cures) < len(d.pods)
}

// endTrial counts the result of an attempt that was made during an outage.
func endTrial(d *draft, cured bool) {
	trials := ownTrials(d)
	trials.Last, trials.Cured = *recordTime(d.Now), cured
	if cured {
		trials.Cures = min(trials.Cures+1, maxCount)
	} else {
		trials.Failed = min(trials.Failed+1, maxCount)
	}
	d.record.Trials = &trials
}

// cureByTrial ends a trial attempt early, so that the other workloads need not wait for stableAfter.
func cureByTrial(d *draft, pod *podHealth) {
	succeedAttempt(d, fmt.Sprintf("Pod %s is healthy after an attempt during a shared outage", pod.Name))
	d.record.LastAttemptEnd = nil
}

// mayBeInOutage is true until the policy's other workloads have been seen and, during an outage, this one's failure has been counted.
func mayBeInOutage(d *draft) bool {
	outage := d.outage()
	return outage.Unknown || outage.Active() && outage.Uncounted && d.failure != nil
}

// waitForOutage says why no attempt may begin on a looping pod because of a shared outage, or returns "".
func waitForOutage(d *draft, pod *podHealth) string {
	outage := d.outage()
	if d.diagnose(pod).Cause != v1alpha1.CauseSharedOutage {
		// The kubelet's back-off makes some pods recover minutes after the others.
		if until := outage.LeftAt.Add(nextRestartWithin); d.Now.Before(until) && !pod.lastActive.After(outage.LeftAt) && d.cause != v1alpha1.CauseOutOfMemory {
			d.requeueBy(until)
			return "a shared outage has just ended, so it is left to restart once more"
		}
		return ""
	}
	if own := ownTrials(d); own.Cured && int(own.Cures) >= len(d.pods) {
		endTrial(d, false)
	}
	d.requeueBy(d.Now.Add(diagnosis.OutagePoll))
	trials := allTrials(d)
	if trials.Last.IsZero() || followsCure(d) {
		return ""
	}
	next := trials.Last.Add(deadline.Doubled(max(d.policy.Rules.backoff, shortestTrialWait), trials.Failed-1, longestTrialWait))
	// A workload that has failed a trial lets the others go first.
	if d.Now.Before(next.Add(2 * diagnosis.OutagePoll * time.Duration(min(ownTrials(d).Failed, 3)))) {
		return "the policy makes one trial attempt at a time, the next not before " + text.Time(next)
	}
	return ""
}

// concurrencyLimit is how many workloads may be in an attempt for the record's attempt to begin.
func concurrencyLimit(d *draft) int32 {
	if d.record.Attempt.Trial && d.outage().Member && !followsCure(d) {
		return 1
	}
	return d.policy.Rules.maxConcurrent
}
