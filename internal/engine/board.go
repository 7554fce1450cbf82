package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// board holds the latest outcome of each policy on each target. An event updates the rows of its own target,
// and status is summed up from the board, so no event costs a look at a policy's other targets.
type board struct {
	mutex sync.Mutex
	// clock orders surveys and visits. Only a visit that began after a survey has seen the policy that was surveyed.
	clock   uint64
	sheets  map[types.NamespacedName]*sheet
	targets map[kube.Ref]*subject
}

// sheet is one policy's part of the board.
type sheet struct {
	progress
	surveyedAt uint64
	rows       map[kube.Ref]row
	waiting    sets.Set[kube.Ref]
}

// progress is how far a policy's evaluation has come.
type progress struct {
	// version is the policy as last surveyed.
	version version
	stale   bool
	began   time.Time
	// written is when status was last written for this version.
	written time.Time
	pending int
}

// version changes with whatever calls for a new survey.
type version struct {
	uid        types.UID
	generation int64
	asked      asked
}

type row struct {
	Outcome
	ref   kube.Ref
	since time.Time
	// first is true until the state changes. Such a state may be older than this process.
	first bool
	// forbidden is true if the target failed because the operator lacks a permission.
	forbidden bool
}

// silent is true for a row that only ties a stalled policy to a target that it holds.
func (r row) silent() bool { return r.State == "" && !r.Pending }

// subject is what the board knows of a target.
type subject struct {
	// policies have a row for the target, or wait for one. A sorted list takes a tenth of the memory of a small set.
	policies []types.NamespacedName
	visited  bool
	answered asked
}

func newBoard() *board {
	return &board{sheets: map[types.NamespacedName]*sheet{}, targets: map[kube.Ref]*subject{}}
}

func (b *board) tick() uint64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.clock++
	return b.clock
}

func (b *board) sheet(key types.NamespacedName) *sheet {
	if b.sheets[key] == nil {
		b.sheets[key] = &sheet{rows: map[kube.Ref]row{}}
	}
	return b.sheets[key]
}

func (b *board) link(key types.NamespacedName, ref kube.Ref) {
	if b.targets[ref] == nil {
		b.targets[ref] = &subject{}
	}
	target := b.targets[ref]
	if i, linked := slices.BinarySearchFunc(target.policies, key, compareKeys); !linked {
		target.policies = slices.Insert(target.policies, i, key)
	}
}

func (b *board) unlink(key types.NamespacedName, ref kube.Ref) {
	target := b.targets[ref]
	if target == nil {
		return
	}
	if i, linked := slices.BinarySearchFunc(target.policies, key, compareKeys); linked {
		target.policies = slices.Delete(target.policies, i, i+1)
	}
	if len(target.policies) == 0 {
		delete(b.targets, ref)
	}
}

// survey makes a policy wait for its candidates and its earlier targets, and returns them all.
func (b *board) survey(key types.NamespacedName, v version, candidates []kube.Ref, now time.Time) []kube.Ref {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.clock++
	s := b.sheet(key)
	if s.version != v {
		s.written = time.Time{}
	}
	if s.version != v || len(s.waiting) == 0 {
		s.began = now
	}
	s.version, s.surveyedAt = v, b.clock
	s.waiting = sets.KeySet(s.rows).Union(s.waiting).Insert(candidates...)
	for ref := range s.waiting {
		b.link(key, ref)
	}
	return slices.SortedFunc(maps.Keys(s.waiting), kube.Ref.Compare)
}

// invalidate calls for a new survey.
func (b *board) invalidate(key types.NamespacedName) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.sheet(key).stale = true
}

// due tells whether a policy needs a survey. The caller makes one, or calls invalidate.
func (b *board) due(key types.NamespacedName, v version) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s := b.sheet(key)
	due := s.stale || s.version != v
	s.stale = false
	return due
}

// drop forgets a policy, and returns its targets.
func (b *board) drop(key types.NamespacedName) []kube.Ref {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s := b.sheet(key)
	delete(b.sheets, key)
	refs := sets.KeySet(s.rows).Union(s.waiting).UnsortedList()
	for _, ref := range refs {
		b.unlink(key, ref)
	}
	return refs
}

// concerning returns the policies that have a row for a target, or wait for one, and whether that row is silent.
func (b *board) concerning(ref kube.Ref) map[types.NamespacedName]bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	policies := map[types.NamespacedName]bool{}
	if target := b.targets[ref]; target != nil {
		for _, key := range target.policies {
			r, found := b.sheet(key).rows[ref]
			policies[key] = found && r.silent()
		}
	}
	return policies
}

// post enters a visit. It returns the policies whose status may change, and whether the visit
// answers a new check or retry annotation on the target.
func (b *board) post(v visit) (changed []types.NamespacedName, answered bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	pending := false
	for key, outcome := range v.outcomes {
		b.link(key, v.ref)
		pending = pending || outcome.Pending
	}
	target := b.targets[v.ref]
	if target == nil {
		return nil, false
	}
	if !pending || !target.visited {
		answered = target.visited && target.answered != v.asked && v.asked != asked{}
		target.visited, target.answered = true, v.asked
	}
	for _, key := range slices.Clone(target.policies) {
		s := b.sheet(key)
		outcome, matched := v.outcomes[key]
		moved := s.enter(v, outcome, matched)
		if s.waiting.Has(v.ref) && v.began > s.surveyedAt && !outcome.Pending && s.waiting.Delete(v.ref).Len() == 0 {
			s.waiting, moved = nil, true
		}
		if moved {
			changed = append(changed, key)
		}
		if !matched && !s.waiting.Has(v.ref) {
			b.unlink(key, v.ref)
		}
	}
	return changed, answered
}

// enter tells whether the target's row changed.
func (s *sheet) enter(v visit, outcome Outcome, matched bool) bool {
	before, had := s.rows[v.ref]
	if !matched {
		delete(s.rows, v.ref)
		return had
	}
	after := row{Outcome: outcome, ref: v.ref, since: v.now, first: !had || before.first && before.Pending}
	after.forbidden = v.forbidden && outcome.State == v1alpha1.StateFailed
	if had && before.State == outcome.State {
		after.since, after.first = before.since, before.first
	}
	s.rows[v.ref] = after
	return !had || before.forbidden != after.forbidden || !equality.Semantic.DeepEqual(before.Outcome, outcome)
}

func (b *board) progress(key types.NamespacedName) progress {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s := b.sheet(key)
	s.pending = len(s.waiting)
	return s.progress
}

func (b *board) rows(key types.NamespacedName) []row {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(b.sheet(key).rows)), row.silent)
}

func (b *board) wrote(key types.NamespacedName, now time.Time) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.sheet(key).written = now
}

func compareKeys(a, b types.NamespacedName) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
