package inspect

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A rollout that a quota refused is tried again once the quota has room. A raised memory limit stays within the quota.
// +kubebuilder:rbac:groups="",resources=resourcequotas,verbs=list

// usageTTL is how long one sum over all pods serves every workload that waits for room.
const usageTTL = 5 * time.Second

// usageCache holds the requests on each node.
type usageCache struct {
	mutex   sync.Mutex
	byNode  map[string]corev1.ResourceList
	expires time.Time
}

// LacksRoom estimates whether a quota or the scheduler would refuse one more pod of a workload. known is false if there is no
// pod to go by, or if a read failed.
func (i *Inspector) LacksRoom(ctx context.Context, w *workload.Workload) (lacks, known bool) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	newest := workload.Newest(filter.Keep(w.Pods, workload.Active))
	if newest == nil {
		return false, false
	}
	pod, _ := i.wholePod(ctx, newest)
	var quotas corev1.ResourceQuotaList
	if pod == nil || i.cluster.Client.List(ctx, &quotas, client.InNamespace(w.Namespace)) != nil {
		return false, false
	}
	if !diagnosis.FitsQuotas(pod, quotas.Items) {
		return true, true
	}
	nodes, err := i.cluster.Nodes.List(ctx, "")
	if err != nil {
		// An install that may not read nodes can still see a quota free up.
		return false, apierrors.IsForbidden(err)
	}
	used, err := i.usedOnNodes(ctx)
	return !diagnosis.FitsANode(pod, nodes, used), err == nil
}

func (i *Inspector) usedOnNodes(ctx context.Context) (map[string]corev1.ResourceList, error) {
	i.usage.mutex.Lock()
	defer i.usage.mutex.Unlock()
	if i.clock.Now().Before(i.usage.expires) {
		return i.usage.byNode, nil
	}
	byNode := map[string]corev1.ResourceList{}
	err := i.cluster.Pods.Each(ctx, func(pod *corev1.Pod) {
		if pod.Spec.NodeName == "" || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
			return
		}
		if byNode[pod.Spec.NodeName] == nil {
			byNode[pod.Spec.NodeName] = corev1.ResourceList{}
		}
		for name, amount := range diagnosis.Requests(pod) {
			sum := byNode[pod.Spec.NodeName][name]
			sum.Add(amount)
			byNode[pod.Spec.NodeName][name] = sum
		}
	})
	if err == nil {
		i.usage.byNode, i.usage.expires = byNode, i.clock.Now().Add(usageTTL)
	}
	return byNode, err
}
