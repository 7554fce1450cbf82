package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// A tenant may not read an admin policy, whose status names the workloads of other tenants. Each namespace that such a policy has targets
// in therefore gets a report of its own.

// reportsAtOnce is how many reports are written before the policy's own status gets another turn.
const reportsAtOnce = 50

func (e *Engine[P, R, T]) reportIndex() string { return "reports from " + e.kind }

// watchReports indexes the reports by their policy, and has one written again if someone deletes it.
func (e *Engine[P, R, T]) watchReports() {
	from := func(stored *v1alpha1.WorkloadRecord) (types.NamespacedName, bool) {
		report, key := record.ReportOf(stored)
		return key, report != nil && report.Kind == e.kind && e.env.Scope.IsAdmin(key.Namespace)
	}
	e.env.Records.Cache.AddIndex(e.reportIndex(), func(stored *v1alpha1.WorkloadRecord) []string {
		if key, ours := from(stored); ours {
			return []string{key.String(), anyPolicy}
		}
		return nil
	})
	e.env.Records.Cache.OnChange(func(before, after *v1alpha1.WorkloadRecord) {
		if key, ours := from(before); ours && after == nil {
			e.EnqueuePolicy(key)
		}
	})
}

// anyPolicy finds all of a kind's reports in its index.
const anyPolicy = "*"

func (e *Engine[P, R, T]) enqueueReportedPolicies(ctx context.Context) error {
	if e.kind == v1alpha1.KindTaintPolicy {
		return nil
	}
	records, err := e.env.Records.Cache.ByIndex(ctx, e.reportIndex(), anyPolicy)
	for _, stored := range records {
		_, key := record.ReportOf(stored)
		e.EnqueuePolicy(key)
	}
	return err
}

// writeReports brings a policy's reports up to date. entry and whole are nil for a policy that has been deleted.
func (e *Engine[P, R, T]) writeReports(ctx context.Context, key types.NamespacedName, entry *policy.Entry[P, R], whole *summary) error {
	if e.kind == v1alpha1.KindTaintPolicy || !e.env.Scope.IsAdmin(key.Namespace) {
		return nil
	}
	records, err := e.env.Records.Cache.ByIndex(ctx, e.reportIndex(), key.String())
	if err != nil {
		return err
	}
	stored, rows := map[string]*v1alpha1.WorkloadRecord{}, map[string][]row{}
	for _, each := range records {
		stored[each.Namespace] = each
	}
	if whole != nil {
		for _, r := range whole.rows {
			rows[r.ref.Namespace] = append(rows[r.ref.Namespace], r)
		}
	}
	// The order is random, so that namespaces which refuse the write cannot keep the others from their turn.
	namespaces := sets.KeySet(stored).Union(sets.KeySet(rows)).Difference(e.results.unevaluatedNamespaces(key)).Delete(key.Namespace)
	var errs []error
	writes := 0
	for namespace := range namespaces {
		if writes == reportsAtOnce {
			e.policies.AddAfter(key, writeInterval)
			break
		}
		var report *v1alpha1.NamespaceReport
		if earlier, _ := record.ReportOf(stored[namespace]); len(rows[namespace]) > 0 || earlier != nil && whole != nil && whole.policyErr != nil {
			report = e.reportTo(ctx, namespace, entry, whole.about(rows[namespace], e.config.HealthyStates), earlier)
		}
		wrote, err := e.env.Records.SaveReport(ctx, namespace, stored[namespace], report)
		if wrote {
			writes++
		}
		if !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// about returns the summary that a policy would have with only some of its rows.
func (s *summary) about(rows []row, healthy []v1alpha1.State) *summary {
	part := newSummary(rows, healthy)
	part.Stall, part.policyErr, part.Findings, part.evaluated = s.Stall, s.policyErr, slices.Clone(s.Findings), true
	return part
}

func (e *Engine[P, R, T]) reportTo(ctx context.Context, namespace string, entry *policy.Entry[P, R], s *summary, earlier *v1alpha1.NamespaceReport) *v1alpha1.NamespaceReport {
	spec := entry.Policy.CommonSpec()
	report := &v1alpha1.NamespaceReport{
		Kind: e.kind, Namespace: entry.Key.Namespace, Name: entry.Key.Name, Mode: spec.Mode, Suspend: spec.Suspend, Mandatory: spec.Mandatory,
	}
	if earlier != nil {
		report.Status = earlier.Status
	}
	s.freeze = e.env.Freezes.Find(ctx, namespace)
	report.Status = s.status(entry.Policy, &report.Status, e.config.Conditions, e.env.Clock.Now())
	// A check of the policy is no news to a tenant.
	report.Status.Lease, report.Status.LastHandledCheck, report.Status.LastHandledRetry = e.env.Lease, "", ""
	return report
}

// namespaces lists those of the summary's targets.
func (s *summary) namespaces() []string {
	namespaces := sets.New[string]()
	for _, r := range s.rows {
		namespaces.Insert(r.ref.Namespace)
	}
	return slices.Sorted(maps.Keys(namespaces))
}

// unevaluatedNamespaces returns those with a target that this process has not looked at yet.
func (r *resultStore) unevaluatedNamespaces(key types.NamespacedName) sets.Set[string] {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	namespaces := sets.New[string]()
	if s := r.policies[key]; s != nil {
		for ref := range s.waiting {
			if _, known := s.rows[ref]; !known {
				namespaces.Insert(ref.Namespace)
			}
		}
	}
	return namespaces
}
