package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	// configChangeWindow is how long before the first crash a write to a Secret or a ConfigMap counts as its cause.
	configChangeWindow = 10 * time.Minute
	// sameApply is how far apart the objects of one apply may be written. A workload's first configuration is not a change.
	sameApply = 5 * time.Second

	maxReasonLength = 64

	readLog = "read its log, or the lines that kubectl shipkeeper why has saved"
)

// diagnoseCrash tries the causes from the most specific evidence to the least.
func diagnoseCrash(pod *corev1.Pod, facts Facts) Diagnosis {
	status := StatusOf(pod, facts.Crashing)
	exit := cmp.Or(LastExit(status), &corev1.ContainerStateTerminated{Reason: "Unknown"})
	if startError(status) {
		// The container crashed earlier, but what keeps it down now is that it cannot be started again.
		if d := diagnoseWaiting(pod, status, facts); d.Cause == v1alpha1.CauseCannotPull || d.Cause == v1alpha1.CauseMissingConfig {
			return d
		}
	}
	d := Diagnosis{
		Cause: v1alpha1.CauseCrashing, Container: facts.Crashing, Reported: true, NextStep: readLog,
		Evidence: DescribeExit(facts.Crashing, pod.Name, pod.Spec.NodeName, exit.ExitCode, ExitReason(exit)),
	}
	if exit.Reason == workload.ReasonOOMKilled {
		return diagnoseOOM(d, pod, facts)
	}
	if probe := fatalProbe(facts); probe != "" {
		d = d.with(v1alpha1.CauseFailingProbe, ", after failing its "+probe, "check the probe, and whether the application needs more time")
	}
	if write := changeBeforeCrash(facts); write != nil && !facts.InOutage {
		d.Config = &write.Object
		return d.with(v1alpha1.CauseConfigChanged,
			fmt.Sprintf(", and %s was written at %s, just before the first crash", write.Object, text.Time(write.Time)),
			"review that change to "+write.Object.String())
	}
	return d.orSurroundings(pod, facts)
}

// ExitReason is the kubelet's reason for an exit, cut to the length that a record holds.
func ExitReason(exit *corev1.ContainerStateTerminated) string {
	return text.Shorten(exit.Reason, maxReasonLength)
}

// DescribeExit leaves out the restart count, which would rewrite a status at every crash.
func DescribeExit(container, pod, node string, code int32, reason string) string {
	if reason != "" {
		reason = " (" + reason + ")"
	}
	return fmt.Sprintf("container %s of pod %s ended with exit code %d%s on node %s", container, pod, code, reason, node)
}

// fatalProbe describes the probe for which the kubelet has killed the container, or returns "". The Event "Unhealthy" would not
// do, because a container that crashes by itself fails its probes too.
func fatalProbe(facts Facts) string {
	killed := lastEvent(facts.Details.Events, func(e Event) bool {
		return e.Reason == "Killing" && strings.HasSuffix(e.FieldPath, "{"+facts.Crashing+"}") &&
			strings.Contains(e.Message, " probe") && !e.Time.Before(facts.FirstCrash.Add(-time.Minute))
	})
	spec := cmp.Or(ContainerOf(facts.Details.Pod, facts.Crashing), &corev1.Container{})
	switch {
	case killed == nil:
		return ""
	case strings.Contains(killed.Message, "failed startup probe"):
		return describeProbe("startup", spec.StartupProbe)
	}
	return describeProbe("liveness", spec.LivenessProbe)
}

// describeProbe leaves out a command and a query string, which may hold a password.
func describeProbe(kind string, probe *corev1.Probe) string {
	name := kind + " probe"
	switch {
	case probe == nil:
		return name
	case probe.HTTPGet != nil:
		path, _, _ := strings.Cut(probe.HTTPGet.Path, "?")
		return fmt.Sprintf("%s (GET %.100s on port %s)", name, path, &probe.HTTPGet.Port)
	case probe.TCPSocket != nil:
		return fmt.Sprintf("%s (TCP port %s)", name, &probe.TCPSocket.Port)
	case probe.GRPC != nil:
		return fmt.Sprintf("%s (gRPC port %d)", name, probe.GRPC.Port)
	}
	return name + " (a command)"
}

// changeBeforeCrash returns the last write to a Secret or a ConfigMap just before the first crash, or nil.
// A write is ruled out if a pod has started since and is healthy.
func changeBeforeCrash(facts Facts) (last *ConfigWrite) {
	created := facts.Workload.Object.GetCreationTimestamp().Time
	if created.IsZero() && len(facts.Workload.Pods) > 0 {
		created = slices.MinFunc(facts.Workload.Pods, workload.CompareAge).CreationTimestamp.Time
	}
	for _, write := range facts.Details.Writes {
		inWindow := !write.Time.After(facts.FirstCrash) && facts.FirstCrash.Sub(write.Time) <= configChangeWindow
		ruledOut := slices.ContainsFunc(facts.Workload.Pods, func(pod *corev1.Pod) bool {
			return workload.Active(pod) && pod.CreationTimestamp.After(write.Time) && Healthy(pod, 0, facts.Now)
		})
		if inWindow && write.Time.After(created.Add(sameApply)) && !ruledOut && (last == nil || write.Time.After(last.Time)) {
			last = &write
		}
	}
	return last
}
