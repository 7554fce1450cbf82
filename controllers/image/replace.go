package image

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const maxFailedReplacements = 2

// replace removes the pods that did not get the right image at admission.
func (d *decision) replace() {
	if d.edit != nil || d.noAdmission {
		return
	}
	d.removeUnpullable()
	if d.record.Rollout != nil || d.obstacle() != "" || d.workload.OnDelete || d.isCronJob() {
		return
	}
	strays := d.strays()
	if len(strays) == 0 || d.pending || d.noSlot || d.record.FailedReplacements >= maxFailedReplacements {
		return
	}
	// One that serves goes only while all the others do.
	i := slices.IndexFunc(strays, func(pod *corev1.Pod) bool { return d.workload.RolledOut || !workload.Ready(pod) })
	if i >= 0 {
		d.record.Rollout = &v1alpha1.ImageRollout{
			Policy: d.policy.Key.String(), Phase: v1alpha1.RolloutReplacing, Since: stored(d.now), Pod: strays[i].UID,
		}
		d.needsSlot = true
		d.judge()
	}
}

// strays returns the pods that run another build than their siblings: those that missed admission,
// and those that pulled a rejected build, as a container does that restarts under imagePullPolicy: Always.
func (d *decision) strays() []*corev1.Pod {
	var pods []*corev1.Pod
	for _, img := range d.images {
		if img.unsure || img.memory.Hold != nil && img.memory.Hold.State == v1alpha1.StateNotDelivered {
			continue
		}
		for _, r := range img.evidence {
			if d.isCurrent(r.revision) && !slices.Contains(pods, r.pod) && d.isStray(img, r) {
				pods = append(pods, r.pod)
			}
		}
	}
	return pods
}

func (d *decision) isStray(img *followed, r run) bool {
	switch {
	case d.runsRejected(img, r):
		return digestOf(startsOn(img.memory, r.pin, r.revision)) != ""
	case d.slipped(img, r):
		return d.compare(img, r.id(), startsOn(img.memory, r.pin, r.revision), r.pod.Spec.NodeName).Verdict == imageinfo.Different
	}
	return false
}

// runsRejected tells whether a container runs the rejected target, though its revision stands for another build.
func (d *decision) runsRejected(img *followed, r run) bool {
	memory, node := img.memory, r.pod.Spec.NodeName
	if !rejected(memory) || d.compare(img, r.id(), memory.Target, node).Verdict != imageinfo.Same {
		return false
	}
	wanted := startsOn(memory, r.pin, r.revision)
	return digestOf(wanted) == "" || d.compare(img, r.id(), wanted, node).Verdict != imageinfo.Same
}

func (d *decision) judgeReplacement(r *v1alpha1.ImageRollout) {
	expired, strays := d.now.Sub(r.Since.Time) >= d.timeout, d.strays()
	if i := slices.IndexFunc(d.active, func(pod *corev1.Pod) bool { return pod.UID == r.Pod }); i >= 0 {
		switch {
		case expired:
			d.record.FailedReplacements++
			d.record.Rollout = nil
		case slices.Contains(strays, d.active[i]) && d.obstacle() == "":
			d.removals = append(d.removals, removal{pod: d.active[i], evict: true, why: "it missed admission or pulled its tag anew, and runs another build than its siblings"})
		case !d.pending:
			d.record.Rollout = nil
		}
		return
	}
	fresh := where(d.active, func(pod *corev1.Pod) bool { return !pod.CreationTimestamp.Before(&r.Since) })
	settled := len(d.active) >= int(d.workload.Replicas) && every(fresh, func(pod *corev1.Pod) bool {
		return workload.Ready(pod) || slices.Contains(strays, pod)
	})
	if !settled && !expired {
		return
	}
	d.record.Rollout = nil
	missed := slices.ContainsFunc(d.images, func(img *followed) bool {
		return slices.ContainsFunc(img.runs, func(run run) bool {
			return slices.Contains(fresh, run.pod) && (d.slipped(img, run) || slices.Contains(strays, run.pod))
		})
	})
	// A replacement that cannot be told from the others counts as a failure, or a wrong clock could lift the cap.
	if d.record.FailedReplacements++; settled && len(fresh) > 0 && !missed {
		d.record.FailedReplacements = 0
	}
}
