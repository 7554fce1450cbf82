package v1alpha1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// RecordFormat is the format of the WorkloadRecords that this release writes. Older formats are migrated when they are read.
const RecordFormat = 1

// WorkloadRecordSpec holds the state that cannot be derived from the cluster. It has one section for each policy kind.
type WorkloadRecordSpec struct {
	// Format is the version of this record's layout.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	Format int32 `json:"format"`

	// Images is the state that an ImageWatch stores.
	// +optional
	Images *ImageRecord `json:"images,omitempty"`

	// CrashLoop is the state that a CrashLoopPolicy stores.
	// +optional
	CrashLoop *CrashLoopRecord `json:"crashLoop,omitempty"`

	// Resources is the state that a ResourceDefaultPolicy stores.
	// +optional
	Resources *ResourceRecord `json:"resources,omitempty"`

	// Usage is what a ResourceDefaultPolicy has measured.
	// +optional
	Usage *UsageRecord `json:"usage,omitempty"`

	// History lists the last actions of all kinds on the workload.
	// +optional
	History *History `json:"history,omitempty"`

	// Report is set only in a record that belongs to no workload, and that has no other section.
	// +optional
	Report *NamespaceReport `json:"report,omitempty"`
}

// UnmarshalJSON returns a spec with format 0 if the data cannot be decoded. An error would make listing fail for all records. A
// newer format number is kept, because this release cannot tell whether such a record is damaged.
func (s *WorkloadRecordSpec) UnmarshalJSON(data []byte) error {
	type plain WorkloadRecordSpec
	var decoded plain
	if json.Unmarshal(data, &decoded) != nil {
		decoded = plain{}
		var header struct {
			Format int32 `json:"format"`
		}
		if json.Unmarshal(data, &header) == nil && header.Format > RecordFormat {
			decoded.Format = header.Format
		}
	}
	*s = WorkloadRecordSpec(decoded)
	return nil
}

// WorkloadRecord holds the state that the operator stores for one workload. It is internal: do not create or edit one by hand.
// +kubebuilder:object:root=true
type WorkloadRecord struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the stored state.
	Spec WorkloadRecordSpec `json:"spec"`
}

// WorkloadRecordList is a list of WorkloadRecord.
// +kubebuilder:object:root=true
type WorkloadRecordList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkloadRecord `json:"items"`
}
