package crashloop

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// health grades a container, or a pod by its worst container.
type health int

const (
	// stable is ready and running for stableAfter, or finished for good.
	stable health = iota
	// unproven has no recent restart, and is not stable either.
	unproven
	// shaky has recent restarts: too few for a loop, or it has been up for a while since.
	shaky
	// rebounding is looping, but ready for the moment, as any container without a readiness probe is between crashes.
	rebounding
	// down is looping and not ready. Only such a pod is ever removed.
	down
)

// shortestRebound is how long a looping container must be ready, at least, to stop being reported as looping.
const shortestRebound = 10 * time.Second

// patient is a pod and what its watched containers show.
type patient struct {
	*corev1.Pod
	health health
	// covered is true if the policy selects the pod.
	covered bool
	// experiment is true for a pod of an Argo Experiment.
	experiment bool
	// crash is set from shaky on.
	crash v1alpha1.Crash
	// lastActive is when the pod was created, or a watched container last started or ended.
	lastActive time.Time
	// regradeAt is when the passing of time alone changes the grade. Zero: never.
	regradeAt time.Time
}

func (p *patient) looping() bool { return p.health >= rebounding }

// examine grades the pods that are still meant to run.
func examine(pods []*corev1.Pod, r *rules, covers func(*corev1.Pod) bool, c *counter) []*patient {
	patients := make([]*patient, 0, len(pods))
	for _, pod := range pods {
		if !workload.Active(pod) {
			continue
		}
		p := &patient{Pod: pod, covered: covers(pod), lastActive: pod.CreationTimestamp.Time}
		if len(pod.Status.ContainerStatuses) == 0 || doubted(pod) {
			p.health = unproven
		}
		for i := range pod.Status.InitContainerStatuses {
			p.grade(&pod.Status.InitContainerStatuses[i], r, c)
		}
		for i := range pod.Status.ContainerStatuses {
			p.grade(&pod.Status.ContainerStatuses[i], r, c)
		}
		patients = append(patients, p)
	}
	return patients
}

// doubted is true if the pod is marked unready although its containers claim to be ready. That is how it looks
// when its kubelet has stopped reporting, and a container that then seems to run on has proved nothing.
func doubted(pod *corev1.Pod) bool {
	unready := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status != corev1.ConditionTrue }
	return slices.ContainsFunc(pod.Status.Conditions, unready) &&
		!slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return !s.Ready })
}

// grade takes one container into account.
func (p *patient) grade(status *corev1.ContainerStatus, r *rules, c *counter) {
	if !r.watches(status.Name) || finished(p.Pod, status) {
		return
	}
	ended := lastExit(status)
	started := startOf(status.State)
	p.lastActive = deadline.Latest(p.lastActive, started, ended.FinishedAt.Time)

	running := status.State.Running != nil
	stableAt := started.Add(r.stableAfter)
	reboundEnd := started.Add(max(shortestRebound, 2*runTime(status.LastTerminationState, c.now)))
	recent := c.recentRestarts(p.Pod, status, r.stableAfter)

	var grade health
	switch {
	case recent >= r.restartThreshold && !status.Ready:
		grade = down
	case recent >= r.restartThreshold && c.now.Before(reboundEnd):
		grade = rebounding
		p.regradeAt = deadline.Earliest(p.regradeAt, reboundEnd)
	case recent > 0:
		grade = shaky
	case !running || !status.Ready || c.now.Before(stableAt):
		grade = unproven
	}
	if running && c.now.Before(stableAt) {
		p.regradeAt = deadline.Earliest(p.regradeAt, stableAt)
	}
	if grade > p.health {
		p.health = grade
		p.crash = v1alpha1.Crash{
			Pod: p.Name, Container: status.Name, Node: p.Spec.NodeName,
			ExitCode: ended.ExitCode, Reason: clip(ended.Reason, 64),
		}
	}
}

// finished is true for a container that has done its work and will not be started again.
// One that exits 0 and is restarted loops like any other.
func finished(pod *corev1.Pod, status *corev1.ContainerStatus) bool {
	ended := status.State.Terminated
	if ended == nil || ended.ExitCode != 0 {
		return false
	}
	named := func(c corev1.Container) bool { return c.Name == status.Name }
	if i := slices.IndexFunc(pod.Spec.InitContainers, named); i >= 0 {
		policy := pod.Spec.InitContainers[i].RestartPolicy
		return policy == nil || *policy != corev1.ContainerRestartPolicyAlways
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

// containerReady is true if the named container is ready.
func containerReady(pod *corev1.Pod, name string) bool {
	ready := func(s corev1.ContainerStatus) bool { return s.Name == name && s.Ready }
	return slices.ContainsFunc(pod.Status.ContainerStatuses, ready) || slices.ContainsFunc(pod.Status.InitContainerStatuses, ready)
}
