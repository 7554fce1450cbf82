package engine

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// logOutcomes says at the debug level what each policy made of a target, and why a policy skipped it.
func logOutcomes[P policy.Object, R any](ctx context.Context, match policy.Match[P, R], result policy.TargetResult) {
	logger := log.FromContext(ctx).V(1)
	if !logger.Enabled() {
		return
	}
	for _, unselected := range match.Unselected {
		logger.Info("Skipped the target", "policy", unselected.Entry.Key.String(), "why", text.Message(unselected.Why))
	}
	for _, entry := range match.Ranked {
		outcome := result.Outcomes[entry.Key]
		if why := whySkipped(entry, outcome); why != "" {
			logger.Info("Skipped the target", "policy", entry.Key.String(), "why", text.Message(why))
		} else {
			logger.Info("Reconciled the target", "policy", entry.Key.String(), "state", outcome.State, "why", text.Message(outcome.Message))
		}
	}
}

// whySkipped says why a policy that selects a target does nothing to it, or returns "".
func whySkipped[P policy.Object, R any](entry *policy.Entry[P, R], outcome policy.Outcome) string {
	switch {
	case entry.Stall != nil:
		return "the policy is stalled: " + entry.Stall.Message
	case entry.Policy.CommonSpec().Suspend:
		return "the policy is suspended"
	case entry.Preview():
		return "the policy is in Preview"
	case outcome.State == v1alpha1.StateSuperseded || outcome.State == v1alpha1.StateUnsupported:
		return outcome.Message
	case outcome.State == "" && !outcome.Pending:
		return "none of the policy's rules concerns the target"
	}
	return ""
}
