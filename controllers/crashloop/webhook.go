package crashloop

import (
	"context"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// admit steers the pods that a workload creates while one of its pods is being replaced, and gives them raised memory limits.
func (c *controller) admit(ctx context.Context, created engine.NewPod[*v1alpha1.CrashLoopPolicy, *plan.Rules]) error {
	w, winner := created.Workload, created.Policies.Winner(nil)
	if winner == nil || !winner.Acts() || !winner.Rules.Steers() && !winner.Rules.RaisesMemory() || w.GroupKind() == workload.Pod {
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
	if winner.Rules.Steers() {
		plan.Admit(created.Pod, stored.Spec.CrashLoop)
	}
	plan.RaiseMemory(created.Pod, w, stored.Spec.CrashLoop, winner.Rules)
	return nil
}
