package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Conditions that every policy has.
const (
	// ConditionReady is true when this generation is valid, allowed here and evaluated,
	// and the operator has what it needs. Its message is the one-line summary.
	ConditionReady = "Ready"
	// ConditionReconciling is true while this generation is not evaluated yet.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is true when nothing will happen until a person changes the policy or the install.
	ConditionStalled = "Stalled"
	// ConditionDegraded is true when at least one target needs a person's attention.
	ConditionDegraded = "Degraded"
)

// Conditions that several kinds have.
const (
	// ConditionAdmissionReady is false when pods are not being changed as they are created.
	ConditionAdmissionReady = "AdmissionReady"
	// ConditionConflicting is true when something else wants a different value on a target.
	ConditionConflicting = "Conflicting"
)

// Reasons that several kinds give.
const (
	ReasonEvaluated            = "Evaluated"
	ReasonEvaluating           = "Evaluating"
	ReasonNotEvaluated         = "NotEvaluated"
	ReasonSuspended            = "Suspended"
	ReasonAsExpected           = "AsExpected"
	ReasonInvalidSpec          = "InvalidSpec"
	ReasonNotAdminNamespace    = "NotAdminNamespace"
	ReasonMissingPermission    = "MissingPermission"
	ReasonEvaluationFailed     = "EvaluationFailed"
	ReasonTargetsNeedAttention = "TargetsNeedAttention"
	ReasonAdmissionUnavailable = "AdmissionUnavailable"
	// ReasonChecked is the reason of the Event that answers a check or retry annotation on a workload.
	ReasonChecked = "Checked"
)

// State is what a policy found on one target.
type State string

// States that every kind has.
const (
	// StateWouldChange marks a target that the policy would change if it were not in Preview or suspended.
	StateWouldChange State = "WouldChange"
	// StateSuperseded marks a target on which another policy takes precedence.
	StateSuperseded State = "Superseded"
	// StateOptedOut marks a target that has opted out. It does not count as matched.
	StateOptedOut State = "OptedOut"
	// StateUnsupported marks a target that the policy cannot act on.
	StateUnsupported State = "Unsupported"
	// StateFailed marks a target on which reading or acting failed.
	StateFailed State = "Failed"
)

// StateConflict marks a target on which something else sets a different value.
const StateConflict State = "Conflict"

// MaxStatusTargets is the maximum number of targets that a status lists.
const MaxStatusTargets = 50

// PolicyStatus reports what a policy found and what it did.
type PolicyStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions holds Ready, Reconciling, Stalled, Degraded and the kind's own conditions.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Matched is how many targets the policy selects, not counting those that opted out.
	// +optional
	Matched int32 `json:"matched"`

	// Counts is the exact number of targets in each state.
	// +optional
	Counts map[State]int32 `json:"counts,omitempty"`

	// Targets lists up to 50 targets. Those with problems come first.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Targets []TargetStatus `json:"targets,omitempty"`

	// LastHandledCheck is the last value of the shipkeeper.dev/check annotation that the operator has handled.
	// +optional
	LastHandledCheck string `json:"lastHandledCheck,omitempty"`

	// LastHandledRetry is the last value of the shipkeeper.dev/retry annotation that the operator has handled.
	// +optional
	LastHandledRetry string `json:"lastHandledRetry,omitempty"`

	// Lease is the namespace and name of the operator's Lease. This status is current only while that has a holder.
	// +optional
	Lease string `json:"lease,omitempty"`

	// LastOutage is the last shared outage that the policy's receivers were to be told of.
	// +optional
	LastOutage *HistoryEntry `json:"lastOutage,omitempty"`
}

// TargetStatus is the state of one node or workload.
type TargetStatus struct {
	// Kind is the target's kind.
	Kind string `json:"kind"`

	// Namespace is the target's namespace. It is empty for a node.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Name is the target's name.
	Name string `json:"name"`

	// State is what the policy found.
	State State `json:"state"`

	// Cause says why the target's pods fail. It is empty if they do not, or if the cause is not known.
	// +optional
	Cause Cause `json:"cause,omitempty"`

	// Since is when the target entered this state.
	Since metav1.Time `json:"since"`

	// Message gives the cause and, where there is one, the next step.
	// +optional
	Message string `json:"message,omitempty"`
}
