package crashloop

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/crashloop/plan"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

var conditions = []policy.Condition{
	{Type: v1alpha1.ConditionWorkloadsHealthy, Usual: metav1.ConditionTrue, Message: "No selected workload is crash-looping or unable to start"},
	policy.SharedOutage,
	policy.AdmissionReady,
}

var healthyStates = []v1alpha1.State{v1alpha1.StateHealthy, v1alpha1.StateSuperseded}

// amendReport reports a policy that asks for steering in an install that has no webhook to do it.
func (c *controller) amendReport(_ context.Context, entry *plan.Policy, report *policy.Report) error {
	if entry.Rules.Steers() && c.env.Manager != nil && !c.env.Admission.Served() {
		report.Findings = append(report.Findings, policy.AdmissionUnavailable(
			"This install has no webhook, so a replacement may run on the node where the pod failed: set placement: Anywhere to accept that"))
	}
	return nil
}
