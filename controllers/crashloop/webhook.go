package crashloop

import (
	"context"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// admit steers the pods that a workload creates while one of its pods is being replaced.
func (c *controller) admit(ctx context.Context, created engine.NewPod[*v1alpha1.CrashLoopPolicy, *plan.Rules]) error {
	w, winner := created.Workload, created.Policies.Winner(nil)
	if winner == nil || !winner.Acts() || !winner.Rules.Steers() || w.GroupKind() == workload.Pod {
		return nil
	}
	stored, err := c.env.Records.Get(ctx, w)
	if err != nil {
		return err
	}
	if plan.NeedsLiveRecord(stored.Spec.CrashLoop, w.Pods, winner.Rules, c.env.Clock.Now()) {
		if stored, err = c.env.Records.GetLive(ctx, w); err != nil {
			return err
		}
	}
	plan.Admit(created.Pod, stored.Spec.CrashLoop)
	return nil
}
