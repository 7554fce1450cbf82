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
	tier := func(e *Entry[P, R]) int {
		switch {
		case e.Mandatory():
			return 0
		case e.Key.Namespace == namespace:
			return 1
		}
		return 2
	}
	slices.SortFunc(entries, func(a, b *Entry[P, R]) int {
		return cmp.Or(
			cmp.Compare(tier(a), tier(b)),
			cmp.Compare(b.Policy.CommonSpec().Priority, a.Policy.CommonSpec().Priority),
			a.Policy.GetCreationTimestamp().Compare(b.Policy.GetCreationTimestamp().Time),
			cmp.Compare(a.Key.Name, b.Key.Name),
			cmp.Compare(a.Key.Namespace, b.Key.Namespace),
		)
	})
	return entries
}

// Winner returns the policy that decides about a part of the target, such as one container. That is the strongest policy
// that wants the part and is not in Preview, or nil. A nil wants means the whole target. A suspended or stalled policy can
// win.
func (r Ranked[P, R]) Winner(wants func(*Entry[P, R]) bool) *Entry[P, R] {
	return r.SupersededBy(nil, wants)
}

// SupersededBy returns the policy that takes precedence over entry for what wants selects. It returns nil if entry wins, or
// would win if it were not in Preview.
func (r Ranked[P, R]) SupersededBy(entry *Entry[P, R], wants func(*Entry[P, R]) bool) *Entry[P, R] {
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

// YieldTo ranks each policy with SelectorUnknown behind the policies that have unfinished work on the target, named as
// namespace/name. Those won the target when their work began, and a typo in another policy must not end a rollback.
func (r Ranked[P, R]) YieldTo(busy []string) {
	isBusy := func(e *Entry[P, R]) bool { return e.AllowedInNamespace() && slices.Contains(busy, e.Key.String()) }
	last := len(r) - 1
	for last >= 0 && !isBusy(r[last]) {
		last--
	}
	yields := func(e *Entry[P, R]) int {
		if e.SelectorUnknown() && !isBusy(e) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(r[:last+1], func(a, b *Entry[P, R]) int { return cmp.Compare(yields(a), yields(b)) })
}

// Match says which of a kind's policies select one target.
type Match[P v1alpha1.Policy, R any] struct {
	Ranked Ranked[P, R]
	// Unselected holds the policies that could reach the target and do not select it, those that it opts out of included.
	Unselected []UnselectedPolicy[P, R]
}

// UnselectedPolicy is a policy that does not select a target, with the reason.
type UnselectedPolicy[P v1alpha1.Policy, R any] struct {
	Entry *Entry[P, R]
	Selection
}

// NewMatch asks each policy whether it selects a target in the given namespace.
func NewMatch[P v1alpha1.Policy, R any](namespace string, entries []*Entry[P, R], selects func(*Entry[P, R]) Selection) Match[P, R] {
	var match Match[P, R]
	for _, entry := range entries {
		if !entry.AllowedInNamespace() {
			continue
		}
		if selection := selects(entry); selection.Selected {
			match.Ranked = append(match.Ranked, entry)
		} else {
			match.Unselected = append(match.Unselected, UnselectedPolicy[P, R]{Entry: entry, Selection: selection})
		}
	}
	Rank(namespace, match.Ranked)
	return match
}
