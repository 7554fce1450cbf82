package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// HistoryAnnotation holds a node's History as JSON. A workload's is in its WorkloadRecord.
const HistoryAnnotation = "shipkeeper.dev/history"

// History lists the last 20 actions on one node or workload, the oldest first.
// +kubebuilder:validation:MaxItems=20
// +listType=atomic
type History []HistoryEntry

// The actions in a history. An entry with the result Noticed has the reason of its Event in place of one of these.
const (
	ActionDeliverImage  = "DeliverImage"
	ActionRollBackImage = "RollBackImage"
	ActionRecoverPods   = "RecoverPods"
	ActionReplacePod    = "ReplacePod"
	ActionWriteDefaults = "WriteDefaults"
	ActionAddTaint      = "AddTaint"
	ActionLiftTaint     = "LiftTaint"
)

// The causes of actions that no failing pod led to.
const (
	CauseTagMoved        Cause = "TagMoved"
	CauseWrongBuild      Cause = "WrongBuild"
	CauseDefaultsMissing Cause = "DefaultsMissing"
	CauseNodeSelected    Cause = "NodeSelected"
	CauseTriggerHolds    Cause = "TriggerHolds"
	CauseTaintRemoved    Cause = "TaintRemoved"
	CauseNoLongerWanted  Cause = "NoLongerWanted"
)

// Result says what came of an action.
// +kubebuilder:validation:MaxLength=32
type Result string

// The results.
const (
	ResultInProgress Result = "InProgress"
	ResultSucceeded  Result = "Succeeded"
	ResultFailed     Result = "Failed"
	// ResultInterrupted marks an action that ended with no result, as when a newer one took its place.
	ResultInterrupted Result = "Interrupted"
	// ResultUnknown marks a write whose answer the operator did not see.
	ResultUnknown Result = "Unknown"
	// ResultNoticed marks something that the operator found, and did not do.
	ResultNoticed Result = "Noticed"
)

// HistoryEntry is one action, from its beginning to its result.
type HistoryEntry struct {
	// Time is when the action began. No two entries of a history have the same.
	Time metav1.MicroTime `json:"time"`

	// Ended is when the result was found, if that was later.
	// +optional
	Ended *metav1.MicroTime `json:"ended,omitempty"`

	// Kind is the policy's kind.
	// +kubebuilder:validation:MaxLength=64
	Kind string `json:"kind"`

	// Policy is the policy's namespace and name.
	// +kubebuilder:validation:MaxLength=320
	// +optional
	Policy string `json:"policy,omitempty"`

	// Action says what was done.
	// +kubebuilder:validation:MaxLength=64
	Action string `json:"action"`

	// Cause says why it was done or, if it failed for a known cause, why it failed.
	// +optional
	Cause Cause `json:"cause,omitempty"`

	// Result says what came of it.
	Result Result `json:"result"`

	// Warning is true if a person should know of it.
	// +optional
	Warning bool `json:"warning,omitempty"`

	// Builds lists the images that the action changed.
	// +kubebuilder:validation:MaxItems=4
	// +listType=atomic
	// +optional
	Builds []BuildChange `json:"builds,omitempty"`

	// Messages describes the action's first step and its last ones.
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:items:MaxLength=512
	// +listType=atomic
	// +optional
	Messages []string `json:"messages,omitempty"`

	// Unsent names the Secret of each receiver that is still to be told.
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	Unsent []string `json:"unsent,omitempty"`

	// Firing names the Secret of each Alertmanager that has this as an alert, which is still to be resolved.
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	Firing []string `json:"firing,omitempty"`
}

// BuildChange is a move from one build of an image to another. A build is written as repository:tag@digest.
type BuildChange struct {
	// From is empty if the earlier build is not known.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	From string `json:"from,omitempty"`

	// To is empty if a rollback returns to a build that is not known.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	To string `json:"to,omitempty"`
}
