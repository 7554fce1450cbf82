package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// TaintsAnnotation, on a node, records which taints belong to which policies.
const TaintsAnnotation = "shipkeeper.dev/taints"

// The states of a node under a TaintPolicy, besides StateConflict and the common ones.
const (
	// StateTainted marks a node that carries the policy's taints.
	StateTainted State = "Tainted"
	// StateClear marks a node that does not need the policy's taints now.
	StateClear State = "Clear"
	// StateLimited marks a node that does not get a taint because the policy is over a limit.
	StateLimited State = "Limited"
)

// ConditionLimited is true while at least one node does not get a taint because the policy is over a limit.
const ConditionLimited = "Limited"

// ConditionConditionsReported is false while a trigger names a condition that none of the selected nodes reports.
const ConditionConditionsReported = "ConditionsReported"

// The reasons that a TaintPolicy gives.
const (
	ReasonConditionNotReported = "ConditionNotReported"
	ReasonDaemonSetNotFound    = "DaemonSetNotFound"
	ReasonForeignTaint         = "ForeignTaint"
	ReasonCompetingPolicy      = "CompetingPolicy"
	ReasonMaxNoExecuteNodes    = "MaxNoExecuteNodes"
	ReasonMaxTaintedNodes      = "MaxTaintedNodes"
)

// Lifecycle says for how long a TaintPolicy watches a node.
// +kubebuilder:validation:Enum=Continuous;Startup
type Lifecycle string

// The lifecycles.
const (
	LifecycleContinuous Lifecycle = "Continuous"
	LifecycleStartup    Lifecycle = "Startup"
)

// ExistingTaints says what to do about a taint that someone else set.
// +kubebuilder:validation:Enum=Respect;Adopt
type ExistingTaints string

// The ways to treat someone else's taint.
const (
	ExistingTaintsRespect ExistingTaints = "Respect"
	ExistingTaintsAdopt   ExistingTaints = "Adopt"
)

// DeletionPolicy says what happens to a policy's taints when the policy is deleted.
// +kubebuilder:validation:Enum=Remove;Keep
type DeletionPolicy string

// The deletion policies.
const (
	DeletionPolicyRemove DeletionPolicy = "Remove"
	DeletionPolicyKeep   DeletionPolicy = "Keep"
)

// TaintPolicySpec says which nodes get which taints, and when.
// +kubebuilder:validation:XValidation:rule="has(self.nodes.names) || has(self.nodes.selector)",fieldPath=".nodes",message="give names or a selector; for all nodes, write selector: {}"
// +kubebuilder:validation:XValidation:rule="self.lifecycle != 'Startup' || has(self.when)",fieldPath=".when",message="lifecycle Startup needs a when list that says how long the gate holds"
type TaintPolicySpec struct {
	PolicySpec `json:",inline"`

	// Nodes selects the nodes. Every field given must match.
	// +kubebuilder:default={}
	// +required
	Nodes NodeSelector `json:"nodes"`

	// Taints lists the taints to keep on those nodes.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="list at least one taint, such as {key: example.com/dedicated, effect: NoSchedule}"
	// +listType=map
	// +listMapKey=key
	// +listMapKey=effect
	Taints []Taint `json:"taints"`

	// When lists triggers. The taints are on a node only while at least one trigger is active for it. If omitted, the taints are always
	// on.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="an empty list could mean always or never: list at least one entry, or leave the field out"
	// +listType=atomic
	// +optional
	When []Trigger `json:"when,omitempty"`

	// Until is the time at which the policy ends and its taints are lifted, such as "2027-01-10T06:00:00Z". If omitted, it has no end.
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Until string `json:"until,omitempty"`

	// Lifecycle is Continuous to keep watching a node, or Startup to keep pods off a new node until it is ready for them. With
	// Startup, a taint that has been removed from a node is never added to it again.
	// +kubebuilder:default=Continuous
	// +optional
	Lifecycle Lifecycle `json:"lifecycle,omitempty"`

	// ExistingTaints says what to do if someone else has set a taint with the same key and effect: Respect leaves it unchanged,
	// and Adopt takes it over. A policy with lifecycle Startup always adopts.
	// +kubebuilder:default=Respect
	// +optional
	ExistingTaints ExistingTaints `json:"existingTaints,omitempty"`

	// MaxNoExecuteNodes is a number, or a percentage of all nodes, rounded up. While more nodes than this need a NoExecute taint,
	// counting this policy and all others together, this policy adds one to no further node.
	// +kubebuilder:default="20%"
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 1000000 : self.matches('^(100|[1-9]?[0-9])%$')",message="write a number of nodes such as 3, or a share from 0% to 100%"
	// +optional
	MaxNoExecuteNodes *intstr.IntOrString `json:"maxNoExecuteNodes,omitempty"`

	// MaxTaintedNodes is a number, or a percentage of the selected nodes, rounded up. While more nodes than this need the taints,
	// no further node gets them. If omitted, it is 20% for a policy with podsFailing, and there is no limit otherwise.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 1000000 : self.matches('^(100|[1-9]?[0-9])%$')",message="write a number of nodes such as 3, or a share from 0% to 100%"
	// +optional
	MaxTaintedNodes *intstr.IntOrString `json:"maxTaintedNodes,omitempty"`

	// DeletionPolicy is Remove to remove the taints when the policy is deleted, or Keep to leave them on the nodes without an owner.
	// +kubebuilder:default=Remove
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// NodeSelector matches nodes. Every field given must match.
type NodeSelector struct {
	// Names lists patterns for the node's name, in which * matches any sequence of characters.
	// +optional
	Names Patterns `json:"names,omitempty"`

	// Selector matches the node's labels. {} matches every node.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// Taint is a taint to keep on a node.
type Taint struct {
	// Key is the taint's key. Keys that Kubernetes or an autoscaler manages are refused. Karpenter expects a taint under
	// readiness.k8s.io/ to be removed from a new node, and does not launch another node while it waits.
	// +kubebuilder:validation:XValidation:rule="!self.matches('^(([^/]*[.])?(kubernetes[.]io|k8s[.]io|karpenter[.]sh)/|(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$)') || self.matches('^((node-role|(startup|status)-taint[.]cluster-autoscaler)[.]kubernetes|readiness[.]k8s)[.]io/')",message="Kubernetes or an autoscaler manages this key: use one under a domain of your own, such as example.com/dedicated"
	Key QualifiedName `json:"key"`

	// Value is the taint's value.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')",message="write up to 63 letters, digits, '-', '_' or '.', with a letter or digit at each end"
	// +optional
	Value string `json:"value,omitempty"`

	// Effect is NoSchedule, PreferNoSchedule or NoExecute. NoExecute evicts pods regardless of their PodDisruptionBudgets.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect corev1.TaintEffect `json:"effect"`
}

// Trigger describes a state of a node in which the node needs the taints.
// +kubebuilder:validation:XValidation:rule="[has(self.condition), has(self.daemonSetNotReady), has(self.podsFailing), has(self.window)].exists_one(given, given)",message="give one of condition, daemonSetNotReady, podsFailing and window; for several, write an entry for each"
// +kubebuilder:validation:XValidation:rule="!has(self.__for__) || !has(self.podsFailing) && !has(self.window)",message="for does not apply to podsFailing or window, which have times of their own"
type Trigger struct {
	// Condition is active while a condition of the node has one of the given statuses.
	// +optional
	Condition *ConditionTrigger `json:"condition,omitempty"`

	// DaemonSetNotReady is active while a DaemonSet that should run on the node has no ready pod there.
	// +optional
	DaemonSetNotReady *DaemonSetReference `json:"daemonSetNotReady,omitempty"`

	// PodsFailing is active for a node on which several workloads have failed although they run well on other nodes. A policy with
	// this trigger may not have a NoExecute taint.
	// +optional
	PodsFailing *PodsFailingTrigger `json:"podsFailing,omitempty"`

	// Window is active during a recurring period.
	// +optional
	Window *Window `json:"window,omitempty"`

	// For is how long the trigger must stay active before the taints are added, and how long it must stay inactive before they are
	// removed.
	// +optional
	For Duration `json:"for,omitempty"`
}

// PodsFailingTrigger says how many workloads must fail on a node, and for how long that node is then tainted.
type PodsFailingTrigger struct {
	// NamespaceSelector selects the namespaces whose workloads count. Whoever can create pods there can make a node look bad.
	// {} selects all namespaces but kube-* and openshift-*, which never count.
	NamespaceSelector metav1.LabelSelector `json:"namespaceSelector"`

	// Workloads is how many workloads must have failed on the node with the cause BadNode. Pods that chose their node do not count.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Workloads int32 `json:"workloads,omitempty"`

	// Within is how recent a failure must be to count, at most 24h.
	// +kubebuilder:default="15m"
	// +optional
	Within Duration `json:"within,omitempty"`

	// RetestAfter is how long the taints stay before they are lifted to let the node prove itself. It doubles each time that they
	// come back.
	// +kubebuilder:default="30m"
	// +optional
	RetestAfter Duration `json:"retestAfter,omitempty"`
}

// ConditionTrigger matches a node condition.
type ConditionTrigger struct {
	// Type is the condition's type, such as KernelDeadlock.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=316
	Type string `json:"type"`

	// Statuses lists "True", "False" or "Unknown", in quotes. A condition that the node lacks is Unknown.
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:items:Enum="True";"False";"Unknown"
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="list at least one of \"True\", \"False\" and \"Unknown\""
	// +listType=set
	Statuses []corev1.ConditionStatus `json:"statuses"`
}

// DaemonSetReference names a DaemonSet.
type DaemonSetReference struct {
	// Namespace is the DaemonSet's namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// Name is the DaemonSet's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// TaintPolicy keeps taints on nodes. It takes effect only in an admin namespace.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=tp,categories=shipkeeper
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Matched",type=integer,JSONPath=`.status.matched`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type TaintPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the policy's settings.
	// +required
	Spec TaintPolicySpec `json:"spec"`

	// Status reports what the policy found and what it did.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status PolicyStatus `json:"status,omitzero"`
}

// TaintPolicyList is a list of TaintPolicy.
// +kubebuilder:object:root=true
type TaintPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TaintPolicy `json:"items"`
}

// PolicyKind implements Policy.
func (*TaintPolicy) PolicyKind() string { return KindTaintPolicy }

// CommonSpec implements Policy.
func (p *TaintPolicy) CommonSpec() *PolicySpec { return &p.Spec.PolicySpec }

// CommonStatus implements Policy.
func (p *TaintPolicy) CommonStatus() *PolicyStatus { return &p.Status }
