package taint

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
)

// daemonSetPodIndex finds the pods of one DaemonSet on one node.
const daemonSetPodIndex = "DaemonSet and node"

func daemonSetPodKey(daemonSet types.UID, node string) string { return string(daemonSet) + "/" + node }

func indexDaemonSetPod(pod *corev1.Pod) []string {
	if owner := daemonSetOf(pod); owner != nil {
		return []string{daemonSetPodKey(owner.UID, pod.Spec.NodeName)}
	}
	return nil
}

// daemonSetOf returns the DaemonSet of a pod that is on a node, or nil.
func daemonSetOf(pod *corev1.Pod) *metav1.OwnerReference {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "DaemonSet" && pod.Spec.NodeName != "" {
		return owner
	}
	return nil
}

// triggerCaches starts the caches of DaemonSets, pods and workloads only once a trigger needs them.
type triggerCaches struct{ observer *observer }

// Start implements kubeclient.Cache.
func (c triggerCaches) Start() {
	cluster := c.observer.env.Cluster
	entries, _ := c.observer.policies.Admin(cluster.Context())
	if slices.ContainsFunc(entries, func(entry *plan.PolicyEntry) bool { return len(entry.Rules.DaemonSets()) > 0 }) {
		cluster.DaemonSets.Start()
		cluster.Pods.Start()
	}
	if slices.ContainsFunc(entries, func(entry *plan.PolicyEntry) bool { return entry.Rules.WatchesPods() }) {
		for _, cache := range c.observer.failureCaches() {
			cache.Start()
		}
	}
}

// Ready implements kubeclient.Cache. It does not fail if one of the caches is unreadable: the policies that need the
// cache report that, and the others carry on.
func (c triggerCaches) Ready(ctx context.Context) error {
	if _, err := c.observer.snapshot(ctx); err != nil {
		return err
	}
	return ctx.Err()
}
