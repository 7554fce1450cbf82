package plan

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// An attempt that cannot go on has not failed, because its result is unknown. It stays open, so that no other pod of
// the workload is removed. It is marked Blocked, so that it no longer counts against maxConcurrent.

// errorTimeout is how long an attempt counts against maxConcurrent while every reconciliation fails.
const errorTimeout = 2 * time.Minute

// awaitOverdue goes on waiting for a replacement that is late. A retry annotation ends the wait.
func awaitOverdue(d *draft, why string) {
	if d.retried {
		endAttempt(d)
		d.record.LastAttemptEnd = nil
		return
	}
	if attempt := d.record.Attempt; attempt.Blocked == "" {
		attempt.Blocked = text.Shorten(why, maxBlockedLength)
		d.addEvents(action.Warning(reasonOverdue, "%s has no result, as %s", text.Capitalize(attemptName(d)), why))
	}
	d.reportForAttention(v1alpha1.StateBlocked, "%s has no result, as %s. To stop waiting, set the annotation %s",
		attemptName(d), why, v1alpha1.RetryAnnotation)
}

// needsReplacement tells whether a workload still lacks a pod in place of the removed one. If its replica count is
// unknown, it may have been scaled down. Waiting then matters only while there is another pod that could be removed.
func needsReplacement(d *draft) bool {
	if replicas := wantedReplicas(d.Workload); replicas != 0 {
		return len(d.pods) < int(replicas)
	}
	return len(restartedPods(d.pods, false)) > 0
}

// whyInconclusive says why a late replacement cannot be counted as a failure, or returns "" if it can.
func whyInconclusive(pod *podHealth) string {
	hasRun := func(s corev1.ContainerStatus) bool {
		return s.RestartCount > 0 || s.State.Running != nil || s.State.Terminated != nil
	}
	switch {
	case statusMayBeStale(pod.Pod) && len(pod.Status.ContainerStatuses) > 0:
		return fmt.Sprintf("the replacement, pod %s, is not ready although its containers were: check node %s and the pod's readiness gates", pod.Name, pod.Spec.NodeName)
	case pod.health >= restarting || slices.ContainsFunc(pod.Status.ContainerStatuses, hasRun):
		return ""
	case pod.Spec.NodeName == "":
		return fmt.Sprintf("the replacement, pod %s, has no node: its Events say why", pod.Name)
	}
	return fmt.Sprintf("the replacement, pod %s, has not started on node %s: its Events say why", pod.Name, pod.Spec.NodeName)
}

// AfterError returns the Final plan of a reconciliation that ends with an error. in has the record as it was last saved.
// Once errors have lasted for errorTimeout, the plan marks the attempt as blocked.
func AfterError(in Input, failed Plan, err error) Plan {
	d := newDraft(in, in.Policies.Winner(nil))
	state := failed.State
	state.FailingSince = in.State.FailingSince
	switch attempt := AttemptOf(d.record); {
	case !d.policyActs():
		state.FailingSince = time.Time{}
	case apierrors.IsConflict(err):
		// A Conflict only means that the cache was behind, so it neither begins nor ends a run of errors.
	case state.FailingSince.IsZero():
		state.FailingSince = in.Now
	case in.Now.Sub(state.FailingSince) >= errorTimeout && attempt != nil && attempt.Blocked == "":
		attempt.Blocked = text.Shorten(err.Error(), maxBlockedLength)
		d.saveRecord()
	}
	return Plan{Actions: d.Actions, Result: failed.Result, State: state}
}
