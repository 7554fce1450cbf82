package crashloop

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// errPodGone is the answer to the removal of a pod that someone else has removed first.
var errPodGone = errors.New("the pod is gone")

// removePod evicts or deletes the attempt's pod, which has just been read live.
func (t *treatment) removePod(ctx context.Context, p *plan, pod *corev1.Pod) (bool, error) {
	attempt := p.record.Attempt
	if p.pod.health != down || containerReady(pod, p.pod.crash.Container) {
		attempt.Phase, attempt.Avoid, attempt.Vacancy = v1alpha1.PhaseDue, nil, nil
		p.wake(t.now.Add(cacheLag))
		return false, t.commit(ctx, p.record)
	}
	if attempt.Blocked != "" {
		if open, err := t.unblock(ctx, p, pod); err != nil || !open {
			return false, err
		}
	}

	for _, sibling := range sickPods(t.pods, false) {
		if sibling.looping() {
			p.record.FailedNodes = withNode(p.record.FailedNodes, sibling.Spec.NodeName)
		}
	}
	p.record.FailedNodes = withNode(p.record.FailedNodes, pod.Spec.NodeName)
	where, err := t.place(ctx, pod, p.record.FailedNodes)
	if err != nil {
		return false, err
	}
	if len(where.avoid) > 0 && t.now.Before(t.steerFrom) {
		p.wake(t.steerFrom)
		return false, nil
	}
	p.record.LastCrash = &p.pod.crash
	attempt.Phase, attempt.Avoid, attempt.Vacancy = v1alpha1.PhaseRemoving, where.avoid, vacancy(p.pod, &t.situation)
	// This save shares its lock with an ImageWatch's record, so a rollout that has begun cannot be missed.
	if err = t.commit(ctx, p.record); err != nil {
		return false, err
	}

	refusal, err := t.remove(ctx, pod, t.rules.removal, false)
	switch {
	case errors.Is(err, errPodGone):
		p.wake(t.now.Add(cacheLag))
		return false, nil
	case err != nil:
		return false, err
	case refusal != "":
		return false, t.block(ctx, p, refusal)
	}
	reason, verb := reasonEvicted, "Evicted"
	if t.rules.removal == v1alpha1.RemovalDelete {
		reason, verb = reasonDeleted, "Deleted"
	}
	t.announce(ctx, normal(reason, "%s pod %s in attempt %s; %s", verb, pod.Name, t.rules.attemptNumber(p.record), where))
	attempt.Phase = v1alpha1.PhaseReplacing
	return true, t.commit(ctx, p.record)
}

// unblock asks with a dry run first, so that an attempt that stays blocked takes no slot and writes nothing.
func (t *treatment) unblock(ctx context.Context, p *plan, pod *corev1.Pod) (bool, error) {
	refusal, err := t.remove(ctx, pod, t.rules.removal, true)
	switch {
	case errors.Is(err, errPodGone):
		return false, nil
	case err != nil:
		return false, err
	case refusal != "":
		return false, t.block(ctx, p, refusal)
	}
	p.needsPerson = false
	p.report(v1alpha1.StateLooping, "%s; %s", describe(&p.pod.crash), messageQueued)
	return t.takeSlot(ctx, p.record)
}

func (t *treatment) block(ctx context.Context, p *plan, refusal string) error {
	attempt := p.record.Attempt
	var events []event
	if attempt.Blocked == "" {
		events = append(events, warning(reasonBlocked, "Pod %s is crash-looping, but %s", p.pod.Name, refusal))
	}
	attempt.Phase, attempt.Blocked, attempt.Avoid, attempt.Vacancy = v1alpha1.PhaseDue, clip(refusal, maxBlocked), nil, nil
	p.reportBlocked(&p.pod.crash, attempt.Blocked, t.now)
	return t.commit(ctx, p.record, events...)
}

// discard deletes a steered pod that has found no node. It never ran, so no budget protects it.
func (t *treatment) discard(ctx context.Context, p *plan, pod *corev1.Pod) error {
	p.wake(t.now.Add(cacheLag))
	if pod.Spec.NodeName != "" {
		return nil
	}
	refusal, err := t.remove(ctx, pod, v1alpha1.RemovalDelete, false)
	switch {
	case errors.Is(err, errPodGone):
		return nil
	case err != nil:
		return err
	case refusal != "":
		p.wakeAt = t.now.Add(blockedPoll)
		p.report(v1alpha1.StateBlocked, "no other node takes pod %s, and %s", pod.Name, refusal)
		p.needsPerson = true
		p.record.Attempt.Blocked = clip(refusal, maxBlocked)
		return t.commit(ctx, p.record)
	}
	t.announce(ctx, warning(reasonSteeringLifted, "No other node took pod %s, so it is replaced by one that may run anywhere", pod.Name))
	return nil
}
