package plan

import (
	"cmp"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/usage"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// bytesPerCore weighs wasted CPU against wasted memory. It is the shape of a general-purpose node.
const bytesPerCore = 4 << 30

// Size sets the use of one container of a workload beside its requests.
type Size struct {
	Container string `json:"container"`
	// Pods counts the running pods that have the container.
	Pods int `json:"pods"`
	// Requests are those of the newest of them.
	Requests corev1.ResourceList `json:"requests,omitempty"`
	// Use is the 90th percentile of CPU and the peak of memory. It is nil if nothing is known, and so is Fitting.
	Use corev1.ResourceList `json:"use,omitempty"`
	// Fitting holds the requests that fit the use, and that the container's limits allow.
	Fitting corev1.ResourceList `json:"fitting,omitempty"`
	// HistorySeconds is for how long the container was measured. With 0, Use is the present reading.
	HistorySeconds int64 `json:"historySeconds"`

	// waste is what all pods request above Fitting, in bytes.
	waste float64
}

// SizesOf returns the sizes of a workload's running containers, or none if it has no running pod. stored and present may be nil.
func SizesOf(w *workload.Workload, stored *v1alpha1.UsageRecord, present usage.Pods, now time.Time) (sizes []Size) {
	running := filter.Keep(w.Pods, isRunning)
	if len(running) == 0 {
		return nil
	}
	for _, c := range lastingContainers(&workload.Newest(running).Spec) {
		size, week := Size{Container: c.Name, Requests: c.Resources.Requests}, usage.Find(stored, c.Name, now)
		pods := filter.Keep(running, func(pod *corev1.Pod) bool { return diagnosis.ContainerOf(pod, c.Name) != nil })
		sums := slices.Clone(week.Days)
		if readings := present.Of(podNames(pods), c.Name); len(readings) > 0 {
			sums = append(sums, usage.Add(v1alpha1.DailyUsage{}, readings, 0))
		}
		if size.Pods, size.HistorySeconds = len(pods), int64(usage.Length(week).Seconds()); len(sums) > 0 {
			size.setUse(usage.UseOf(sums...), c.Resources.Limits, pods)
		}
		sizes = append(sizes, size)
	}
	return sizes
}

func (s *Size) setUse(use usage.Use, limits corev1.ResourceList, pods []*corev1.Pod) {
	s.Use = cpuAndMemory(int64(math.Round(use.Cores*1000)), usage.WholeMebibytes(float64(use.Memory)))
	s.Fitting = cpuAndMemory(use.CPURequest(), use.MemoryRequest())
	for name, weight := range map[corev1.ResourceName]float64{corev1.ResourceCPU: bytesPerCore, corev1.ResourceMemory: 1} {
		if own := lookup(limits, name); own != nil && !own.IsZero() && compareAmounts(own, lookup(s.Fitting, name)) < 0 {
			s.Fitting[name] = *own
		}
		for _, pod := range pods {
			if requested := lookup(diagnosis.ContainerOf(pod, s.Container).Resources.Requests, name); requested != nil {
				s.waste += weight * max(requested.AsApproximateFloat64()-lookup(s.Fitting, name).AsApproximateFloat64(), 0)
			}
		}
	}
}

// CompareWaste orders sizes from the largest waste to the smallest, and puts those with no known use last.
func (s Size) CompareWaste(other Size) int {
	return cmp.Or(cmp.Compare(len(other.Use), len(s.Use)), cmp.Compare(math.Round(other.waste), math.Round(s.waste)))
}

func cpuAndMemory(millicores, bytes int64) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(millicores, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(bytes, resource.BinarySI),
	}
}
