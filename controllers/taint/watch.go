package taint

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// Watch implements engine.Targets.
func (t nodeTargets) Watch(enqueue func(kube.Ref)) {
	changed := func(node string) {
		t.caps.nodeChanged(node)
		enqueue(kube.NodeRef(node))
	}
	t.env.Cluster.Nodes.OnChange(func(before, after *corev1.Node) {
		if before == nil || after == nil || before.UID != after.UID {
			t.nodeCreatedOrDeleted(before, after)
		} else if sameForPlan(before, after) {
			return
		}
		changed(cmp.Or(after, before).Name)
		if before != nil && after != nil && len(before.Status.Conditions) != len(after.Status.Conditions) {
			t.conditionsChanged()
		}
	})
	t.observer.watchFailures(changed)
	t.env.Cluster.Pods.OnChange(func(before, after *corev1.Pod) {
		was, is := summarizePod(before), summarizePod(after)
		if was == is {
			return
		}
		for _, pod := range []podSummary{was, is} {
			if pod.node != "" && len(t.policiesNaming(pod.daemonSet)) > 0 {
				changed(pod.node)
			}
		}
	})
	t.env.Cluster.DaemonSets.OnChange(t.daemonSetChanged)
	t.observer.policies.Store.OnChange(func(before, after *v1alpha1.TaintPolicy) {
		if !t.env.Scope.IsAdmin(cmp.Or(after, before).Namespace) {
			return
		}
		if deleted := t.observer.deleted.onChange(before, after, t.env.Clock.Now()); !deleted {
			return
		}
		// If the nodes cannot be read, the watch reports each of them as new once they can.
		refs, _ := t.Unfinished(t.env.Cluster.Context())
		for _, ref := range refs {
			enqueue(ref)
		}
	})
}

// conditionsChanged has each policy check again whether any node reports its conditions.
func (t nodeTargets) conditionsChanged() {
	// If the policies cannot be read, the engine queues them once they can.
	entries, _ := t.observer.policies.Admin(t.env.Cluster.Context())
	for _, entry := range entries {
		t.engine.EnqueuePolicy(entry.Key)
	}
}

// sameForPlan tells whether two versions of a node differ in nothing that a plan reads, as after a heartbeat.
func sameForPlan(a, b *corev1.Node) bool {
	return maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations) &&
		slices.EqualFunc(a.Spec.Taints, b.Spec.Taints, func(a, b corev1.Taint) bool { return a.MatchTaint(&b) && a.Value == b.Value }) &&
		slices.EqualFunc(a.Status.Conditions, b.Status.Conditions, func(a, b corev1.NodeCondition) bool {
			return a.Type == b.Type && a.Status == b.Status && a.LastTransitionTime.Equal(&b.LastTransitionTime)
		})
}

// nodeCreatedOrDeleted drops a deleted node's state at once, because a new node of the same name may exist before the
// engine calls Forget. A standby replica never calls it.
func (t nodeTargets) nodeCreatedOrDeleted(before, after *corev1.Node) {
	if before != nil {
		t.state.Delete(kube.NodeRef(before.Name))
	}
	if after != nil && plan.HasRecord(after) && after.CreationTimestamp.Unix() >= t.observer.started.Unix() {
		t.state.Update(kube.NodeRef(after.Name), func(state *plan.State) { state.JustAdmitted = true })
	}
}

// podSummary is all that a plan reads of a pod. It is zero for a pod that does not belong to a DaemonSet.
type podSummary struct {
	daemonSet types.NamespacedName
	node      string
	ready     bool
}

func summarizePod(pod *corev1.Pod) podSummary {
	if pod == nil || daemonSetOf(pod) == nil {
		return podSummary{}
	}
	return podSummary{
		daemonSet: types.NamespacedName{Namespace: pod.Namespace, Name: daemonSetOf(pod).Name}, node: pod.Spec.NodeName,
		ready: plan.ReadyCondition(pod).Status == corev1.ConditionTrue,
	}
}

func (t nodeTargets) daemonSetChanged(before, after *appsv1.DaemonSet) {
	if before != nil && after != nil && before.UID == after.UID && before.Generation == after.Generation {
		return
	}
	daemonSet := cmp.Or(after, before)
	for _, entry := range t.policiesNaming(types.NamespacedName{Namespace: daemonSet.Namespace, Name: daemonSet.Name}) {
		t.caps.allNodesChanged()
		t.engine.EnqueueAllTargets(entry.Key)
	}
}

// policiesNaming returns the policies that have a trigger on a DaemonSet.
func (t nodeTargets) policiesNaming(daemonSet types.NamespacedName) []*plan.PolicyEntry {
	// If the policies cannot be read, the engine queues all their targets once they can.
	entries, _ := t.observer.policies.Admin(t.env.Cluster.Context())
	return slices.DeleteFunc(entries, func(entry *plan.PolicyEntry) bool { return !slices.Contains(entry.Rules.DaemonSets(), daemonSet) })
}
