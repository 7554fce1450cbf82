package image

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// arrivals sorts the pods that a delivery has made.
type arrivals struct {
	// right pods run the new builds, or have not started. wrong ones run something else.
	right, wrong []*corev1.Pod
}

// verify decides whether a delivery has worked, has failed, or needs more time.
func (d *decision) verify(r *v1alpha1.ImageRollout) {
	w, argo, pods := d.workload, d.workload.Argo(), d.arrivals(r)
	d.noteEdit(r)
	if failed := d.firstFailure(pods.right, argo.Aborted); failed != nil {
		d.fail(r, failed)
		return
	}
	ready := where(pods.right, workload.Ready)
	arrived := w.RolledOut && len(ready) == len(pods.right) && len(ready) >= int(w.Replicas-partition(w))
	switch {
	case argo.Waiting:
		d.pause(r, argo.NeedsPromotion)
		return
	case r.Stalled && !arrived && len(pods.right)+len(pods.wrong) <= int(r.Ready):
		return
	}
	d.resume(r)
	expired := d.expired()
	switch {
	case len(pods.wrong) > 0 && (w.RolledOut || expired):
		d.repeat(r)
	case arrived && (expired || every(ready, func(pod *corev1.Pod) bool { return steady(pod, d.now) })):
		d.succeed(r)
	case !expired:
		d.unstick(r)
	case len(ready) > int(r.Ready):
		// A large workload takes as long as it takes, while it moves.
		r.Ready = int32(len(ready))
		d.restartClock()
	case len(ready) < len(pods.right):
		d.fail(r, notReady(pods.right[slices.IndexFunc(pods.right, func(pod *corev1.Pod) bool { return !workload.Ready(pod) })], d.timeout))
	default:
		d.stall(r, len(ready))
	}
}

func (d *decision) arrivals(r *v1alpha1.ImageRollout) arrivals {
	if !d.workload.Observed {
		return arrivals{}
	}
	made, wrong, unknown := map[*corev1.Pod]bool{}, map[*corev1.Pod]bool{}, map[*corev1.Pod]bool{}
	for _, change := range r.Changes {
		img := d.image(change.Image)
		for _, run := range img.runs {
			if run.pin != change.To || !d.isCurrent(run.revision) {
				unknown[run.pod] = true
				continue
			}
			made[run.pod] = true
			if run.id() == "" {
				continue
			}
			if answer := d.compare(img, run.id(), change.To, run.pod.Spec.NodeName); answer.Pending || answer.Err != nil {
				unknown[run.pod] = true
			} else if answer.Verdict != imageinfo.Same {
				wrong[run.pod] = true
			}
		}
	}
	pods := where(d.active, func(pod *corev1.Pod) bool { return made[pod] && !unknown[pod] })
	return arrivals{
		right: where(pods, func(pod *corev1.Pod) bool { return !wrong[pod] }),
		wrong: where(pods, func(pod *corev1.Pod) bool { return wrong[pod] }),
	}
}

func (d *decision) firstFailure(pods []*corev1.Pod, aborted bool) *failure {
	for _, pod := range pods {
		if failed := failureOf(pod, d.timeout, d.now); failed != nil {
			return failed
		}
	}
	if aborted {
		return &failure{cause: "Argo Rollouts aborted the update"}
	}
	return nil
}

func (d *decision) succeed(r *v1alpha1.ImageRollout) {
	for _, change := range moving(r.Changes) {
		d.deliveredIn = max(d.deliveredIn, d.now.Sub(d.image(change.Image).memory.Since.Time))
	}
	r.Since = stored(d.now)
	d.record.Rollout, d.record.Probation = nil, r
	d.wakeAt(r.Since.Add(d.timeout))
	if partition(d.workload) == 0 {
		d.announce(v1alpha1.ReasonDelivered, "The pods are ready on %s", describe(r.Changes))
	} else {
		d.announce(v1alpha1.ReasonDelivered, "The pods above the partition are ready on %s", describe(r.Changes))
	}
}

func (d *decision) repeat(r *v1alpha1.ImageRollout) {
	if r.Repeated {
		d.giveUp(r, "pods came up on another build twice, so the webhook is not reached or something else sets their image")
		return
	}
	r.Repeated, r.Since, r.Applied, r.Ready, r.Stamp = true, stored(d.now), nil, 0, d.newStamp()
	d.restartClock()
	d.send(r)
}
