package v1alpha1

// Programs should read the operator's Events through their fields, because the wording of a message may change.
// An Event about one pod of a workload names that pod in its related field.

// CheckResultAnnotation is set on each Event with the reason Checked. Its value is a CheckResult in JSON.
const CheckResultAnnotation = "shipkeeper.dev/check-result"

// CheckResult is what one policy found on a node or workload that has a new check or retry annotation.
// +kubebuilder:object:generate=false
type CheckResult struct {
	// Kind, Namespace and Name identify the policy.
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`

	// State and Message mean the same as in a TargetStatus.
	State   State  `json:"state"`
	Message string `json:"message,omitempty"`
}
