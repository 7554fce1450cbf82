package inspect

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

// failingOnIndex finds, by a node's name, the pods that may fail on it and the records of pods that did. It has no entry for
// a healthy pod that has hardly restarted.
const failingOnIndex = "failing on node"

func indexFailingPod(pod *corev1.Pod) []string {
	if diagnosis.MayFailOnNode(pod) {
		return []string{pod.Spec.NodeName}
	}
	return nil
}

func indexBadNodes(stored *v1alpha1.WorkloadRecord) (nodes []string) {
	if _, owned := record.WorkloadOf(stored); owned && stored.Spec.CrashLoop != nil {
		for _, bad := range stored.Spec.CrashLoop.BadNodes {
			nodes = append(nodes, bad.Name)
		}
	}
	return nodes
}

// NodeFailures lists the workloads that have failed on one node with the cause BadNode.
type NodeFailures struct {
	// List may name a workload more than once.
	List []diagnosis.NodeFailure
	// MayGrow is true if a pod on the node is not healthy, so that time or a pod on another node can add to the list.
	MayGrow bool
}

// FailuresOn reads only caches. It finds the pods that fail on the node now, and those that a CrashLoopPolicy has moved off it.
func (i *Inspector) FailuresOn(ctx context.Context, node string) (NodeFailures, error) {
	var found NodeFailures
	now := i.clock.Now()
	pods, err := i.cluster.Pods.ByIndex(ctx, failingOnIndex, node)
	if err != nil {
		return found, err
	}
	for _, pod := range pods {
		if diagnosis.Healthy(pod, 0, now) {
			continue
		}
		found.MayGrow = true
		switch w, err := i.workloads.Get(ctx, i.workloads.RefOf(ctx, pod)); {
		case errors.Is(err, workloadclient.ErrNotFound):
		case err != nil:
			return found, err
		default:
			if at := diagnosis.FailedOnNodeAt(pod, w, now); !at.IsZero() {
				found.List = append(found.List, diagnosis.NodeFailure{Workload: w.Ref, Time: at})
			}
		}
	}
	records, err := i.records.Cache.ByIndex(ctx, failingOnIndex, node)
	for _, stored := range records {
		ref, _ := record.WorkloadOf(stored)
		for _, bad := range stored.Spec.CrashLoop.BadNodes {
			// A record is not trusted, and a time in the future would count for ever.
			if bad.Name == node && !bad.Chosen && bad.Time.Time.Before(now.Add(time.Minute)) {
				found.List = append(found.List, diagnosis.NodeFailure{Workload: ref, Time: bad.Time.Time})
			}
		}
	}
	return found, err
}

// OnNodeFailure reports each node whose failures may have changed. It starts no cache.
func (i *Inspector) OnNodeFailure(listener func(node string)) {
	i.cluster.Pods.OnChange(func(before, after *corev1.Pod) {
		for _, pod := range []*corev1.Pod{after, before} {
			if pod != nil && diagnosis.MayFailOnNode(pod) {
				listener(pod.Spec.NodeName)
				return
			}
		}
	})
	i.records.Cache.OnChange(func(before, after *v1alpha1.WorkloadRecord) {
		for _, stored := range []*v1alpha1.WorkloadRecord{before, after} {
			if stored != nil {
				for _, node := range indexBadNodes(stored) {
					listener(node)
				}
			}
		}
	})
}
