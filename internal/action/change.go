package action

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Change is a write to the cluster. The types in this file are all that the operator can do to a target.
type Change interface {
	isChange()
}

// RemovePod evicts or deletes one pod, and never a later pod of the same name.
// It ends as Done, Refused or Gone.
type RemovePod struct {
	Pod *corev1.Pod
	// Delete removes the pod without asking its PodDisruptionBudgets.
	Delete bool
	// DryRun only asks whether the API server would allow the removal.
	DryRun bool
}

// PatchTemplate edits a workload's pod template in one patch. It ends as Done, Refused or NoEffect,
// and fails with a Conflict if the workload's spec has changed since it was read.
type PatchTemplate struct {
	Workload *workload.Workload
	Edit     TemplateEdit
	// ChangeCause, if set, describes the new revision in `kubectl rollout history`. It never replaces one that someone else has written.
	ChangeCause string
}

// TemplateEdit is a kind's change to a pod template.
type TemplateEdit interface {
	// Apply changes the whole, live template in memory. It may be called more than once.
	Apply(template *corev1.PodTemplateSpec)
}

// OwnTemplateMetadata makes the operator a second owner of some of a template's annotations and labels.
// It changes no value.
type OwnTemplateMetadata struct {
	Workload            *workload.Workload
	Annotations, Labels map[string]string
}

// PromoteRollout has Argo skip the remaining steps of a Rollout.
type PromoteRollout struct {
	Workload *workload.Workload
}

// SetTaints writes a node's taints and its record of who owns them, in one patch. It ends as Done or Gone,
// and fails with a Conflict if the node has changed since it was read.
type SetTaints struct {
	// Node is the node as it was read, with the new taints and the new record.
	Node *corev1.Node
	// Verify lists keys and effects. The write fails unless the API server stores each of them as Node has it.
	Verify []corev1.Taint
}

// RenewSecrets takes the renewal of a pod's Secrets one step further. Its progress is in Result.Renewal.
type RenewSecrets struct {
	// Pod is the whole pod, not a trimmed copy from a cache.
	Pod *corev1.Pod
	// Refresh asks each Secret's provider to sync it again.
	Refresh bool
	// Recreate matches the Secrets that may be deleted for their provider to write anew. Nil matches none.
	Recreate labels.Selector
	// Timeout is how long a provider has for each of the two.
	Timeout time.Duration
	// Previous is the saved state of the last step. It is nil for the first step, which only reads.
	Previous *v1alpha1.SecretRecord
}

func (RemovePod) isChange()           {}
func (PatchTemplate) isChange()       {}
func (OwnTemplateMetadata) isChange() {}
func (PromoteRollout) isChange()      {}
func (SetTaints) isChange()           {}
func (RenewSecrets) isChange()        {}
