package crashloop

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// clusterActor is the actor that works on the real cluster.
type clusterActor struct {
	*controller
	podClient
	// policy is nil while an attempt is wound down that no policy owns any more.
	policy *entry
	stored *record.Record
}

func (c *controller) actorFor(w *workload.Workload, e *entry, stored *record.Record) *clusterActor {
	return &clusterActor{controller: c, podClient: podClient{cluster: c.env.Cluster, workload: w}, policy: e, stored: stored}
}

func (a *clusterActor) save(ctx context.Context, next *v1alpha1.CrashLoopRecord) error {
	_, err := a.write(next, func() (bool, error) { return true, a.env.Records.Save(ctx, a.stored) })
	return err
}

func (a *clusterActor) claim(ctx context.Context, next *v1alpha1.CrashLoopRecord) (bool, error) {
	return a.write(next, func() (bool, error) {
		return a.slots.SaveWithinLimit(ctx, a.policy.Key, a.policy.Rules.maxConcurrent, a.stored)
	})
}

// write leaves a.stored as it is in the cluster, whether or not the write happens.
func (a *clusterActor) write(next *v1alpha1.CrashLoopRecord, send func() (bool, error)) (bool, error) {
	before := a.stored.Spec.CrashLoop
	a.stored.Spec.CrashLoop = next.DeepCopy()
	written, err := send()
	if !written || err != nil {
		a.stored.Spec.CrashLoop = before
		return false, err
	}
	a.holdUpgrades(a.workload.Ref, attemptOf(&a.stored.Spec))
	return true, nil
}

func (a *clusterActor) announce(ctx context.Context, e event) {
	a.engine.Announce(ctx, a.policy, a.workload.Object, action.Event{Reason: e.reason, Message: e.message, Warning: e.warning})
}

func (a *clusterActor) renew(ctx context.Context, pod *corev1.Pod, state *v1alpha1.SecretRecord) (action.SecretRenewal, error) {
	wanted := a.policy.Rules.secrets
	return a.secrets.Step(ctx, action.RenewSecrets{Pod: pod, Refresh: wanted.refresh, Recreate: wanted.recreate, Timeout: wanted.timeout, Previous: state})
}

func (a *clusterActor) changedInputs(ctx context.Context, pod *corev1.Pod, before v1alpha1.Fingerprints) ([]string, v1alpha1.Fingerprints, error) {
	return a.secrets.Changed(ctx, pod, before)
}

func (a *clusterActor) place(ctx context.Context, pod *corev1.Pod, failedNodes []string) (placement, error) {
	if !a.policy.Rules.steer || !a.env.Admission.Served() {
		return placement{}, nil
	}
	around, err := a.surroundings(ctx, pod)
	if err != nil {
		return placement{}, err
	}
	return choosePlacement(pod, failedNodes, around), nil
}
