package image

import (
	"context"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
)

// admit reads only caches. The pin comes with the pod, so a delivery never waits for a record to reach every replica.
func (c *controller) admit(ctx context.Context, request engine.NewPod[*v1alpha1.ImageWatch, plan.Rules]) error {
	if request.Workload.TemplateOwner().Unwritable() != "" {
		return nil
	}
	// The pin applies even if the record cannot be read. Reconciliation reports that.
	var images *v1alpha1.ImageRecord
	if stored, err := c.env.Records.Get(ctx, request.Workload); err == nil {
		images = stored.Spec.Images
	}
	return plan.Admit(request.Pod, request.Workload, request.Policies, images)
}
