package resources

import (
	"context"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
)

// admitPod gives a new pod its defaults. It reads only from the caches.
func (c *controller) admitPod(ctx context.Context, request engine.NewPod[*v1alpha1.ResourceDefaultPolicy, plan.Rules]) error {
	limitRanges, err := c.limitRanges.List(ctx, request.Pod.Namespace)
	if err != nil {
		return err
	}
	// If the autoscalers cannot be read, the pod still gets its defaults, and the policy's status says what was not checked.
	autoscaler, _ := c.autoscalers.find(ctx, request.Workload, request.Pod)
	plan.Admit(request.Pod, plan.DefaultsInput{Policies: request.Policies, LimitRanges: limitRanges, Autoscaler: autoscaler})
	return nil
}
