package resources

import (
	"context"
	"log/slog"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// logPlan logs what neither the engine nor the executor can. Giving up on a template and a stuck rollout have no Event,
// so they are logged here as a warning, once. A workload that lacks nothing has no message that would say why it is skipped.
func logPlan(ctx context.Context, before plan.State, p plan.Plan) {
	logger := log.FromContext(ctx)
	for key, outcome := range p.Result.Outcomes {
		switch {
		case outcome.NeedsAttention && !before.NeedsAttention:
			// logr has no warning level.
			slog.New(logr.ToSlogHandler(logger)).WarnContext(ctx, "The workload needs attention",
				"policy", key.String(), "why", text.Message(outcome.Message))
		case outcome.State == v1alpha1.StateComplete && outcome.Message == "" && logger.V(1).Enabled():
			logger.V(1).Info("Skipped the target", "policy", key.String(), "why", "its containers lack none of the policy's defaults")
		}
	}
}
