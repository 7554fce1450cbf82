package diagnosis

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// The limits of saved evidence, in bytes. The operator holds every WorkloadRecord in memory.
const (
	maxLogLine            = 512
	maxLog                = 16 * 1024
	maxTerminationMessage = 1024
)

// EvidenceTTL is how long evidence is kept, once its workload no longer fails.
const EvidenceTTL = 24 * time.Hour

// Log is the end of a container's log, or the error from reading it.
type Log struct {
	Text string
	Err  error
}

// LogLines returns a policy's logLines, or the default.
func LogLines(given *int32) int32 { return ptr.Deref(given, v1alpha1.DefaultLogLines) }

// NewEvidence returns what to save about a failing pod. The pod should be whole, because the cache drops termination messages.
// With a nil log it keeps none of the application's output: a termination message can be the end of the log too.
func NewEvidence(pod *corev1.Pod, d Diagnosis, log *Log, now time.Time) *v1alpha1.Evidence {
	evidence := &v1alpha1.Evidence{Time: metav1.NewTime(now.Truncate(time.Second)), Pod: pod.Name, Container: d.Container, Cause: d.Cause}
	if exit := LastExit(StatusOf(pod, d.Container)); exit != nil {
		evidence.ExitCode = new(exit.ExitCode)
		if spec := ContainerOf(pod, d.Container); log != nil || spec != nil && spec.TerminationMessagePolicy == corev1.TerminationMessageReadFile {
			evidence.TerminationMessage = text.Shorten(text.Printable(strings.TrimSpace(exit.Message)), maxTerminationMessage)
		}
	}
	switch {
	case log == nil:
	case log.Err != nil:
		evidence.LogsError = text.Message(log.Err.Error())
	default:
		evidence.Logs = lastLines(log.Text)
	}
	return evidence
}

// lastLines returns as many of a log's last lines as a record holds, each made printable.
func lastLines(log string) (lines []string) {
	const maxLines = 200
	size := 0
	for _, line := range slices.Backward(slices.Collect(strings.Lines(log))) {
		line = text.Shorten(text.Printable(strings.TrimRight(line, "\r\n")), maxLogLine)
		if size += len(line); size > maxLog || len(lines) == maxLines {
			break
		}
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return lines
}
