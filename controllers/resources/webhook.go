package resources

import (
	"context"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
)

// admitPod gives a new pod its defaults. It reads only from the caches, and never from the metrics API.
func (c *controller) admitPod(ctx context.Context, request engine.NewPod[*v1alpha1.ResourceDefaultPolicy, plan.Rules]) error {
	in, err := c.observeDefaults(ctx, request.Workload, request.Pod, request.Policies)
	if err != nil {
		return err
	}
	// If the record cannot be read, the pod gets the fixed defaults, and the policy's status says why.
	if stored, err := c.env.Records.Get(ctx, request.Workload); err == nil {
		in.Usage = stored.Spec.Usage
	}
	plan.Admit(request.Pod, in)
	return nil
}
