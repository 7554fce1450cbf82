package diagnosis

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// Details holds the evidence that a cached pod lacks. It is read only for a pod that fails.
// What the operator has no permission to read stays empty.
type Details struct {
	// Pod is the whole pod.
	Pod  *corev1.Pod
	Node *corev1.Node
	// OthersOnNode is how many other workloads of the pod's namespace have lately failed on the node with the cause BadNode.
	OthersOnNode int
	// Events are the kubelet's Events about the pod, the oldest first.
	Events []Event
	// Missing lists what the pod needs, and what does not exist.
	Missing []v1alpha1.ConfigReference
	// Writes has an entry for each Secret and ConfigMap that the pod uses.
	Writes []ConfigWrite
	// Err is set if a read failed, so that some evidence may be missing.
	Err error
}

// Event is a Kubernetes Event.
type Event struct {
	Reason, Message string
	// FieldPath names the part of the pod that the Event is about, such as "spec.containers{app}".
	FieldPath string
	Time      time.Time
}

// ConfigWrite is the last write to the data of a Secret or a ConfigMap.
type ConfigWrite struct {
	Object v1alpha1.ConfigReference
	Time   time.Time
}

// lastEvent returns the newest Event that matches, or nil.
func lastEvent(events []Event, matches func(Event) bool) *Event {
	for _, event := range slices.Backward(events) {
		if matches(event) {
			return &event
		}
	}
	return nil
}

// maxQuote limits a message of the scheduler or the kubelet, so that the next step still fits into a status.
const maxQuote = 300

func quote(message string) string {
	return strings.TrimSuffix(text.Shorten(strings.TrimSpace(message), maxQuote), ".")
}

// RecheckAfter is how long to wait before reading again about a problem that has lasted this long. No watch reports such a change.
func RecheckAfter(lasted time.Duration) time.Duration {
	return min(max(lasted/4, 5*time.Second), 5*time.Minute)
}
