package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// resultStore holds the latest outcome of each policy on each target. A reconciliation updates only the rows of its own
// target, and status is summed up from the store. An event therefore never causes a policy's other targets to be read.
type resultStore struct {
	mutex sync.Mutex
	// sequence orders evaluations and reconciliations. A reconciliation counts towards a policy's evaluation only if it
	// began later, because an earlier one may have read an older version of the policy.
	sequence uint64
	policies map[types.NamespacedName]*policyResults
	targets  map[kube.Ref]*targetIndex
}

// policyResults is one policy's part of the store.
type policyResults struct {
	progress
	startedAt uint64
	rows      map[kube.Ref]row
	waiting   sets.Set[kube.Ref]
	failures  failures
}

// progress is how far a policy's evaluation has come.
type progress struct {
	// version is the policy as it was when its targets were last queued.
	version version
	stale   bool
	began   time.Time
	// written is when status was last written for this version.
	written time.Time
	// lastNewRow is when a target that the evaluation waits for last got its first row.
	lastNewRow time.Time
	// pending counts the targets that have yet to answer.
	pending int
}

// version changes whenever all of a policy's targets must be evaluated again.
type version struct {
	uid        types.UID
	generation int64
	requests   checkRequests
}

type row struct {
	policy.Outcome
	ref   kube.Ref
	since time.Time
	// first is true until the state changes. The state may then be older than this process, so status keeps its earlier
	// time.
	first bool
	// forbidden is true if the target failed because the operator lacks a permission.
	forbidden bool
}

// hidden is true for a row that status leaves out. It only links a stalled policy to a target.
func (r row) hidden() bool { return r.State == "" && !r.Pending }

// targetIndex is what the store knows about a target.
type targetIndex struct {
	// policies lists those that have a row for the target, or wait for one. A sorted list takes a tenth of the memory of a
	// small set.
	policies []types.NamespacedName
	answers  answers
}

// targetResult is the result of one reconciliation of a target.
type targetResult struct {
	ref kube.Ref
	// target is nil if it could not be read.
	target    metav1.Object
	began     uint64
	now       time.Time
	outcomes  map[types.NamespacedName]policy.Outcome
	forbidden bool
}

func newResultStore() *resultStore {
	return &resultStore{policies: map[types.NamespacedName]*policyResults{}, targets: map[kube.Ref]*targetIndex{}}
}

func (r *resultStore) nextSequence() uint64 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.sequence++
	return r.sequence
}

func (r *resultStore) forPolicy(key types.NamespacedName) *policyResults {
	if r.policies[key] == nil {
		r.policies[key] = &policyResults{rows: map[kube.Ref]row{}}
	}
	return r.policies[key]
}

func (r *resultStore) link(key types.NamespacedName, ref kube.Ref) {
	if r.targets[ref] == nil {
		r.targets[ref] = &targetIndex{}
	}
	target := r.targets[ref]
	if i, linked := slices.BinarySearchFunc(target.policies, key, compareKeys); !linked {
		target.policies = slices.Insert(target.policies, i, key)
	}
}

func (r *resultStore) unlink(key types.NamespacedName, ref kube.Ref) {
	target := r.targets[ref]
	if target == nil {
		return
	}
	if i, linked := slices.BinarySearchFunc(target.policies, key, compareKeys); linked {
		target.policies = slices.Delete(target.policies, i, i+1)
	}
	if len(target.policies) == 0 {
		delete(r.targets, ref)
	}
}

// startEvaluation makes a policy wait for its candidates and its earlier targets, and returns them all.
func (r *resultStore) startEvaluation(key types.NamespacedName, v version, candidates []kube.Ref, now time.Time) []kube.Ref {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.sequence++
	s := r.forPolicy(key)
	if s.version != v {
		s.written = time.Time{}
	}
	if s.version != v || len(s.waiting) == 0 {
		s.began = now
	}
	s.version, s.startedAt = v, r.sequence
	s.waiting = sets.KeySet(s.rows).Union(s.waiting).Insert(candidates...)
	for ref := range s.waiting {
		r.link(key, ref)
	}
	return slices.SortedFunc(maps.Keys(s.waiting), kube.Ref.Compare)
}

// invalidate marks a policy for a new evaluation.
func (r *resultStore) invalidate(key types.NamespacedName) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.forPolicy(key).stale = true
}

// needsEvaluation tells whether a policy needs a new evaluation. The caller then starts one, or calls invalidate.
func (r *resultStore) needsEvaluation(key types.NamespacedName, v version) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := r.forPolicy(key)
	due := s.stale || s.version != v
	s.stale = false
	return due
}

// removePolicy forgets a policy, and returns its targets.
func (r *resultStore) removePolicy(key types.NamespacedName) []kube.Ref {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := r.forPolicy(key)
	delete(r.policies, key)
	refs := sets.KeySet(s.rows).Union(s.waiting).UnsortedList()
	for _, ref := range refs {
		r.unlink(key, ref)
	}
	return refs
}

// policiesOf returns the policies that have a row for a target, or wait for one, and whether that row is hidden.
func (r *resultStore) policiesOf(ref kube.Ref) map[types.NamespacedName]bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	policies := map[types.NamespacedName]bool{}
	if target := r.targets[ref]; target != nil {
		for _, key := range target.policies {
			current, found := r.forPolicy(key).rows[ref]
			policies[key] = found && current.hidden()
		}
	}
	return policies
}

// add stores a target's result. It returns the policies whose status may change, and those that have to answer a check or
// retry annotation on the target.
func (r *resultStore) add(v targetResult) (changed, answering []types.NamespacedName) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	pending := false
	for key, outcome := range v.outcomes {
		r.link(key, v.ref)
		pending = pending || outcome.Pending
	}
	target := r.targets[v.ref]
	if target == nil {
		return nil, nil
	}
	answering = target.answers.due(v, pending)
	for _, key := range slices.Clone(target.policies) {
		s := r.forPolicy(key)
		outcome, matched := v.outcomes[key]
		updated := s.setRow(v, outcome, matched)
		if s.waiting.Has(v.ref) && v.began > s.startedAt && !outcome.Pending && s.waiting.Delete(v.ref).Len() == 0 {
			s.waiting, updated = nil, true
		}
		if updated {
			changed = append(changed, key)
		}
		if !matched && !s.waiting.Has(v.ref) {
			r.unlink(key, v.ref)
		}
	}
	return changed, answering
}

// setRow tells whether the target's row changed.
func (s *policyResults) setRow(v targetResult, outcome policy.Outcome, matched bool) bool {
	before, had := s.rows[v.ref]
	s.failures.update(v.ref, before.Outcome, outcome)
	if !matched {
		delete(s.rows, v.ref)
		return had
	}
	if !had && s.waiting.Has(v.ref) {
		s.lastNewRow = time.Now()
	}
	after := row{Outcome: outcome, ref: v.ref, since: v.now, first: !had || before.first && before.Pending}
	after.forbidden = v.forbidden && outcome.State == v1alpha1.StateFailed
	if had && before.State == outcome.State {
		after.since, after.first = before.since, before.first
	}
	s.rows[v.ref] = after
	return !had || before.forbidden != after.forbidden || !equality.Semantic.DeepEqual(before.Outcome, outcome)
}

func (r *resultStore) progress(key types.NamespacedName) progress {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := r.forPolicy(key)
	s.pending = len(s.waiting)
	return s.progress
}

func (r *resultStore) rows(key types.NamespacedName) []row {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(r.forPolicy(key).rows)), row.hidden)
}

// rowOf returns a policy's row for a target, or nil if it does not select the target. known is false until that has been evaluated.
func (r *resultStore) rowOf(key types.NamespacedName, ref kube.Ref) (found *row, known bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := r.policies[key]
	if s == nil || s.startedAt == 0 || s.waiting.Has(ref) {
		return nil, false
	}
	if current, selected := s.rows[ref]; selected {
		return &current, true
	}
	return nil, true
}

// targetsIn returns the targets in a namespace, or in any for "". It leaves out those that all of their policies have in one of the states.
func (r *resultStore) targetsIn(namespace string, except []v1alpha1.State) (refs []kube.Ref) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for ref, target := range r.targets {
		if (namespace == "" || ref.Namespace == namespace) && slices.ContainsFunc(target.policies, func(key types.NamespacedName) bool {
			return !slices.Contains(except, r.forPolicy(key).rows[ref].State)
		}) {
			refs = append(refs, ref)
		}
	}
	return refs
}

func (r *resultStore) statusWritten(key types.NamespacedName, now time.Time) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.forPolicy(key).written = now
}

func compareKeys(a, b types.NamespacedName) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
