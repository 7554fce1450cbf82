package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// resourceNames lists the resources that a policy can set, in the order in which they are reported.
var resourceNames = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage}

// valueKind tells a request from a limit.
type valueKind int

const (
	request valueKind = iota
	limit
)

var valueKinds = []valueKind{request, limit}

func (k valueKind) String() string {
	if k == limit {
		return "limit"
	}
	return "request"
}

// value is one request or limit that a policy has for a container.
type value struct {
	policy    string
	container string
	resource  corev1.ResourceName
	kind      valueKind
	amount    resource.Quantity
}

// sameField tells whether two values are for the same request or limit of the same container.
func (v value) sameField(other value) bool {
	return v.container == other.container && v.resource == other.resource && v.kind == other.kind
}

// amountIn returns what the spec has in the value's field, or nil.
func (v value) amountIn(spec *corev1.PodSpec) *resource.Quantity {
	if list := v.listIn(spec); list != nil {
		return lookup(*list, v.resource)
	}
	return nil
}

// listIn returns the list in which the value belongs, or nil if the spec has no such container.
func (v value) listIn(spec *corev1.PodSpec) *corev1.ResourceList {
	for _, c := range workload.Containers(spec) {
		switch {
		case c.Name != v.container:
		case v.kind == limit:
			return &c.Resources.Limits
		default:
			return &c.Resources.Requests
		}
	}
	return nil
}

// setValues writes each value whose field the spec does not set yet.
func setValues(spec *corev1.PodSpec, values []value) {
	for _, v := range values {
		list := v.listIn(spec)
		if list == nil || lookup(*list, v.resource) != nil {
			continue
		}
		if *list == nil {
			*list = corev1.ResourceList{}
		}
		(*list)[v.resource] = v.amount.DeepCopy()
	}
}

// givenBy returns the values that come from one policy.
func givenBy(p *Policy, values []value) []value {
	key := p.Key.String()
	return filter.Keep(values, func(v value) bool { return v.policy == key })
}

// presentIn returns the values that the spec has, with the same amount.
func presentIn(spec *corev1.PodSpec, values []value) []value {
	return filter.Keep(values, func(v value) bool {
		actual := v.amountIn(spec)
		return actual != nil && compareAmounts(actual, &v.amount) == 0
	})
}

// mergeValues appends to values, and keeps the first value for each field.
func mergeValues(values []value, more ...[]value) []value {
	for _, v := range slices.Concat(more...) {
		if !slices.ContainsFunc(values, v.sameField) {
			values = append(values, v)
		}
	}
	return values
}

// amountsDiffer tells whether two lists have different amounts for the same field.
func amountsDiffer(earlier, current []value) bool {
	return slices.ContainsFunc(earlier, func(old value) bool {
		i := slices.IndexFunc(current, old.sameField)
		return i >= 0 && compareAmounts(&old.amount, &current[i].amount) != 0
	})
}

func lookup(list corev1.ResourceList, name corev1.ResourceName) *resource.Quantity {
	if amount, found := list[name]; found {
		return &amount
	}
	return nil
}

// compareAmounts works on copies, because Cmp writes to its receiver and rules are shared between goroutines.
func compareAmounts(a, b *resource.Quantity) int {
	first := a.DeepCopy()
	return first.Cmp(b.DeepCopy())
}

// formatAmount works on a copy, because String writes to its receiver too.
func formatAmount(amount *resource.Quantity) string {
	copied := amount.DeepCopy()
	return copied.String()
}
