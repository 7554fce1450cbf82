package crashloop

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// An attempt that cannot go on has not failed, as nothing is known about its result. It stays open, so that no
// further pod of the workload is removed, and is marked Blocked, so that it frees its place under maxConcurrent.

const (
	// errorPatience is how long an attempt keeps its place while each of its steps fails.
	errorPatience = 2 * time.Minute
	// maxBlocked is the length that a record allows for the reason.
	maxBlocked = 1024

	messageNoReplacement = "no pod has replaced the removed one: check that the workload's controller runs, and that no quota refuses the pod"
)

// awaitOverdue goes on waiting for a replacement that is late. A retry ends the wait.
func (d *decision) awaitOverdue(cause string) {
	if d.retried {
		d.endAttempt(d.in.now)
		d.record.LastAttemptEnd = nil
		return
	}
	number := d.in.rules.attemptNumber(d.record)
	if attempt := d.record.Attempt; attempt.Blocked == "" {
		attempt.Blocked = clip(cause, maxBlocked)
		d.events = append(d.events, warning(reasonOverdue, "Attempt %s has no result, as %s", number, cause))
	}
	d.report(v1alpha1.StateBlocked, "attempt %s has no result, as %s. To stop waiting, set the annotation %s", number, cause, v1alpha1.RetryAnnotation)
	d.needsPerson = true
}

// lacksPod tells whether a workload still needs a pod in place of the removed one. If its replica count is not
// known it may have been scaled down, and waiting matters only while there is another pod that could be removed.
func (d *decision) lacksPod() bool {
	if d.in.replicas == 0 {
		return len(sickPods(d.in.pods, false)) > 0
	}
	return len(d.in.pods) < int(d.in.replicas)
}

// whyUnjudged says why a replacement's status shows neither a cure nor a failure, and is empty if it does.
func whyUnjudged(p *patient) string {
	ran := func(s corev1.ContainerStatus) bool {
		return s.RestartCount > 0 || s.State.Running != nil || s.State.Terminated != nil
	}
	switch {
	case doubted(p.Pod) && len(p.Status.ContainerStatuses) > 0:
		return fmt.Sprintf("the replacement, pod %s, is not ready although its containers were: check node %s and the pod's readiness gates", p.Name, p.Spec.NodeName)
	case p.health >= shaky || slices.ContainsFunc(p.Status.ContainerStatuses, ran):
		return ""
	case p.Spec.NodeName == "":
		return fmt.Sprintf("the replacement, pod %s, has no node: its Events say why", p.Name)
	}
	return fmt.Sprintf("the replacement, pod %s, has not started on node %s: its Events say why", p.Name, p.Spec.NodeName)
}

// releasePlace marks the attempt as blocked by an error that will not go away. Its removal has to take a place again.
func (t *treatment) releasePlace(ctx context.Context, cause error) error {
	if t.record == nil || t.record.Attempt == nil || t.record.Attempt.Blocked != "" {
		return nil
	}
	next := t.record.DeepCopy()
	next.Attempt.Blocked = clip(cause.Error(), maxBlocked)
	return t.commit(ctx, next)
}

// failingFor notes how a workload's reconciliation ended, and returns for how long all of them have failed.
func (c *controller) failingFor(ref kube.Ref, err error, now time.Time) time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err == nil {
		delete(c.failingSince, ref)
	}
	if err == nil || apierrors.IsConflict(err) {
		return 0
	}
	if _, known := c.failingSince[ref]; !known {
		c.failingSince[ref] = now
	}
	return now.Sub(c.failingSince[ref])
}
