package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Annotations that the pod webhook puts on a replacement pod when it keeps that pod off the nodes where earlier pods crashed.
const (
	// SteeredForAnnotation holds the UID of the pod that this one replaces.
	SteeredForAnnotation = "shipkeeper.dev/steered-for"
	// AvoidedNodesAnnotation lists the nodes that the pod was kept off, separated by commas.
	AvoidedNodesAnnotation = "shipkeeper.dev/avoided-nodes"
)

// RaisedMemoryAnnotation lists the containers of a pod whose memory limit the pod webhook raised, separated by commas.
const RaisedMemoryAnnotation = "shipkeeper.dev/raised-memory"

// CrashLoopRecord is the state that a CrashLoopPolicy stores for a workload.
type CrashLoopRecord struct {
	// TemplateHash is a hash of the pod template that the counts belong to.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	TemplateHash string `json:"templateHash,omitempty"`

	// RetryToken identifies the values of the shipkeeper.dev/retry annotations that were last seen.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	RetryToken string `json:"retryToken,omitempty"`

	// FailedAttempts counts the attempts that did not end in a stable pod.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	FailedAttempts int32 `json:"failedAttempts,omitempty"`

	// OneMore allows one attempt beyond maxAttempts, because one of the pod's Secrets or ConfigMaps changed.
	// +optional
	OneMore bool `json:"oneMore,omitempty"`

	// FailedNodes lists the nodes where a pod was crash-looping, the oldest first.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	FailedNodes []string `json:"failedNodes,omitempty"`

	// Inputs holds fingerprints of the pod's Secrets and ConfigMaps. They are taken once the policy has given up, so that a later
	// change can be detected.
	// +optional
	Inputs Fingerprints `json:"inputs,omitempty"`

	// LastCrash is the crash that began or ended the latest attempt.
	// +optional
	LastCrash *Crash `json:"lastCrash,omitempty"`

	// Attempt is the attempt that is in progress.
	// +optional
	Attempt *Attempt `json:"attempt,omitempty"`

	// LastAttemptEnd is when the last attempt ended. The back-off counts from this time.
	// +optional
	LastAttemptEnd *metav1.Time `json:"lastAttemptEnd,omitempty"`

	// QuietSince is when the last pod with recent restarts went away or became stable.
	// +optional
	QuietSince *metav1.Time `json:"quietSince,omitempty"`

	// RecoveredAt is when the workload was found to have recovered.
	// +optional
	RecoveredAt *metav1.Time `json:"recoveredAt,omitempty"`

	// SteeringMissed is true if the latest replacement pod was created without the node affinity that the pod webhook should have added.
	// +optional
	SteeringMissed bool `json:"steeringMissed,omitempty"`

	// FailingSince is when the workload began to crash. It outlasts the pods that attempts remove.
	// +optional
	FailingSince *metav1.Time `json:"failingSince,omitempty"`

	// Evidence is what the last removed pod left behind.
	// +optional
	Evidence *Evidence `json:"evidence,omitempty"`

	// BadNodes lists the nodes on which a pod failed while the same revision ran well on another node, the oldest first.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	BadNodes []BadNode `json:"badNodes,omitempty"`

	// Memory lists the containers whose memory limit is raised in new pods.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Memory []RaisedLimit `json:"memory,omitempty"`

	// Trials counts the workload's attempts during a shared outage.
	// +optional
	Trials *Trials `json:"trials,omitempty"`
}

// BadNode is a node on which one of a workload's pods failed.
type BadNode struct {
	// Name is the node's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Time is when a replacement on another node was found to be healthy.
	Time metav1.Time `json:"time"`

	// Chosen is true if the pod had asked for this node. Such a failure does not count against the node.
	// +optional
	Chosen bool `json:"chosen,omitempty"`
}

// RaisedLimit is the memory limit that one container gets in new pods.
type RaisedLimit struct {
	// Container is the container's name.
	// +kubebuilder:validation:MaxLength=253
	Container string `json:"container"`

	// From is the limit that the container would otherwise have, in bytes. A container with another limit is left alone.
	// +kubebuilder:validation:Minimum=1
	From int64 `json:"from"`

	// To is the raised limit, in bytes.
	// +kubebuilder:validation:Minimum=1
	To int64 `json:"to"`

	// Settings is a hash of the pod template's spec, without its images and resources. The raise ends when that changes.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Settings string `json:"settings,omitempty"`

	// Withdrawn is set once a pod with this limit could not be created or scheduled. New pods then no longer get it.
	// +optional
	Withdrawn *metav1.Time `json:"withdrawn,omitempty"`
}

// Trials counts the attempts on one workload during a shared outage. They do not count towards maxAttempts.
type Trials struct {
	// Policy is the namespace and name of the policy whose workloads fail together.
	// +kubebuilder:validation:MaxLength=320
	Policy string `json:"policy"`

	// Failed counts the attempts that did not help.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	Failed int32 `json:"failed,omitempty"`

	// Cures counts the attempts that did.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	Cures int32 `json:"cures,omitempty"`

	// Last is when the last attempt ended.
	Last metav1.Time `json:"last"`

	// Cured is true if the last attempt got the workload running again.
	// +optional
	Cured bool `json:"cured,omitempty"`
}

// Crash describes the last termination of a container.
type Crash struct {
	// Pod is the pod's name.
	// +kubebuilder:validation:MaxLength=253
	Pod string `json:"pod"`

	// Container is the container's name.
	// +kubebuilder:validation:MaxLength=253
	Container string `json:"container"`

	// Node is where the pod ran.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Node string `json:"node,omitempty"`

	// ExitCode is the container's exit code.
	// +kubebuilder:validation:Minimum=-2147483648
	// +kubebuilder:validation:Maximum=2147483647
	ExitCode int32 `json:"exitCode"`

	// Reason is the reason that the kubelet reported, such as Error or OOMKilled.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Reason string `json:"reason,omitempty"`

	// Cause is the cause that was found.
	// +optional
	Cause Cause `json:"cause,omitempty"`

	// Description gives the evidence for the cause. Release 0.1.0 did not set it.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Description string `json:"description,omitempty"`

	// RunSeconds is how long the container's last run lasted.
	// +kubebuilder:validation:Minimum=0
	// +optional
	RunSeconds int32 `json:"runSeconds,omitempty"`

	// NodeChosen is true if the pod had asked for its node.
	// +optional
	NodeChosen bool `json:"nodeChosen,omitempty"`
}

// AttemptPhase is the current step of an attempt.
// +kubebuilder:validation:Enum=Renewing;Due;Removing;Replacing;Watching
type AttemptPhase string

// The phases, in order.
const (
	// PhaseRenewing waits for the pod's Secrets to be renewed.
	PhaseRenewing AttemptPhase = "Renewing"
	// PhaseDue removes the pod as soon as its container is down and the removal is allowed.
	PhaseDue AttemptPhase = "Due"
	// PhaseRemoving is saved before the pod is removed, so the removal may or may not have happened.
	PhaseRemoving AttemptPhase = "Removing"
	// PhaseReplacing waits for the new pod.
	PhaseReplacing AttemptPhase = "Replacing"
	// PhaseWatching waits to see whether the new pod stays up.
	PhaseWatching AttemptPhase = "Watching"
)

// Attempt is one attempt to get a crash-looping pod running again.
type Attempt struct {
	// Policy is the namespace and name of the policy whose maxConcurrent the attempt counts against.
	// +kubebuilder:validation:MaxLength=320
	Policy string `json:"policy"`

	// Phase is the attempt's current step.
	Phase AttemptPhase `json:"phase"`

	// PodUID identifies the crash-looping pod.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Type=string
	PodUID types.UID `json:"podUID"`

	// Secrets is the progress of renewing the pod's Secrets.
	// +optional
	Secrets *SecretRecord `json:"secrets,omitempty"`

	// Blocked says why the attempt cannot continue: the removal was refused, an error persists, or the replacement is late. A
	// blocked attempt does not count against maxConcurrent.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Blocked string `json:"blocked,omitempty"`

	// Avoid lists the nodes that the replacement is kept off.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	Avoid []string `json:"avoid,omitempty"`

	// Vacancy is used to distinguish the replacement from the pods that already existed.
	// +optional
	Vacancy *Vacancy `json:"vacancy,omitempty"`

	// Trial is true if the workload has been part of a shared outage during the attempt. A failure then does not count.
	// +optional
	Trial bool `json:"trial,omitempty"`

	// Renewed is true if the attempt dealt with Secrets. A healthy replacement then says nothing about the node.
	// +optional
	Renewed bool `json:"renewed,omitempty"`

	// RaisesMemory is true if the replacement gets a higher memory limit than the removed pod had.
	// +optional
	RaisesMemory bool `json:"raisesMemory,omitempty"`
}

// Vacancy describes a workload at the moment when one of its pods was removed.
type Vacancy struct {
	// Since is when the pod was removed.
	Since metav1.Time `json:"since"`

	// Newest is when the workload's newest pod was created, by the API server's clock.
	Newest metav1.Time `json:"newest"`

	// NewestPods lists the pods that were created in the same second as the newest one.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=64
	// +listType=atomic
	// +optional
	NewestPods []string `json:"newestPods,omitempty"`

	// Replicas is the workload's desired number of pods.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Replicas int32 `json:"replicas,omitempty"`

	// Name is the name that the replacement must have. It is set for a StatefulSet, which reuses pod names.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Name string `json:"name,omitempty"`

	// Node is the node that the replacement must run on. It is set for a DaemonSet, which has one pod per node.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Node string `json:"node,omitempty"`
}
