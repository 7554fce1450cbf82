package plan

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
)

// podDefaulter returns a defaulter for pods in which one policy has the same defaults for every test container.
func podDefaulter(requests, limits string, ranges ...*corev1.LimitRange) defaulter {
	d := defaulter{byContainer: map[string]containerDefaults{}, limitRanges: ranges, limitRangesFirst: true}
	for _, name := range []string{"app", "web", "init", "proxy"} {
		d.byContainer[name] = containerDefaults{policy: "shop/defaults", values: fixture.Requirements(requests, limits)}
	}
	return d
}

func forTemplate(d defaulter) defaulter {
	d.limitRangesFirst = false
	return d
}

var _ = DescribeTable("Choosing defaults",
	func(d defaulter, pod *corev1.Pod, added, leftOut string) {
		result := d.choose(&pod.Spec)
		Expect(describeValues(result.added)).To(Equal(added))
		Expect(describeOmissions(result.leftOut)).To(Equal(leftOut))
	},
	Entry("fills all three resources",
		podDefaulter("cpu=100m memory=128Mi ephemeral-storage=1Gi", "memory=512Mi"), fixture.Pod(fixture.Container("app", "", "")),
		"app: requests cpu=100m memory=128Mi ephemeral-storage=1Gi, limits memory=512Mi", ""),
	Entry("covers init containers and sidecars, and no container without a rule",
		podDefaulter("cpu=1", ""), fixture.WithInit(fixture.Pod(fixture.Container("other", "", "")), fixture.Container("init", "", ""), fixture.Sidecar("proxy", "", "")),
		"init: requests cpu=1; proxy: requests cpu=1", ""),
	Entry("keeps a zero",
		podDefaulter("cpu=1 memory=1Gi", "cpu=2 memory=2Gi"), fixture.Pod(fixture.Container("app", "cpu=0", "memory=0")),
		"app: limits cpu=2", ""),
	Entry("gives no request to a container with only a limit",
		podDefaulter("memory=128Mi", "memory=512Mi"), fixture.Pod(fixture.Container("app", "", "memory=64Mi")), "", ""),
	Entry("counts the request that Kubernetes copies from a default limit",
		podDefaulter("", "memory=512Mi"), fixture.Pod(fixture.Container("app", "", "")), "app: requests memory=512Mi, limits memory=512Mi", ""),
	Entry("gives a limit that equals the request",
		podDefaulter("", "memory=1024Mi"), fixture.Pod(fixture.Container("app", "memory=1Gi", "")), "app: limits memory=1Gi", ""),
	Entry("leaves out a limit below the request, and nothing else",
		podDefaulter("cpu=100m", "memory=512Mi"), fixture.Pod(fixture.Container("app", "memory=1Gi", ""), fixture.Container("web", "memory=1Mi", "")),
		"app: requests cpu=100m; web: requests cpu=100m, limits memory=512Mi",
		"app's memory limit of 512Mi (the container requests 1Gi)"),
	Entry("skips a pod with pod-level resources",
		podDefaulter("cpu=1", ""),
		&corev1.Pod{Spec: corev1.PodSpec{
			Containers: []corev1.Container{fixture.Container("app", "", "")},
			Resources:  &corev1.ResourceRequirements{Limits: fixture.List("memory=1Gi")},
		}}, "", ""),
	Entry("stops at a pod's maximum",
		podDefaulter("", "memory=512Mi", fixture.PerPod(corev1.LimitRangeItem{Max: fixture.List("memory=1Gi")})),
		fixture.Pod(fixture.Container("own", "", "memory=256Mi"), fixture.Container("app", "memory=1Mi", ""), fixture.Container("web", "memory=1Mi", "")),
		"app: limits memory=512Mi", "web's memory limit of 512Mi (LimitRange pods has a maximum of 1Gi per pod)"),
	Entry("does not add an init container to the others",
		podDefaulter("", "cpu=1", fixture.PerPod(corev1.LimitRangeItem{Max: fixture.List("cpu=1")})),
		fixture.WithInit(fixture.Pod(fixture.Container("own", "", "cpu=1")), fixture.Container("init", "cpu=1m", "")), "init: limits cpu=1", ""),
	Entry("adds a sidecar to the others",
		podDefaulter("", "cpu=1", fixture.PerPod(corev1.LimitRangeItem{Max: fixture.List("cpu=1")})),
		fixture.WithInit(fixture.Pod(fixture.Container("own", "", "cpu=1")), fixture.Sidecar("proxy", "cpu=0", "")),
		"", "proxy's cpu limit of 1 (LimitRange pods has a maximum of 1 per pod)"),
	Entry("gives limits that reach a pod's minimum only together",
		podDefaulter("", "cpu=1", fixture.PerPod(corev1.LimitRangeItem{Min: fixture.List("cpu=2")})),
		fixture.Pod(fixture.Container("app", "cpu=1", ""), fixture.Container("web", "cpu=1", "")), "app: limits cpu=1; web: limits cpu=1", ""),
	Entry("keeps the request when only the limit breaks a ratio",
		podDefaulter("cpu=100m", "cpu=2", fixture.PerPod(corev1.LimitRangeItem{MaxLimitRequestRatio: fixture.List("cpu=2")})),
		fixture.Pod(fixture.Container("own", "cpu=1", "cpu=1"), fixture.Container("app", "", "")),
		"app: requests cpu=100m", "app's cpu limit of 2 (LimitRange pods has a maximum limit-to-request ratio of 2 per pod)"),
	Entry("leaves a pod to a LimitRange's defaults, even before they are filled in",
		podDefaulter("cpu=500m", "cpu=1", fixture.PerContainer("lr", corev1.LimitRangeItem{DefaultRequest: fixture.List("cpu=50m")})),
		fixture.Pod(fixture.Container("app", "", "")), "",
		"app's cpu request of 500m (LimitRange lr sets its own default first); app's cpu limit of 1 (LimitRange lr sets its own default first)"),
	Entry("takes precedence over a LimitRange's defaults in a template",
		forTemplate(podDefaulter("cpu=100m", "", fixture.PerContainer("lr", corev1.LimitRangeItem{DefaultRequest: fixture.List("cpu=1"), Default: fixture.List("cpu=1")}))),
		fixture.Pod(fixture.Container("app", "", "")), "app: requests cpu=100m", ""),
	Entry("puts no request in a template that is above any LimitRange's default limit",
		forTemplate(podDefaulter("cpu=500m", "",
			fixture.PerContainer("a", corev1.LimitRangeItem{DefaultRequest: fixture.List("cpu=1"), Default: fixture.List("cpu=1")}),
			fixture.PerContainer("b", corev1.LimitRangeItem{DefaultRequest: fixture.List("cpu=200m"), Default: fixture.List("cpu=200m")}))),
		fixture.Pod(fixture.Container("app", "", "")), "", "app's cpu request of 500m (LimitRange b gives a default limit of 200m)"),
	Entry("gives no limit that would become the request",
		forTemplate(podDefaulter("cpu=100m", "cpu=4", fixture.PerContainer("lr", corev1.LimitRangeItem{Min: fixture.List("cpu=1"), DefaultRequest: fixture.List("cpu=1")}))),
		fixture.Pod(fixture.Container("app", "", "")), "",
		"app's cpu request of 100m (LimitRange lr has a minimum of 1 per container); app's cpu limit of 4 ("+causeRequestLeftOut+")"),
)

var _ = DescribeTable("The requests that defaults add",
	func(d defaulter, pod *corev1.Pod, want string) {
		added := d.addedRequests(&pod.Spec, d.choose(&pod.Spec).added)
		Expect(fixture.ValuesIn(fixture.Pod(corev1.Container{Name: "pod", Resources: corev1.ResourceRequirements{Requests: added}}).Spec)).To(Equal(want))
	},
	Entry("sum containers and sidecars, but not init containers", podDefaulter("cpu=100m", ""),
		fixture.WithInit(fixture.Pod(fixture.Container("app", "", ""), fixture.Container("web", "", "")), fixture.Container("init", "", ""), fixture.Sidecar("proxy", "", "")),
		"pod: requests cpu=300m"),
	Entry("are zero beside a larger init container", podDefaulter("cpu=100m", ""),
		fixture.WithInit(fixture.Pod(fixture.Container("app", "", "")), fixture.Container("init", "cpu=1", "")), ""),
	Entry("include a copied limit", podDefaulter("", "memory=1Gi"), fixture.Pod(fixture.Container("app", "", "")), "pod: requests memory=1Gi"),
	Entry("are negative where a template sets less than a LimitRange's default",
		forTemplate(podDefaulter("cpu=100m", "", fixture.PerContainer("lr", corev1.LimitRangeItem{DefaultRequest: fixture.List("cpu=1")}))),
		fixture.Pod(fixture.Container("app", "", "")), "pod: requests cpu=-900m"),
)
