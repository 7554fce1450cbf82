package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const tick = 10 * time.Second

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// fakeCluster holds one workload in memory. It stands in for the workload's controller, the scheduler and the kubelets.
type fakeCluster struct {
	g      Gomega
	now    time.Time
	policy *Policy
	// policyRetry and workloadRetry are the values of the retry annotation.
	policyRetry, workloadRetry string

	owner        metav1.OwnerReference
	replicas     int32
	templateHash string
	// ordered makes the workload a StatefulSet that creates its pods in order.
	ordered, terminating bool
	// configVersion is the content of the pods' ConfigMap.
	configVersion int
	pods          []*corev1.Pod
	created       int
	crashes       func(*corev1.Pod) bool
	// waits gives the reason for which a pod's container cannot be started, or "".
	waits func(*corev1.Pod) string
	// memoryLimit is the template's, and a container is OOM-killed under a lower one than memoryNeeded. No node has room for
	// more than memoryRoom, if that is set. All are in MiB.
	memoryLimit, memoryNeeded, memoryRoom int64
	bounds                                MemoryBounds

	// outage, otherTrials and anotherInAttempt describe the policy's other workloads.
	outage           diagnosis.Outage
	otherTrials      []v1alpha1.Trials
	anotherInAttempt bool
	watchingSince    time.Time

	nodes []string
	// fullNodes look eligible, but the scheduler puts nothing on them.
	fullNodes []string
	// noController is true while nothing creates pods, and noKubelet while nothing runs or reports containers.
	noController, noKubelet          bool
	budgetForbids, atMaxConcurrent   bool
	frozen                           bool
	webhookReadyAt, imageJudgedUntil time.Time
	// killed is asked before and after each write whether the operator stops there.
	killed func() bool

	// The remaining fields are what the operator has stored, reported and done.
	record          *v1alpha1.CrashLoopRecord
	state           State
	outcome         policy.Outcome
	requeueAfter    time.Duration
	reasons         []string
	renewals, saves int
	reads           int
	removals        []removal
}

type removal struct {
	at  time.Time
	pod *corev1.Pod
	// waitsForBackoff is false for a pod that follows another off a bad node, and for one that follows a trial.
	waitsForBackoff bool
}

func always(*corev1.Pod) bool { return true }

func never(*corev1.Pod) bool { return false }

func newPolicy(name string, policySpec spec) *Policy {
	meta := metav1.ObjectMeta{Namespace: "shop", Name: name, Annotations: map[string]string{}}
	return policy.NewEntry(&policy.Scope{}, &v1alpha1.CrashLoopPolicy{ObjectMeta: meta, Spec: policySpec}, Compile)
}

func newCluster(replicas int32, policySpec spec) *fakeCluster {
	return &fakeCluster{
		g: Default, now: epoch, policy: newPolicy("remediate", policySpec), replicas: replicas, templateHash: "1",
		owner:   metav1.OwnerReference{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "api", Controller: new(true)},
		nodes:   []string{"a", "b", "c"},
		crashes: always,
		waits:   func(*corev1.Pod) string { return "" },
		killed:  func() bool { return false },
	}
}

func (c *fakeCluster) runFor(d time.Duration) {
	for end := c.now.Add(d); c.now.Before(end); {
		c.step()
	}
}

// runUntil lets time pass until the workload is in a state.
func (c *fakeCluster) runUntil(state v1alpha1.State) {
	for end := c.now.Add(24 * time.Hour); c.outcome.State != state && c.now.Before(end); {
		c.step()
	}
	c.g.ExpectWithOffset(1, c.outcome.State).To(Equal(state), c.outcome.Message)
}

// step advances the time by one tick, and lets every component act once.
func (c *fakeCluster) step() {
	c.now = c.now.Add(tick)
	for _, pod := range c.pods {
		c.runContainer(pod)
	}
	c.pods = c.pods[:min(len(c.pods), int(c.replicas))]
	for !c.noController && len(c.pods) < int(c.replicas) {
		c.createPod()
	}
	for _, pod := range c.pods {
		c.schedule(pod)
	}
	c.policy.Policy.Annotations[v1alpha1.RetryAnnotation] = c.policyRetry
	fakeOperator{c}.reconcile()
}

// input is what the controller would observe.
func (c *fakeCluster) input() Input {
	meta := metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.RetryAnnotation: c.workloadRetry}}
	w := &workload.Workload{
		Object: &appsv1.ReplicaSet{ObjectMeta: meta}, TemplateHash: c.templateHash, Replicas: c.replicas, Terminating: c.terminating, Pods: c.pods,
	}
	if c.ordered {
		w.Object = &appsv1.StatefulSet{ObjectMeta: meta}
	}
	return Input{
		Now: c.now, Workload: w, Policies: Policies{c.policy}, State: c.state, Record: c.record, ImageJudgedUntil: c.imageJudgedUntil, HasWebhook: true,
		Outages: map[types.NamespacedName]diagnosis.Outage{c.policy.Key: c.outage}, OtherTrials: c.otherTrials, WatchingSince: c.watchingSince, Frozen: c.frozen,
	}
}

// details is what the controller would read about a failing pod.
func (c *fakeCluster) details(pod *corev1.Pod) diagnosis.Details {
	details := diagnosis.Details{Pod: pod}
	switch c.waits(pod) {
	case missingKey:
		details.Missing = []v1alpha1.ConfigReference{{Kind: "Secret", Name: "db", Key: "url"}}
	case settingUp:
		details.Events = []diagnosis.Event{{Reason: "FailedCreatePodSandBox", Message: "no IP addresses available"}}
	}
	return details
}

func (c *fakeCluster) createPod() {
	c.created++
	name := fmt.Sprintf("api-%d", c.created)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Name: name, UID: types.UID(name), CreationTimestamp: metav1.NewTime(c.now), OwnerReferences: []metav1.OwnerReference{c.owner},
	}}
	pod.Spec.Containers = []corev1.Container{{Name: "app"}}
	if c.memoryLimit > 0 {
		memory := corev1.ResourceList{corev1.ResourceMemory: *resource.NewQuantity(c.memoryLimit*mebibyte, resource.BinarySI)}
		pod.Spec.Containers[0].Resources = corev1.ResourceRequirements{Requests: memory, Limits: memory.DeepCopy()}
	}
	Admit(pod, c.record)
	RaiseMemory(pod, c.input().Workload, c.record, c.policy.Rules)
	c.pods = append(c.pods, pod)
}

// schedule takes the first node that the pod may run on, so a pod that is not steered comes back to the same one.
func (c *fakeCluster) schedule(pod *corev1.Pod) {
	if pod.Spec.NodeName != "" {
		return
	}
	excluded := append(strings.Split(pod.Annotations[v1alpha1.AvoidedNodesAnnotation], ","), c.fullNodes...)
	if c.memoryRoom > 0 && limitOf(pod) > c.memoryRoom {
		excluded = c.nodes
	}
	if free := filter.Keep(c.nodes, func(node string) bool { return !slices.Contains(excluded, node) }); len(free) > 0 {
		pod.Spec.NodeName, pod.Status.Conditions = free[0], nil
		return
	}
	pod.Status.Conditions = []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, LastTransitionTime: pod.CreationTimestamp,
	}}
}

func (c *fakeCluster) runContainer(pod *corev1.Pod) {
	if pod.Spec.NodeName == "" || c.noKubelet {
		return
	}
	if len(pod.Status.ContainerStatuses) == 0 {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app"}}
	}
	status, outOfMemory := &pod.Status.ContainerStatuses[0], limitOf(pod) < c.memoryNeeded
	crashes := c.crashes(pod) || outOfMemory
	crash := func(start time.Time) {
		if status.Ready, status.State = false, terminated(start, c.now, 7); outOfMemory {
			status.State.Terminated.ExitCode, status.State.Terminated.Reason = 137, "OOMKilled"
		}
	}
	if status.State.Running != nil {
		if crashes {
			crash(status.State.Running.StartedAt.Time)
		}
		return
	}
	if status.State.Terminated != nil {
		status.LastTerminationState = status.State
	}
	if reason := c.waits(pod); reason != "" {
		status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
		if reason == missingKey {
			status.State.Waiting.Message = "couldn't find key url in Secret shop/db"
		}
		return
	}
	if status.LastTerminationState.Terminated != nil {
		status.RestartCount++
	}
	if status.Ready, status.State = true, running(c.now); crashes {
		crash(c.now)
	}
}

// The reasons for which a container waits.
const (
	missingKey = "CreateContainerConfigError"
	cannotPull = "ImagePullBackOff"
	settingUp  = "ContainerCreating"
)

// limitOf is a pod's memory limit in MiB.
func limitOf(pod *corev1.Pod) int64 { return diagnosis.MemoryLimit(pod, "app") / mebibyte }

func running(since time.Time) corev1.ContainerState {
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(since)}}
}

func terminated(start, end time.Time, code int32) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		StartedAt: metav1.NewTime(start), FinishedAt: metav1.NewTime(end), ExitCode: code, Reason: "Error",
	}}
}

func (c *fakeCluster) removedFrom() []string {
	var nodes []string
	for _, r := range c.removals {
		nodes = append(nodes, r.pod.Spec.NodeName)
	}
	return nodes
}
