package plan

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// hungAfter is how long a pod that has worked must stay unready to count against a finished delivery.
const hungAfter = time.Minute

// onProbation returns the policy's last delivery, or nil. It ends the probation once its time is up, or the template has changed.
func onProbation(d *draft) *rollout {
	r := &rollout{d, d.record.Probation}
	if r.ImageRollout == nil || r.Policy != d.entry.Key.String() {
		return nil
	}
	samePins := filter.All(r.Changes, func(c v1alpha1.ImageChange) bool {
		return d.followed(c.Image) != nil && d.followed(c.Image).pin == c.To
	})
	expired := !d.isCronJob() && d.now.Sub(r.Since.Time).Abs() >= d.rules.watchFor
	if !samePins || len(changedBuilds(r.Changes)) == 0 || r.noticeTemplateChange() || expired {
		d.record.Probation = nil
		return nil
	}
	return r
}

// checkProbation rolls back an image that worked for a while, and then began to crash or to hang.
func checkProbation(d *draft) {
	r := onProbation(d)
	if r == nil {
		return
	}
	if !d.isCronJob() {
		d.requeueBy(r.Since.Add(d.rules.watchFor))
	}
	switch {
	case d.record.Rollout != nil || d.whyPaused() != "":
	case d.isCronJob():
		r.checkFirstJob()
	default:
		r.checkPods()
	}
}

// checkPods needs most of the pods to have failed, because a few may just be on a bad node.
func (r *rollout) checkPods() {
	pods, loop := r.newPods().right, r.crashLoop()
	affected := filter.Keep(pods, func(pod *corev1.Pod) bool {
		return worstRestartState(loop, pod, r.now) >= diagnosis.ReadyBetweenCrashes || r.hangs(pod)
	})
	if 2*len(affected) <= len(pods) {
		return
	}
	if r.outage.Unknown {
		r.requeueBy(r.now.Add(diagnosis.OutageUnknownPoll))
		return
	}
	failing := filter.Keep(affected, func(pod *corev1.Pod) bool {
		return worstRestartState(loop, pod, r.now) == diagnosis.CrashLooping || r.hangs(pod)
	})
	if failed := r.judge(failing, "after the rollout had finished, most pods stayed unready"); failed != nil && !r.waitsForNode(failed) {
		r.failFinished(failed)
	}
}

// hangs tells whether a pod has been unready for too long. One that is still starting, as after a scale-up, has all of rollback.timeout.
func (r *rollout) hangs(pod *corev1.Pod) bool {
	if workload.Ready(pod) {
		return false
	}
	limit := r.rules.timeout
	if hasStoppedWorking(pod) || pod.CreationTimestamp.Before(&r.Since) {
		limit = hungAfter
	}
	at := deadline.Latest(diagnosis.ReadinessSince(pod), r.watchingSince).Add(limit)
	if r.now.Before(at) {
		r.requeueBy(at)
	}
	return !r.now.Before(at)
}

// failFinished fails the delivery that is on probation.
func (r *rollout) failFinished(failed *verdict) {
	r.record.Rollout, r.record.Probation = r.ImageRollout, nil
	r.fail(failed)
}

// endProbationEarly is for the start of the next delivery. If the last one has worked so far, a rollback returns to it.
func endProbationEarly(d *draft) {
	r := onProbation(d)
	if r == nil {
		return
	}
	d.record.Probation = nil
	if !d.isCronJob() && areHealthy(d.activePods, d.now) {
		for _, change := range changedBuilds(r.Changes) {
			d.followed(change.Image).saved.Good = change.To
		}
	}
}
