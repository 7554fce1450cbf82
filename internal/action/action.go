// Package action describes what a plan wants done, as plain values. It is pure: it makes no request.
// The executor, in the package below this one, carries the actions out.
package action

import (
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// Type says what an action is for.
type Type string

// The types of action.
const (
	// Report only records Events.
	Report Type = "Report"
	// UpdateRecord saves what a policy has seen or counted, and changes nothing else.
	UpdateRecord Type = "UpdateRecord"

	// UpdateTaints adds, edits or removes a node's taints.
	UpdateTaints Type = "UpdateTaints"
	// WriteDefaults writes default requests and limits into a pod template.
	WriteDefaults Type = "WriteDefaults"
	// DeliverImage starts or continues a rollout to a new image.
	DeliverImage Type = "DeliverImage"
	// RollBackImage returns a workload to the image that it ran before.
	RollBackImage Type = "RollBackImage"
	// KeepPins keeps a template's pinned images from being lost.
	KeepPins Type = "KeepPins"
	// ReplacePod removes a pod, so that its controller creates a new one.
	ReplacePod Type = "ReplacePod"
	// RefreshSecrets has the Secrets of a pod synced or recreated by their provider.
	RefreshSecrets Type = "RefreshSecrets"
)

// Action is one thing that a policy does to one target. The executor takes it through four steps, in this order:
// it admits the action, saves Record, applies Change, and records Events. A step with nothing to do is skipped.
type Action struct {
	Policy Policy
	// Target is the node or the workload, as it is cached.
	Target kube.Object
	Type   Type
	// Cause says in a few words why the action is needed.
	Cause string

	// Disruptive is true if the action starts something that can interrupt a workload. It is false for a rollback
	// and for lifting a taint. A disruptive action is admitted only while its policy acts and no freeze covers its target.
	Disruptive bool
	// NeedsWebhook is true if the action leads to new pods that the pod webhook must change.
	// It is not admitted until the API server can reach the webhook.
	NeedsWebhook bool
	// MaxConcurrent, if positive, admits the action only while fewer than this many other workloads are in progress
	// for the policy. Record must mark this workload as in progress, which makes the limit survive a restart.
	// Such an action also waits for its turn under --max-disruptions.
	MaxConcurrent int32

	// Record holds the new section of the target's WorkloadRecord for the policy's kind. The other kinds' sections are
	// ignored. If Record is nil, nothing is saved. If the section in it is nil, the stored section is removed.
	Record *v1alpha1.WorkloadRecordSpec
	// Change is the write to the cluster. It may be nil.
	Change Change
	// Events are recorded only if all earlier steps succeeded.
	Events []Event
}

// Policy names the policy that an action or an Event belongs to.
type Policy struct {
	Kind string
	Key  types.NamespacedName
	// Object is nil if the policy has been deleted, or if the action belongs to no single policy.
	Object v1alpha1.Policy
	// Acts is false for a policy that is suspended, stalled or in Preview.
	Acts bool
}

// PolicyOf names a policy. For a nil entry it gives only the kind.
func PolicyOf[P v1alpha1.Policy, R any](entry *policy.Entry[P, R]) Policy {
	if entry == nil {
		var example P
		return Policy{Kind: example.PolicyKind()}
	}
	return Policy{Kind: entry.Policy.PolicyKind(), Key: entry.Key, Object: entry.Policy, Acts: entry.Acts()}
}

// Event is something that a policy did, or failed to do. It becomes a log line, a count in the metrics,
// and a Kubernetes Event on both the policy and the target.
type Event struct {
	// Reason is one of a fixed set of words, because it is also a metric's label.
	Reason  string
	Message string
	Warning bool
	// Pod names the target's pod that the Event is about, if there is one. The plugin uses it to find the history of
	// a pod that is gone. For the Events of a RemovePod change, it defaults to the removed pod.
	Pod string
	// Policy is nil for the action's own policy. It is set when one write serves several policies.
	Policy *Policy
	// Steps say how the Event changes the target's history. With none, it adds a message to the action in progress. If
	// there is no such action, or if the Event is a warning, it becomes an entry with the result Noticed.
	Steps []Step
}

// Step begins an entry of a target's history, ends one, or is a whole one.
type Step struct {
	// Action is one of the Action constants of package v1alpha1.
	Action string
	// Result is InProgress for a step that begins an entry.
	Result v1alpha1.Result
	// Ends is true if an earlier step began the entry.
	Ends bool
	// Cause, if empty, leaves the cause of the earlier step.
	Cause  v1alpha1.Cause
	Builds []v1alpha1.BuildChange
	// Message, if empty, is the Event's.
	Message string
	// Warning has every receiver told of the result, not only those with the severity Info.
	Warning bool
	// Replaces drops the earlier entries of the same action of which every receiver has been told. It keeps a notice that comes with
	// each push from crowding the actions out.
	Replaces bool
	// Quiet has no receiver told, because another entry tells them the same.
	Quiet bool
}

// As returns a copy of the Event with the given steps.
func (e Event) As(steps ...Step) Event {
	e.Steps = steps
	return e
}

// WithPod returns a copy of the Event that is about the named pod.
func (e Event) WithPod(name string) Event {
	e.Pod = name
	return e
}

// Normal returns an Event about something that went as intended.
func Normal(reason, format string, args ...any) Event {
	return Event{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Warning returns an Event about a failure, a rollback or a give-up.
func Warning(reason, format string, args ...any) Event {
	return Event{Reason: reason, Message: fmt.Sprintf(format, args...), Warning: true}
}
