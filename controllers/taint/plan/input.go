package plan

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Input is everything that the plan for one node depends on.
type Input struct {
	Now  time.Time
	Node *corev1.Node
	// Record and RecordError are what ReadRecord returns for the node.
	Record      Record
	RecordError error
	// Policies holds all policies of this install, the strongest first. Those that do not select the node are
	// included, because they may still own a taint on it.
	Policies []*Policy
	// Deleted holds the deletion policy of each policy in Record that is known to be deleted. A claim whose policy is
	// neither here nor in Policies belongs to another install.
	Deleted map[types.UID]v1alpha1.DeletionPolicy
	// DaemonSets holds each DaemonSet that is named by a policy which selects the node and is not stalled.
	DaemonSets map[types.NamespacedName]DaemonSetPods
	// Failures is set if a policy that selects the node has a podsFailing trigger.
	Failures NodeFailures
	// Caps holds the status of the caps of some policies. It may start empty: see Plan.NeedsCaps.
	Caps  map[types.UID]CapStatus
	State State
	// Frozen is true while the cluster is frozen.
	Frozen bool
	// ReadOnly plans no write, and words the outcomes as what the operator would do.
	ReadOnly bool
}

// State is what the operator remembers about a node between plans. No cap depends on it surviving a restart.
type State struct {
	// JustAdmitted is true for a node that was created with a record, until a plan has reported its taints in an Event.
	JustAdmitted bool

	signals   signalHistory
	lastWrite lastWrite
	// reportedError is the last message about an unreadable record, so that its Event is recorded only once.
	reportedError string
}

// Policy is a TaintPolicy of this install, with what the cluster says about its ability to act.
type Policy struct {
	Entry      *PolicyEntry
	UID        types.UID
	Generation int64
	// ChangedAt is when the policy was last written. The time of creation would not do, because an edit can turn a
	// policy into a Startup gate.
	ChangedAt time.Time

	// rules is nil while the policy is stalled.
	rules    *Rules
	deletion v1alpha1.DeletionPolicy
	// acts is false for a policy that is in Preview, suspended or stalled.
	acts    bool
	preview bool
}

// NewPolicy returns the Policy for an entry. Set stalled if a DaemonSet that it names is missing,
// or if what its triggers need cannot be read.
func NewPolicy(entry *PolicyEntry, stalled bool) *Policy {
	p := &Policy{
		Entry: entry, UID: entry.Policy.UID, Generation: entry.Policy.Generation, ChangedAt: entry.ChangedAt(),
		deletion: DeletionPolicyOf(entry.Policy), preview: entry.Preview(),
	}
	if entry.Stall == nil && !stalled {
		// Entry.Acts is false under a read-only Scope, which must plan as the operator would.
		p.rules, p.acts = entry.Rules, !entry.Preview() && !entry.Policy.Spec.Suspend
	}
	return p
}

// DeletionPolicyOf returns a policy's deletionPolicy, or the default.
func DeletionPolicyOf(p *v1alpha1.TaintPolicy) v1alpha1.DeletionPolicy {
	return cmp.Or(p.Spec.DeletionPolicy, v1alpha1.DeletionPolicyRemove)
}

// Equal tells whether two values are the same version of a policy, with the same ability to act.
func (p *Policy) Equal(other *Policy) bool {
	return p.UID == other.UID && p.Generation == other.Generation && p.ChangedAt.Equal(other.ChangedAt) &&
		p.acts == other.acts && (p.rules == nil) == (other.rules == nil)
}

// DaemonSetsFor lists the DaemonSets that Input.DaemonSets must hold for this policy.
func (p *Policy) DaemonSetsFor(node *corev1.Node) []types.NamespacedName {
	if names := p.rules.DaemonSets(); len(names) > 0 && p.rules.selects(node) {
		return names
	}
	return nil
}

// NeedsFailuresOn tells whether Input.Failures must be set for this policy.
func (p *Policy) NeedsFailuresOn(node *corev1.Node) bool {
	return p.rules.WatchesPods() && p.rules.selects(node)
}

// IndexOf returns the index of the policy with the given UID, or -1.
func IndexOf(policies []*Policy, uid types.UID) int {
	return slices.IndexFunc(policies, func(p *Policy) bool { return p.UID == uid })
}

// evaluation is the working copy of an Input. Its State becomes the next State.
type evaluation struct {
	Input
	// atAdmission is true for a node that is being created. Admission only adds taints, and never NoExecute.
	atAdmission bool
	// missingCaps lists the policies whose caps were needed and are not in Caps.
	missingCaps []types.UID
}

// capStatus returns the status of a policy's caps. If the Input lacks it, the result of the evaluation must not be used.
func (e *evaluation) capStatus(p *Policy) CapStatus {
	status, known := e.Caps[p.UID]
	if !known && p.HasCaps() && !slices.Contains(e.missingCaps, p.UID) {
		e.missingCaps = append(e.missingCaps, p.UID)
	}
	return status
}
