package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ImageRecord is the state that an ImageWatch stores for a workload. A build is one exact version of an image, written as
// repository:tag@digest. A pin is the build that a pod template tells its pods to run.
type ImageRecord struct {
	// JudgingUntil is set while a rollout is being verified. Until that time, no CrashLoopPolicy removes the workload's pods.
	// +optional
	JudgingUntil *metav1.Time `json:"judgingUntil,omitempty"`

	// Generation is the workload's generation after the last write to its template. A cached copy with an older generation is
	// treated as out of date.
	// +optional
	Generation int64 `json:"generation,omitempty"`

	// Written is the time of the last write to the template.
	// +optional
	Written metav1.Time `json:"written,omitzero"`

	// Images has an entry for each image that is followed.
	// +kubebuilder:validation:MaxItems=256
	// +listType=atomic
	// +optional
	Images []FollowedImage `json:"images,omitempty"`

	// Rollout is the action that is in progress. It counts against its policy's maxConcurrent, unless slotReleased is true.
	// +optional
	Rollout *ImageRollout `json:"rollout,omitempty"`

	// Probation is the last finished rollout, kept for as long as a failure would still roll it back. It does not count against
	// maxConcurrent.
	// +optional
	Probation *ImageRollout `json:"probation,omitempty"`

	// FailedReplacements counts how many times in a row a pod that missed the pod webhook was removed without solving the problem.
	// +optional
	FailedReplacements int32 `json:"failedReplacements,omitempty"`

	// Evidence is what a pod of the last failed rollout left behind.
	// +optional
	Evidence *Evidence `json:"evidence,omitempty"`
}

// JudgedUntil returns the time until which a rollout is being verified, or the zero time. It may be called on a nil pointer.
func (r *ImageRecord) JudgedUntil() time.Time {
	if r == nil || r.JudgingUntil == nil {
		return time.Time{}
	}
	return r.JudgingUntil.Time
}

// FollowedImage is the stored state of one of a workload's images.
type FollowedImage struct {
	// Image is the image as its author wrote it.
	Image string `json:"image"`

	// Pin is the build that the template named when it was last seen. A different build means that someone else changed the template.
	// +optional
	Pin string `json:"pin,omitempty"`

	// Target is the build that the workload should run next. Without Candidates, it is what the tag pointed to at the last check.
	// +optional
	Target string `json:"target,omitempty"`

	// Since is when the tag was first seen pointing to Target.
	// +optional
	Since metav1.Time `json:"since,omitzero"`

	// Candidates lists the builds that may become Target, the oldest first. It is empty if Target is the only one.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Candidates []Candidate `json:"candidates,omitempty"`

	// Gated is true if the tag may name a build that must not run here: the policy has after, verify or approval, or the workload is held.
	// +optional
	Gated bool `json:"gated,omitempty"`

	// Waiting is set while a build waits at a gate.
	// +optional
	Waiting *WaitingBuild `json:"waiting,omitempty"`

	// SetAside keeps the hold of the earlier Target, while the annotation shipkeeper.dev/hold names another build.
	// +optional
	SetAside *HeldBuild `json:"setAside,omitempty"`

	// DueSince is when a delivery first became due. It limits the wait for the workload's other tags to settle.
	// +optional
	DueSince *metav1.Time `json:"dueSince,omitempty"`

	// Earlier lists the last builds that worked and were then replaced, the oldest first.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Earlier []string `json:"earlier,omitempty"`

	// Health says how long the workload was healthy on its last builds. It is kept only if another policy or a receiver may ask for it.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Health []BuildHealth `json:"health,omitempty"`

	// Reached is when all pods were found to run Target.
	// +optional
	Reached *metav1.Time `json:"reached,omitempty"`

	// Good is the last build on which a pod was ready.
	// +optional
	Good string `json:"good,omitempty"`

	// GoodNodes lists nodes that ran the workload when the last rollout began, and therefore have a copy of the build in Good.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	GoodNodes []string `json:"goodNodes,omitempty"`

	// Unfollowed is when the last policy stopped following the image. The entry is kept while the tag points to a build that is
	// not safe to run.
	// +optional
	Unfollowed *metav1.Time `json:"unfollowed,omitempty"`

	// Hold prevents a rollout to Target until the tag moves.
	// +optional
	Hold *ImageHold `json:"hold,omitempty"`

	// Obstacle is set once a rollout to Target has been taken back through no fault of the image.
	// +optional
	Obstacle *Obstacle `json:"obstacle,omitempty"`

	// Released is when a hold was last removed although the tag had not moved.
	// +optional
	Released *metav1.Time `json:"released,omitempty"`

	// Retry identifies the values of the shipkeeper.dev/retry annotations that were last seen.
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

	// Templates lists the hashes of the workload's recent templates, the oldest first. A return to one of them is treated as a rollout
	// undo.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Templates []string `json:"templates,omitempty"`
}

// Obstacle is what kept a rollout from succeeding, if that was not the image. The hold's cause says what sort of obstacle it is.
type Obstacle struct {
	// Failures counts the rollouts of this build that were taken back.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Failures int32 `json:"failures"`

	// Seen is true if the obstacle has been seen since the last of them. The rollout is tried again as soon as it is seen to be gone.
	// +optional
	Seen bool `json:"seen,omitempty"`

	// Node is the node on which the pod failed, for the cause BadNode.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Node string `json:"node,omitempty"`

	// Config is what was absent or had changed, for the causes MissingConfig and ConfigChanged.
	// +optional
	Config *ConfigReference `json:"config,omitempty"`
}

// KnownBuild is a build, with the time at which it was recorded.
type KnownBuild struct {
	// Revision is the hash that a controller puts in the labels of a revision's pods. It is empty for a CronJob.
	// +optional
	Revision string `json:"revision,omitempty"`

	// Build is the image with its digest.
	Build string `json:"build"`

	// Since is when the entry was made.
	Since metav1.Time `json:"since"`
}

// ImageHold says why a build is not rolled out.
type ImageHold struct {
	// State is the state that the policy's status shows for the workload.
	State State `json:"state"`

	// Message is the message that the policy's status shows for the workload.
	// +optional
	Message string `json:"message,omitempty"`

	// Cause says why the build's pods failed, if they did.
	// +optional
	Cause Cause `json:"cause,omitempty"`

	// Since is when the hold began.
	Since metav1.Time `json:"since"`

	// BlocksFor names the policy, as namespace/name, whose other workloads must not get the build either.
	// +optional
	BlocksFor string `json:"blocksFor,omitempty"`

	// Source is the UID of the record of the workload in which the build failed, if that is a different workload.
	// +optional
	Source types.UID `json:"source,omitempty"`

	// Companion is true if the build failed in a rollout that also changed other images. The hold then ends when the tag of any of
	// those images moves.
	// +optional
	Companion bool `json:"companion,omitempty"`
}

// RolloutPhase is the current step of an ImageRollout.
type RolloutPhase string

// The phases.
const (
	RolloutDelivering  RolloutPhase = "Delivering"
	RolloutRollingBack RolloutPhase = "RollingBack"
	RolloutReplacing   RolloutPhase = "Replacing"
)

// ImageRollout is an action on a workload. It is saved before the action is carried out.
type ImageRollout struct {
	// Policy is the ImageWatch, as namespace/name.
	Policy string `json:"policy"`

	// Phase is Delivering, RollingBack, or Replacing for a pod that missed admission.
	Phase RolloutPhase `json:"phase"`

	// Since is when the phase began.
	Since metav1.Time `json:"since"`

	// Applied is when the changes were first seen in the template.
	// +optional
	Applied *metav1.Time `json:"applied,omitempty"`

	// Template is the hash of the template when the changes were first seen in it.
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

	// Stalled is true while the rollout makes no progress. Pods that it creates later are still verified.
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

	// Stamp is the value to write to the restart annotation. If it is empty, the annotation is removed.
	// +optional
	Stamp string `json:"stamp,omitempty"`

	// PreviousStamp is the value of the restart annotation that a rollback restores.
	// +optional
	PreviousStamp string `json:"previousStamp,omitempty"`

	// WasHealthy is true if the workload was healthy before the rollout and only its images have changed, so that only the new
	// images can have caused a failure.
	// +optional
	WasHealthy bool `json:"wasHealthy,omitempty"`

	// Repeated is true for the second attempt at a rollout. There is no third.
	// +optional
	Repeated bool `json:"repeated,omitempty"`

	// Ready is how many new pods were ready when the timeout last expired. The timer restarts if more pods have become ready since then.
	// +optional
	Ready int32 `json:"ready,omitempty"`

	// Pod is the UID of the pod that is being replaced, or of the pod on a bad node that a stalled rollout waits for.
	// +optional
	Pod types.UID `json:"pod,omitempty"`
}

// PinLabels says whether a pin is stored in a template's labels. An empty value means that it is not.
type PinLabels string

// The ways in which a pin can be stored in the labels.
const (
	// PinLabelsToo is for a pin that is also in an annotation or in the image field.
	PinLabelsToo PinLabels = "Too"
	// PinLabelsOnly is for a pin that an apply has removed from everywhere else.
	PinLabelsOnly PinLabels = "Only"
)

// ImageChange is a change to one image's pin. An empty build means that there is no pin.
type ImageChange struct {
	// Image is the image as its author wrote it.
	Image string `json:"image"`

	// From is the pin before the rollout.
	// +optional
	From string `json:"from,omitempty"`

	// To is the pin to write.
	// +optional
	To string `json:"to,omitempty"`

	// FromLabels is how From was stored, so that a rollback restores exactly the same template.
	// +optional
	FromLabels PinLabels `json:"fromLabels,omitempty"`

	// ToLabels is how to store To.
	// +optional
	ToLabels PinLabels `json:"toLabels,omitempty"`

	// Kept is true if the pods already run the build in To.
	// +optional
	Kept bool `json:"kept,omitempty"`
}
