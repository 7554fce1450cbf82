package taint

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

var conditions = []policy.Condition{
	{Type: v1alpha1.ConditionConflicting, Usual: metav1.ConditionFalse},
	{Type: v1alpha1.ConditionLimited, Usual: metav1.ConditionFalse},
}

var healthyStates = []v1alpha1.State{v1alpha1.StateClear}

// amendReport stalls a policy that names a missing DaemonSet.
func (c *controller) amendReport(ctx context.Context, entry *plan.PolicyEntry, report *policy.Report) (err error) {
	_, report.Stall, err = c.observer.daemonSetsOf(ctx, entry)
	return err
}

// logStalledPolicies says why a policy that cannot read its DaemonSets skips a node. No outcome of the node says so.
func logStalledPolicies(ctx context.Context, snapshot *policySnapshot, selecting []*plan.PolicyEntry) {
	for key, why := range snapshot.stalled {
		if slices.ContainsFunc(selecting, func(entry *plan.PolicyEntry) bool { return entry.Key == key }) {
			log.FromContext(ctx).V(1).Info("Skipped the target", "policy", key.String(), "why", text.Message("the policy is stalled: "+why))
		}
	}
}
