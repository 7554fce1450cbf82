package diagnosis

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// The failures that count against a node. They do not depend on any policy's thresholds.
const (
	nodeFailureRestarts = 3
	// nodeFailureStuckAfter is how long a pod may take to start, as with a large image.
	nodeFailureStuckAfter = 5 * time.Minute
)

// LongestNodeMemory is how long a failure on a node is remembered.
const LongestNodeMemory = 24 * time.Hour

// RecentNodeFailure is how long a failure makes a node a suspect, where no policy says otherwise.
const RecentNodeFailure = 15 * time.Minute

// NodeFailure says that a workload has failed on a node with the cause BadNode, in a pod that had not chosen that node.
type NodeFailure struct {
	Workload kube.Ref
	Time     time.Time
}

// MayFailOnNode is false for a pod that FailedOnNodeAt need not be asked about, however much time passes.
func MayFailOnNode(pod *corev1.Pod) bool {
	restarted := func(s corev1.ContainerStatus) bool { return s.RestartCount >= nodeFailureRestarts }
	return pod.Spec.NodeName != "" && workload.Active(pod) && !kube.ChoseNode(pod) && (Stuck(pod) || slices.ContainsFunc(Statuses(pod), restarted))
}

// FailedOnNodeAt returns when a pod last failed while its revision was healthy elsewhere, or the zero time. It needs no Details.
func FailedOnNodeAt(pod *corev1.Pod, w *workload.Workload, now time.Time) time.Time {
	if !MayFailOnNode(pod) || Healthy(pod, 0, now) {
		return time.Time{}
	}
	facts, at := Facts{Now: now, Workload: w}, pod.CreationTimestamp.Add(nodeFailureStuckAfter)
	loop := CrashLoop{Restarts: nodeFailureRestarts, StableAfter: longestProof}
	for _, status := range Statuses(pod) {
		if exit := LastExit(status); exit != nil && loop.Check(pod, &status, NewRestartCounter(nil, now)) >= ReadyBetweenCrashes {
			facts.Crashing, at = status.Name, exit.FinishedAt.Time
		}
	}
	if facts.Crashing == "" && (!Stuck(pod) || now.Before(at)) || Diagnose(pod, facts).Cause != v1alpha1.CauseBadNode {
		return time.Time{}
	}
	return at
}

// FailedSince names the workloads that have a failure after the given time, each once and sorted.
func FailedSince(failures []NodeFailure, since time.Time) []kube.Ref {
	refs := sets.New[kube.Ref]()
	for _, failure := range failures {
		if failure.Time.After(since) {
			refs.Insert(failure.Workload)
		}
	}
	return slices.SortedFunc(maps.Keys(refs), kube.Ref.Compare)
}
