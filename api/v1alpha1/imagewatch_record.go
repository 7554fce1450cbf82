package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ImageRecord is what an ImageWatch remembers about a workload. In it, a build is written repository:tag@digest.
type ImageRecord struct {
	// JudgingUntil is set while a rollout is being judged. Until then, no CrashLoopPolicy removes its pods.
	// +optional
	JudgingUntil *metav1.Time `json:"judgingUntil,omitempty"`

	// Generation is the workload's after the last write to its template. An older copy of the workload is not believed.
	// +optional
	Generation int64 `json:"generation,omitempty"`

	// Written is when that write was made.
	// +optional
	Written metav1.Time `json:"written,omitzero"`

	// Images has an entry for each image that is followed.
	// +kubebuilder:validation:MaxItems=256
	// +listType=atomic
	// +optional
	Images []FollowedImage `json:"images,omitempty"`

	// Rollout is the action under way. It holds one of its policy's slots, unless it has released it.
	// +optional
	Rollout *ImageRollout `json:"rollout,omitempty"`

	// Probation is the last delivery, for as long as a crash loop still takes it back. It holds no slot.
	// +optional
	Probation *ImageRollout `json:"probation,omitempty"`

	// FailedReplacements counts the pods in a row that were removed for missing admission, to no avail.
	// +optional
	FailedReplacements int32 `json:"failedReplacements,omitempty"`
}

// JudgedUntil returns until when a rollout is being judged, or the zero time. It may be called on a nil pointer.
func (r *ImageRecord) JudgedUntil() time.Time {
	if r == nil || r.JudgingUntil == nil {
		return time.Time{}
	}
	return r.JudgingUntil.Time
}

// FollowedImage is what is known of one image of a workload.
type FollowedImage struct {
	// Image is the image as its author wrote it.
	Image string `json:"image"`

	// Pin is the build that the template named when it was last seen. Any other is someone else's doing.
	// +optional
	Pin string `json:"pin,omitempty"`

	// Target is the build that the tag named when it was last checked.
	// +optional
	Target string `json:"target,omitempty"`

	// Since is when the tag was first seen at Target.
	// +optional
	Since metav1.Time `json:"since,omitzero"`

	// Reached is when all pods were found to run Target.
	// +optional
	Reached *metav1.Time `json:"reached,omitempty"`

	// Good is the last build on which a pod was ready.
	// +optional
	Good string `json:"good,omitempty"`

	// GoodNodes lists nodes that ran the workload when the last delivery began, and so have a copy of Good.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	GoodNodes []string `json:"goodNodes,omitempty"`

	// Unfollowed is when the last policy stopped following the image. The entry stays while the tag is not safe to run.
	// +optional
	Unfollowed *metav1.Time `json:"unfollowed,omitempty"`

	// Hold keeps Target from being delivered, until the tag moves.
	// +optional
	Hold *ImageHold `json:"hold,omitempty"`

	// Released is when a hold was last lifted without the tag having moved.
	// +optional
	Released *metav1.Time `json:"released,omitempty"`

	// Retry stands for the last shipkeeper.dev/retry annotations that were seen.
	// +optional
	Retry string `json:"retry,omitempty"`

	// Revisions lists the build of each revision that has no pin, the oldest first.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Revisions []KnownBuild `json:"revisions,omitempty"`

	// Pruned lists the builds that the registry no longer has.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Pruned []KnownBuild `json:"pruned,omitempty"`

	// Templates lists the hashes of the workload's last templates, the oldest first. A return to one is an undo.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Templates []string `json:"templates,omitempty"`
}

// KnownBuild is a build, and when something was found out about it.
type KnownBuild struct {
	// Revision is the hash that a controller labels a revision's pods with. A CronJob's have none.
	// +optional
	Revision string `json:"revision,omitempty"`

	// Build is the image with its digest.
	Build string `json:"build"`

	// Since is when the entry was made.
	Since metav1.Time `json:"since"`
}

// ImageHold is why a build is not delivered.
type ImageHold struct {
	// State is what status shows.
	State State `json:"state"`

	// Message is what status says.
	// +optional
	Message string `json:"message,omitempty"`

	// Since is when the hold began.
	Since metav1.Time `json:"since"`

	// BlocksFor names the policy, as namespace/name, whose other workloads must not get the build either.
	// +optional
	BlocksFor string `json:"blocksFor,omitempty"`

	// Source is the record of the workload in which the build failed, if that is another.
	// +optional
	Source types.UID `json:"source,omitempty"`

	// Companion is true if the build failed together with others. The hold then ends when any of their tags moves.
	// +optional
	Companion bool `json:"companion,omitempty"`
}

// RolloutPhase is what an ImageRollout is doing.
type RolloutPhase string

// The phases.
const (
	RolloutDelivering  RolloutPhase = "Delivering"
	RolloutRollingBack RolloutPhase = "RollingBack"
	RolloutReplacing   RolloutPhase = "Replacing"
)

// ImageRollout is an action on a workload. It is saved before it is taken.
type ImageRollout struct {
	// Policy is the ImageWatch, as namespace/name.
	Policy string `json:"policy"`

	// Phase is Delivering, RollingBack, or Replacing for a pod that missed admission.
	Phase RolloutPhase `json:"phase"`

	// Since is when the phase began.
	Since metav1.Time `json:"since"`

	// Applied is when the template was seen to hold the changes.
	// +optional
	Applied *metav1.Time `json:"applied,omitempty"`

	// Template is the hash of the template at that time.
	// +optional
	Template string `json:"template,omitempty"`

	// Settings is the hash of that template without its pins, restart annotations and resources.
	// +optional
	Settings string `json:"settings,omitempty"`

	// Resources is the hash of that template's requests and limits.
	// +optional
	Resources string `json:"resources,omitempty"`

	// Edited is true once someone else has changed the template's settings during the rollout.
	// +optional
	Edited bool `json:"edited,omitempty"`

	// PausedSince is set while the rollout waits for a person to resume or promote it.
	// +optional
	PausedSince *metav1.Time `json:"pausedSince,omitempty"`

	// Stalled is true while the rollout makes no progress. Pods that it makes later are still judged.
	// +optional
	Stalled bool `json:"stalled,omitempty"`

	// SlotReleased is true while a paused or stalled rollout does not count against maxConcurrent.
	// +optional
	SlotReleased bool `json:"slotReleased,omitempty"`

	// Changes lists the pins to write.
	// +kubebuilder:validation:MaxItems=256
	// +listType=atomic
	// +optional
	Changes []ImageChange `json:"changes,omitempty"`

	// Stamp is the value to give the restart annotation. Empty removes it.
	// +optional
	Stamp string `json:"stamp,omitempty"`

	// PreviousStamp is the value that a rollback restores.
	// +optional
	PreviousStamp string `json:"previousStamp,omitempty"`

	// WasHealthy is true if nothing but the new images can be the cause of a failure.
	// +optional
	WasHealthy bool `json:"wasHealthy,omitempty"`

	// Repeated is true for the second and last try at a delivery.
	// +optional
	Repeated bool `json:"repeated,omitempty"`

	// Ready is how many new pods were ready when the time last ran out. More since then earn more time.
	// +optional
	Ready int32 `json:"ready,omitempty"`

	// Pod is the pod that is being replaced.
	// +optional
	Pod types.UID `json:"pod,omitempty"`
}

// PinLabels says whether a pin is in a template's labels. Empty means that it is not.
type PinLabels string

// The ways for a pin to be in the labels.
const (
	// PinLabelsToo is for a pin that is also in an annotation or in the image field.
	PinLabelsToo PinLabels = "Too"
	// PinLabelsOnly is for a pin that an apply has removed from everywhere else.
	PinLabelsOnly PinLabels = "Only"
)

// ImageChange is a change to one image's pin. An empty build stands for no pin.
type ImageChange struct {
	// Image is the image as its author wrote it.
	Image string `json:"image"`

	// From is the pin before the delivery.
	// +optional
	From string `json:"from,omitempty"`

	// To is the pin to write.
	// +optional
	To string `json:"to,omitempty"`

	// FromLabels is how From was stored, so that a rollback restores the very same template.
	// +optional
	FromLabels PinLabels `json:"fromLabels,omitempty"`

	// ToLabels is how to store To.
	// +optional
	ToLabels PinLabels `json:"toLabels,omitempty"`

	// Kept is true if To is the build that the pods run already.
	// +optional
	Kept bool `json:"kept,omitempty"`
}
