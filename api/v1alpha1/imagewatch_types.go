package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The annotations that an ImageWatch writes on a pod template.
const (
	// ImagesAnnotation is the pin: a JSON object from each image as written to its tag@digest.
	ImagesAnnotation = "shipkeeper.dev/images"
	// RewrittenAnnotation tells the digests that were written into image fields from those that an author pinned.
	// It is a JSON object from each container's name to its image before and after.
	RewrittenAnnotation = "shipkeeper.dev/rewritten-images"
	// DefaultRestartAnnotation holds the time of the last delivery, unless the policy names another key.
	DefaultRestartAnnotation = "shipkeeper.dev/restarted-at"
)

// PinLabelPrefix starts the labels that repeat a template's pins. A manifest with an empty annotations key
// removes every annotation when it is applied, and leaves the labels.
const PinLabelPrefix = "pin.shipkeeper.dev/"

// NodeCopyAnnotation lists the containers of a pod that were told to use their node's copy of a build,
// because the registry no longer has it.
const NodeCopyAnnotation = "shipkeeper.dev/from-node-copy"

// The states of a workload under an ImageWatch, besides the common ones.
const (
	StateCurrent       State = "Current"
	StateWaiting       State = "Waiting"
	StateUpdating      State = "Updating"
	StateRolledBack    State = "RolledBack"
	StateReverted      State = "Reverted"
	StateNotDelivered  State = "NotDelivered"
	StatePaused        State = "Paused"
	StatePinned        State = "Pinned"
	StateRegistryError State = "RegistryError"
)

// The conditions of an ImageWatch, besides ConditionAdmissionReady and the common ones.
const (
	ConditionUpToDate            = "UpToDate"
	ConditionRegistriesReachable = "RegistriesReachable"
)

// The reasons of an ImageWatch's Events.
const (
	ReasonDelivering     = "Delivering"
	ReasonDelivered      = "Delivered"
	ReasonNotDelivered   = "NotDelivered"
	ReasonRolloutFailed  = "RolloutFailed"
	ReasonRolledBack     = "RolledBack"
	ReasonRollbackFailed = "RollbackFailed"
	ReasonReverted       = "Reverted"
	ReasonPinDropped     = "PinDropped"
	ReasonPodReplaced    = "PodReplaced"
	ReasonNotFollowed    = "NotFollowed"
)

// RollbackPolicy says whether a bad image is taken back.
// +kubebuilder:validation:Enum=Automatic;Never
type RollbackPolicy string

// The rollback policies.
const (
	RollbackAutomatic RollbackPolicy = "Automatic"
	RollbackNever     RollbackPolicy = "Never"
)

// ImageWatchSpec says which images to follow, and how to deliver them.
type ImageWatchSpec struct {
	PolicySpec    `json:",inline"`
	WorkloadScope `json:",inline"`

	// Images lists the rules. The first one that matches a container's image applies.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="list at least one rule, such as {tags: [latest]}"
	// +listType=atomic
	Images []ImageRule `json:"images"`

	// Interval is the time between checks of a tag, at least 5s.
	// +kubebuilder:default="5m"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') || duration(self) >= duration('5s')",message="write 5s or more"
	// +optional
	Interval Duration `json:"interval,omitempty"`

	// WriteTo is Pods to pin each pod as it is created, so that the image field still equals Git's,
	// or Template to write tag@digest into the image field.
	// +kubebuilder:default=Pods
	// +optional
	WriteTo WriteTo `json:"writeTo,omitempty"`

	// RestartAnnotation is the pod template annotation that gets the time of each delivery.
	// +kubebuilder:default="shipkeeper.dev/restarted-at"
	// +optional
	RestartAnnotation QualifiedName `json:"restartAnnotation,omitempty"`

	// MinAge is how long a tag must have held a new digest before it is delivered.
	// +kubebuilder:default="0s"
	// +optional
	MinAge Duration `json:"minAge,omitempty"`

	// Windows lists the times at which a rollout may start. They never hold back a rollback. Omitted: any time.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="an empty list could mean always or never: list at least one window, or leave the field out"
	// +listType=atomic
	// +optional
	Windows []Window `json:"windows,omitempty"`

	// MaxConcurrent is how many rollouts the policy has under way at a time.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxConcurrent int32 `json:"maxConcurrent,omitempty"`

	// Rollback says what to do when the pods do not become ready on a new image.
	// +kubebuilder:default={}
	// +optional
	Rollback Rollback `json:"rollback,omitzero"`
}

// ImageRule matches images, and says how they move.
// +kubebuilder:validation:XValidation:rule="!(has(self.tags) && has(self.semver))",message="give either tags or semver; for both, write two rules"
type ImageRule struct {
	// Repository is a pattern for the image's repository. Omitted: any.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Repository string `json:"repository,omitempty"`

	// Tags lists patterns for the tags whose digest to follow.
	// +optional
	Tags Patterns `json:"tags,omitempty"`

	// Semver is a range, such as ~7.4. The image moves to the highest tag in it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Semver string `json:"semver,omitempty"`
}

// Window is a recurring stretch of time.
type Window struct {
	// Schedule is a five-field cron line for the window's start.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Schedule string `json:"schedule"`

	// Duration is how long the window stays open.
	Duration Duration `json:"duration"`

	// TimeZone is an IANA name, such as Europe/Berlin. Omitted: UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
}

// Rollback says what to do about a bad image.
type Rollback struct {
	// Policy is Automatic to return to the last good digest, or Never.
	// +kubebuilder:default=Automatic
	// +optional
	Policy RollbackPolicy `json:"policy,omitempty"`

	// Timeout is how long the pods have to become ready on a new image.
	// +kubebuilder:default="10m"
	// +optional
	Timeout Duration `json:"timeout,omitempty"`
}

// ImageWatch rolls a workload when its image's tag moves, and rolls it back if the new image is bad.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=iw,categories=shipkeeper
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Matched",type=integer,JSONPath=`.status.matched`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ImageWatch struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what the policy asks for.
	// +required
	Spec ImageWatchSpec `json:"spec"`

	// Status is what the policy found and did.
	// +kubebuilder:default={observedGeneration: 0}
	// +optional
	Status PolicyStatus `json:"status,omitzero"`
}

// ImageWatchList is a list of ImageWatch.
// +kubebuilder:object:root=true
type ImageWatchList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ImageWatch `json:"items"`
}

// PolicyKind implements Policy.
func (*ImageWatch) PolicyKind() string { return KindImageWatch }

// CommonSpec implements Policy.
func (p *ImageWatch) CommonSpec() *PolicySpec { return &p.Spec.PolicySpec }

// CommonStatus implements Policy.
func (p *ImageWatch) CommonStatus() *PolicyStatus { return &p.Status }

// Scope implements WorkloadPolicy.
func (p *ImageWatch) Scope() *WorkloadScope { return &p.Spec.WorkloadScope }
