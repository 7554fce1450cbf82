package diagnosis

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// AdmissionLag is how long a change to a policy or a record may take to reach the webhook of every replica.
// It allows for creation times that are in whole seconds.
const AdmissionLag = 5 * time.Second

// ExpectedChange is something that the pod webhook should do to new pods.
type ExpectedChange struct {
	// Since is when the operator began to ask for the change. Leave it zero if the webhook cannot have missed that:
	// when the request is in the pod's own template, or when the webhook reads it live.
	Since time.Time
	// Made tells whether a pod has the change.
	Made func(*corev1.Pod) bool
}

// MissedAdmission tells whether a pod lacks a change although it was created late enough to get it.
// The API server then did not reach the webhook, which fails open.
func MissedAdmission(pod *corev1.Pod, change ExpectedChange) bool {
	return !change.Made(pod) && (change.Since.IsZero() || pod.CreationTimestamp.After(change.Since.Add(AdmissionLag)))
}
