package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxUsageContainers is the maximum length of each list in a UsageRecord.
const MaxUsageContainers = 10

// UsageRecord is what a ResourceDefaultPolicy has read about a workload from the metrics API.
type UsageRecord struct {
	// SavedAt is when readings were last added to Containers.
	// +optional
	SavedAt *metav1.Time `json:"savedAt,omitempty"`

	// Containers holds the last week of each container that a rule with measured matches.
	// +kubebuilder:validation:MaxItems=10
	// +listType=atomic
	// +optional
	Containers []ContainerUsage `json:"containers,omitempty"`

	// AboveLimit lists the containers that were seen to use more memory than a default limit.
	// +kubebuilder:validation:MaxItems=10
	// +listType=atomic
	// +optional
	AboveLimit []MemoryUse `json:"aboveLimit,omitempty"`
}

// ContainerUsage is the use of one container, over all of a workload's pods.
type ContainerUsage struct {
	// Name is the container's name.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// CPURequest is the request that fits the use, in thousandths of a core, before any policy's min and max.
	CPURequest int64 `json:"cpuRequest"`

	// MemoryRequest is the same for memory, in bytes.
	MemoryRequest int64 `json:"memoryRequest"`

	// Days holds today and the seven days before, the oldest first. A day with no reading is left out.
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	Days []DailyUsage `json:"days"`
}

// DailyUsage sums up the readings of one container that were saved on one day.
type DailyUsage struct {
	// Day counts the days since 1 January 1970, in UTC.
	Day int32 `json:"day"`

	// Seconds is for how long the container was measured.
	Seconds int32 `json:"seconds"`

	// PeakMemory is the largest working set, in bytes.
	PeakMemory int64 `json:"peakMemory"`

	// CPU is a histogram. It holds two unsigned varints for each bucket that is not empty: the bucket's number n, and how many
	// readings were at most 1.05^n thousandths of a core and did not fit the bucket before.
	// +kubebuilder:validation:MaxLength=2400
	// +optional
	CPU []byte `json:"cpu,omitempty"`
}

// MemoryUse is one reading of a container's memory.
type MemoryUse struct {
	// Container is the container's name.
	// +kubebuilder:validation:MaxLength=63
	Container string `json:"container"`

	// Bytes is the largest working set among the workload's pods.
	Bytes int64 `json:"bytes"`
}
