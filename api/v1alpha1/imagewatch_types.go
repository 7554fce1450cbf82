package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The annotations that an ImageWatch writes on a pod template.
const (
	// ImagesAnnotation holds the pinned images: a JSON object that maps each image, as its author wrote it, to its tag@digest.
	ImagesAnnotation = "shipkeeper.dev/images"
	// RewrittenAnnotation distinguishes the digests that Shipkeeper wrote into image fields from those that an author pinned. It
	// is a JSON object that maps each container's name to its image before and after the change.
	RewrittenAnnotation = "shipkeeper.dev/rewritten-images"
	// DefaultRestartAnnotation holds the time of the last rollout, unless the policy names another key.
	DefaultRestartAnnotation = "shipkeeper.dev/restarted-at"
)

// PinLabelPrefix is the prefix of the labels that hold a second copy of a template's pinned images. Applying a manifest with an
// empty annotations key removes every annotation, but keeps the labels.
const PinLabelPrefix = "pin.shipkeeper.dev/"

// NodeCopyAnnotation lists the containers of a pod that use the copy of an image cached on their node, because the registry no
// longer has that image.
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

// RollbackPolicy says whether a bad image is rolled back.
// +kubebuilder:validation:Enum=Automatic;Never
type RollbackPolicy string

// The rollback policies.
const (
	RollbackAutomatic RollbackPolicy = "Automatic"
	RollbackNever     RollbackPolicy = "Never"
)

// ImageWatchSpec says which images to follow, and how to roll them out.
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

	// WriteTo is Pods to pin the digest in each pod as it is created, so that the workload's image field still matches Git, or
	// Template to write tag@digest into the workload's image field.
	// +kubebuilder:default=Pods
	// +optional
	WriteTo WriteTo `json:"writeTo,omitempty"`

	// RestartAnnotation is the pod template annotation that is set to the time of each rollout.
	// +kubebuilder:default="shipkeeper.dev/restarted-at"
	// +optional
	RestartAnnotation QualifiedName `json:"restartAnnotation,omitempty"`

	// After lists the ImageWatches that must each have proven a build before it is delivered here. If omitted, the policy follows
	// the registry.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	// +optional
	After []Upstream `json:"after,omitempty"`

	// ShareWith lists patterns for the namespaces whose policies may name this one in after. Its own namespace always may.
	// +optional
	ShareWith Patterns `json:"shareWith,omitempty"`

	// MinAge is how long ago a digest must have been first seen before it is rolled out.
	// +kubebuilder:default="0s"
	// +optional
	MinAge Duration `json:"minAge,omitempty"`

	// Approval is Required to deliver only the digests in the annotation shipkeeper.dev/approved, on the policy or on the workload.
	// +kubebuilder:default=Automatic
	// +optional
	Approval Approval `json:"approval,omitempty"`

	// Windows lists the times at which a rollout may start. A rollback does not wait for a window. If omitted, a rollout may start
	// at any time.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="an empty list could mean always or never: list at least one window, or leave the field out"
	// +listType=atomic
	// +optional
	Windows []Window `json:"windows,omitempty"`

	// MaxConcurrent is how many rollouts the policy runs at the same time.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxConcurrent int32 `json:"maxConcurrent,omitempty"`

	// Rollback says what to do when the pods do not become ready on a new image.
	// +kubebuilder:default={}
	// +optional
	Rollback Rollback `json:"rollback,omitzero"`

	// LogLines is how many of a failing container's last log lines are saved before a rollout is taken back. They stay in the
	// workload's namespace, where kubectl shipkeeper why shows them. 0 saves none.
	// +kubebuilder:default=20
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=200
	// +optional
	LogLines *int32 `json:"logLines,omitempty"`
}

// ImageRule matches images, and says how they are updated.
// +kubebuilder:validation:XValidation:rule="!(has(self.tags) && has(self.semver))",message="give either tags or semver; for both, write two rules"
type ImageRule struct {
	// Repository is a pattern for the image's repository. If omitted, any repository matches.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Repository string `json:"repository,omitempty"`

	// Tags lists patterns for the tags whose digest to follow.
	// +optional
	Tags Patterns `json:"tags,omitempty"`

	// Semver is a version range, such as ~7.4. The image is updated to the highest tag in the range.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Semver string `json:"semver,omitempty"`

	// Pattern is a regular expression for whole tags, such as main-[0-9a-f]+-(\d+), in place of tags or semver. The image is updated
	// to the highest tag that matches. Tags are ordered by the groups, with digits compared as numbers.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Pattern string `json:"pattern,omitempty"`

	// Verify says whose signature a build needs before it is delivered. If omitted, it needs none.
	// +optional
	Verify *Verification `json:"verify,omitempty"`
}

// Window is a recurring period.
type Window struct {
	// Schedule is a five-field cron expression that says when the window opens.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Schedule string `json:"schedule"`

	// Duration is how long the window stays open.
	Duration Duration `json:"duration"`

	// TimeZone is an IANA time zone name, such as Europe/Berlin. If omitted, UTC is used.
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

	// WatchFor is how long a finished delivery can still fail. If omitted, it equals timeout.
	// +optional
	WatchFor Duration `json:"watchFor,omitempty"`
}

// ImageWatch rolls out a workload when its image's tag points to a new digest, and rolls it back if the new image is bad.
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

	// Spec holds the policy's settings.
	// +required
	Spec ImageWatchSpec `json:"spec"`

	// Status reports what the policy found and what it did.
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
