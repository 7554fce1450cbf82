package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	resourcehelper "k8s.io/component-helpers/resource"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	mebibyte = 1 << 20
	// maxRaises is how many raised limits a record holds.
	maxRaises = 32
)

// MemoryBounds holds what else has a say in a container's memory limit.
type MemoryBounds struct {
	LimitRanges []corev1.LimitRange
	Quotas      []corev1.ResourceQuota
	Autoscalers []*unstructured.Unstructured
}

// raise is the memory limit for an OOM-killed pod's replacement.
type raise struct {
	// limit is nil if the replacement gets no more memory. why then says so, as a clause.
	limit *v1alpha1.RaisedLimit
	why   string
	// isNew is false if another of the workload's pods has already been given this limit.
	isNew bool
}

func raiseOf(record *v1alpha1.CrashLoopRecord, container string) *v1alpha1.RaisedLimit {
	if i := slices.IndexFunc(record.Memory, func(r v1alpha1.RaisedLimit) bool { return r.Container == container }); i >= 0 {
		return &record.Memory[i]
	}
	return nil
}

// planRaise works out how much more memory a pod's OOM-killed container may have.
func planRaise(d *draft, pod *podHealth) raise {
	rules, container := d.policy.Rules.memory, pod.crash.Container
	current, earlier := diagnosis.MemoryLimit(pod.Pod, container), raiseOf(d.record, container)
	next := v1alpha1.RaisedLimit{Container: container, From: current, Settings: d.Workload.SettingsHash}
	if earlier != nil && (earlier.From == current || diagnosis.LimitRaised(pod.Pod, container)) {
		next = *earlier
	} else if diagnosis.LimitRaised(pod.Pod, container) {
		return raise{why: "the limit was raised for an earlier template, and is not raised again"}
	}
	switch {
	case rules == nil:
		return raise{why: "the policy has no memory field that would let it raise the limit"}
	case current == 0 || pod.Spec.Resources != nil:
		return raise{why: "only a container's own limit can be raised"}
	case !d.HasWebhook && !d.ReadOnly:
		return raise{why: "this install has no webhook to raise the limit"}
	case next.Withdrawn != nil:
		return raise{why: "a limit of " + diagnosis.FormatBytes(next.To) + " was withdrawn, because there was no room for it"}
	case current >= rules.max:
		return raise{why: "the limit is not raised further, as memory.max is " + diagnosis.FormatBytes(rules.max)}
	case next.To > current:
		return raise{limit: &next}
	case d.Live.MemoryBounds == nil:
		d.lacks(Need{Read: LimitsAndQuotas})
		return raise{why: "the namespace's limits have not been read"}
	}
	if autoscaler := d.Workload.Autoscaler(d.Live.MemoryBounds.Autoscalers, pod.Pod); autoscaler != nil {
		return raise{why: "the limit is left to VerticalPodAutoscaler " + autoscaler.GetName()}
	}
	wanted := math.Ceil(float64(current)*(1+float64(rules.increasePercent)/100)/mebibyte) * mebibyte
	ceiling, by := highestLimit(pod.Pod, container, *d.Live.MemoryBounds)
	if next.To = min(int64(min(wanted, float64(rules.max))), ceiling); next.To <= current {
		return raise{why: by + " allows no higher limit"}
	}
	return raise{limit: &next, isNew: true}
}

// raisesRequest tells whether a container's request rises with its limit. Keeping the two equal keeps the pod's QoS class.
func raisesRequest(container *corev1.Container) bool {
	return container.Resources.Requests.Memory().Equal(*container.Resources.Limits.Memory())
}

// highestLimit is the most that the LimitRanges and quotas allow for one container of a pod's replacement, and which of them says so.
func highestLimit(pod *corev1.Pod, container string, bounds MemoryBounds) (ceiling int64, by string) {
	spec, current := diagnosis.ContainerOf(pod, container), diagnosis.MemoryLimit(pod, container)
	ceiling = math.MaxInt64
	lower := func(bytes int64, name string) {
		if bytes = bytes / mebibyte * mebibyte; bytes < ceiling {
			ceiling, by = bytes, name
		}
	}
	podLimits := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})
	for _, limitRange := range bounds.LimitRanges {
		for _, item := range limitRange.Spec.Limits {
			others, request := int64(0), spec.Resources.Requests.Memory().Value()
			if item.Type == corev1.LimitTypePod {
				requests := diagnosis.Requests(pod)
				others, request = podLimits.Memory().Value()-current, requests.Memory().Value()
			}
			if highest, found := item.Max[corev1.ResourceMemory]; found {
				lower(highest.Value()-others, "LimitRange "+limitRange.Name)
			}
			if ratio, found := item.MaxLimitRequestRatio[corev1.ResourceMemory]; found && !raisesRequest(spec) {
				lower(int64(min(ratio.AsApproximateFloat64()*float64(request), math.MaxInt64/2))-others, "LimitRange "+limitRange.Name)
			}
		}
	}
	for _, quota := range filter.Keep(bounds.Quotas, func(quota corev1.ResourceQuota) bool { return !diagnosis.HasScopes(quota) }) {
		for name, hard := range quota.Status.Hard {
			isRequest := name == corev1.ResourceMemory || name == corev1.ResourceRequestsMemory
			if used := quota.Status.Used[name]; name == corev1.ResourceLimitsMemory || isRequest && raisesRequest(spec) {
				// The removed pod's share is free for its replacement.
				lower(hard.Value()-used.Value()+current, "ResourceQuota "+quota.Name)
			}
		}
	}
	return ceiling, by
}

// saveRaise has the pod webhook give the limit to the workload's new pods.
func saveRaise(d *draft, r raise) {
	others := filter.Keep(d.record.Memory, func(other v1alpha1.RaisedLimit) bool { return other.Container != r.limit.Container })
	others = append(others, *r.limit)
	d.record.Memory = others[max(0, len(others)-maxRaises):]
	if r.isNew {
		d.addEvents(action.Normal(reasonMemoryRaised, "New pods get %s", describeRaise(*r.limit, d.policy.Rules)))
	}
}

// gotRaise tells whether a pod's crashing container has the limit that the record names.
func gotRaise(d *draft, pod *podHealth) bool {
	raised := raiseOf(d.record, pod.crash.Container)
	return raised != nil && raised.Withdrawn == nil && diagnosis.MemoryLimit(pod.Pod, raised.Container) >= raised.To
}

func describeRaise(r v1alpha1.RaisedLimit, rules *Rules) string {
	return fmt.Sprintf("a memory limit of %s for container %s, in place of %s",
		diagnosis.FormatBytes(min(r.To, rules.memory.max)), r.Container, diagnosis.FormatBytes(r.From))
}

// describeRaises tells a person what to put in the workload's manifest, or returns "".
func describeRaises(record *v1alpha1.CrashLoopRecord, rules *Rules) string {
	if record == nil || rules.memory == nil {
		return ""
	}
	var active []string
	for _, r := range record.Memory {
		if r.Withdrawn == nil {
			active = append(active, describeRaise(r, rules))
		}
	}
	if len(active) == 0 {
		return ""
	}
	return "New pods get " + strings.Join(active, ", and ") + ": put that in the workload's manifest"
}

// RaiseMemory gives a new pod the limits that its workload's record names. A second call changes nothing.
func RaiseMemory(pod *corev1.Pod, w *workload.Workload, record *v1alpha1.CrashLoopRecord, rules *Rules) {
	if record == nil || rules.memory == nil || pod.Spec.Resources != nil {
		return
	}
	for _, r := range record.Memory {
		container, to := diagnosis.ContainerOf(pod, r.Container), min(r.To, rules.memory.max)
		if r.Withdrawn != nil || r.Settings != w.SettingsHash || diagnosis.MemoryLimit(pod, r.Container) != r.From || r.From <= 0 || to <= r.From {
			continue
		}
		amount := *resource.NewQuantity(to, resource.BinarySI)
		if raisesRequest(container) {
			container.Resources.Requests[corev1.ResourceMemory] = amount
		}
		container.Resources.Limits[corev1.ResourceMemory] = amount
		listed := strings.TrimPrefix(pod.Annotations[v1alpha1.RaisedMemoryAnnotation]+","+r.Container, ",")
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.RaisedMemoryAnnotation, listed)
	}
}
