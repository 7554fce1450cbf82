package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// fail holds the builds of a failed delivery, and starts a rollback if there is something to return to.
// It blocks a build for other workloads only on evidence against the image.
func (r *rollout) fail(failed *verdict) {
	changed := changedBuilds(r.Changes)
	hasGoodBuilds := filter.All(changed, func(c v1alpha1.ImageChange) bool {
		good := r.followed(c.Image).saved.Good
		return good != "" && digestOf(good) != digestOf(c.To)
	})
	state, whatNext := v1alpha1.StateRolledBack, "It is not tried again "+untilTagMoves
	switch {
	case !r.rules.rollsBack:
		state, whatNext = v1alpha1.StateFailed, "rollback.policy is Never: push a fix, or undo the rollout"
	case !hasGoodBuilds && (!r.WasHealthy || r.isCronJob()):
		state, whatNext = v1alpha1.StateFailed, "No earlier build is known to work: push a fix"
	}
	r.resume()
	for _, change := range changed {
		img := r.followed(change.Image)
		if img.withdrawProof(change.To); digestOf(change.To) != digestOf(img.saved.Target) {
			rejectCandidate(img.saved.Candidates, change.To)
		}
	}
	for _, img := range r.imagesOnTarget() {
		if state == v1alpha1.StateRolledBack && !failed.blamesImage() {
			whatNext = "Nothing shows that the image is at fault, so other workloads still get it. " + img.noteObstacle(failed)
		} else {
			img.saved.Obstacle = nil
		}
	}
	message := text.Sentences(fmt.Sprintf("%s failed: %s", describe(r.Changes), failed), whatNext, "Next step: "+failed.NextStep)
	event, delivery := action.Warning(v1alpha1.ReasonRolloutFailed, "%s", message), r.resultStep(v1alpha1.ResultFailed)
	delivery.Cause = failed.Cause
	r.saveEvidence(failed)

	inFailedContainer := slices.IndexFunc(changed, func(c v1alpha1.ImageChange) bool {
		return slices.Contains(r.followed(c.Image).containerNames, failed.Container)
	})
	for _, img := range r.imagesOnTarget() {
		causedIt := inFailedContainer >= 0 && changed[inFailedContainer].Image == img.written
		hold := img.hold(state, message)
		img.saved.Reached = nil
		hold.Cause, hold.Companion = failed.Cause, len(changed) > 1 && !causedIt
		if r.WasHealthy && failed.blamesImage() && (causedIt || inFailedContainer < 0) {
			hold.BlocksFor = r.Policy
		}
	}
	if state == v1alpha1.StateFailed {
		r.addEvent(event.As(delivery))
		r.end()
		return
	}
	r.startRollback()
	// Receivers hear of the failure once, with the result of the rollback.
	delivery.Quiet, delivery.Message = true, failed.String()
	r.addEvent(event.As(delivery, action.Step{
		Action: v1alpha1.ActionRollBackImage, Result: v1alpha1.ResultInProgress, Cause: failed.Cause, Builds: r.builds(), Warning: true,
	}))
}

func (r *rollout) startRollback() {
	for i, change := range r.Changes {
		img := r.followed(change.Image)
		back := v1alpha1.ImageChange{Image: change.Image, From: change.To, To: img.rollbackPin(change), ToLabels: change.FromLabels, Kept: change.Kept}
		if back.To != change.From {
			back.ToLabels = img.labelsFor(back.To)
		}
		r.Changes[i] = back
	}
	r.Phase, r.Since, r.Applied, r.Stamp = v1alpha1.RolloutRollingBack, apiTime(r.now), nil, r.PreviousStamp
	r.restartTimeout()
	r.patchTemplate()
}

// rollbackPin restores the exact earlier template where it can, so that the pods that still run it are not replaced.
// If that template had no pin, admission starts its new pods on the build that its revision was running.
func (img *followedImage) rollbackPin(change v1alpha1.ImageChange) string {
	good := img.saved.Good
	if good == "" || change.Kept && change.From != "" || change.From == "" && img.rules.writeTo == v1alpha1.WriteToPods && !img.isCronJob() {
		return change.From
	}
	return good
}

func (r *rollout) verifyRollback() {
	badPodsRemain := slices.ContainsFunc(r.Changes, func(change v1alpha1.ImageChange) bool {
		return change.From != change.To && slices.ContainsFunc(r.followed(change.Image).containers, func(c podContainer) bool { return c.pin == change.From })
	})
	w, timedOut := r.workload, r.timedOut()
	switch {
	// A Job that is running is left to finish.
	case r.isCronJob(), w.Observed && !badPodsRemain && (w.RolledOut || !r.WasHealthy):
		r.end()
		r.addEvent(action.Warning(v1alpha1.ReasonRolledBack, "Returned to %s", describe(r.Changes)).As(r.resultStep(v1alpha1.ResultSucceeded)))
	case timedOut:
		r.end()
		message := fmt.Sprintf("%s after returning to %s, the pods are still not all ready on it: look at their Events", r.rules.timeout, describe(r.Changes))
		r.addEvent(action.Warning(v1alpha1.ReasonRollbackFailed, "%s", message).As(r.resultStep(v1alpha1.ResultFailed)))
		for _, change := range r.Changes {
			if hold := r.followed(change.Image).saved.Hold; hold != nil {
				hold.Message += ". " + message
			}
		}
	default:
		// Argo would take a rollback through all its steps. They are not skipped if someone else has changed the template too.
		r.promote = w.Argo().HasStepsLeft && !r.Edited && !r.noticeTemplateChange()
		r.deleteStuckStatefulSetPods()
	}
}

// deleteStuckStatefulSetPods deletes the broken pods of an earlier template, which a StatefulSet would wait on for ever.
// It deletes only pods from before the patch, so it cannot loop.
func (r *rollout) deleteStuckStatefulSetPods() {
	set, ok := r.workload.Object.(*appsv1.StatefulSet)
	if !ok || !r.workload.Observed || r.workload.OnDelete {
		return
	}
	for _, pod := range r.activePods {
		broken := isUnhealthy(pod, r.now) || r.Phase == v1alpha1.RolloutRollingBack && !workload.Ready(pod)
		if broken && !r.isCurrent(revisionOf(pod.Labels)) && ordinal(set, pod) >= partition(r.workload) &&
			r.entry.Covers(pod) && !pod.CreationTimestamp.After(r.Applied.Add(diagnosis.AdmissionLag)) {
			r.removals = append(r.removals, podRemoval{pod: pod, why: "it is broken, and its StatefulSet would never replace it"})
		}
	}
}

func ordinal(set *appsv1.StatefulSet, pod *corev1.Pod) int32 {
	number, _ := strconv.ParseInt(strings.TrimPrefix(pod.Name, set.Name+"-"), 10, 32)
	if set.Spec.Ordinals != nil {
		return int32(number) - set.Spec.Ordinals.Start
	}
	return int32(number)
}
