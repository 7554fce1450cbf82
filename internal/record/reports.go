package record

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// ReportName is the name of the record that holds an admin policy's report to a namespace.
func ReportName(kind string, policy types.NamespacedName) string {
	return Name(kind, policy.Name, types.UID(policy.String()))
}

// ReportOf returns the report in a record, which may be nil, and the policy that it is from. It returns nil unless the record's name agrees.
func ReportOf(stored *v1alpha1.WorkloadRecord) (*v1alpha1.NamespaceReport, types.NamespacedName) {
	if stored == nil || stored.Spec.Report == nil {
		return nil, types.NamespacedName{}
	}
	report := stored.Spec.Report
	policy := types.NamespacedName{Namespace: report.Namespace, Name: report.Name}
	if stored.Name != ReportName(report.Kind, policy) {
		return nil, types.NamespacedName{}
	}
	return report, policy
}

// SaveReport brings a namespace's report up to date, and tells whether that took a write. stored is nil if the namespace has none
// yet, and report is nil if it is to have none.
func (s *Store) SaveReport(ctx context.Context, namespace string, stored *v1alpha1.WorkloadRecord, report *v1alpha1.NamespaceReport) (wrote bool, err error) {
	spec := v1alpha1.WorkloadRecordSpec{Format: s.format, Report: report}
	switch r := (&Record{stored: stored}); {
	case report == nil && stored == nil, stored != nil && equality.Semantic.DeepEqual(spec, stored.Spec):
		return false, nil
	case report == nil:
		err = s.delete(ctx, r)
	case stored == nil:
		name := ReportName(report.Kind, types.NamespacedName{Namespace: report.Namespace, Name: report.Name})
		next := &v1alpha1.WorkloadRecord{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: spec}
		err = s.written(r, next, s.client.Create(ctx, next))
	default:
		r.Spec = spec
		err = s.replace(ctx, r)
	}
	if client.IgnoreNotFound(err) != nil {
		return true, fmt.Errorf("saving the report to namespace %s: %w", namespace, err)
	}
	return true, nil
}
