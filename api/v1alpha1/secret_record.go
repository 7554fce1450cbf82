package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxSecretsPerPod is the maximum number of a pod's Secrets that are renewed, and of its Secrets and ConfigMaps that are fingerprinted.
const MaxSecretsPerPod = 128

// SecretPhase is the current step in the renewal of one Secret.
// +kubebuilder:validation:Enum=Refresh;Refreshing;Recreate;Recreating;Done
type SecretPhase string

// The phases. Refresh and Recreate are saved before the action is carried out. Refreshing and Recreating wait for the provider.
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

	// Phase is the renewal's current step.
	Phase SecretPhase `json:"phase"`

	// Since is when the phase began.
	Since metav1.Time `json:"since"`

	// Digest is a hash of the Secret as it was before the action. It reveals nothing to someone who cannot read the Secret.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Digest string `json:"digest,omitempty"`

	// Message says how the renewal ended.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Message string `json:"message,omitempty"`
}

// Fingerprint identifies the data of a Secret or ConfigMap that a pod uses, so that a change can be detected.
type Fingerprint struct {
	// Kind is Secret or ConfigMap.
	// +kubebuilder:validation:Enum=Secret;ConfigMap
	Kind string `json:"kind"`

	// Name is the object's name, in the workload's namespace.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Digest is a hash of the data. It reveals nothing to someone who cannot read the object. It is empty while a renewal is in
	// progress, and for a Secret that the Secrets Store CSI driver writes.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Digest string `json:"digest,omitempty"`

	// Renewal identifies the last renewal that Shipkeeper requested from the Secret's provider.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Renewal string `json:"renewal,omitempty"`
}

// Fingerprints holds a Fingerprint for each Secret and ConfigMap that a pod uses.
// +kubebuilder:validation:MaxItems=128
// +listType=atomic
type Fingerprints []Fingerprint
