package v1alpha1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// RecordFormat is the format of the WorkloadRecords that this release writes. It migrates older ones as it reads them.
const RecordFormat = 1

// WorkloadRecordSpec holds what cannot be derived from the cluster, in one section for each kind.
type WorkloadRecordSpec struct {
	// Format is the version of this record's layout.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	Format int32 `json:"format"`

	// Images is what an ImageWatch remembers.
	// +optional
	Images *ImageRecord `json:"images,omitempty"`

	// CrashLoop is what a CrashLoopPolicy remembers.
	// +optional
	CrashLoop *CrashLoopRecord `json:"crashLoop,omitempty"`

	// Resources is what a ResourceDefaultPolicy remembers.
	// +optional
	Resources *ResourceRecord `json:"resources,omitempty"`
}

// UnmarshalJSON gives a spec that cannot be decoded the format 0 in place of an error,
// which would fail the list of everyone's records. A newer format is kept, as this release cannot tell whether it is damaged.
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

// WorkloadRecord is the operator's memory of one workload. It is internal: nobody writes one by hand.
// +kubebuilder:object:root=true
type WorkloadRecord struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what the operator remembers.
	Spec WorkloadRecordSpec `json:"spec"`
}

// WorkloadRecordList is a list of WorkloadRecord.
// +kubebuilder:object:root=true
type WorkloadRecordList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkloadRecord `json:"items"`
}
