package image

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// fail holds back the builds of a failed delivery, and takes them back if there is something to return to.
func (d *decision) fail(r *v1alpha1.ImageRollout, failed *failure) {
	moved := moving(r.Changes)
	knowsGood := every(moved, func(c v1alpha1.ImageChange) bool {
		good := d.image(c.Image).memory.Good
		return good != "" && digestOf(good) != digestOf(c.To)
	})
	state, next := v1alpha1.StateRolledBack, "It is not tried again "+untilMoved
	switch {
	case !d.rollsBack:
		state, next = v1alpha1.StateFailed, "rollback.policy is Never: push a fix, or undo the rollout"
	case !r.WasHealthy && !knowsGood:
		state, next = v1alpha1.StateFailed, "No earlier build is known to work: push a fix"
	}
	message := fmt.Sprintf("%s failed: %s. %s", describe(r.Changes), failed.cause, next)
	d.warn(v1alpha1.ReasonRolloutFailed, message)

	blamed := where(moved, func(c v1alpha1.ImageChange) bool {
		return slices.Contains(d.image(c.Image).containers, failed.container)
	})
	for _, img := range d.targets(r) {
		culprit := len(blamed) > 0 && blamed[0].Image == img.written
		hold := d.hold(img, state, message)
		img.memory.Reached = nil
		hold.Companion = len(moved) > 1 && !culprit
		if r.WasHealthy && (culprit || len(blamed) == 0 && !failed.pull) {
			hold.BlocksFor = r.Policy
		}
	}
	if state == v1alpha1.StateFailed {
		d.record.Rollout = nil
		return
	}
	for i, change := range r.Changes {
		back := v1alpha1.ImageChange{Image: change.Image, From: change.To, To: d.returnTo(change), ToLabels: change.FromLabels, Kept: change.Kept}
		if back.To != change.From {
			back.ToLabels = d.labelsFor(d.image(change.Image), back.To)
		}
		r.Changes[i] = back
	}
	d.resume(r)
	r.Phase, r.Since, r.Applied, r.Stamp = v1alpha1.RolloutRollingBack, stored(d.now), nil, r.PreviousStamp
	d.restartClock()
	d.send(r)
}

// returnTo restores the very template from before where it can, so that the pods that still run it stay.
// If that had no pin, admission starts its new pods on the build that the revision was running.
func (d *decision) returnTo(change v1alpha1.ImageChange) string {
	good := d.image(change.Image).memory.Good
	if good == "" || change.Kept && change.From != "" || change.From == "" && d.writeTo == v1alpha1.WriteToPods {
		return change.From
	}
	return good
}

func (d *decision) judgeRollback(r *v1alpha1.ImageRollout) {
	remains := slices.ContainsFunc(r.Changes, func(c v1alpha1.ImageChange) bool {
		return c.From != c.To && slices.ContainsFunc(d.image(c.Image).runs, func(run run) bool { return run.pin == c.From })
	})
	w, expired := d.workload, d.expired()
	switch {
	case w.Observed && !remains && (w.RolledOut || !r.WasHealthy):
		d.record.Rollout = nil
		d.warn(v1alpha1.ReasonRolledBack, "Returned to "+describe(r.Changes))
	case expired:
		d.record.Rollout = nil
		message := fmt.Sprintf("%s after returning to %s, the pods are still not all ready on it: look at their Events", d.timeout, describe(r.Changes))
		d.warn(v1alpha1.ReasonRollbackFailed, message)
		for _, change := range r.Changes {
			if hold := d.image(change.Image).memory.Hold; hold != nil {
				hold.Message += ". " + message
			}
		}
	default:
		// Argo would take the way back through all its steps. Someone else's change must still take them.
		d.skipSteps = w.Argo().HasStepsLeft && !r.Edited && !d.noteEdit(r)
		d.unstick(r)
	}
}

// unstick deletes a StatefulSet's broken pods of an earlier template, which its controller would wait on for ever.
// Only pods from before the patch count, so it cannot loop.
func (d *decision) unstick(r *v1alpha1.ImageRollout) {
	set, ok := d.workload.Object.(*appsv1.StatefulSet)
	if !ok || !d.workload.Observed || d.workload.OnDelete {
		return
	}
	for _, pod := range d.active {
		broken := sick(pod, d.now) || r.Phase == v1alpha1.RolloutRollingBack && !workload.Ready(pod)
		if broken && !d.isCurrent(revisionOf(pod.Labels)) && ordinal(set, pod) >= partition(d.workload) &&
			d.policy.Covers(pod) && !pod.CreationTimestamp.After(r.Applied.Add(spreadTime)) {
			d.removals = append(d.removals, removal{pod: pod, why: "it is broken, and its StatefulSet would never replace it"})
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
