package workloadclient

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

func (r *Reader) withPods(ctx context.Context, object client.Object) (*workload.Workload, error) {
	w := workload.New(object)
	var err error
	switch w.GroupKind() {
	case workload.Pod:
	case workload.Deployment, workload.Rollout:
		w.ReplicaSets, w.Pods, err = grandchildren(ctx, r.cluster, r.cluster.ReplicaSets, object)
	case workload.CronJob:
		w.Jobs, w.Pods, err = grandchildren(ctx, r.cluster, r.cluster.Jobs, object)
	default:
		w.Pods, err = children(ctx, r.cluster.Pods, object)
	}
	if err == nil {
		err = r.followWorkloadRef(ctx, w)
	}
	if err != nil {
		return nil, err
	}
	if w.Custom() {
		w.Replicas = int32(len(w.Pods))
	}
	return w, nil
}

// children returns the objects that a parent owns. It leaves out those of an earlier parent of the same name.
func children[T client.Object](ctx context.Context, store *kubeclient.Store[T], parent client.Object) ([]T, error) {
	found, err := store.ByIndex(ctx, parentIndex, parentKey(kube.RefOf(parent)))
	found = slices.DeleteFunc(found, func(child T) bool { return parentOf(child).UID != parent.GetUID() })
	sortByName(found)
	return found, err
}

func grandchildren[T client.Object](ctx context.Context, cluster *kubeclient.Cluster, store *kubeclient.Store[T], parent client.Object) ([]T, []*corev1.Pod, error) {
	between, err := children(ctx, store, parent)
	if err != nil {
		return nil, nil, err
	}
	var all []*corev1.Pod
	for _, child := range between {
		pods, err := children(ctx, cluster.Pods, child)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, pods...)
	}
	sortByName(all)
	return between, all, nil
}

func sortByName[T client.Object](objects []T) {
	slices.SortFunc(objects, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
}
