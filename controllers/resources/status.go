package resources

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

var conditions = []policy.Condition{
	policy.AdmissionReady,
	{Type: v1alpha1.ConditionConflicting, Usual: metav1.ConditionFalse, Message: "No default is left out or undone"},
	{Type: v1alpha1.ConditionMetricsUnavailable, Usual: metav1.ConditionFalse, Message: "The metrics API is not needed, or answers"},
}

var healthyStates = []v1alpha1.State{v1alpha1.StateComplete, v1alpha1.StateDefaulted}

// amendReport adds the sum of the requests that a policy would add, and says so if it needs a webhook that is not served.
func (c *controller) amendReport(_ context.Context, p *plan.Policy, report *policy.Report) error {
	if added := plan.DescribeAmounts(report.Totals); added != "" {
		report.Summary += "; would add requests of " + added
	}
	if plan.WriteTo(p) == v1alpha1.WriteToPods && !c.env.Scope.ReadOnly && !c.env.Admission.Served() {
		report.Findings = append(report.Findings,
			policy.AdmissionUnavailable("This install serves no webhook, so no pod gets defaults: set writeTo: Template"))
	}
	return nil
}
