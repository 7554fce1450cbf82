package plan

import (
	"cmp"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// This file records how long a workload is healthy on each build. A healthy period is written when it begins and when it ends, so a
// workload that stays healthy causes no write.

// Of more than maxHealthEntries builds, the one with the shortest period is forgotten, unless it is among the last keptHealthEntries.
const (
	maxHealthEntries  = 10
	keptHealthEntries = 4
)

// podsState is what a workload's pods show about one build.
type podsState int

const (
	// notRunning means that no pod is ready, or that some run another build.
	notRunning podsState = iota
	failing
	// settling means that no pod fails, but some have not been ready for long.
	settling
	healthy
)

// recordHealth brings the healthy periods up to date, and returns what the workload adds to its policy's proofs.
func recordHealth(d *draft) (report []WorkloadHealth) {
	// A period that ends counts in full only if this process has watched it up to now.
	watched := !d.state.healthSeenAt.IsZero() && !d.state.healthSeenAt.Before(d.watchingSince)
	for _, img := range d.images {
		if !d.tracksHealth {
			img.saved.Health = nil
			continue
		}
		health := WorkloadHealth{
			Repository: img.image.Repository(), Created: d.workload.Object.GetCreationTimestamp().Time,
			Idle: d.workload.Replicas == 0 || d.isCronJob() && d.workload.Paused,
		}
		if img.recordPeriods(watched) == failing {
			health.Failing = digestOf(img.plannedBuild())
		}
		health.Builds = slices.Clone(img.saved.Health)
		if d.entry.Preview() || d.entry.Policy.Spec.Suspend {
			// Such a policy saves nothing, so it would not remember a break.
			for i := range health.Builds {
				health.Builds[i].Since = nil
			}
		}
		report = append(report, health)
	}
	if d.tracksHealth {
		d.state.healthSeenAt = d.now
	}
	return report
}

func (img *followedImage) recordPeriods(watched bool) podsState {
	build, state := img.plannedBuild(), img.stateOfPods()
	rolling := img.record.Rollout != nil && img.record.Rollout.Phase != v1alpha1.RolloutReplacing
	img.endPeriods(state, rolling, watched)

	h := healthOn(img.saved.Health, digestOf(build))
	switch {
	case rolling || state < settling || img.saved.Target == "":
		return state
	case h != nil && h.Since != nil:
	case state == settling:
		img.requeueBy(img.now.Add(stableAfter))
		return state
	case h != nil && h.Withdrawn && (img.unknown || img.behind || img.saved.Hold != nil):
		// The workload is about to leave the build, or is on it only because it could not be taken back.
		return state
	default:
		h = img.healthEntry(build)
		h.Since, h.Withdrawn = new(apiTime(img.now)), false
	}
	h.RanPods = h.RanPods || !img.isCronJob() || img.lastJobResult() == jobSucceeded
	img.announceProof(h)
	return state
}

// endPeriods ends each healthy period that is broken, or whose build is being left. A broken one counts only if it was watched to its end.
func (img *followedImage) endPeriods(state podsState, rolling, watched bool) {
	build := img.plannedBuild()
	for i := range img.saved.Health {
		h := &img.saved.Health[i]
		if h.Since == nil {
			continue
		}
		unbroken := digestOf(h.Build) == digestOf(build) && state >= settling && !img.brokeSince(h.Since.Time)
		if unbroken && !rolling {
			continue
		}
		if seconds := min(img.now.Sub(endOfSecond(h.Since.Time)).Seconds(), math.MaxInt32); unbroken || watched {
			h.LongestSeconds = max(h.LongestSeconds, int32(seconds))
		}
		h.Since, h.Ended = nil, new(apiTime(img.now))
	}
}

func (img *followedImage) stateOfPods() podsState {
	build := img.plannedBuild()
	switch {
	case build == "":
		return notRunning
	case img.isCronJob() && img.lastJobResult() == jobFailed:
		return failing
	case img.isCronJob() && !img.workload.Paused:
		return healthy
	case img.isCronJob() || !filter.All(img.containers, func(c podContainer) bool { return c.imageID() == "" || img.runsBuild(c, build) }):
		return notRunning
	case slices.ContainsFunc(img.activePods, func(pod *corev1.Pod) bool { return hasStoppedWorking(pod) || isUnhealthy(pod, img.now) }):
		return failing
	case len(img.evidence) == 0 || !slices.ContainsFunc(img.activePods, workload.Ready):
		return notRunning
	case filter.All(img.activePods, func(pod *corev1.Pod) bool { return isStable(pod, img.now) }):
		return healthy
	case !filter.All(img.activePods, workload.Ready):
		// A pod that is starting counts as failing once it has taken too long.
		img.requeueBy(img.now.Add(stableAfter))
	}
	return settling
}

// runsBuild needs no answer from the registry, so that an outage there does not end a healthy period.
func (img *followedImage) runsBuild(c podContainer, build string) bool {
	if c.hasDigest() {
		return digestOf(c.image) == digestOf(build)
	}
	known := revisionBuild(img.saved, c.revision)
	return known != nil && digestOf(known.Build) == digestOf(build) && img.compare(c.imageID(), build, c).Verdict != imageinfo.Different
}

// brokeSince tells whether a pod that is well now has restarted or been unready since a time, perhaps while the operator was down.
func (img *followedImage) brokeSince(since time.Time) bool {
	return !img.isCronJob() && slices.ContainsFunc(img.activePods, func(pod *corev1.Pod) bool {
		return pod.CreationTimestamp.Time.Before(since) && diagnosis.ReadinessSince(pod).After(since) ||
			slices.ContainsFunc(diagnosis.Statuses(pod), func(s corev1.ContainerStatus) bool { return s.RestartCount > 0 && startedAt(s).After(since) })
	})
}

// healthEntry returns a build's entry, and adds it if there is none.
func (img *followedImage) healthEntry(build string) *v1alpha1.BuildHealth {
	entries := img.saved.Health
	if h := healthOn(entries, digestOf(build)); h != nil {
		return h
	}
	entries = append(entries, v1alpha1.BuildHealth{Build: build})
	for len(entries) > maxHealthEntries {
		shortest := slices.MinFunc(entries[:len(entries)-keptHealthEntries], func(a, b v1alpha1.BuildHealth) int {
			return cmp.Compare(a.LongestSeconds, b.LongestSeconds)
		})
		i := slices.Index(entries, shortest)
		entries = slices.Delete(entries, i, i+1)
	}
	img.saved.Health = entries
	return &entries[len(entries)-1]
}

// withdrawProof is for a build that the workload is being taken back from.
func (img *followedImage) withdrawProof(build string) {
	if img.tracksHealth && build != "" {
		*img.healthEntry(build) = v1alpha1.BuildHealth{Build: build, Withdrawn: true}
	}
}
