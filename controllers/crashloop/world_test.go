package crashloop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const tick = 10 * time.Second

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// world is one workload in a cluster that lives in memory: its controller, scheduler and kubelets, and an actor.
type world struct {
	situation
	cluster []*corev1.Pod
	owner   metav1.OwnerReference
	nodes   []string
	// full nodes look eligible, and the scheduler puts nothing on them.
	full    []string
	crashes func(*corev1.Pod) bool
	// refusal is the answer to an eviction, if any.
	refusal string
	noSlot  bool
	// noController is true while nothing creates pods, and noKubelet while nothing runs or reports containers.
	noController, noKubelet bool
	settings                int
	// policyRetry and workloadRetry are the values of the retry annotation.
	policyRetry, workloadRetry string
	// fault may fail a write, before or after it has taken effect.
	fault func() error

	streaks  streaks
	created  int
	verdict  verdict
	reasons  []string
	renewals int
	saves    int
	removals []removal
}

type removal struct {
	at  time.Time
	pod *corev1.Pod
}

func always(*corev1.Pod) bool { return true }

func never(*corev1.Pod) bool { return false }

func mustCompile(spec v1alpha1.CrashLoopPolicySpec) *rules {
	r, err := compile(&v1alpha1.CrashLoopPolicy{Spec: spec})
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return r
}

func newWorld(replicas int32, spec v1alpha1.CrashLoopPolicySpec) *world {
	return &world{
		situation: situation{now: epoch, policy: "shop/cure", rules: mustCompile(spec), replicas: replicas, templateHash: "1"},
		owner:     metav1.OwnerReference{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "api", Controller: new(true)},
		nodes:     []string{"a", "b", "c"},
		crashes:   always,
		fault:     func() error { return nil },
	}
}

// pass lets time go by.
func (w *world) pass(d time.Duration) {
	for end := w.now.Add(d); w.now.Before(end); {
		w.step()
	}
}

// until lets time go by until the workload is in a state.
func (w *world) until(state v1alpha1.State) {
	for end := w.now.Add(24 * time.Hour); w.verdict.state != state && w.now.Before(end); {
		w.step()
	}
	ExpectWithOffset(1, w.verdict.state).To(Equal(state), w.verdict.message)
}

func (w *world) step() {
	w.now = w.now.Add(tick)
	for _, pod := range w.cluster {
		w.runContainer(pod)
	}
	w.cluster = w.cluster[:min(len(w.cluster), int(w.replicas))]
	for !w.noController && len(w.cluster) < int(w.replicas) {
		w.createPod()
	}
	for _, pod := range w.cluster {
		w.schedule(pod)
	}

	restarts := newCounter(w.streaks, w.now)
	t := treatment{actor: w, situation: w.situation}
	t.retried = w.retryAnnotations
	t.pods = examine(w.cluster, w.rules, always, restarts)
	w.streaks = restarts.after
	if v, err := t.run(context.Background()); err == nil {
		w.verdict = v
	}
}

func (w *world) retryAnnotations(seen string) (bool, string) {
	annotated := func(value string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.RetryAnnotation: value}}
	}
	e := entry{Policy: &v1alpha1.CrashLoopPolicy{ObjectMeta: annotated(w.policyRetry)}}
	return e.Retried(new(annotated(w.workloadRetry)), seen)
}

func (w *world) createPod() {
	w.created++
	name := fmt.Sprintf("api-%d", w.created)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Name: name, UID: types.UID(name), CreationTimestamp: metav1.NewTime(w.now), OwnerReferences: []metav1.OwnerReference{w.owner},
	}}
	if w.record != nil && steering(w.record.Attempt) {
		steer(pod, w.record.Attempt)
	}
	w.cluster = append(w.cluster, pod)
}

// schedule takes the first node that it may, so a pod that is not steered comes back to the same one.
func (w *world) schedule(pod *corev1.Pod) {
	if pod.Spec.NodeName != "" {
		return
	}
	excluded := append(strings.Split(pod.Annotations[v1alpha1.AvoidedNodesAnnotation], ","), w.full...)
	if free := keep(w.nodes, func(node string) bool { return !slices.Contains(excluded, node) }); len(free) > 0 {
		pod.Spec.NodeName, pod.Status.Conditions = free[0], nil
		return
	}
	pod.Status.Conditions = []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, LastTransitionTime: pod.CreationTimestamp,
	}}
}

func (w *world) runContainer(pod *corev1.Pod) {
	if pod.Spec.NodeName == "" || w.noKubelet {
		return
	}
	if len(pod.Status.ContainerStatuses) == 0 {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", RestartCount: -1}}
	}
	status, crashes := &pod.Status.ContainerStatuses[0], w.crashes(pod)
	if status.State.Running != nil {
		if crashes {
			status.Ready, status.State = false, ended(status.State.Running.StartedAt.Time, w.now, 7)
		}
		return
	}
	status.RestartCount++
	status.Ready, status.LastTerminationState, status.State = !crashes, status.State, running(w.now)
	if crashes {
		status.State = ended(w.now, w.now, 7)
	}
}

func running(since time.Time) corev1.ContainerState {
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(since)}}
}

func ended(start, end time.Time, code int32) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		StartedAt: metav1.NewTime(start), FinishedAt: metav1.NewTime(end), ExitCode: code, Reason: "Error",
	}}
}

func (w *world) removedFrom() []string {
	var nodes []string
	for _, r := range w.removals {
		nodes = append(nodes, r.pod.Spec.NodeName)
	}
	return nodes
}
