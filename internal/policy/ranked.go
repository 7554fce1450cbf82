package policy

import (
	"cmp"
	"slices"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Ranked lists the policies that select one target, the strongest first.
// Suspended, Preview and invalid policies are among them: ask an Entry whether it Acts.
type Ranked[P v1alpha1.Policy, R any] []*Entry[P, R]

// Rank sorts entries in place for a target in the given namespace, which is "" for a node.
func Rank[P v1alpha1.Policy, R any](namespace string, entries []*Entry[P, R]) Ranked[P, R] {
	distance := func(e *Entry[P, R]) int {
		if e.Key.Namespace == namespace {
			return 0
		}
		return 1
	}
	slices.SortFunc(entries, func(a, b *Entry[P, R]) int {
		return cmp.Or(
			cmp.Compare(distance(a), distance(b)),
			cmp.Compare(b.Policy.CommonSpec().Priority, a.Policy.CommonSpec().Priority),
			a.Policy.GetCreationTimestamp().Compare(b.Policy.GetCreationTimestamp().Time),
			cmp.Compare(a.Key.Name, b.Key.Name),
			cmp.Compare(a.Key.Namespace, b.Key.Namespace),
		)
	})
	return entries
}

// Winner returns the policy that decides something, such as one container: the strongest that wants it and
// is not in Preview, or nil. A nil wants stands for the whole target. A winner that does not act still wins.
func (r Ranked[P, R]) Winner(wants func(*Entry[P, R]) bool) *Entry[P, R] {
	return r.Ahead(nil, wants)
}

// Ahead returns the policy that takes something from entry, or nil if entry decides it, or would outside Preview.
func (r Ranked[P, R]) Ahead(entry *Entry[P, R], wants func(*Entry[P, R]) bool) *Entry[P, R] {
	for _, other := range r {
		if other == entry {
			break
		}
		if !other.Preview() && (wants == nil || wants(other)) {
			return other
		}
	}
	return nil
}

// YieldTo moves each Uncertain policy behind the policies that have work under way on the target, named as
// namespace/name. They won the target when their work began, and a typo in another policy must not end a rollback.
func (r Ranked[P, R]) YieldTo(working []string) {
	works := func(e *Entry[P, R]) bool { return e.Counts() && slices.Contains(working, e.Key.String()) }
	last := len(r) - 1
	for last >= 0 && !works(r[last]) {
		last--
	}
	yields := func(e *Entry[P, R]) int {
		if e.Uncertain() && !works(e) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(r[:last+1], func(a, b *Entry[P, R]) int { return cmp.Compare(yields(a), yields(b)) })
}

// Match is how a kind's policies stand to one target.
type Match[P v1alpha1.Policy, R any] struct {
	Ranked Ranked[P, R]
	// Passed holds the policies that could reach the target and do not select it, those that it opts out of included.
	Passed []Pass[P, R]
}

// Pass is a policy that does not select a target.
type Pass[P v1alpha1.Policy, R any] struct {
	Entry *Entry[P, R]
	Verdict
}

// NewMatch judges each entry for a target in the given namespace.
func NewMatch[P v1alpha1.Policy, R any](namespace string, entries []*Entry[P, R], judge func(*Entry[P, R]) Verdict) Match[P, R] {
	var match Match[P, R]
	for _, entry := range entries {
		if !entry.Counts() {
			continue
		}
		if verdict := judge(entry); verdict.Selected {
			match.Ranked = append(match.Ranked, entry)
		} else {
			match.Passed = append(match.Passed, Pass[P, R]{Entry: entry, Verdict: verdict})
		}
	}
	Rank(namespace, match.Ranked)
	return match
}
