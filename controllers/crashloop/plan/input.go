package plan

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// rollbackLag gives an ImageWatch whose time has run out the chance to begin its rollback before a pod is removed.
const rollbackLag = time.Minute

// Policy is a CrashLoopPolicy with its compiled rules.
type Policy = policy.Entry[*v1alpha1.CrashLoopPolicy, *Rules]

// Policies are the policies that select a workload, the strongest first.
type Policies = policy.Ranked[*v1alpha1.CrashLoopPolicy, *Rules]

// Input is everything that the decision about one workload depends on.
type Input struct {
	Now      time.Time
	Workload *workload.Workload
	Policies Policies
	// State is what the previous reconciliation left.
	State State
	// Record is the kind's section of the workload's record as it was last saved, or nil.
	Record *v1alpha1.CrashLoopRecord
	// ImageJudgedUntil is the latest time by which an ImageWatch will have judged its rollout. It is zero if there is none.
	ImageJudgedUntil time.Time
	// HasWebhook is false in an install with no pod webhook, where no replacement can be steered.
	HasWebhook bool
	// ReadOnly is true in the plugin, which reports what policies would do and leaves an open attempt as it is.
	ReadOnly bool
	// Frozen is true while a freeze covers the workload.
	Frozen bool
	// WatchingSince is when the operator last began to see the cluster. No earlier time counts against an attempt or a pod.
	WatchingSince time.Time
	// Outages holds what each policy knows about a shared outage. It may be nil for a workload that MayBeFailing rules out.
	Outages map[types.NamespacedName]diagnosis.Outage
	// OtherTrials holds the trials of the winning policy's other workloads, if this one is a member of an outage.
	OtherTrials []v1alpha1.Trials
	Live        Live
}

// State is what the controller remembers about a workload between reconciliations.
type State struct {
	Restarts diagnosis.RestartHistory
	// FailingSince is when the current run of failed reconciliations began. It is zero after one that succeeded.
	FailingSince time.Time
	// CrashingSince is when the workload began to crash. The record holds it from the first attempt on.
	CrashingSince time.Time
	// LackingSince is when the workload was first seen to lack pods that may have been refused.
	LackingSince time.Time
}

// Need is a read that a plan asks for. It is too costly to make for every workload.
type Need struct {
	Read Read
	// Pod is the cached pod that the read is about.
	Pod *corev1.Pod
	// Container and Lines are set for ContainerLog.
	Container string
	Lines     int32
}

// Read says what a Need asks for.
type Read int

const (
	// Nothing also discards the earlier answers, which the plan's actions may have outdated.
	Nothing Read = iota
	// WholePod asks for Live.PodUID and Live.Pod. It discards the earlier answers.
	WholePod
	// NodesAndVolumes asks for Live.Constraints of Live.Pod.
	NodesAndVolumes
	// InputFingerprints asks for Live.Inputs of Live.Pod, compared with Record.Inputs.
	InputFingerprints
	// ContainerLog asks for Live.Log of Live.Pod.
	ContainerLog
	// PodDetails asks for the pod's entry in Live.Details.
	PodDetails
	// WorkloadEvents asks for Live.WorkloadEvents.
	WorkloadEvents
	// LimitsAndQuotas asks for Live.MemoryBounds.
	LimitsAndQuotas
)

// Live holds the answers to a plan's needs. A field is unset until its read has succeeded.
type Live struct {
	// PodUID identifies the pod that was asked for.
	PodUID types.UID
	// Pod is the whole pod. It is nil if that pod is gone, terminating or finished.
	Pod         *corev1.Pod
	Constraints *NodeConstraints
	Inputs      *InputChanges
	Log         *diagnosis.Log

	Lasting
}

// Lasting holds the answers that no action outdates. They are kept when the others are discarded.
type Lasting struct {
	Details        map[types.UID]diagnosis.Details
	WorkloadEvents *[]diagnosis.Event
	MemoryBounds   *MemoryBounds
}

// MayBeFailing is false for a workload that cannot be part of a shared outage.
func MayBeFailing(w *workload.Workload, record *v1alpha1.CrashLoopRecord) bool {
	return AttemptOf(record) != nil || slices.ContainsFunc(w.Pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(diagnosis.Statuses(pod), func(s corev1.ContainerStatus) bool { return s.RestartCount > 0 })
	})
}

// InputChanges compares a pod's Secrets and ConfigMaps with their saved fingerprints.
type InputChanges struct {
	// Changed names those whose data has changed, unless Shipkeeper caused the change.
	Changed      []string
	Fingerprints v1alpha1.Fingerprints
}

// wantedReplicas is how many pods the workload wants. It is 0 for a custom kind, whose spec cannot be read.
func wantedReplicas(w *workload.Workload) int32 {
	if w.Custom() {
		return 0
	}
	return w.Replicas
}

// createsPodsInOrder is true for a StatefulSet that creates a pod only when all pods before it are ready.
func createsPodsInOrder(w *workload.Workload) bool {
	set, ok := w.Object.(*appsv1.StatefulSet)
	return ok && set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
}

// leftToImageWatch tells whether an ImageWatch is still judging the workload's rollout, and until when.
func leftToImageWatch(in Input) (until time.Time, judging bool) {
	until = in.ImageJudgedUntil.Add(rollbackLag)
	return until, !in.ImageJudgedUntil.IsZero() && in.Now.Before(until)
}
