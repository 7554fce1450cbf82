package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const maxFailedReplacements = 2

// replacePods replaces, one at a time, the pods that did not get the right image at admission.
func replacePods(d *draft) {
	if d.edit != nil || !d.hasWebhook {
		return
	}
	for _, img := range d.images {
		img.deleteUnpullablePods()
	}
	if d.record.Rollout != nil || d.whyPaused() != "" || d.workload.OnDelete || d.isCronJob() {
		return
	}
	wrong := podsOnWrongBuild(d)
	if len(wrong) == 0 || d.pending || d.frozen || d.atMaxConcurrent || d.atMaxDisruptions || d.record.FailedReplacements >= maxFailedReplacements {
		return
	}
	// Evict a Ready pod only when the workload is fully available.
	if i := slices.IndexFunc(wrong, func(pod *corev1.Pod) bool { return d.workload.RolledOut || !workload.Ready(pod) }); i >= 0 {
		d.record.Rollout = &v1alpha1.ImageRollout{Policy: d.entry.Key.String(), Phase: v1alpha1.RolloutReplacing, Since: apiTime(d.now), Pod: wrong[i].UID}
		d.needsSlot = true
		advanceRollout(d)
	}
}

// podsOnWrongBuild returns the pods that missed admission, and those that pulled a rejected build. A container does that
// when it restarts with imagePullPolicy: Always.
func podsOnWrongBuild(d *draft) []*corev1.Pod {
	var pods []*corev1.Pod
	for _, img := range d.images {
		if img.unknown || img.hasHold(v1alpha1.StateNotDelivered) {
			continue
		}
		for _, c := range img.evidence {
			if d.isCurrent(c.revision) && !slices.Contains(pods, c.pod) && img.runsWrongBuild(c) {
				pods = append(pods, c.pod)
			}
		}
	}
	return pods
}

func (img *followedImage) runsWrongBuild(c podContainer) bool {
	switch {
	case img.runsRejectedTarget(c):
		return digestOf(imageForNewPod(img.saved, c.pin, c.revision)) != ""
	case img.missedAdmission(c):
		return img.compare(c.imageID(), imageForNewPod(img.saved, c.pin, c.revision), c).Verdict == imageinfo.Different
	}
	return false
}

// runsRejectedTarget tells whether a container runs the rejected target, although its revision should run another build.
func (img *followedImage) runsRejectedTarget(c podContainer) bool {
	if !isRejected(img.saved) || img.compare(c.imageID(), img.saved.Target, c).Verdict != imageinfo.Same {
		return false
	}
	wanted := imageForNewPod(img.saved, c.pin, c.revision)
	return digestOf(wanted) == "" || img.compare(c.imageID(), wanted, c).Verdict != imageinfo.Same
}

// verifyReplacement evicts the pod while it is there, and then checks the pod that takes its place.
func (r *rollout) verifyReplacement() {
	timedOut, wrong := r.now.Sub(r.Since.Time) >= r.rules.timeout, podsOnWrongBuild(r.draft)
	if i := slices.IndexFunc(r.activePods, func(pod *corev1.Pod) bool { return pod.UID == r.Pod }); i >= 0 {
		switch pod := r.activePods[i]; {
		case timedOut:
			r.record.FailedReplacements++
			r.end()
		case slices.Contains(wrong, pod) && r.whyPaused() == "" && !r.frozen:
			r.removals = append(r.removals, podRemoval{pod: pod, evict: true, why: "it missed admission or pulled its tag anew, and runs another build than its siblings"})
		case !r.pending:
			r.end()
		}
		return
	}
	replacements := filter.Keep(r.activePods, func(pod *corev1.Pod) bool { return !pod.CreationTimestamp.Before(&r.Since) })
	started := len(r.activePods) >= int(r.workload.Replicas) && filter.All(replacements, func(pod *corev1.Pod) bool {
		return workload.Ready(pod) || slices.Contains(wrong, pod)
	})
	if !started && !timedOut {
		return
	}
	r.end()
	wrongAgain := slices.ContainsFunc(r.images, func(img *followedImage) bool {
		return slices.ContainsFunc(img.containers, func(c podContainer) bool {
			return slices.Contains(replacements, c.pod) && (img.missedAdmission(c) || slices.Contains(wrong, c.pod))
		})
	})
	// It counts as a failure if no pod looks new. Otherwise a wrong clock would get around the limit.
	if r.record.FailedReplacements++; started && len(replacements) > 0 && !wrongAgain {
		r.record.FailedReplacements = 0
	}
}
