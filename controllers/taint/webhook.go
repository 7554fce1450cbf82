package taint

import (
	"context"

	corev1 "k8s.io/api/core/v1"
)

// admit gives a new node its taints before the scheduler can see it. It stores nothing about the node, because the caller
// is not authenticated and the node may never be created.
func (c *controller) admit(ctx context.Context, node *corev1.Node, _ bool) error {
	snapshot, err := c.observer.snapshot(ctx)
	if err != nil || len(snapshot.policies) == 0 {
		return err
	}
	if err := c.env.Cluster.Nodes.Ready(ctx); err != nil {
		return err
	}
	in := c.observer.input(snapshot, node, c.env.Clock.Now())
	if in.RecordError != nil {
		return in.RecordError
	}
	c.caps.admit(snapshot, in)
	return nil
}
