package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// recentRestart is what makes a container count towards a shared outage.
var recentRestart = diagnosis.CrashLoop{Restarts: 1, StableAfter: 10 * time.Minute}

// workloadFailure returns how the workload fails on a build that has worked before, or nil. The pods of a build that is new or
// rejected are left out, so that one bad image in many workloads is not taken for an outage.
func workloadFailure(d *draft) *diagnosis.Failure {
	var failure diagnosis.Failure
	counter := diagnosis.NewRestartCounter(nil, d.now)
	for _, pod := range d.activePods {
		for _, status := range diagnosis.Statuses(pod) {
			if recentRestart.Check(pod, &status, counter) == diagnosis.NotRestarting || !runsKnownBuilds(d, pod) {
				continue
			}
			failure.Since.Time = deadline.Earliest(failure.Since.Time, recentRestart.FirstCrash(pod, &status, counter).Truncate(time.Second))
			if recoveredAt, ready := diagnosis.RecoveredAt(status); !ready || d.now.Before(recoveredAt) {
				failure.AddNode(pod.Spec.NodeName)
				if ready {
					d.requeueBy(recoveredAt)
				}
			}
		}
	}
	if !failure.Since.IsZero() && !d.state.crashingSince.IsZero() {
		failure.Since.Time = d.state.crashingSince
	}
	if d.state.crashingSince = failure.Since.Time; len(failure.Nodes) == 0 {
		return nil
	}
	return &failure
}

// runsKnownBuilds tells whether each followed image of a pod has had a ready pod, and is neither on trial nor rejected.
func runsKnownBuilds(d *draft, pod *corev1.Pod) bool {
	return filter.All(d.images, func(img *followedImage) bool {
		return img.saved.Good != "" && !slices.ContainsFunc(img.containers, func(c podContainer) bool {
			return c.pod == pod && c.pin != "" && digestOf(c.pin) != digestOf(img.saved.Good)
		})
	})
}

// waitsForOutage tells whether a shared outage keeps a delivery from starting. A retry annotation overrides that, because
// the new image may be the fix.
func waitsForOutage(d *draft, due []*followedImage) bool {
	return d.outage.Active() && !slices.ContainsFunc(due, func(img *followedImage) bool {
		return img.saved.Obstacle == nil && img.saved.Released != nil && !img.saved.Released.Time.Before(d.outage.Since)
	})
}
