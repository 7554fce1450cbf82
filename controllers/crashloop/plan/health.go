package plan

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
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
	// firstCrash is when the container in crash began to crash.
	firstCrash time.Time
	// failing is true if a container has recent restarts, and has not been running well since.
	failing bool
	// stuck is true for a pod that is to be moved because it cannot start.
	stuck bool
	// diagnosis is set by draft.diagnose.
	diagnosis *diagnosis.Diagnosis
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
	exit, started := cmp.Or(diagnosis.LastExit(*status), &corev1.ContainerStateTerminated{Reason: "Unknown"}), diagnosis.StartTime(status.State)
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
	failing := grade >= restarting && p.stillFails(status, now)
	if grade > p.health || grade == p.health && failing && !p.failing {
		p.health = grade
		if grade >= restarting {
			p.firstCrash = rules.crashLoop.FirstCrash(p.Pod, status, restarts)
		}
		p.crash = v1alpha1.Crash{
			Pod: p.Name, Container: status.Name, Node: p.Spec.NodeName,
			ExitCode: exit.ExitCode, Reason: diagnosis.ExitReason(exit), RunSeconds: int32(min(diagnosis.LastRun(*status), time.Hour).Seconds()),
		}
	}
	p.failing = p.failing || failing
}

// stillFails tells whether a container that has restarted is not yet known to have recovered.
func (p *podHealth) stillFails(status *corev1.ContainerStatus, now time.Time) bool {
	recoveredAt, ready := diagnosis.RecoveredAt(*status)
	if ready && now.Before(recoveredAt) {
		p.regradeAt = deadline.Earliest(p.regradeAt, recoveredAt)
		return true
	}
	return !ready
}

// statusMayBeStale is true if a pod is marked as not ready although all its containers are ready. A pod looks like that
// when its kubelet has stopped reporting, so its containers may no longer be running.
func statusMayBeStale(pod *corev1.Pod) bool {
	return diagnosis.MarkedUnready(pod) && !slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return !s.Ready })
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
