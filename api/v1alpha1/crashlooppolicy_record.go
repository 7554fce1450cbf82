package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Annotations that admission puts on a steered pod.
const (
	// SteeredForAnnotation holds the UID of the pod that this one replaces.
	SteeredForAnnotation = "shipkeeper.dev/steered-for"
	// AvoidedNodesAnnotation lists the nodes that the pod was kept off, separated by commas.
	AvoidedNodesAnnotation = "shipkeeper.dev/avoided-nodes"
)

// CrashLoopRecord is what a CrashLoopPolicy remembers about a workload.
type CrashLoopRecord struct {
	// TemplateHash stands for the pod template that the counts belong to.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	TemplateHash string `json:"templateHash,omitempty"`

	// RetryToken stands for the last values of the retry annotations.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	RetryToken string `json:"retryToken,omitempty"`

	// FailedAttempts counts the attempts that did not end in a stable pod.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	FailedAttempts int32 `json:"failedAttempts,omitempty"`

	// OneMore allows an attempt beyond maxAttempts, because a Secret or ConfigMap changed.
	// +optional
	OneMore bool `json:"oneMore,omitempty"`

	// FailedNodes lists the nodes where a pod looped, the latest last.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	FailedNodes []string `json:"failedNodes,omitempty"`

	// Inputs stands for the data of the pod's Secrets and ConfigMaps since the policy gave up.
	// +optional
	Inputs Fingerprints `json:"inputs,omitempty"`

	// LastCrash is the crash that began or ended the latest attempt.
	// +optional
	LastCrash *Crash `json:"lastCrash,omitempty"`

	// Attempt is the attempt under way.
	// +optional
	Attempt *Attempt `json:"attempt,omitempty"`

	// LastAttemptEnd is when the back-off began.
	// +optional
	LastAttemptEnd *metav1.Time `json:"lastAttemptEnd,omitempty"`

	// QuietSince is when the last pod with recent restarts went away or became stable.
	// +optional
	QuietSince *metav1.Time `json:"quietSince,omitempty"`

	// RecoveredAt is when the workload was seen to be cured.
	// +optional
	RecoveredAt *metav1.Time `json:"recoveredAt,omitempty"`

	// SteeringMissed is true if the latest pod that should have been steered was not.
	// +optional
	SteeringMissed bool `json:"steeringMissed,omitempty"`
}

// Crash is how a container last ended.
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

	// Reason is the kubelet's word for the exit, such as Error or OOMKilled.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Reason string `json:"reason,omitempty"`
}

// AttemptPhase is how far an attempt has come.
// +kubebuilder:validation:Enum=Renewing;Due;Removing;Replacing;Watching
type AttemptPhase string

// The phases, in order.
const (
	// PhaseRenewing waits for the pod's Secrets.
	PhaseRenewing AttemptPhase = "Renewing"
	// PhaseDue removes the pod as soon as it is down and its removal is allowed.
	PhaseDue AttemptPhase = "Due"
	// PhaseRemoving is saved before the removal, which may or may not have happened.
	PhaseRemoving AttemptPhase = "Removing"
	// PhaseReplacing waits for the new pod.
	PhaseReplacing AttemptPhase = "Replacing"
	// PhaseWatching waits to see whether the new pod stays up.
	PhaseWatching AttemptPhase = "Watching"
)

// Attempt is one try at curing one pod.
type Attempt struct {
	// Policy is the namespace and name of the policy whose maxConcurrent the attempt counts against.
	// +kubebuilder:validation:MaxLength=320
	Policy string `json:"policy"`

	// Phase is how far the attempt has come.
	Phase AttemptPhase `json:"phase"`

	// PodUID identifies the looping pod.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Type=string
	PodUID types.UID `json:"podUID"`

	// Secrets is the progress of renewing the pod's Secrets.
	// +optional
	Secrets *SecretRecord `json:"secrets,omitempty"`

	// Blocked says why the attempt could not go on: a refused removal, a lasting error or a late replacement.
	// A blocked attempt does not count against maxConcurrent.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Blocked string `json:"blocked,omitempty"`

	// Avoid lists the nodes that the replacement is kept off.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	Avoid []string `json:"avoid,omitempty"`

	// Vacancy tells the replacement from the pods that were there before.
	// +optional
	Vacancy *Vacancy `json:"vacancy,omitempty"`
}

// Vacancy describes a workload at the moment when one of its pods was removed.
type Vacancy struct {
	// Since is when the pod was removed.
	Since metav1.Time `json:"since"`

	// Newest is when the workload's newest pod was created, by the API server's clock.
	Newest metav1.Time `json:"newest"`

	// NewestPods lists the pods that were created in that second.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=64
	// +listType=atomic
	// +optional
	NewestPods []string `json:"newestPods,omitempty"`

	// Replicas is how many pods the workload wanted.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Replicas int32 `json:"replicas,omitempty"`

	// Name is the name that the replacement must have: a StatefulSet reuses it.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Name string `json:"name,omitempty"`

	// Node is the node that the replacement must run on: a DaemonSet's pod belongs to it.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Node string `json:"node,omitempty"`
}
