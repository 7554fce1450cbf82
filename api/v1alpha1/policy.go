package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Annotations that users set.
const (
	// IgnoreKey, as a label or an annotation, opts a node, workload or pod out.
	// Its value is "true" or a comma-separated list of kinds.
	IgnoreKey = "shipkeeper.dev/ignore"
	// CheckAnnotation makes the operator evaluate a policy or a workload at once, each time that it is set to a new value.
	CheckAnnotation = "shipkeeper.dev/check"
	// RetryAnnotation acts like CheckAnnotation, and also clears attempt counts and blocked digests.
	RetryAnnotation = "shipkeeper.dev/retry"
)

// Policy is any of the four policy kinds.
// +kubebuilder:object:generate=false
type Policy interface {
	metav1.Object
	runtime.Object
	// PolicyKind is the kind's name. It may be called on a nil pointer.
	PolicyKind() string
	CommonSpec() *PolicySpec
	CommonStatus() *PolicyStatus
}

// WorkloadPolicy is a policy whose targets are workloads.
// +kubebuilder:object:generate=false
type WorkloadPolicy interface {
	Policy
	Scope() *WorkloadScope
}

// Mode says whether a policy acts or only reports.
// +kubebuilder:validation:Enum=Enforce;Preview
type Mode string

// The modes.
const (
	ModeEnforce Mode = "Enforce"
	ModePreview Mode = "Preview"
)

// WriteTo says where a policy writes its changes.
// +kubebuilder:validation:Enum=Pods;Template
type WriteTo string

// The places that a policy can write to.
const (
	WriteToPods     WriteTo = "Pods"
	WriteToTemplate WriteTo = "Template"
)

// PolicySpec holds the fields that every policy has.
type PolicySpec struct {
	// Mode is Enforce to act, or Preview to report what Enforce would do and change nothing.
	// +kubebuilder:default=Enforce
	// +optional
	Mode Mode `json:"mode,omitempty"`

	// Suspend stops the policy from acting. It keeps its targets, and undoes nothing.
	// +kubebuilder:default=false
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Priority decides between policies that select the same target. A mandatory policy wins first, then one in the target's own
	// namespace, then the one with the higher priority, then the older one, and then the first by name.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=-2147483648
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Priority int32 `json:"priority,omitempty"`

	// Mandatory makes the policy win over the target's own policies, and over shipkeeper.dev/ignore. It is allowed only for a
	// policy in an admin namespace.
	// +optional
	Mandatory bool `json:"mandatory,omitempty"`

	// Notify lists the receivers that are told what the policy does.
	// +optional
	Notify *Receivers `json:"notify,omitempty"`
}

// WorkloadScope selects the workloads that a policy applies to.
type WorkloadScope struct {
	// NamespaceSelector selects namespaces by label. It is allowed only for a policy in an admin namespace, and it never selects
	// kube-* or openshift-*. If omitted, the policy applies to its own namespace.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`

	// Workloads limits the policy to the workloads that match every field given. If omitted, the policy applies to all workloads.
	// +optional
	Workloads *WorkloadSelector `json:"workloads,omitempty"`
}

// WorkloadSelector matches workloads. Every field given must match.
type WorkloadSelector struct {
	// Kinds lists workload kinds as Kind or Kind.group, for example Deployment or Rollout.argoproj.io.
	// +optional
	Kinds Kinds `json:"kinds,omitempty"`

	// Names lists patterns for the workload's name, in which * matches any sequence of characters.
	// +optional
	Names Patterns `json:"names,omitempty"`

	// ExcludeNames lists patterns for the names of workloads to exclude.
	// +optional
	ExcludeNames Patterns `json:"excludeNames,omitempty"`

	// PodSelector matches the labels of the workload's pods.
	// +optional
	PodSelector *metav1.LabelSelector `json:"podSelector,omitempty"`

	// OptOutLabel is a label key. The policy skips a workload or pod that has this label, whatever its value.
	// +optional
	OptOutLabel QualifiedName `json:"optOutLabel,omitempty"`
}
