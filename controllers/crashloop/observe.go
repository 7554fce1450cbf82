package crashloop

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A pod whose volume is on its node is not steered off that node.
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims;persistentvolumes,verbs=get

// observe reads only from the caches. It also returns the whole WorkloadRecord, which the executor saves into.
func (c *controller) observe(ctx context.Context, w *workload.Workload, policies plan.Policies) (plan.Input, *record.Record, error) {
	stored, err := c.env.Records.Get(ctx, w)
	if err != nil {
		return plan.Input{}, nil, err
	}
	return plan.Input{
		Now:              c.env.Clock.Now(),
		Workload:         w,
		Policies:         policies,
		State:            c.state.Get(w.Ref),
		Record:           stored.Spec.CrashLoop,
		ImageJudgedUntil: stored.Spec.Images.JudgedUntil(),
		HasWebhook:       c.env.Admission.Served(),
		ReadOnly:         c.env.Scope.ReadOnly,
	}, stored, nil
}

// observeLive answers a plan's Need, and returns the next Input.Live.
func (c *controller) observeLive(ctx context.Context, in plan.Input, need plan.Need) (plan.Live, error) {
	live := in.Live
	var err error
	switch need.Read {
	case plan.Nothing:
		live = plan.Live{}
	case plan.WholePod:
		live = plan.Live{PodUID: need.Pod.UID}
		live.Pod, err = readPod(ctx, c.env.Cluster.Client, need.Pod)
	case plan.NodesAndVolumes:
		live.Constraints, err = readConstraints(ctx, c.env.Cluster, live.Pod)
	case plan.InputFingerprints:
		live.Inputs = &plan.InputChanges{}
		live.Inputs.Changed, live.Inputs.Fingerprints, err = c.env.Secrets.Changed(ctx, live.Pod, in.Record.Inputs)
	}
	return live, err
}

// readPod returns the whole pod. It returns nil if the pod is gone, terminating or finished, or if another pod has its name.
func readPod(ctx context.Context, reader client.Reader, cached *corev1.Pod) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	if err := reader.Get(ctx, client.ObjectKeyFromObject(cached), pod); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading pod %s: %w", cached.Name, err)
	}
	// A pod that was not found has no UID.
	if pod.UID != cached.UID || !workload.Active(pod) {
		return nil, nil
	}
	return pod, nil
}

// readConstraints leaves out what an install without cluster-wide permissions may not read.
func readConstraints(ctx context.Context, cluster *kubeclient.Cluster, pod *corev1.Pod) (*plan.NodeConstraints, error) {
	nodes, err := cluster.Nodes.List(ctx, "")
	if ignoreUnreadable(err) != nil {
		return nil, fmt.Errorf("listing nodes: %w", err)
	}
	constraints := &plan.NodeConstraints{Nodes: nodes}
	for i := range pod.Spec.Volumes {
		source := pod.Spec.Volumes[i].PersistentVolumeClaim
		if source == nil {
			continue
		}
		affinity, err := readVolumeAffinity(ctx, cluster.Client, client.ObjectKey{Namespace: pod.Namespace, Name: source.ClaimName})
		if ignoreUnreadable(err) != nil {
			return nil, fmt.Errorf("reading the volume of claim %s: %w", source.ClaimName, err)
		}
		if affinity != nil {
			constraints.Volumes = append(constraints.Volumes, affinity)
		}
	}
	return constraints, nil
}

// readVolumeAffinity returns nil if the claim is not bound, or if its volume can be used on any node.
func readVolumeAffinity(ctx context.Context, reader client.Reader, claimKey client.ObjectKey) (*corev1.NodeSelector, error) {
	var claim corev1.PersistentVolumeClaim
	if err := reader.Get(ctx, claimKey, &claim); err != nil || claim.Spec.VolumeName == "" {
		return nil, err
	}
	var volume corev1.PersistentVolume
	if err := reader.Get(ctx, client.ObjectKey{Name: claim.Spec.VolumeName}, &volume); err != nil || volume.Spec.NodeAffinity == nil {
		return nil, err
	}
	return volume.Spec.NodeAffinity.Required, nil
}

func ignoreUnreadable(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}
