package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The states of a workload under a CrashLoopPolicy, besides the common ones.
const (
	StateHealthy     State = "Healthy"
	StateNotStarting State = "NotStarting"
	StateLooping     State = "Looping"
	StateRemediating State = "Remediating"
	StateRecovered   State = "Recovered"
	StateBlocked     State = "Blocked"
	StateGaveUp      State = "GaveUp"
)

// ConditionWorkloadsHealthy is true while no selected workload has a pod that is crash-looping or cannot start.
const ConditionWorkloadsHealthy = "WorkloadsHealthy"

// The reasons of the WorkloadsHealthy condition when it is false.
const (
	ReasonCrashLooping = "CrashLooping"
	ReasonNotStarting  = "NotStarting"
)

// Removal is how a crash-looping pod is removed.
// +kubebuilder:validation:Enum=Evict;Delete
type Removal string

// The ways to remove a pod.
const (
	RemovalEvict  Removal = "Evict"
	RemovalDelete Removal = "Delete"
)

// Placement is where a removed pod's replacement may run.
// +kubebuilder:validation:Enum=AnotherNode;Anywhere
type Placement string

// The placements.
const (
	PlacementAnotherNode Placement = "AnotherNode"
	PlacementAnywhere    Placement = "Anywhere"
)

// CrashLoopPolicySpec says what counts as a crash loop, and how to remediate one.
type CrashLoopPolicySpec struct {
	PolicySpec    `json:",inline"`
	WorkloadScope `json:",inline"`

	// Containers lists name patterns for the containers whose restarts are counted. If omitted, all containers are counted,
	// including init containers and sidecars.
	// +optional
	Containers Patterns `json:"containers,omitempty"`

	// RestartThreshold is the number of restarts at which a container counts as crash-looping. Only restarts since the container
	// last ran for stableAfter are counted.
	// +kubebuilder:default=5
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	RestartThreshold int32 `json:"restartThreshold,omitempty"`

	// StableAfter is how long a container must run before its earlier restarts no longer count.
	// +kubebuilder:default="10m"
	// +optional
	StableAfter Duration `json:"stableAfter,omitempty"`

	// Removal is Evict to respect PodDisruptionBudgets, or Delete to ignore them.
	// +kubebuilder:default=Evict
	// +optional
	Removal Removal `json:"removal,omitempty"`

	// Placement is AnotherNode to keep the replacement pod off the nodes where the pod failed, or Anywhere to allow any node.
	// +kubebuilder:default=AnotherNode
	// +optional
	Placement Placement `json:"placement,omitempty"`

	// Secrets says how to renew the pod's Secrets before the pod is replaced. If omitted, Secrets are not changed.
	// +optional
	Secrets *SecretRenewal `json:"secrets,omitempty"`

	// MaxAttempts is how many attempts may fail before the policy gives up and leaves the pod for a person to debug.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	MaxAttempts int32 `json:"maxAttempts,omitempty"`

	// Backoff is how long to wait after an attempt. It doubles with each failed attempt.
	// +kubebuilder:default="1m"
	// +optional
	Backoff Duration `json:"backoff,omitempty"`

	// MaxConcurrent is how many workloads the policy remediates at the same time.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxConcurrent int32 `json:"maxConcurrent,omitempty"`

	// ExtraOwnerKinds lists custom controllers, as Kind.group, that are trusted to replace a removed pod.
	// +optional
	ExtraOwnerKinds Kinds `json:"extraOwnerKinds,omitempty"`

	// Memory lets the replacement of an OOM-killed pod have a higher memory limit. The workload's template is not changed. If
	// omitted, no limit is raised.
	// +optional
	Memory *MemoryRaise `json:"memory,omitempty"`

	// MoveStuckAfter is how long a pod may fail to start on its node, while the same revision runs on another node, before it is
	// moved. If omitted, such a pod is only reported.
	// +optional
	MoveStuckAfter Duration `json:"moveStuckAfter,omitempty"`

	// LogLines is how many of a failing container's last log lines are saved before its pod is removed. They stay in the
	// workload's namespace, where kubectl shipkeeper why shows them. 0 saves none.
	// +kubebuilder:default=20
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=200
	// +optional
	LogLines *int32 `json:"logLines,omitempty"`
}

// MemoryRaise says how the memory limit of an OOM-killed container is raised.
type MemoryRaise struct {
	// Increase is how much the limit grows each time, from 10% to 400%.
	// +kubebuilder:default="50%"
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:XValidation:rule="self.matches('^([1-9][0-9]|[1-3][0-9][0-9]|400)%$')",message="write a share from 10% to 400%"
	// +optional
	Increase string `json:"increase,omitempty"`

	// Max is the highest limit that a container is given.
	Max Quantity `json:"max"`
}

// SecretRenewal says how a crash-looping pod's Secrets are renewed.
type SecretRenewal struct {
	// Refresh asks each Secret's provider to sync it again, before any Secret is recreated.
	// +optional
	Refresh bool `json:"refresh,omitempty"`

	// Recreate selects the Secrets that may be deleted, so that their provider creates them again.
	// +optional
	Recreate *SecretRecreation `json:"recreate,omitempty"`

	// Timeout is how long to wait for a provider to sync or recreate a Secret.
	// +kubebuilder:default="1m"
	// +optional
	Timeout Duration `json:"timeout,omitempty"`
}

// SecretRecreation selects the Secrets that may be deleted.
type SecretRecreation struct {
	// Selector matches the labels of the Secrets that may be deleted. It must not be empty.
	// +kubebuilder:validation:XValidation:rule="(has(self.matchLabels) && size(self.matchLabels) > 0) || (has(self.matchExpressions) && size(self.matchExpressions) > 0)",message="an empty selector would allow every Secret to be deleted: write one such as matchLabels: {refreshable: \"true\"}"
	Selector metav1.LabelSelector `json:"selector"`
}

// CrashLoopPolicy gets crash-looping pods running again. It can renew their Secrets, replace them, and move them to another node.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=clp,categories=shipkeeper
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Matched",type=integer,JSONPath=`.status.matched`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CrashLoopPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the policy's settings.
	// +kubebuilder:default={}
	// +optional
	Spec CrashLoopPolicySpec `json:"spec"`

	// Status reports what the policy found and what it did.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status PolicyStatus `json:"status,omitzero"`
}

// CrashLoopPolicyList is a list of CrashLoopPolicy.
// +kubebuilder:object:root=true
type CrashLoopPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CrashLoopPolicy `json:"items"`
}

// PolicyKind implements Policy.
func (*CrashLoopPolicy) PolicyKind() string { return KindCrashLoopPolicy }

// CommonSpec implements Policy.
func (p *CrashLoopPolicy) CommonSpec() *PolicySpec { return &p.Spec.PolicySpec }

// CommonStatus implements Policy.
func (p *CrashLoopPolicy) CommonStatus() *PolicyStatus { return &p.Status }

// Scope implements WorkloadPolicy.
func (p *CrashLoopPolicy) Scope() *WorkloadScope { return &p.Spec.WorkloadScope }
