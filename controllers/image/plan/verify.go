package plan

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// newPods holds the pods that a delivery has created.
type newPods struct {
	// right pods run the new builds, or have not started. wrong pods run something else.
	right, wrong []*corev1.Pod
}

// verifyDelivery decides whether a delivery has worked, has failed, or needs more time.
func (r *rollout) verifyDelivery() {
	w, argo, pods := r.workload, r.workload.Argo(), r.newPods()
	r.noticeTemplateChange()
	ready := filter.Keep(pods.right, workload.Ready)
	failed := r.judge(pods.right, "")
	if argo.Aborted && (failed == nil || r.waitsForNode(failed)) {
		r.fail(r.judgeAbort(pods.right))
		return
	}
	complete := w.RolledOut && len(ready) == len(pods.right) && len(ready) >= int(w.Replicas-partition(w))
	switch {
	case failed != nil:
		r.respond(failed, len(ready))
	case argo.Waiting:
		r.pause(argo.NeedsPromotion)
	// A pod with no probe is ready for an instant between two crashes.
	case r.Stalled && slices.ContainsFunc(pods.right, func(pod *corev1.Pod) bool { return pod.UID == r.Pod && !isStable(pod, r.now) }):
		r.requeueBy(r.now.Add(stableAfter))
	case r.Stalled && r.Pod == "" && !complete && len(pods.right)+len(pods.wrong) <= int(r.Ready):
	default:
		r.resume()
		r.verifyProgress(pods, ready, complete)
	}
}

// verifyProgress is for a delivery in which no pod has failed so far.
func (r *rollout) verifyProgress(pods newPods, ready []*corev1.Pod, complete bool) {
	switch timedOut := r.timedOut(); {
	case len(pods.wrong) > 0 && (r.workload.RolledOut || timedOut):
		r.repeat()
	case complete && (timedOut || filter.All(ready, func(pod *corev1.Pod) bool { return isStable(pod, r.now) })):
		r.succeed()
	case !timedOut:
		r.deleteStuckStatefulSetPods()
	case len(ready) > int(r.Ready):
		// The timeout starts again if more pods are ready than at the last one, so a large workload has the time it needs.
		r.Ready = int32(len(ready))
		r.restartTimeout()
	case len(ready) < len(pods.right):
		r.respond(r.judge(pods.right, notReady(r.rules.timeout)), len(ready))
	default:
		if refused := r.judgeRefusal(); refused != nil {
			r.fail(refused)
			return
		}
		r.stall(len(ready), fmt.Sprintf("the rollout made no progress for %s, though no new pod failed; the workload's Events may say why", r.rules.timeout))
	}
}

// respond takes a delivery back, or has it wait for a bad node.
func (r *rollout) respond(failed *verdict, ready int) {
	switch {
	case r.outage.Unknown:
		r.requeueBy(r.now.Add(diagnosis.OutageUnknownPoll))
	case r.waitsForNode(failed):
		r.waitForNode(failed, ready)
	default:
		r.fail(failed)
	}
}

// newPods leaves out a pod for which the registry has not said which build it runs.
func (r *rollout) newPods() newPods {
	if !r.workload.Observed {
		return newPods{}
	}
	created, wrong, unknown := map[*corev1.Pod]bool{}, map[*corev1.Pod]bool{}, map[*corev1.Pod]bool{}
	for _, change := range r.Changes {
		img := r.followed(change.Image)
		for _, c := range img.containers {
			if c.pin != change.To || !r.isCurrent(c.revision) {
				unknown[c.pod] = true
				continue
			}
			created[c.pod] = true
			if c.imageID() == "" {
				continue
			}
			if answer := img.compare(c.imageID(), change.To, c); answer.Pending || answer.Err != nil {
				unknown[c.pod] = true
			} else if answer.Verdict != imageinfo.Same {
				wrong[c.pod] = true
			}
		}
	}
	pods := filter.Keep(r.activePods, func(pod *corev1.Pod) bool { return created[pod] && !unknown[pod] })
	return newPods{
		right: filter.Keep(pods, func(pod *corev1.Pod) bool { return !wrong[pod] }),
		wrong: filter.Keep(pods, func(pod *corev1.Pod) bool { return wrong[pod] }),
	}
}

func (r *rollout) succeed() {
	for _, change := range changedBuilds(r.Changes) {
		r.deliveredIn = max(r.deliveredIn, r.now.Sub(r.followed(change.Image).saved.Since.Time))
	}
	r.Since = apiTime(r.now)
	r.record.Rollout, r.record.Probation = nil, r.ImageRollout
	r.requeueBy(r.Since.Add(r.rules.watchFor))
	if step := r.resultStep(v1alpha1.ResultSucceeded); partition(r.workload) == 0 {
		r.addEvent(action.Normal(v1alpha1.ReasonDelivered, "The pods are ready on %s", describe(r.Changes)).As(step))
	} else {
		r.addEvent(action.Normal(v1alpha1.ReasonDelivered, "The pods above the partition are ready on %s", describe(r.Changes)).As(step))
	}
}

// repeat rolls the workload once more, because its pods came up on another build.
func (r *rollout) repeat() {
	if r.Repeated {
		r.giveUp("pods came up on another build twice, so the webhook is not reached or something else sets their image")
		return
	}
	if r.frozen {
		r.waitsFor = "for the freeze to end"
		return
	}
	r.Repeated, r.Since, r.Applied, r.Ready, r.Stamp = true, apiTime(r.now), nil, 0, r.newStamp()
	r.restartTimeout()
	r.patchTemplate()
}
