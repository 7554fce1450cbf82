package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxSecretsPerPod is how many of a pod's Secrets are renewed, and how many of its Secrets and ConfigMaps are fingerprinted.
const MaxSecretsPerPod = 128

// SecretPhase is how far the renewal of one Secret has come.
// +kubebuilder:validation:Enum=Refresh;Refreshing;Recreate;Recreating;Done
type SecretPhase string

// The phases. Refresh and Recreate announce an action; Refreshing and Recreating wait for the provider.
const (
	SecretRefresh    SecretPhase = "Refresh"
	SecretRefreshing SecretPhase = "Refreshing"
	SecretRecreate   SecretPhase = "Recreate"
	SecretRecreating SecretPhase = "Recreating"
	SecretDone       SecretPhase = "Done"
)

// SecretRecord is the progress of renewing one pod's Secrets.
type SecretRecord struct {
	// Secrets has an entry for each Secret that the pod uses.
	// +kubebuilder:validation:MaxItems=128
	// +listType=atomic
	// +optional
	Secrets []SecretProgress `json:"secrets,omitempty"`
}

// SecretProgress is the progress of renewing one Secret.
type SecretProgress struct {
	// Name is the Secret's name, in the workload's namespace.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Phase is how far the renewal has come.
	Phase SecretPhase `json:"phase"`

	// Since is when the phase began.
	Since metav1.Time `json:"since"`

	// Digest stands for the Secret as it was before the action. It is of no use without access to the Secret.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Digest string `json:"digest,omitempty"`

	// Message says how the renewal ended.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Message string `json:"message,omitempty"`
}

// Fingerprint stands for the data of a Secret or ConfigMap that a pod uses.
type Fingerprint struct {
	// Kind is Secret or ConfigMap.
	// +kubebuilder:validation:Enum=Secret;ConfigMap
	Kind string `json:"kind"`

	// Name is the object's name, in the workload's namespace.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Digest stands for the data. It is of no use without access to the object, and empty while a renewal is under way
	// and for a Secret that the Secrets Store CSI driver writes.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Digest string `json:"digest,omitempty"`

	// Renewal stands for the last renewal that Shipkeeper asked of the Secret's provider.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Renewal string `json:"renewal,omitempty"`
}

// Fingerprints stands for the data of all Secrets and ConfigMaps that a pod uses.
// +kubebuilder:validation:MaxItems=128
// +listType=atomic
type Fingerprints []Fingerprint
