package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxRecordedDefaults is how long ResourceRecord.Defaults may be.
const MaxRecordedDefaults = 16384

// ResourceRecord is what a ResourceDefaultPolicy remembers about a workload whose template it writes.
type ResourceRecord struct {
	// Patches counts the recent writes of the same defaults. More than one means that something undid them.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Patches int32 `json:"patches"`

	// PatchedAt is the time of the last write.
	PatchedAt metav1.Time `json:"patchedAt"`

	// Generation is the workload's generation before the last write.
	Generation int64 `json:"generation"`

	// Fingerprint stands for the policies' rules at the last write.
	// +kubebuilder:validation:MaxLength=64
	Fingerprint string `json:"fingerprint"`

	// Slot names the policy, as namespace/name, whose maxConcurrent the write counts against until its rollout has finished.
	// +kubebuilder:validation:MaxLength=317
	// +optional
	Slot string `json:"slot,omitempty"`

	// Written is false while the last write is counted and not known to have been made. Release 0.1.0 did not set it.
	// +optional
	Written *bool `json:"written,omitempty"`

	// Defaults lists the values of the recent writes, in the form of the annotation shipkeeper.dev/defaulted,
	// which an apply may remove.
	// +kubebuilder:validation:MaxLength=16384
	// +optional
	Defaults string `json:"defaults,omitempty"`

	// Retry stands for the shipkeeper.dev/retry annotations that have been seen.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Retry string `json:"retry,omitempty"`
}
