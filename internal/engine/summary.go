package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/freeze"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// summary is all that a policy's status is made from.
type summary struct {
	policy.Report
	// rows are sorted, problems first.
	rows    []row
	matched int32
	counts  map[v1alpha1.State]int32
	// policyErr is why the policy as a whole could not be evaluated.
	policyErr error
	evaluated bool
	// freeze is nil unless one covers the targets.
	freeze *freeze.Freeze
}

func (e *Engine[P, R, T]) summarize(ctx context.Context, entry *policy.Entry[P, R], rows []row, policyErr error) *summary {
	s := newSummary(rows, e.config.HealthyStates)
	s.Stall, s.policyErr, s.Findings = entry.Stall, policyErr, e.outageFinding(entry.Key)
	if e.config.AmendReport != nil && s.Stall == nil && policyErr == nil {
		s.policyErr = e.config.AmendReport(ctx, entry, &s.Report)
	}
	return s
}

func newSummary(rows []row, healthy []v1alpha1.State) *summary {
	urgency := func(r row) int {
		switch {
		case r.NeedsAttention:
			return 0
		case r.State == v1alpha1.StateOptedOut:
			return 3
		case slices.Contains(healthy, r.State):
			return 2
		}
		return 1
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(urgency(a), urgency(b)), a.ref.Compare(b.ref)) })

	s := &summary{rows: rows, counts: map[v1alpha1.State]int32{}, Report: policy.Report{Totals: corev1.ResourceList{}}}
	for _, r := range rows {
		s.counts[r.State]++
		if r.State != v1alpha1.StateOptedOut {
			s.matched++
		}
		for name, amount := range r.Amounts {
			total := s.Totals[name]
			total.Add(amount)
			s.Totals[name] = total
		}
	}
	s.Summary = s.oneLine()
	return s
}

// oneLine gives the form "12 matched: 11 Current, 1 RolledBack".
func (s *summary) oneLine() string {
	states := slices.SortedFunc(maps.Keys(s.counts), func(a, b v1alpha1.State) int {
		return cmp.Or(cmp.Compare(s.counts[b], s.counts[a]), cmp.Compare(a, b))
	})
	var parts []string
	for _, state := range states {
		if state != v1alpha1.StateOptedOut {
			parts = append(parts, fmt.Sprintf("%d %s", s.counts[state], state))
		}
	}
	line := "Nothing matches"
	if s.matched > 0 {
		line = fmt.Sprintf("%d matched: %s", s.matched, strings.Join(parts, ", "))
	}
	if optedOut := s.counts[v1alpha1.StateOptedOut]; optedOut > 0 {
		line += fmt.Sprintf("; %d opted out", optedOut)
	}
	return line
}

// finding returns the first finding about a condition, with a message that names its target and counts the others.
func (s *summary) finding(condition string) (policy.Finding, bool) {
	about := func(f policy.Finding) bool { return f.Condition == condition }
	if i := slices.IndexFunc(s.Findings, about); i >= 0 {
		return s.Findings[i], true
	}
	first, others, found := s.firstRow(func(r row) bool { return slices.ContainsFunc(r.Findings, about) })
	if !found {
		return policy.Finding{}, false
	}
	finding := first.Findings[slices.IndexFunc(first.Findings, about)]
	finding.Message = first.describe(finding.Message, others)
	return finding, true
}

func (s *summary) firstRow(wanted func(row) bool) (first row, others int, found bool) {
	for _, r := range s.rows {
		switch {
		case !wanted(r):
		case found:
			others++
		default:
			first, found = r, true
		}
	}
	return first, others, found
}

func (r row) describe(message string, others int) string {
	line := fmt.Sprintf("%s: %s", r.ref, cmp.Or(message, r.Message, string(r.State)))
	if others > 0 {
		line += fmt.Sprintf(" (and %d more)", others)
	}
	return line
}
