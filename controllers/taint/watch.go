package taint

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// Watch implements engine.Targets.
func (c *controller) Watch(enqueue func(kube.Ref)) {
	changed := func(node string) {
		c.tally.touch(node)
		enqueue(kube.NodeRef(node))
	}
	c.env.Cluster.Nodes.OnChange(func(before, after *corev1.Node) {
		if before == nil || after == nil || before.UID != after.UID {
			c.nodeCameOrWent(before, after)
		} else if alike(before, after) {
			return
		}
		changed(cmp.Or(after, before).Name)
	})
	c.env.Cluster.Pods.OnChange(func(before, after *corev1.Pod) {
		was, is := presenceOf(before), presenceOf(after)
		if was == is {
			return
		}
		for _, p := range []presence{was, is} {
			if p.node != "" && len(c.waitingFor(p.set)) > 0 {
				changed(p.node)
			}
		}
	})
	c.env.Cluster.DaemonSets.OnChange(c.daemonSetChanged)
	c.policies.Store.OnChange(func(before, after *v1alpha1.TaintPolicy) {
		if !c.env.Scope.IsAdmin(cmp.Or(after, before).Namespace) || !c.departures.observe(before, after, c.env.Clock.Now()) {
			return
		}
		// If nodes cannot be read now, each is reported as new once they can.
		refs, _ := c.Unfinished(c.env.Cluster.Context())
		for _, ref := range refs {
			enqueue(ref)
		}
	})
}

// alike tells whether a node has changed in nothing that a decision reads, as after a heartbeat.
func alike(a, b *corev1.Node) bool {
	return maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations) &&
		slices.EqualFunc(a.Spec.Taints, b.Spec.Taints, func(a, b corev1.Taint) bool { return a.MatchTaint(&b) && a.Value == b.Value }) &&
		slices.EqualFunc(a.Status.Conditions, b.Status.Conditions, func(a, b corev1.NodeCondition) bool {
			return a.Type == b.Type && a.Status == b.Status && a.LastTransitionTime.Equal(&b.LastTransitionTime)
		})
}

func (c *controller) nodeCameOrWent(before, after *corev1.Node) {
	if before != nil {
		c.history.forget(before.Name)
		c.notes.forget(before.Name)
		c.backoff.forget(before.Name)
	}
	if after != nil && hasRecord(after) && after.CreationTimestamp.Unix() >= c.started.Unix() {
		c.notes.arrived(after.Name)
	}
}

// presence is all that a decision reads of a pod. It is zero for any but a DaemonSet's.
type presence struct {
	set   types.NamespacedName
	node  string
	ready bool
}

func presenceOf(pod *corev1.Pod) presence {
	if pod == nil || daemonSetOf(pod) == nil {
		return presence{}
	}
	return presence{
		set: types.NamespacedName{Namespace: pod.Namespace, Name: daemonSetOf(pod).Name}, node: pod.Spec.NodeName,
		ready: podReady(pod).Status == corev1.ConditionTrue,
	}
}

func (c *controller) daemonSetChanged(before, after *appsv1.DaemonSet) {
	if before != nil && after != nil && before.UID == after.UID && before.Generation == after.Generation {
		return
	}
	set := cmp.Or(after, before)
	for _, e := range c.waitingFor(types.NamespacedName{Namespace: set.Namespace, Name: set.Name}) {
		c.tally.touchAll()
		c.engine.EnqueueAllTargets(e.Key)
	}
}

// waitingFor returns the policies that name a DaemonSet.
func (c *controller) waitingFor(set types.NamespacedName) []*entry {
	// If policies cannot be read now, each is surveyed once they can.
	entries, _ := c.policies.Admin(c.env.Cluster.Context())
	return slices.DeleteFunc(entries, func(e *entry) bool { return !slices.Contains(e.Rules.daemonSets(), set) })
}
