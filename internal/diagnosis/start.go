package diagnosis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// The reasons for which a container waits although the kubelet has tried to start it.
var (
	pullErrors   = []string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError", "RegistryUnavailable"}
	createErrors = []string{"CreateContainerConfigError", "CreateContainerError"}
)

// setUpErrors lists the Events about a pod whose volumes or network the kubelet cannot set up. Its status does not show them.
var setUpErrors = []string{"FailedMount", "FailedAttachVolume", "FailedMapVolume", "FailedCreatePodSandBox", "NetworkNotReady"}

// absentConfig matches what the kubelet and the scheduler say about an absent object or key.
var absentConfig = regexp.MustCompile(`(?i)(secret|configmap|persistentvolumeclaim) "[^"]+" not found|couldn't find key|references non-existent|unbound immediate PersistentVolumeClaims`)

// CannotPull tells whether a container waits for an image that its node has failed to pull.
func CannotPull(status corev1.ContainerStatus) bool {
	return status.State.Waiting != nil && slices.Contains(pullErrors, status.State.Waiting.Reason)
}

func startError(status corev1.ContainerStatus) bool {
	return CannotPull(status) || status.State.Waiting != nil && slices.Contains(createErrors, status.State.Waiting.Reason)
}

// ReportsStartError tells whether a pod's own status says that it cannot be scheduled, or that a container cannot be started.
func ReportsStartError(pod *corev1.Pod) bool {
	return Unschedulable(pod) != nil || slices.ContainsFunc(Statuses(pod), startError)
}

// Unschedulable returns the condition with which the scheduler has refused a pod, or nil.
func Unschedulable(pod *corev1.Pod) *corev1.PodCondition {
	for i, c := range pod.Status.Conditions {
		if pod.Spec.NodeName == "" && c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse && c.Reason == corev1.PodReasonUnschedulable {
			return &pod.Status.Conditions[i]
		}
	}
	return nil
}

// Stuck tells whether a pod has a node that has started none of its containers, or that fails to start one of them.
func Stuck(pod *corev1.Pod) bool {
	hasRun := func(s corev1.ContainerStatus) bool {
		return s.RestartCount > 0 || s.State.Running != nil || s.State.Terminated != nil
	}
	return pod.Spec.NodeName != "" && (!slices.ContainsFunc(Statuses(pod), hasRun) || slices.ContainsFunc(Statuses(pod), startError))
}

// diagnoseStart is for a pod that is not ready, and has no container that keeps ending.
func diagnoseStart(pod *corev1.Pod, facts Facts) Diagnosis {
	if pod.Spec.NodeName == "" {
		return diagnoseScheduling(pod, facts)
	}
	if i := slices.IndexFunc(Statuses(pod), startError); i >= 0 {
		return diagnoseWaiting(pod, Statuses(pod)[i], facts)
	}
	if Stuck(pod) {
		return diagnoseSetUp(pod, facts)
	}
	return diagnoseUnready(pod, facts).orSurroundings(pod, facts)
}

func diagnoseScheduling(pod *corev1.Pod, facts Facts) Diagnosis {
	refusal := Unschedulable(pod)
	if refusal == nil {
		return Diagnosis{Evidence: fmt.Sprintf("pod %s has no node yet", pod.Name), NextStep: "check its scheduling gates, and that its scheduler runs"}
	}
	// What follows is about preemption, and repeats the counts.
	message, _, _ := strings.Cut(refusal.Message, " preemption:")
	d := Diagnosis{
		Cause: v1alpha1.CauseNoRoom, Reported: true, NextStep: "add a node that fits it, or lower its requests",
		Evidence: fmt.Sprintf("pod %s is unschedulable: %s", pod.Name, quote(message)),
	}
	if absentConfig.MatchString(message) {
		return missingConfig(d, pod, facts)
	}
	return d
}

func diagnoseWaiting(pod *corev1.Pod, status corev1.ContainerStatus, facts Facts) Diagnosis {
	waiting := status.State.Waiting
	d := Diagnosis{Container: status.Name, Reported: true, Evidence: fmt.Sprintf("container %s of pod %s", status.Name, pod.Name)}
	if CannotPull(status) {
		// The status alternates between the error and the back-off. The Event keeps the error.
		evidence := " could not pull its image on node " + pod.Spec.NodeName
		if failed := lastEvent(facts.Details.Events, func(e Event) bool { return strings.HasPrefix(e.Message, "Failed to pull image") }); failed != nil {
			evidence += ": " + quote(failed.Message[max(0, strings.LastIndex(failed.Message, `": `)+len(`": `)):])
		}
		return d.with(v1alpha1.CauseCannotPull, evidence, "check the image's name, the pull secret, and that the node reaches the registry")
	}
	d = d.with(v1alpha1.CauseCrashing, fmt.Sprintf(" cannot be created on node %s: %s", pod.Spec.NodeName, quote(waiting.Message)),
		"check the container's settings against its image")
	if absentConfig.MatchString(waiting.Message) {
		return missingConfig(d, pod, facts)
	}
	facts.InOutage = false
	return d.orSurroundings(pod, facts)
}

func diagnoseSetUp(pod *corev1.Pod, facts Facts) Diagnosis {
	d := Diagnosis{Evidence: fmt.Sprintf("pod %s has not started on node %s", pod.Name, pod.Spec.NodeName), NextStep: "read its Events"}
	failed := lastEvent(facts.Details.Events, func(e Event) bool {
		return slices.Contains(setUpErrors, e.Reason) || e.Reason == "Pulling" || e.Reason == "Pulled"
	})
	// Once the kubelet pulls an image, the earlier errors are over.
	if d.Reported = failed != nil && slices.Contains(setUpErrors, failed.Reason); d.Reported {
		d.Evidence += ": " + quote(failed.Message)
	}
	if len(facts.Details.Missing) > 0 || d.Reported && absentConfig.MatchString(failed.Message) {
		return missingConfig(d, pod, facts)
	}
	facts.InOutage = false
	if d = d.orSurroundings(pod, facts); d.Cause == "" && d.Reported && failed.Reason == "FailedMount" {
		return d.with(v1alpha1.CauseMissingConfig, "", "provide that volume")
	}
	return d
}

// missingConfig names what is absent, if it was found. Otherwise the message that d quotes has to do.
func missingConfig(d Diagnosis, pod *corev1.Pod, facts Facts) Diagnosis {
	d.Reported = true
	if len(facts.Details.Missing) == 0 {
		return d.with(v1alpha1.CauseMissingConfig, "", "provide what is missing")
	}
	missing := facts.Details.Missing[0]
	d.Config, d.Evidence = &missing, fmt.Sprintf("pod %s cannot start, because %s does not exist", pod.Name, missing)
	return d.with(v1alpha1.CauseMissingConfig, "", "create "+missing.String())
}

// diagnoseUnready is for a pod that has started a container.
func diagnoseUnready(pod *corev1.Pod, facts Facts) Diagnosis {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Ready || status.State.Running == nil {
			continue
		}
		spec := cmp.Or(ContainerOf(facts.Details.Pod, status.Name), &corev1.Container{})
		probe := describeProbe("readiness", spec.ReadinessProbe)
		if !ptr.Deref(status.Started, true) {
			probe = describeProbe("startup", spec.StartupProbe)
		}
		return Diagnosis{
			Cause: v1alpha1.CauseFailingProbe, Container: status.Name, NextStep: "read its log, and check the probe",
			Evidence: fmt.Sprintf("container %s of pod %s runs on node %s, but has not passed its %s", status.Name, pod.Name, pod.Spec.NodeName, probe),
		}
	}
	for _, status := range pod.Status.InitContainerStatuses {
		if !status.Ready && status.State.Running != nil {
			return Diagnosis{
				Cause: v1alpha1.CauseFailingProbe, Container: status.Name, NextStep: readLog,
				Evidence: fmt.Sprintf("pod %s on node %s still waits for its init container %s", pod.Name, pod.Spec.NodeName, status.Name),
			}
		}
	}
	return Diagnosis{Evidence: fmt.Sprintf("pod %s is not ready on node %s", pod.Name, pod.Spec.NodeName), NextStep: "check its readiness gates and its Events"}
}
