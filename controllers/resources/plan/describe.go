package plan

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// maxListed is how many containers or omissions one message names at most.
const maxListed = 5

// describeValues returns text such as "app: requests cpu=100m memory=128Mi, limits memory=512Mi; proxy: requests cpu=10m".
func describeValues(values []value) string {
	var names, parts []string
	for _, v := range values {
		if !slices.Contains(names, v.container) {
			names = append(names, v.container)
		}
	}
	for _, name := range names {
		var lists []string
		for _, kind := range valueKinds {
			items := corev1.ResourceList{}
			for _, v := range values {
				if v.container == name && v.kind == kind {
					items[v.resource] = v.amount
				}
			}
			if len(items) > 0 {
				lists = append(lists, fmt.Sprintf("%ss %s", kind, DescribeAmounts(items)))
			}
		}
		parts = append(parts, name+": "+strings.Join(lists, ", "))
	}
	return joinFirstFew(parts)
}

// describeOmissions returns text such as "app's memory limit of 512Mi (the container requests 1Gi)".
func describeOmissions(omissions []omission) string {
	var parts []string
	for _, o := range omissions {
		part := fmt.Sprintf("%s's %s %s of %s (%s)", o.container, o.resource, o.kind, formatAmount(&o.amount), o.cause)
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return joinFirstFew(parts)
}

// DescribeAmounts returns text such as "cpu=100m memory=128Mi".
func DescribeAmounts(list corev1.ResourceList) string {
	var items []string
	for _, name := range resourceNames {
		if amount := lookup(list, name); amount != nil {
			items = append(items, fmt.Sprintf("%s=%s", name, formatAmount(amount)))
		}
	}
	return strings.Join(items, " ")
}

func countPods(pods []*corev1.Pod) string {
	if len(pods) == 1 {
		return "1 pod"
	}
	return fmt.Sprintf("%d pods", len(pods))
}

func joinFirstFew(parts []string) string {
	if len(parts) > maxListed {
		return fmt.Sprintf("%s; and %d more", strings.Join(parts[:maxListed], "; "), len(parts)-maxListed)
	}
	return strings.Join(parts, "; ")
}
