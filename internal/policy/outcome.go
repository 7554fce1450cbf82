package policy

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

// TargetResult is what came of reconciling one target.
type TargetResult struct {
	// Outcomes holds one entry for each policy. A policy that has none does not count the target as matched.
	Outcomes map[types.NamespacedName]Outcome
	// RequeueAfter, if positive, is how long until the plan changes even if nothing in the cluster does.
	RequeueAfter time.Duration
}

// Set gives a policy its outcome.
func (r *TargetResult) Set(key types.NamespacedName, outcome Outcome) {
	if r.Outcomes == nil {
		r.Outcomes = map[types.NamespacedName]Outcome{}
	}
	r.Outcomes[key] = outcome
}

// RequeueBy asks for the target to be reconciled again no later than the given time. A zero time is ignored.
func (r *TargetResult) RequeueBy(now, at time.Time) {
	if after := max(at.Sub(now), time.Millisecond); !at.IsZero() && (r.RequeueAfter == 0 || after < r.RequeueAfter) {
		r.RequeueAfter = after
	}
}

// Outcome is what one policy found on one target. It must change only when the cluster does, or status would be written for
// ever. A message therefore gives a time of day, never a countdown.
type Outcome struct {
	State   v1alpha1.State
	Message string
	// Cause is set if the target's pods fail for a known reason.
	Cause v1alpha1.Cause
	// Failure is set while the target's containers crash. The engine finds shared outages from it.
	Failure *diagnosis.Failure
	// NeedsAttention turns Degraded true.
	NeedsAttention bool
	// Pending says that the kind is waiting for an answer, such as a registry's, and will queue the target when it comes.
	// Until then, a new generation or a check does not count as evaluated.
	Pending bool
	// Hint is advice that only the plugin works out and shows. HintPending is true while it waits for an answer.
	Hint        string
	HintPending bool
	Findings    []Finding
	// SupersededBy lists the policies that take precedence over this one, on the whole target or on a part of it.
	SupersededBy []types.NamespacedName
	// Amounts are summed over the targets, in Report.Totals.
	Amounts corev1.ResourceList
}

// Superseded is the outcome of a policy that loses a whole target to a stronger one.
func Superseded[P v1alpha1.Policy, R any](winner *Entry[P, R]) Outcome {
	return Outcome{State: v1alpha1.StateSuperseded, Message: winner.String() + " takes precedence", SupersededBy: []types.NamespacedName{winner.Key}}
}

// Finding changes one of the kind's conditions from its usual status to the opposite.
type Finding struct {
	Condition string
	Reason    string
	// Message is shown after the target's name. If empty, the outcome's message is.
	Message string
}

// Condition describes one of a kind's own conditions, with the status and message that it has while there is no Finding.
type Condition struct {
	Type    string
	Usual   metav1.ConditionStatus
	Message string
}

// AdmissionReady is the condition of the kinds that change pods as they are created.
var AdmissionReady = Condition{
	Type: v1alpha1.ConditionAdmissionReady, Usual: metav1.ConditionTrue, Message: "No pod is known to have missed admission",
}

// SharedOutage is the condition of the kinds that set Outcome.Failure. The engine gives it its finding.
var SharedOutage = Condition{Type: v1alpha1.ConditionSharedOutage, Usual: metav1.ConditionFalse}

// AdmissionUnavailable is the finding that a pod was not changed, or would not be.
func AdmissionUnavailable(message string) Finding {
	return Finding{Condition: v1alpha1.ConditionAdmissionReady, Reason: v1alpha1.ReasonAdmissionUnavailable, Message: message}
}

// Report is what is known of a policy as a whole.
type Report struct {
	Stall *Stall
	// Findings come before those of the targets.
	Findings []Finding
	// Summary is the message of Ready.
	Summary string
	// Totals is the sum of the outcomes' Amounts.
	Totals corev1.ResourceList
}
