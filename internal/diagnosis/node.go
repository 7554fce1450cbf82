package diagnosis

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// suspectAfter is how many other workloads must have failed on a node for it to be blamed without a healthy pod elsewhere.
const suspectAfter = 2

// nodeProblems lists the conditions under which a node that is Ready cannot be expected to run a pod well.
var nodeProblems = []corev1.NodeConditionType{corev1.NodeNetworkUnavailable, corev1.NodeDiskPressure, corev1.NodePIDPressure}

// NodeDown tells whether a node reports that it is not Ready, or has stopped reporting. The node may be nil.
func NodeDown(node *corev1.Node) bool {
	return node != nil && slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	})
}

// NodeProblem returns one of nodeProblems that a node has, or "". The node may be nil.
func NodeProblem(node *corev1.Node) corev1.NodeConditionType {
	if node == nil {
		return ""
	}
	for _, c := range node.Status.Conditions {
		if c.Status == corev1.ConditionTrue && slices.Contains(nodeProblems, c.Type) {
			return c.Type
		}
	}
	return ""
}

// againstNode returns a clause with the evidence that the pod's node is at fault, or "".
func againstNode(pod *corev1.Pod, facts Facts) string {
	if other := healthyElsewhere(pod, facts); other != "" {
		return "the same revision is healthy on node " + other
	}
	if healthy, _ := revisionNodes(pod, facts); healthy.Has(pod.Spec.NodeName) {
		return ""
	}
	if problem := NodeProblem(facts.Details.Node); problem != "" {
		return "that node reports " + string(problem)
	}
	if facts.Details.OthersOnNode >= suspectAfter {
		return "other workloads have failed on that node, and run well on others"
	}
	return ""
}

// healthyElsewhere returns a node on which the pod's revision is healthy, or "". It also returns "" if the revision is healthy on
// the pod's own node, or crashes on most nodes. Two bad nodes are allowed for, however few are good.
func healthyElsewhere(pod *corev1.Pod, facts Facts) string {
	healthy, failing := revisionNodes(pod, facts)
	if len(healthy) == 0 || pod.Spec.NodeName == "" || healthy.Has(pod.Spec.NodeName) || len(failing) > max(2, len(healthy)) {
		return ""
	}
	return sets.List(healthy)[0]
}

// revisionNodes returns the nodes on which the pod's revision is healthy, and those on which it only fails.
func revisionNodes(pod *corev1.Pod, facts Facts) (healthy, failing sets.Set[string]) {
	healthy, failing = sets.New[string](), sets.New(pod.Spec.NodeName)
	lastRun := LastRun(StatusOf(pod, facts.Crashing))
	for _, sibling := range facts.Workload.Pods {
		switch {
		case sibling.UID == pod.UID || !workload.Active(sibling) || !SameRevision(pod, sibling):
		case Healthy(sibling, lastRun, facts.Now):
			healthy.Insert(sibling.Spec.NodeName)
		case slices.ContainsFunc(Statuses(sibling), func(s corev1.ContainerStatus) bool { return s.RestartCount > 0 }):
			failing.Insert(sibling.Spec.NodeName)
		}
	}
	return healthy, failing.Difference(healthy)
}

// SameRevision tells whether two pods come from one template. It also compares the builds, because they may have pulled a tag
// at different times.
func SameRevision(a, b *corev1.Pod) bool {
	ownerA, ownerB := metav1.GetControllerOfNoCopy(a), metav1.GetControllerOfNoCopy(b)
	sameBuild := func(a, b corev1.ContainerStatus) bool {
		return a.ImageID == "" || b.ImageID == "" || a.ImageID == b.ImageID
	}
	sameImage := func(a, b corev1.Container) bool { return a.Image == b.Image }
	pinned := filter.All(a.Spec.Containers, func(c corev1.Container) bool { return strings.Contains(c.Image, "@") })
	return ownerA != nil && ownerB != nil && ownerA.UID == ownerB.UID &&
		a.Labels[appsv1.ControllerRevisionHashLabelKey] == b.Labels[appsv1.ControllerRevisionHashLabelKey] &&
		slices.EqualFunc(a.Spec.Containers, b.Spec.Containers, sameImage) &&
		(pinned || len(a.Status.ContainerStatuses) == 0 || slices.EqualFunc(a.Status.ContainerStatuses, b.Status.ContainerStatuses, sameBuild))
}
