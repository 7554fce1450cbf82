package resources

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
)

// sampleAmounts holds a few amounts for each resource, in rising order, so that values often meet at a bound.
var sampleAmounts = map[corev1.ResourceName][]string{
	corev1.ResourceCPU:              {"0", "500u", "100m", "300m", "1", "1100m", "2", "4"},
	corev1.ResourceMemory:           {"0", "64Mi", "128Mi", "500M", "512Mi", "1Gi", "1.5Gi", "4Gi"},
	corev1.ResourceEphemeralStorage: {"0", "1", "1Mi", "1G", "1Gi", "2Gi", "3Gi", "1Ti"},
}

// drawRising draws lists in which each resource's amounts rise from list to list. Each is set with the given odds in four.
func drawRising(t *rapid.T, odds ...int) []corev1.ResourceList {
	lists := make([]corev1.ResourceList, len(odds))
	for i := range lists {
		lists[i] = corev1.ResourceList{}
	}
	for _, name := range fixture.ResourceNames {
		indexes := rapid.SliceOfN(rapid.IntRange(0, len(sampleAmounts[name])-1), len(odds), len(odds)).Draw(t, "indexes")
		slices.Sort(indexes)
		for i, index := range indexes {
			if chance(t, odds[i]) {
				lists[i][name] = resource.MustParse(sampleAmounts[name][index])
			}
		}
	}
	return lists
}

// drawEvenly draws a number below n, with about the same odds for each. It draws bit by bit, because rapid's integers
// favour the ends of their range.
func drawEvenly(t *rapid.T, n int) int {
	drawn, size := 0, 1
	for ; size%n != 0 && size < 16*n; size *= 2 {
		if rapid.Bool().Draw(t, "bit") {
			drawn += size
		}
	}
	return drawn % n
}

// chance is true so many times in four.
func chance(t *rapid.T, inFour int) bool {
	return drawEvenly(t, 4) < inFour
}

var anyPod = rapid.Custom(func(t *rapid.T) *corev1.Pod {
	draw := func(build func(name, requests, limits string) corev1.Container, name string) corev1.Container {
		c, lists := build(name, "", ""), drawRising(t, 1, 1)
		c.Resources = corev1.ResourceRequirements{Requests: lists[0], Limits: lists[1]}
		return c
	}
	pod := fixture.Pod(draw(fixture.Container, "app"))
	if chance(t, 2) {
		pod.Spec.Containers = append(pod.Spec.Containers, draw(fixture.Container, "web"))
	}
	for i := range rapid.IntRange(0, 2).Draw(t, "init containers") {
		build := fixture.Container
		if chance(t, 2) {
			build = fixture.Sidecar
		}
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, draw(build, fmt.Sprintf("init-%d", i)))
	}
	return pod
})

var anyRules = rapid.Custom(func(t *rapid.T) []v1alpha1.ContainerDefaults {
	written := func(l corev1.ResourceList) *v1alpha1.Resources {
		amount := func(name corev1.ResourceName) v1alpha1.Quantity {
			if q, set := l[name]; set {
				return v1alpha1.Quantity(q.String())
			}
			return ""
		}
		return &v1alpha1.Resources{CPU: amount(corev1.ResourceCPU), Memory: amount(corev1.ResourceMemory), EphemeralStorage: amount(corev1.ResourceEphemeralStorage)}
	}
	var drawn []v1alpha1.ContainerDefaults
	for _, names := range []v1alpha1.Patterns{{"init-*"}, nil} {
		lists := drawRising(t, 3, 3)
		drawn = append(drawn, v1alpha1.ContainerDefaults{Names: names, Requests: written(lists[0]), Limits: written(lists[1])})
	}
	return drawn
})

// anyLimitRange bounds one resource only, because few pods pass bounds on all three.
var anyLimitRange = rapid.Custom(func(t *rapid.T) *corev1.LimitRange {
	name := rapid.SampledFrom(fixture.ResourceNames).Draw(t, "resource")
	only := func(l corev1.ResourceList) corev1.ResourceList {
		if q, set := l[name]; set && !q.IsZero() {
			return corev1.ResourceList{name: q}
		}
		return nil
	}
	lists := drawRising(t, 1, 1, 1, 0, 0, 3)
	item := corev1.LimitRangeItem{Type: corev1.LimitTypePod, Min: only(lists[0]), Max: only(lists[5])}
	if chance(t, 1) {
		item.Type, item.DefaultRequest, item.Default = corev1.LimitTypeContainer, only(lists[1]), only(lists[2])
	}
	if item.Min == nil && item.Default == nil && item.DefaultRequest == nil && chance(t, 2) {
		item.MaxLimitRequestRatio = corev1.ResourceList{name: resource.MustParse(rapid.SampledFrom([]string{"1", "1.1", "2", "10"}).Draw(t, "ratio"))}
	}
	return fixture.LimitRange("drawn", item)
})
