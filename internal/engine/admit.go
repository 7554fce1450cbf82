package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// NewPod is a pod that is being admitted, and that at least one policy selects or may select.
type NewPod[P policy.Object, R any] struct {
	// Pod is the whole pod, which the kind may change. A controller's pod may have no name yet.
	Pod      *corev1.Pod
	Workload *workload.Workload
	Policies policy.Ranked[P, R]
	// PoliciesUnknown is true, and Policies is empty, if this replica has never been allowed to read the kind's policies.
	// The kind should then behave as it does for a stalled policy.
	PoliciesUnknown bool
	DryRun          bool
}

// AdmitPods calls admit for each new pod that the kind's policies select. It may be called twice for one pod, and on any
// replica. If it fails, the pod is admitted without the kind's changes.
//
// A pod cannot wait for a withdrawn permission to come back, so reads answer from what the caches last held.
func AdmitPods[P policy.Object, R any](env *Env, policies *policycache.Cache[P, R], admit func(context.Context, NewPod[P, R]) error) {
	var example P
	kind := example.PolicyKind()
	env.Admission.Pods.Add(kind, func(ctx context.Context, pod *corev1.Pod, dryRun bool) error {
		ctx = kubeclient.WithLastKnown(ctx)
		request := NewPod[P, R]{Pod: pod, DryRun: dryRun}
		reaching, err := policies.Reaching(ctx, pod.Namespace)
		request.PoliciesUnknown = apierrors.IsForbidden(err) && !policy.Ignores(pod, kind) && pod.Labels[policy.OwnLabel] != policy.OwnLabelValue
		if len(reaching) == 0 && !request.PoliciesUnknown {
			return err
		}
		if request.Workload, err = env.Workloads.ForNewPod(ctx, pod); err != nil {
			return err
		}
		request.Policies = match(ctx, env, reaching, request.Workload, pod).Ranked
		request.PoliciesUnknown = request.PoliciesUnknown && !policy.Ignores(request.Workload.Object, kind)
		if len(request.Policies) == 0 && !request.PoliciesUnknown {
			return nil
		}
		return admit(ctx, request)
	})
}
