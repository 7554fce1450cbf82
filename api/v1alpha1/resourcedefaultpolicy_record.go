package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxRecordedDefaults is the maximum length of ResourceRecord.Defaults.
const MaxRecordedDefaults = 16384

// ResourceRecord is the state that a ResourceDefaultPolicy stores for a workload whose template it writes.
type ResourceRecord struct {
	// Patches counts the recent writes of the same defaults. More than one means that something undid them.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Patches int32 `json:"patches"`

	// PatchedAt is the time of the last write.
	PatchedAt metav1.Time `json:"patchedAt"`

	// Generation is the workload's generation before the last write.
	Generation int64 `json:"generation"`

	// Fingerprint is a hash of the policies' rules at the time of the last write.
	// +kubebuilder:validation:MaxLength=64
	Fingerprint string `json:"fingerprint"`

	// Slot names a policy as namespace/name. The write counts against that policy's maxConcurrent until its rollout has finished.
	// +kubebuilder:validation:MaxLength=317
	// +optional
	Slot string `json:"slot,omitempty"`

	// Written is false while the last write has been counted but is not known to have succeeded. Release 0.1.0 did not set it.
	// +optional
	Written *bool `json:"written,omitempty"`

	// Defaults lists the values of the recent writes, in the format of the annotation shipkeeper.dev/defaulted. It is kept here
	// because applying a manifest may remove that annotation.
	// +kubebuilder:validation:MaxLength=16384
	// +optional
	Defaults string `json:"defaults,omitempty"`

	// Retry identifies the values of the shipkeeper.dev/retry annotations that were last seen.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Retry string `json:"retry,omitempty"`
}
