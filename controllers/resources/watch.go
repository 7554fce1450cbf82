package resources

import (
	"cmp"
	"maps"
	"reflect"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The handlers below do not count a new object as a change, because every object is new to a cache that has just started.

func (c *controller) limitRangeChanged(before, after *corev1.LimitRange) {
	c.objectChanged(cmp.Or(before, after).Namespace, before == nil)
}

// An autoscaler's status changes every minute, and changes no default.

func (c *controller) verticalChanged(before, after *unstructured.Unstructured) {
	if before == nil || after == nil || before.GetUID() != after.GetUID() || !reflect.DeepEqual(before.Object["spec"], after.Object["spec"]) {
		c.objectChanged(cmp.Or(before, after).GetNamespace(), before == nil)
	}
}

func (c *controller) horizontalChanged(before, after *autoscalingv2.HorizontalPodAutoscaler) {
	if before == nil || after == nil || !reflect.DeepEqual(before.Spec, after.Spec) {
		c.objectChanged(cmp.Or(before, after).Namespace, before == nil)
	}
}

// namespaceChanged queues nothing, because the engine queues the workloads of a relabelled namespace itself.
func (c *controller) namespaceChanged(before, after *corev1.Namespace) {
	if before != nil && after != nil && !maps.Equal(before.Labels, after.Labels) {
		c.changes.noteChange(after.Name, c.env.Clock.Now())
	}
}

// objectChanged queues the workloads of a namespace.
func (c *controller) objectChanged(namespace string, isNew bool) {
	if !isNew {
		c.changes.noteChange(namespace, c.env.Clock.Now())
	}
	// A policy that cannot read workloads reports that itself, and queues its targets again once it can.
	refs, _ := c.env.Workloads.List(c.env.Cluster.Context(), namespace)
	for _, ref := range refs {
		c.engine.Enqueue(ref)
	}
}
