package crashloop

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
)

// cacheLag is how long to wait for the cache after a live read has contradicted it.
const cacheLag = time.Second

// actor is the cluster, as far as the treatment of one workload needs it.
type actor interface {
	// save fails if anyone has written the workload's record since it was read.
	save(ctx context.Context, record *v1alpha1.CrashLoopRecord) error
	announce(ctx context.Context, e event)
	// claim is save for a record that takes a slot. It saves nothing while the policy is at maxConcurrent.
	claim(ctx context.Context, record *v1alpha1.CrashLoopRecord) (bool, error)
	// live reads the whole pod. It is nil if the pod is gone, going, or has only its name in common.
	live(ctx context.Context, pod *corev1.Pod) (*corev1.Pod, error)
	renew(ctx context.Context, pod *corev1.Pod, state *v1alpha1.SecretRecord) (action.SecretRenewal, error)
	changedInputs(ctx context.Context, pod *corev1.Pod, before v1alpha1.Fingerprints) ([]string, v1alpha1.Fingerprints, error)
	place(ctx context.Context, pod *corev1.Pod, failedNodes []string) (placement, error)
	// remove returns why the removal was refused, if it was. It fails with errPodGone if there is no such pod.
	remove(ctx context.Context, pod *corev1.Pod, how v1alpha1.Removal, dryRun bool) (refusal string, err error)
}

// treatment carries out plans on one workload. Each action is saved before it is taken, so the
// operator may stop between any two calls to the actor.
type treatment struct {
	actor
	// situation holds the record as it was last saved.
	situation
}

// run decides and acts until there is something to wait for.
func (t *treatment) run(ctx context.Context) (verdict, error) {
	for {
		p := decide(t.situation)
		again, err := t.carryOut(ctx, &p)
		if err != nil || !again {
			return p.verdict, err
		}
	}
}

// carryOut reports whether the step changed the record in a way that calls for a new decision.
func (t *treatment) carryOut(ctx context.Context, p *plan) (bool, error) {
	if err := t.commit(ctx, p.record, p.events...); err != nil || p.step == stepNone {
		return false, err
	}
	if p.step == stepBegin {
		return t.begin(ctx, p)
	}
	pod, err := t.live(ctx, p.pod.Pod)
	if err != nil || pod == nil {
		p.wake(t.now.Add(cacheLag))
		return false, err
	}
	switch p.step {
	case stepRenew:
		return t.renewSecrets(ctx, p, pod)
	case stepRemove:
		return t.removePod(ctx, p, pod)
	case stepDiscard:
		return false, t.discard(ctx, p, pod)
	default:
		return t.checkInputs(ctx, p, pod)
	}
}

// commit saves the record if it has changed, and then announces the events.
func (t *treatment) commit(ctx context.Context, record *v1alpha1.CrashLoopRecord, events ...event) error {
	if !equality.Semantic.DeepEqual(record, t.record) {
		if err := t.save(ctx, record); err != nil {
			return err
		}
		t.record = record.DeepCopy()
	}
	for _, e := range events {
		t.announce(ctx, e)
	}
	return nil
}

func (t *treatment) begin(ctx context.Context, p *plan) (bool, error) {
	record := p.record
	if record == nil {
		record = t.newRecord()
	}
	record.LastCrash, record.RecoveredAt = &p.pod.crash, nil
	record.Attempt = &v1alpha1.Attempt{Phase: v1alpha1.PhaseDue, PodUID: p.pod.UID}
	if t.rules.secrets != nil {
		record.Attempt.Phase = v1alpha1.PhaseRenewing
	}
	taken, err := t.takeSlot(ctx, record)
	if taken {
		t.announce(ctx, warning(reasonCrashLoop, "Beginning attempt %s: %s", t.rules.attemptNumber(record), describe(record.LastCrash)))
	}
	return taken, err
}

func (t *treatment) takeSlot(ctx context.Context, record *v1alpha1.CrashLoopRecord) (bool, error) {
	record.Attempt.Policy, record.Attempt.Blocked = t.policy, ""
	taken, err := t.claim(ctx, record)
	if taken {
		t.record = record.DeepCopy()
	}
	return taken, err
}

func (t *treatment) renewSecrets(ctx context.Context, p *plan, pod *corev1.Pod) (bool, error) {
	attempt := p.record.Attempt
	progress := action.SecretRenewal{Done: true}
	if t.rules.secrets != nil {
		var err error
		if progress, err = t.renew(ctx, pod, attempt.Secrets); err != nil {
			return false, err
		}
	}
	attempt.Secrets = progress.State
	if progress.Done {
		attempt.Phase, attempt.Secrets = v1alpha1.PhaseDue, nil
	}
	events := make([]event, len(progress.Events))
	for i, e := range progress.Events {
		events[i] = event{warning: e.Warning, reason: e.Reason, message: e.Message}
	}
	if progress.Done && progress.Message != "" {
		events = append(events, normal(reasonSecretsChecked, "Before pod %s is replaced: %s", pod.Name, progress.Message))
	}
	changed := !equality.Semantic.DeepEqual(p.record, t.record)
	p.report(v1alpha1.StateRemediating, "attempt %s: %s", t.rules.attemptNumber(p.record), progress.Message)
	p.wake(t.now.Add(max(progress.RequeueAfter, cacheLag)))
	return changed && (progress.Done || progress.RequeueAfter == 0), t.commit(ctx, p.record, events...)
}

func (t *treatment) checkInputs(ctx context.Context, p *plan, pod *corev1.Pod) (bool, error) {
	changed, now, err := t.changedInputs(ctx, pod, p.record.Inputs)
	if err != nil {
		return false, err
	}
	p.record.Inputs = now
	if len(changed) == 0 {
		return false, t.commit(ctx, p.record)
	}
	slices.Sort(changed)
	p.record.OneMore = true
	return true, t.commit(ctx, p.record, normal(reasonInputsChanged, "%s changed, which allows one more attempt", strings.Join(changed, ", ")))
}
