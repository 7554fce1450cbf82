package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/duration"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/usage"
)

const defaultMeasuredAfter = time.Hour

// measuredRule is the parsed form of a rule's measured field.
type measuredRule struct {
	// max names the resources that are measured.
	min, max corev1.ResourceList
	after    time.Duration
}

func parseMeasured(given *v1alpha1.Measured, to v1alpha1.WriteTo) (*measuredRule, error) {
	if given == nil {
		return nil, nil
	}
	if to == v1alpha1.WriteToTemplate {
		return nil, errors.New("measured needs writeTo: Pods, because a value in a template counts as set and would never move")
	}
	lowest := cmp.Or(given.Min, &v1alpha1.MeasuredResources{})
	minimum, minErr := parseAmounts(&v1alpha1.Resources{CPU: lowest.CPU, Memory: lowest.Memory})
	maximum, maxErr := parseAmounts(&v1alpha1.Resources{CPU: given.Max.CPU, Memory: given.Max.Memory})
	after, afterErr := given.After.Parse(defaultMeasuredAfter)
	if err := cmp.Or(minErr, maxErr, afterErr); err != nil {
		return nil, fmt.Errorf("measured: %w", err)
	}
	for _, name := range resourceNames {
		switch low, high := lookup(minimum, name), lookup(maximum, name); {
		case low == nil:
		case high == nil:
			return nil, fmt.Errorf("measured.min has %s, which is measured only if measured.max has it too", name)
		case compareAmounts(low, high) > 0:
			return nil, fmt.Errorf("the %s of measured.min is above that of measured.max: lower min or raise max", name)
		}
	}
	return &measuredRule{min: minimum, max: maximum, after: after}, nil
}

// Measures tells whether a policy has a rule with measured.
func Measures(p *Policy) bool {
	return slices.ContainsFunc(p.Rules, func(r rule) bool { return r.measured != nil })
}

// defaultsFor returns a rule's defaults for one container, with the measured values in place of the fixed ones.
func (r rule) defaultsFor(in DefaultsInput, container string) corev1.ResourceRequirements {
	if r.measured == nil {
		return r.defaults
	}
	values := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: maps.Clone(r.defaults.Limits)}
	maps.Copy(values.Requests, r.defaults.Requests)
	for name := range r.measured.max {
		amount, _ := r.measured.request(in, container, name)
		if amount == nil {
			continue
		}
		values.Requests[name] = *amount
		if fixed := pairOf(r.defaults, name); fixed[limit] != nil {
			values.Limits[name] = risenLimit(fixed, amount, name)
		}
	}
	return values
}

// request returns the measured request for one resource, or else says why the fixed default applies.
func (m *measuredRule) request(in DefaultsInput, container string, name corev1.ResourceName) (amount *resource.Quantity, whyFixed string) {
	week := usage.Find(in.Usage, container, in.Now)
	amount = lookup(cpuAndMemory(week.CPURequest, week.MemoryRequest), name)
	switch scaler, err := scalerOn(in.HorizontalAutoscalers, container, name), cmp.Or(in.AutoscalerErr, in.HorizontalErr); {
	case in.Autoscaler != nil:
		return nil, "VerticalPodAutoscaler " + in.Autoscaler.Name + " controls the workload"
	case scaler != "":
		return nil, "HorizontalPodAutoscaler " + scaler + " scales on it"
	case err != nil:
		return nil, "the autoscalers cannot be read: " + err.Error()
	case len(week.Days) == 0 || usage.Length(week) < m.after || amount.Sign() <= 0:
		return nil, "it has not been measured for " + duration.HumanDuration(m.after) + " yet"
	}
	if low := lookup(m.min, name); low != nil && compareAmounts(amount, low) < 0 {
		amount = low
	}
	if high := lookup(m.max, name); compareAmounts(amount, high) > 0 {
		amount = high
	}
	return amount, ""
}

// risenLimit keeps the ratio of the fixed limit to the fixed request, and never lowers the limit.
func risenLimit(fixed pair, measured *resource.Quantity, name corev1.ResourceName) resource.Quantity {
	base := fixed[request]
	if base == nil || base.IsZero() {
		base = fixed[limit]
	}
	switch {
	case base.IsZero() || compareAmounts(measured, base) <= 0:
		return *fixed[limit]
	case compareAmounts(base, fixed[limit]) == 0:
		return *measured
	}
	wanted := measured.AsApproximateFloat64() * (fixed[limit].AsApproximateFloat64() / base.AsApproximateFloat64())
	risen := lookup(cpuAndMemory(int64(min(math.Round(wanted*1000), math.MaxInt32)), usage.WholeMebibytes(wanted)), name)
	return *slices.MaxFunc([]*resource.Quantity{risen, fixed[limit], measured}, compareAmounts)
}

// scalerOn names a HorizontalPodAutoscaler that scales on a container's resource, or returns "".
func scalerOn(scalers []*autoscalingv2.HorizontalPodAutoscaler, container string, name corev1.ResourceName) string {
	for _, scaler := range scalers {
		for _, metric := range scaler.Spec.Metrics {
			one := metric.ContainerResource
			if metric.Resource != nil && metric.Resource.Name == name || one != nil && one.Name == name && one.Container == container {
				return scaler.Name
			}
		}
	}
	return ""
}

// storedMemoryUse returns the use that was seen above a default limit, in bytes, or 0. stored may be nil.
func storedMemoryUse(stored *v1alpha1.UsageRecord, container string) int64 {
	if stored != nil {
		for _, use := range stored.AboveLimit {
			if use.Container == container {
				return use.Bytes
			}
		}
	}
	return 0
}

// whyLimitTooLow says why a container would not survive a default memory limit, or returns "". A limit of zero limits nothing.
func whyLimitTooLow(used int64, name corev1.ResourceName, amount *resource.Quantity) string {
	if name != corev1.ResourceMemory || amount == nil || amount.IsZero() || compareAmounts(resource.NewQuantity(used, resource.BinarySI), amount) <= 0 {
		return ""
	}
	return "it was seen to use " + diagnosis.FormatBytes(usage.WholeMebibytes(float64(used))) + ", and would be OOM-killed"
}
