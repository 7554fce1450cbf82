package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// DefaultedAnnotation, on a pod or a pod template, says which values were defaulted and by which policy.
const DefaultedAnnotation = "shipkeeper.dev/defaulted"

// The states of a workload under a ResourceDefaultPolicy, besides StateConflict and the common ones.
const (
	// StateComplete marks a workload that needs no default.
	StateComplete State = "Complete"
	// StateDefaulted marks a workload whose pods get the defaults.
	StateDefaulted State = "Defaulted"
	// StateAwaitingRestart marks a workload with running pods that lack the defaults.
	StateAwaitingRestart State = "AwaitingRestart"
	// StateQueued marks a workload whose template is not written yet, because of a cap, a freeze or an image's rollout.
	StateQueued State = "Queued"
)

// The reasons that a ResourceDefaultPolicy gives.
const (
	ReasonDefaultLeftOut    = "DefaultLeftOut"
	ReasonPatchUndone       = "PatchUndone"
	ReasonPodsDefaulted     = "PodsDefaulted"
	ReasonTemplateDefaulted = "TemplateDefaulted"
	// ReasonDefaultLimitTooLow is the reason of the Event about a container that was OOM-killed at a default limit.
	ReasonDefaultLimitTooLow = "DefaultLimitTooLow"
)

// ConditionMetricsUnavailable is true when a ResourceDefaultPolicy needs a workload's use of CPU or memory, and cannot read it.
const ConditionMetricsUnavailable = "MetricsUnavailable"

// The reasons of ConditionMetricsUnavailable, besides ReasonMissingPermission.
const (
	ReasonNoMetricsAPI     = "NoMetricsAPI"
	ReasonMetricsAPIFailed = "MetricsAPIFailed"
	ReasonNoPodMetrics     = "NoPodMetrics"
)

// ResourceDefaultPolicySpec says which containers get which defaults.
type ResourceDefaultPolicySpec struct {
	PolicySpec    `json:",inline"`
	WorkloadScope `json:",inline"`

	// Containers lists the rules. Only the first rule whose names match a container applies to it. Init containers and sidecars
	// are included.
	// ---
	// The CEL cost budget allows few rules before Kubernetes 1.34, which ignores a quantity's maxLength.
	// +kubebuilder:validation:MaxItems=15
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="list at least one rule, such as {requests: {cpu: 100m, memory: 128Mi}}"
	// +listType=atomic
	Containers []ContainerDefaults `json:"containers"`

	// WriteTo is Pods to fill values in as each pod is created, with no rollout and no drift from Git,
	// or Template to write them into the workload's pod template.
	// +kubebuilder:default=Pods
	// +optional
	WriteTo WriteTo `json:"writeTo,omitempty"`

	// MaxConcurrent is how many rollouts the policy runs at the same time. It applies only to writeTo: Template.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxConcurrent int32 `json:"maxConcurrent,omitempty"`
}

// ContainerDefaults holds the defaults for some containers. A rule with no values exempts its containers.
// +kubebuilder:validation:XValidation:rule="!has(self.requests) || !has(self.limits) || !has(self.requests.cpu) || !has(self.limits.cpu) || !(type(self.requests.cpu) == int ? quantity('0').add(int(self.requests.cpu)) : quantity(self.requests.cpu)).isGreaterThan(type(self.limits.cpu) == int ? quantity('0').add(int(self.limits.cpu)) : quantity(self.limits.cpu))",message="the cpu request is above its limit: lower the request or raise the limit"
// +kubebuilder:validation:XValidation:rule="!has(self.requests) || !has(self.limits) || !has(self.requests.memory) || !has(self.limits.memory) || !(type(self.requests.memory) == int ? quantity('0').add(int(self.requests.memory)) : quantity(self.requests.memory)).isGreaterThan(type(self.limits.memory) == int ? quantity('0').add(int(self.limits.memory)) : quantity(self.limits.memory))",message="the memory request is above its limit: lower the request or raise the limit"
// +kubebuilder:validation:XValidation:rule="!has(self.requests) || !has(self.limits) || !has(self.requests.ephemeral__dash__storage) || !has(self.limits.ephemeral__dash__storage) || !(type(self.requests.ephemeral__dash__storage) == int ? quantity('0').add(int(self.requests.ephemeral__dash__storage)) : quantity(self.requests.ephemeral__dash__storage)).isGreaterThan(type(self.limits.ephemeral__dash__storage) == int ? quantity('0').add(int(self.limits.ephemeral__dash__storage)) : quantity(self.limits.ephemeral__dash__storage))",message="the ephemeral-storage request is above its limit: lower the request or raise the limit"
type ContainerDefaults struct {
	// Names lists patterns for the container's name. If omitted, any container matches.
	// +optional
	Names Patterns `json:"names,omitempty"`

	// Requests holds the default requests. A container gets one if it has neither a request nor a limit for that resource.
	// +optional
	Requests *Resources `json:"requests,omitempty"`

	// Limits holds the default limits. A container gets one if it has no limit for that resource, unless its request is higher
	// than the default, or its running pods use more memory than that.
	// +optional
	Limits *Resources `json:"limits,omitempty"`

	// Measured takes the default requests from each container's own use over the last week, plus 15%: the 90th percentile of CPU
	// and the peak of memory. A default limit rises in proportion. It needs the metrics API and writeTo: Pods.
	// +optional
	Measured *Measured `json:"measured,omitempty"`
}

// Measured says which default requests follow a container's use, and within which bounds.
type Measured struct {
	// Min holds the lowest requests that measuring may give.
	// +optional
	Min *MeasuredResources `json:"min,omitempty"`

	// Max holds the highest requests that measuring may give. Only a resource that is named here is measured.
	// +kubebuilder:validation:XValidation:rule="has(self.cpu) || has(self.memory)",message="name cpu, memory or both, as in {cpu: 2, memory: 4Gi}"
	// +required
	Max MeasuredResources `json:"max"`

	// After is how long a container must have been measured. Until then it gets the fixed defaults.
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') || duration(self) <= duration('168h')",message="only the last week is kept: write at most 168h"
	// +optional
	After Duration `json:"after,omitempty"`
}

// MeasuredResources holds an amount for each resource that can be measured.
type MeasuredResources struct {
	// CPU is in cores, such as 2 or 100m.
	// +optional
	CPU Quantity `json:"cpu,omitempty"`

	// Memory is in bytes, such as 128Mi.
	// +kubebuilder:validation:XValidation:rule="type(self) in [int] || !self.endsWith('m')",message="m means thousandths of a byte: write Mi, as in 128Mi"
	// +optional
	Memory Quantity `json:"memory,omitempty"`
}

// Resources holds an amount for each resource that can be defaulted.
type Resources struct {
	// CPU is in cores, such as 2 or 100m.
	// +optional
	CPU Quantity `json:"cpu,omitempty"`

	// Memory is in bytes, such as 128Mi.
	// +kubebuilder:validation:XValidation:rule="type(self) in [int] || !self.endsWith('m')",message="m means thousandths of a byte: write Mi, as in 128Mi"
	// +optional
	Memory Quantity `json:"memory,omitempty"`

	// EphemeralStorage is in bytes, such as 1Gi.
	// +kubebuilder:validation:XValidation:rule="type(self) in [int] || !self.endsWith('m')",message="m means thousandths of a byte: write Mi, as in 128Mi"
	// +optional
	EphemeralStorage Quantity `json:"ephemeral-storage,omitempty"`
}

// ResourceDefaultPolicy gives containers the requests and limits that their authors left out.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rdp,categories=shipkeeper
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Matched",type=integer,JSONPath=`.status.matched`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ResourceDefaultPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the policy's settings.
	// +required
	Spec ResourceDefaultPolicySpec `json:"spec"`

	// Status reports what the policy found and what it did.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status PolicyStatus `json:"status,omitzero"`
}

// ResourceDefaultPolicyList is a list of ResourceDefaultPolicy.
// +kubebuilder:object:root=true
type ResourceDefaultPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceDefaultPolicy `json:"items"`
}

// PolicyKind implements Policy.
func (*ResourceDefaultPolicy) PolicyKind() string { return KindResourceDefaultPolicy }

// CommonSpec implements Policy.
func (p *ResourceDefaultPolicy) CommonSpec() *PolicySpec { return &p.Spec.PolicySpec }

// CommonStatus implements Policy.
func (p *ResourceDefaultPolicy) CommonStatus() *PolicyStatus { return &p.Status }

// Scope implements WorkloadPolicy.
func (p *ResourceDefaultPolicy) Scope() *WorkloadScope { return &p.Spec.WorkloadScope }
