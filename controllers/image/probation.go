package image

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// probation returns this policy's last delivery, unless that is no longer what the workload is about.
func (d *decision) probation() *v1alpha1.ImageRollout {
	r := d.record.Probation
	if r == nil || r.Policy != d.policy.Key.String() {
		return nil
	}
	stands := every(r.Changes, func(c v1alpha1.ImageChange) bool { return d.image(c.Image) != nil && d.image(c.Image).pin == c.To })
	if !stands || len(moving(r.Changes)) == 0 || d.noteEdit(r) || d.now.Sub(r.Since.Time).Abs() >= d.timeout {
		d.record.Probation = nil
	}
	return d.record.Probation
}

// judgeProbation takes back an image that was ready for a while and then began to crash.
// A few crashing pods are no sign of that: they may be on a bad node.
func (d *decision) judgeProbation() {
	r := d.probation()
	if r == nil {
		return
	}
	d.wakeAt(r.Since.Add(d.timeout))
	if d.record.Rollout != nil || d.obstacle() != "" {
		return
	}
	pods := d.arrivals(r).right
	restarted := where(pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(statuses(pod), func(s corev1.ContainerStatus) bool { return s.RestartCount >= crashLoopRestarts })
	})
	looping := where(restarted, func(pod *corev1.Pod) bool { return slices.ContainsFunc(statuses(pod), crashLooping) })
	if failed := d.firstFailure(looping, false); failed != nil && 2*len(restarted) > len(pods) {
		d.record.Rollout, d.record.Probation = r, nil
		d.fail(r, failed)
	}
}

// cutProbationShort makes the last delivery what the next one returns to, if it has worked so far.
func (d *decision) cutProbationShort() {
	r := d.probation()
	if r == nil {
		return
	}
	d.record.Probation = nil
	if healthy(d.active, d.now) {
		for _, change := range moving(r.Changes) {
			d.image(change.Image).memory.Good = change.To
		}
	}
}
