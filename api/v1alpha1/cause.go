package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Cause says why a pod fails.
// +kubebuilder:validation:MaxLength=64
type Cause string

// The causes. A target whose cause is not known has none.
const (
	// CauseNoRoom means that no node takes the pod, or that a quota refuses it.
	CauseNoRoom Cause = "NoRoom"
	// CauseCannotPull means that the node cannot pull an image.
	CauseCannotPull Cause = "CannotPull"
	// CauseMissingConfig means that a Secret, a ConfigMap, a key or a volume is absent.
	CauseMissingConfig Cause = "MissingConfig"
	// CauseBadNode means that the node is down, or that the same revision is healthy on another node.
	CauseBadNode Cause = "BadNode"
	// CauseSharedOutage means that many of a policy's workloads began to fail together.
	CauseSharedOutage Cause = "SharedOutage"
	// CauseOutOfMemory means that a container was OOM-killed.
	CauseOutOfMemory Cause = "OutOfMemory"
	// CauseConfigChanged means that a Secret or a ConfigMap was written just before the first crash.
	CauseConfigChanged Cause = "ConfigChanged"
	// CauseFailingProbe means that a container runs, but fails one of its probes.
	CauseFailingProbe Cause = "FailingProbe"
	// CauseCrashing means that a container ends by itself, and that no other cause was found.
	CauseCrashing Cause = "Crashing"
)

// ConditionSharedOutage is true while many of a policy's workloads fail together.
const ConditionSharedOutage = "SharedOutage"

// ReasonWorkloadsFailTogether is the reason of the SharedOutage condition when it is true.
const ReasonWorkloadsFailTogether = "WorkloadsFailTogether"

// DefaultLogLines is the default of a policy's logLines.
const DefaultLogLines = 20

// Evidence is what a failing container left behind. It is saved before its pod is removed. It holds the application's own output, so it
// is stored only in the workload's namespace, and is never copied into a status, an Event or the operator's log.
type Evidence struct {
	// Time is when the evidence was saved.
	Time metav1.Time `json:"time"`

	// Pod is the pod's name.
	// +kubebuilder:validation:MaxLength=253
	Pod string `json:"pod"`

	// Container is the container's name. It is empty if no single container failed.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Container string `json:"container,omitempty"`

	// Cause is the cause that was found.
	// +optional
	Cause Cause `json:"cause,omitempty"`

	// ExitCode is the container's last exit code, if it has ended.
	// +optional
	ExitCode *int32 `json:"exitCode,omitempty"`

	// TerminationMessage is what the container wrote to its termination log.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	TerminationMessage string `json:"terminationMessage,omitempty"`

	// Logs holds the container's last log lines.
	// +kubebuilder:validation:MaxItems=200
	// +kubebuilder:validation:items:MaxLength=512
	// +listType=atomic
	// +optional
	Logs []string `json:"logs,omitempty"`

	// LogsError says why the log could not be read.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	LogsError string `json:"logsError,omitempty"`
}

// ConfigReference names a Secret, a ConfigMap or a PersistentVolumeClaim that a pod needs, in the pod's namespace.
type ConfigReference struct {
	// Kind is Secret, ConfigMap or PersistentVolumeClaim.
	// +kubebuilder:validation:MaxLength=32
	Kind string `json:"kind"`

	// Name is the object's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Key is set if the pod needs one key of the object.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Key string `json:"key,omitempty"`
}

// String gives the form used in messages, such as "key url of Secret db".
func (r ConfigReference) String() string {
	if r.Key == "" {
		return r.Kind + " " + r.Name
	}
	return "key " + r.Key + " of " + r.Kind + " " + r.Name
}
