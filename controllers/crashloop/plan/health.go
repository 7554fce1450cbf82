package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// health grades a container, or a pod by its worst container. A higher value is worse.
type health int

const (
	// stable means ready and running for stableAfter, or finished for good.
	stable health = iota
	// notYetStable means that there is no recent restart, but no stable run either.
	notYetStable
	// restarting means that there are recent restarts, but too few for a crash loop, or that the container has since been ready for a while.
	restarting
	// readyBetweenCrashes means crash-looping, but ready for the moment. A container with no readiness probe is ready whenever it runs.
	readyBetweenCrashes
	// crashLooping means crash-looping and not ready. Only such a pod is ever removed.
	crashLooping
)

// minReadyTime is the least time for which a crash-looping container must be ready to stop being reported as looping.
const minReadyTime = 10 * time.Second

// podHealth is a pod, graded by the containers that a policy watches.
type podHealth struct {
	*corev1.Pod
	health health
	// selected is true if the policy selects the pod.
	selected bool
	// inExperiment is true for a pod of an Argo Experiment.
	inExperiment bool
	// crash is set if health is restarting or worse.
	crash v1alpha1.Crash
	// lastActive is when the pod was created, or a watched container last started or ended.
	lastActive time.Time
	// regradeAt is when the grade changes even if the pod does not. It is zero if that never happens.
	regradeAt time.Time
}

func (p *podHealth) looping() bool { return p.health >= readyBetweenCrashes }

// gradePods grades those of a workload's pods that are neither terminating nor finished.
func gradePods(w *workload.Workload, by *Policy, restarts *diagnosis.RestartCounter, now time.Time) []*podHealth {
	graded := make([]*podHealth, 0, len(w.Pods))
	for _, pod := range w.Pods {
		if !workload.Active(pod) {
			continue
		}
		p := &podHealth{Pod: pod, selected: by.Covers(pod), inExperiment: inExperiment(w, pod), lastActive: pod.CreationTimestamp.Time}
		if len(pod.Status.ContainerStatuses) == 0 || statusMayBeStale(pod) {
			p.health = notYetStable
		}
		for i := range pod.Status.InitContainerStatuses {
			p.addContainer(&pod.Status.InitContainerStatuses[i], by.Rules, restarts, now)
		}
		for i := range pod.Status.ContainerStatuses {
			p.addContainer(&pod.Status.ContainerStatuses[i], by.Rules, restarts, now)
		}
		graded = append(graded, p)
	}
	return graded
}

// addContainer grades one container, and lowers the pod's grade to it if it is worse.
func (p *podHealth) addContainer(status *corev1.ContainerStatus, rules *Rules, restarts *diagnosis.RestartCounter, now time.Time) {
	if !rules.watches(status.Name) || finished(p.Pod, status) {
		return
	}
	exit, started := lastExit(status), diagnosis.StartTime(status.State)
	p.lastActive = deadline.Latest(p.lastActive, started, exit.FinishedAt.Time)

	running := status.State.Running != nil
	stableAt := started.Add(rules.crashLoop.StableAfter)
	nextCrashDueBy := started.Add(max(minReadyTime, 2*diagnosis.RunTime(status.LastTerminationState, now)))

	var grade health
	switch state := rules.crashLoop.Check(p.Pod, status, restarts); {
	case state == diagnosis.CrashLooping:
		grade = crashLooping
	case state == diagnosis.ReadyBetweenCrashes && now.Before(nextCrashDueBy):
		grade = readyBetweenCrashes
		p.regradeAt = deadline.Earliest(p.regradeAt, nextCrashDueBy)
	case state != diagnosis.NotRestarting:
		grade = restarting
	case !running || !status.Ready || now.Before(stableAt):
		grade = notYetStable
	}
	if running && now.Before(stableAt) {
		p.regradeAt = deadline.Earliest(p.regradeAt, stableAt)
	}
	if grade > p.health {
		p.health = grade
		p.crash = v1alpha1.Crash{
			Pod: p.Name, Container: status.Name, Node: p.Spec.NodeName,
			ExitCode: exit.ExitCode, Reason: text.Shorten(exit.Reason, maxReasonLength),
		}
	}
}

// statusMayBeStale is true if a pod is marked as not ready although all its containers are ready. A pod looks like that
// when its kubelet has stopped reporting, so its containers may no longer be running.
func statusMayBeStale(pod *corev1.Pod) bool {
	unready := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status != corev1.ConditionTrue }
	return slices.ContainsFunc(pod.Status.Conditions, unready) &&
		!slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return !s.Ready })
}

// finished is true for a container that has succeeded and will not be started again.
// A container that exits 0 and is restarted can loop like any other.
func finished(pod *corev1.Pod, status *corev1.ContainerStatus) bool {
	exit := status.State.Terminated
	if exit == nil || exit.ExitCode != 0 {
		return false
	}
	named := func(c corev1.Container) bool { return c.Name == status.Name }
	if i := slices.IndexFunc(pod.Spec.InitContainers, named); i >= 0 {
		restartPolicy := pod.Spec.InitContainers[i].RestartPolicy
		return restartPolicy == nil || *restartPolicy != corev1.ContainerRestartPolicyAlways
	}
	return pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure || pod.Spec.RestartPolicy == corev1.RestartPolicyNever
}

func lastExit(status *corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	switch {
	case status.State.Terminated != nil:
		return status.State.Terminated
	case status.LastTerminationState.Terminated != nil:
		return status.LastTerminationState.Terminated
	}
	return &corev1.ContainerStateTerminated{Reason: "Unknown"}
}

func containerReady(pod *corev1.Pod, name string) bool {
	ready := func(s corev1.ContainerStatus) bool { return s.Name == name && s.Ready }
	return slices.ContainsFunc(pod.Status.ContainerStatuses, ready) || slices.ContainsFunc(pod.Status.InitContainerStatuses, ready)
}
