package crashloop

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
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
	in := plan.Input{
		Now:              c.env.Clock.Now(),
		Workload:         w,
		Policies:         policies,
		State:            c.state.Get(w.Ref),
		Record:           stored.Spec.CrashLoop,
		ImageJudgedUntil: stored.Spec.Images.JudgedUntil(),
		HasWebhook:       c.env.Admission.Served(),
		ReadOnly:         c.env.Scope.ReadOnly,
		Frozen:           c.env.Freezes.Covers(ctx, w.Namespace),
		WatchingSince:    c.env.WatchingSince(),
	}
	if plan.MayBeFailing(w, in.Record) {
		err = c.observeOutages(ctx, &in)
	}
	return in, stored, err
}

// trialIndex finds the records that have had trial attempts for a policy.
const trialIndex = "trial attempts for"

func indexTrials(stored *v1alpha1.WorkloadRecord) []string {
	if _, owned := record.WorkloadOf(stored); owned && stored.Spec.CrashLoop != nil && stored.Spec.CrashLoop.Trials != nil {
		return []string{stored.Spec.CrashLoop.Trials.Policy}
	}
	return nil
}

func (c *controller) observeOutages(ctx context.Context, in *plan.Input) error {
	in.Outages = map[types.NamespacedName]diagnosis.Outage{}
	for _, entry := range in.Policies {
		in.Outages[entry.Key] = c.engine.Outage(entry.Key, in.Workload.Ref)
	}
	winner := in.Policies.Winner(nil)
	if winner == nil || !in.Outages[winner.Key].Member {
		return nil
	}
	records, err := c.env.Records.Cache.ByIndex(ctx, trialIndex, winner.Key.String())
	for _, stored := range records {
		// Anyone can name the policy in a record of their own, so only its own workloads count.
		if ref, _ := record.WorkloadOf(stored); ref != in.Workload.Ref && c.engine.IsTarget(winner.Key, ref) {
			in.OtherTrials = append(in.OtherTrials, *stored.Spec.CrashLoop.Trials)
		}
	}
	return err
}

// observeLive answers a plan's Need, and returns the next Input.Live.
func (c *controller) observeLive(ctx context.Context, in plan.Input, need plan.Need) (plan.Live, error) {
	live := in.Live
	var err error
	switch need.Read {
	case plan.Nothing:
		live = plan.Live{Lasting: live.Lasting}
	case plan.WholePod:
		live = plan.Live{PodUID: need.Pod.UID, Lasting: live.Lasting}
		live.Pod, err = readPod(ctx, c.env.Cluster.Client, need.Pod)
	case plan.NodesAndVolumes:
		live.Constraints, err = readConstraints(ctx, c.env.Cluster, live.Pod)
	case plan.InputFingerprints:
		live.Inputs = &plan.InputChanges{}
		live.Inputs.Changed, live.Inputs.Fingerprints, err = c.env.Secrets.Changed(ctx, live.Pod, in.Record.Inputs)
	case plan.ContainerLog:
		live.Log = new(c.env.Inspector.Log(ctx, live.Pod, need.Container, need.Lines))
	case plan.PodDetails:
		if live.Details == nil {
			live.Details = map[types.UID]diagnosis.Details{}
		}
		live.Details[need.Pod.UID] = c.env.Inspector.Details(ctx, in.Workload, need.Pod)
	case plan.WorkloadEvents:
		live.WorkloadEvents = new(c.env.Inspector.Events(ctx, in.Workload))
	case plan.LimitsAndQuotas:
		live.MemoryBounds, err = readMemoryBounds(ctx, c.env.Cluster.Client, in.Workload.Namespace)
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

// readMemoryBounds fails if one of the lists cannot be read, because a raised limit could then be refused, or fight an autoscaler.
func readMemoryBounds(ctx context.Context, reader client.Reader, namespace string) (*plan.MemoryBounds, error) {
	var limitRanges corev1.LimitRangeList
	var quotas corev1.ResourceQuotaList
	var autoscalers unstructured.UnstructuredList
	autoscalers.SetGroupVersionKind(workload.AutoscalerKind)
	for _, list := range []client.ObjectList{&limitRanges, &quotas, &autoscalers} {
		if err := reader.List(ctx, list, client.InNamespace(namespace)); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("reading what limits a container's memory: %w", err)
		}
	}
	bounds := &plan.MemoryBounds{LimitRanges: limitRanges.Items, Quotas: quotas.Items}
	for i := range autoscalers.Items {
		bounds.Autoscalers = append(bounds.Autoscalers, &autoscalers.Items[i])
	}
	return bounds, nil
}

func ignoreUnreadable(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}
