package diagnosis

import (
	"slices"

	"github.com/go-logr/logr" //nolint:depguard // The scheduler's helper requires a logger, and gets one that discards.
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"shipkeeper.dev/shipkeeper/internal/filter"
)

// TakesNewPod tells whether a node takes a new pod with this pod's tolerations. That covers readiness too,
// because a node that is not ready is tainted.
func TakesNewPod(node *corev1.Node, pod *corev1.Pod) bool {
	blocksScheduling := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	_, untolerated := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, pod.Spec.Tolerations, blocksScheduling, true)
	return !untolerated && !node.Spec.Unschedulable
}

// Requests is what a pod takes of its node's allocatable resources, the pod itself included.
func Requests(pod *corev1.Pod) corev1.ResourceList {
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	requests[corev1.ResourcePods] = resource.MustParse("1")
	return requests
}

// FitsANode estimates whether the scheduler would find a node for one more pod like this whole pod. used holds the sum of Requests
// on each node. It does not look at ports, volumes, or affinity between pods, so it errs towards true.
func FitsANode(pod *corev1.Pod, nodes []*corev1.Node, used map[string]corev1.ResourceList) bool {
	affinity, requests := nodeaffinity.GetRequiredNodeAffinity(pod), Requests(pod)
	return slices.ContainsFunc(nodes, func(node *corev1.Node) bool {
		matches, _ := affinity.Match(node)
		for name, amount := range requests {
			matches = matches && fits(amount, used[node.Name][name], node.Status.Allocatable[name])
		}
		return matches && TakesNewPod(node, pod)
	})
}

// FitsQuotas tells whether a namespace's quotas allow one more pod like this one. It leaves out the quotas that have scopes.
func FitsQuotas(pod *corev1.Pod, quotas []corev1.ResourceQuota) bool {
	charged := corev1.ResourceList{"count/pods": resource.MustParse("1")}
	for name, amount := range Requests(pod) {
		charged[name], charged["requests."+name] = amount, amount
	}
	for name, amount := range resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}) {
		charged["limits."+name] = amount
	}
	return filter.All(quotas, func(quota corev1.ResourceQuota) bool {
		for name, hard := range quota.Status.Hard {
			if amount, found := charged[name]; found && !HasScopes(quota) && !fits(amount, quota.Status.Used[name], hard) {
				return false
			}
		}
		return true
	})
}

// HasScopes tells whether a quota applies only to some of its namespace's pods.
func HasScopes(quota corev1.ResourceQuota) bool {
	return len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil
}

func fits(amount, used, capacity resource.Quantity) bool {
	total := used.DeepCopy()
	total.Add(amount)
	return amount.IsZero() || total.Cmp(capacity) <= 0
}
