package taint

import (
	"cmp"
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
	{Type: v1alpha1.ConditionConditionsReported, Usual: metav1.ConditionTrue},
}

var healthyStates = []v1alpha1.State{v1alpha1.StateClear}

// amendReport stalls a policy that names a missing DaemonSet, and points out a condition that no node reports.
func (c *controller) amendReport(ctx context.Context, entry *plan.PolicyEntry, report *policy.Report) (err error) {
	_, report.Stall, err = c.observer.daemonSetsOf(ctx, entry)
	if err = cmp.Or(err, c.observer.awaitFailureCaches(ctx, entry)); err != nil || !entry.Rules.WatchesConditions() {
		return err
	}
	nodes, err := c.env.Cluster.Nodes.List(ctx, "")
	if message := entry.Rules.UnreportedCondition(nodes); message != "" {
		report.Summary = text.Sentences(report.Summary, message)
		report.Findings = append(report.Findings, policy.Finding{
			Condition: v1alpha1.ConditionConditionsReported, Reason: v1alpha1.ReasonConditionNotReported, Message: message,
		})
	}
	return err
}

// logStalledPolicies says why a policy that cannot read what its triggers need skips a node. No outcome of the node says so.
func logStalledPolicies(ctx context.Context, snapshot *policySnapshot, selecting []*plan.PolicyEntry) {
	for key, why := range snapshot.stalled {
		if slices.ContainsFunc(selecting, func(entry *plan.PolicyEntry) bool { return entry.Key == key }) {
			log.FromContext(ctx).V(1).Info("Skipped the target", "policy", key.String(), "why", text.Message("the policy is stalled: "+why))
		}
	}
}
