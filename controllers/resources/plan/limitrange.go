package plan

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// rangeConstraints is what a namespace's LimitRanges say about one resource.
type rangeConstraints struct {
	items []rangeItem
	// defaults lists each pair that the LimitRanger admission plugin may fill in. It applies the LimitRanges in no fixed
	// order, so there are several pairs if they disagree. There is always at least one, which may be empty.
	defaults []rangeDefault
}

type rangeDefault struct {
	pair
	// from names the LimitRanges that the request and the limit come from.
	from [2]string
}

// rangeItem is one item of a LimitRange.
type rangeItem struct {
	limitRange              string
	perPod                  bool
	minimum, maximum, ratio *resource.Quantity
}

func constraintsOf(ranges []*corev1.LimitRange, name corev1.ResourceName) rangeConstraints {
	var c rangeConstraints
	var defaults []rangeDefault
	byName := func(a, b *corev1.LimitRange) int { return strings.Compare(a.Name, b.Name) }
	for _, lr := range slices.SortedFunc(slices.Values(ranges), byName) {
		for _, item := range lr.Spec.Limits {
			if item.Type != corev1.LimitTypeContainer && item.Type != corev1.LimitTypePod {
				continue
			}
			c.items = append(c.items, rangeItem{
				limitRange: lr.Name, perPod: item.Type == corev1.LimitTypePod,
				minimum: lookup(item.Min, name), maximum: lookup(item.Max, name), ratio: lookup(item.MaxLimitRequestRatio, name),
			})
			if p := (pair{lookup(item.DefaultRequest, name), lookup(item.Default, name)}); item.Type == corev1.LimitTypeContainer && p != (pair{}) {
				defaults = append(defaults, rangeDefault{pair: p, from: [2]string{lr.Name, lr.Name}})
			}
		}
	}
	c.defaults = inAnyOrder(defaults)
	return c
}

// inAnyOrder lists the possible results of applying the defaults in any order. A stored LimitRange with a default limit
// always has a default request, so only the limit can come from a later LimitRange than the first.
func inAnyOrder(defaults []rangeDefault) []rangeDefault {
	if len(defaults) == 0 {
		return []rangeDefault{{}}
	}
	var all []rangeDefault
	for _, first := range defaults {
		before := len(all)
		for _, later := range defaults {
			if first.pair[limit] == nil && later.pair[limit] != nil {
				mixed := first
				mixed.pair[limit], mixed.from[limit] = later.pair[limit], later.from[limit]
				all = append(all, mixed)
			}
		}
		if len(all) == before {
			all = append(all, first)
		}
	}
	return all
}

// violation is one reason for the API server to refuse a pod. It contains none of the pod's own amounts,
// so that the violations before and after a change can be compared.
type violation struct {
	// defaultsIndex says under which of rangeConstraints.defaults it occurs.
	defaultsIndex int
	// container is empty for the pod as a whole.
	container string
	cause     string
}

// violations lists the reasons for which validation or LimitRanger would refuse a pod.
func (c rangeConstraints) violations(pod podResource) []violation {
	var found []violation
	for index, defaults := range c.defaults {
		containers := pod.withAPIDefaults(defaults.pair)
		for i, container := range containers {
			if !container.requestAboveLimit() {
				continue
			}
			cause := "the limit would be below the request"
			if pod[i].pair[limit] == nil {
				cause = fmt.Sprintf("LimitRange %s gives a default limit of %s", defaults.from[limit], formatAmount(container.pair[limit]))
			}
			found = append(found, violation{index, container.name, cause})
		}
		wholePod := podResource{{pair: pair{containers.effective(request), containers.effective(limit)}}}
		for _, item := range c.items {
			subjects := containers
			if item.perPod {
				subjects = wholePod
			}
			for _, subject := range subjects {
				for _, cause := range item.whyRefused(subject.pair) {
					found = append(found, violation{index, subject.name, cause})
				}
			}
		}
	}
	return found
}

// whyRefused lists the reasons for which LimitRanger would refuse a container's or a pod's values.
func (item rangeItem) whyRefused(p pair) []string {
	var causes []string
	add := func(format string, bound *resource.Quantity) {
		subject := "container"
		if item.perPod {
			subject = "pod"
		}
		causes = append(causes, fmt.Sprintf("LimitRange %s "+format+" per %s", item.limitRange, formatAmount(bound), subject))
	}
	beyond := func(bound *resource.Quantity, sign int) bool {
		return slices.ContainsFunc(p[:], func(amount *resource.Quantity) bool { return amount != nil && compareAmounts(amount, bound) == sign })
	}
	switch {
	case item.minimum == nil:
	case p[request] == nil:
		add("needs a request of at least %s", item.minimum)
	case beyond(item.minimum, -1):
		add("has a minimum of %s", item.minimum)
	}
	switch {
	case item.maximum == nil:
	case p[limit] == nil:
		add("needs a limit of at most %s", item.maximum)
	case beyond(item.maximum, 1):
		add("has a maximum of %s", item.maximum)
	}
	switch {
	case item.ratio == nil:
	case p[request] == nil || p[limit] == nil || p[request].IsZero() || p[limit].IsZero():
		add("needs a request and a limit above zero for its ratio of %s", item.ratio)
	case exceedsRatio(p, item.ratio):
		add("has a maximum limit-to-request ratio of %s", item.ratio)
	}
	return causes
}

// exceedsRatio divides in floating point, in thousandths, because LimitRanger does.
// Exact arithmetic would accept some ratios that lie on the bound and that LimitRanger refuses.
func exceedsRatio(p pair, ratio *resource.Quantity) bool {
	scale := resource.Milli
	if max(p[request].Value(), p[limit].Value(), ratio.Value()) > resource.MaxMilliValue {
		scale = 0
	}
	observed := float64(p[limit].ScaledValue(scale)) / float64(p[request].ScaledValue(scale))
	if ratio.Value() > resource.MaxMilliValue {
		return observed > float64(ratio.Value())
	}
	return observed*1000 > float64(ratio.MilliValue())
}
