package plan

import (
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
)

// onProbation returns the policy's last delivery, or nil. It ends the probation once its time is up, or the template has changed.
func onProbation(d *draft) *rollout {
	r := &rollout{d, d.record.Probation}
	if r.ImageRollout == nil || r.Policy != d.entry.Key.String() {
		return nil
	}
	samePins := filter.All(r.Changes, func(c v1alpha1.ImageChange) bool {
		return d.followed(c.Image) != nil && d.followed(c.Image).pin == c.To
	})
	if !samePins || len(changedBuilds(r.Changes)) == 0 || r.noticeTemplateChange() || d.now.Sub(r.Since.Time).Abs() >= d.rules.timeout {
		d.record.Probation = nil
		return nil
	}
	return r
}

// checkProbation rolls back an image that was ready for a while and then began to crash. Most of the pods must have
// restarted, because a few may just be on a bad node.
func checkProbation(d *draft) {
	r := onProbation(d)
	if r == nil {
		return
	}
	d.requeueBy(r.Since.Add(d.rules.timeout))
	if d.record.Rollout != nil || d.whyPaused() != "" {
		return
	}
	pods := r.newPods().right
	restarted := filter.Keep(pods, func(pod *corev1.Pod) bool { return worstRestartState(pod, d.now) >= diagnosis.ReadyBetweenCrashes })
	looping := filter.Keep(restarted, func(pod *corev1.Pod) bool { return worstRestartState(pod, d.now) == diagnosis.CrashLooping })
	if 2*len(restarted) <= len(pods) {
		return
	}
	if d.outage.Unknown {
		d.requeueBy(d.now.Add(diagnosis.OutageUnknownPoll))
	} else if failed := r.judge(looping, false); failed != nil && !r.waitsForNode(failed) {
		d.record.Rollout, d.record.Probation = r.ImageRollout, nil
		r.fail(failed)
	}
}

// endProbationEarly is for the start of the next delivery. If the last one has worked so far, a rollback returns to it.
func endProbationEarly(d *draft) {
	r := onProbation(d)
	if r == nil {
		return
	}
	d.record.Probation = nil
	if areHealthy(d.activePods, d.now) {
		for _, change := range changedBuilds(r.Changes) {
			d.followed(change.Image).saved.Good = change.To
		}
	}
}
