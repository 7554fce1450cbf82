package action

import (
	"slices"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Status says how far an action came.
type Status string

// An action with one of these statuses was not admitted. Nothing was saved, changed or recorded.
const (
	// NotAllowed means that the executor is read-only, or that the action is disruptive and its policy does not act.
	NotAllowed Status = "NotAllowed"
	// WebhookNotReady means that the API server may not reach the pod webhook before Result.RetryAt.
	WebhookNotReady Status = "WebhookNotReady"
	// AtMaxConcurrent means that the policy is at its limit. The target is queued again when a workload finishes.
	AtMaxConcurrent Status = "AtMaxConcurrent"
	// AtMaxDisruptions means that the operator is at --max-disruptions. The target is queued again when it is its turn.
	AtMaxDisruptions Status = "AtMaxDisruptions"
	// Frozen means that a freeze covers the target. The target is queued again when that ends.
	Frozen Status = "Frozen"
)

// An action with one of these statuses was admitted, and its record was saved. Only Done records its Events.
const (
	// Done means that every step succeeded.
	Done Status = "Done"
	// Refused means that the API server refused the change, which is therefore known not to have been made.
	Refused Status = "Refused"
	// Gone means that the pod or node no longer exists.
	Gone Status = "Gone"
	// NoEffect means that the API server accepted a patch and stored the same template, as when a webhook undoes it.
	NoEffect Status = "NoEffect"
)

// Result is what came of an action. A plan that has more to do after an action takes this as its input.
type Result struct {
	// Status is empty if the action failed with an error. The change may or may not have been made.
	Status Status
	// Saved is true if the action's record was saved, even if the change then failed.
	Saved bool
	// RetryAt is set for WebhookNotReady.
	RetryAt time.Time
	// Refusal is set for Refused.
	Refusal *Refusal
	// Workload is the workload that a PatchTemplate wrote, as it now is.
	Workload *workload.Workload
	// Renewal is how far a RenewSecrets has come.
	Renewal SecretRenewal
}

// Admitted tells whether the action got past the executor's first step.
func (r Result) Admitted() bool {
	return !slices.Contains([]Status{NotAllowed, WebhookNotReady, AtMaxConcurrent, AtMaxDisruptions, Frozen}, r.Status)
}

// Refusal says why the API server refused a change.
type Refusal struct {
	// Err is the API server's answer.
	Err error
	// ByBudget is true if PodDisruptionBudgets forbid an eviction.
	ByBudget bool
	// Budgets names the budgets that select the pod. It is empty if they could not be listed.
	Budgets []string
}

// SecretRenewal is the result of one step of a renewal.
type SecretRenewal struct {
	// State is to be saved, and then given to the next step.
	State *v1alpha1.SecretRecord
	// Done means that the pod may be replaced.
	Done bool
	// RequeueAfter is when to take the next step. Zero means as soon as State is saved.
	RequeueAfter time.Duration
	// Message is one line on what is planned, awaited or done.
	Message string
	// Events tells what this step did or found. They belong to the action that saves State.
	Events []Event
}
