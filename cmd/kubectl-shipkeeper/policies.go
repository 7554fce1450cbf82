package main

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// visiblePolicy is a policy itself, or what an admin policy reports to one namespace.
type visiblePolicy struct {
	policyID
	spec   v1alpha1.PolicySpec
	status *v1alpha1.PolicyStatus
	// outdated is true if the status is of an earlier generation.
	outdated bool
	// reported is true for an admin policy's report.
	reported bool
}

func visible(p v1alpha1.Policy) visiblePolicy {
	status := p.CommonStatus()
	return visiblePolicy{policyID: idOf(p), spec: *p.CommonSpec(), status: status, outdated: status.ObservedGeneration != p.GetGeneration()}
}

// visiblePolicies lists the policies in the session's namespace, and the admin policies that have targets there.
func (s *session) visiblePolicies(ctx context.Context) (all []visiblePolicy, err error) {
	for _, kind := range manifest.PolicyKinds {
		policies, err := s.readablePolicies(ctx, kind, s.namespace)
		if err != nil {
			return nil, err
		}
		for _, p := range policies {
			all = append(all, visible(p))
		}
	}
	if s.namespace == metav1.NamespaceAll {
		return all, nil
	}
	reported, err := s.reportedPolicies(ctx, s.namespace)
	return slices.Concat(all, reported), err
}

// reportedPolicies returns what the admin policies have reported to a namespace.
func (s *session) reportedPolicies(ctx context.Context, namespace string) (policies []visiblePolicy, err error) {
	records, err := s.readableRecords(ctx, namespace)
	for i := range records {
		if r, _ := record.ReportOf(&records[i]); r != nil {
			policies = append(policies, visiblePolicy{
				policyID: policyID{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}, status: &r.Status, reported: true,
				spec: v1alpha1.PolicySpec{Mode: r.Mode, Suspend: r.Suspend, Mandatory: r.Mandatory},
			})
		}
	}
	return policies, err
}

const unseenRecords = "the WorkloadRecords, which hold the history, the saved log lines and what admin policies do"

// readableRecords lists the WorkloadRecords of a namespace, or of all. It prints a note if the user may not.
func (s *session) readableRecords(ctx context.Context, namespace string) ([]v1alpha1.WorkloadRecord, error) {
	var list v1alpha1.WorkloadRecordList
	err := s.reader.List(ctx, &list, client.InNamespace(namespace))
	if meta.IsNoMatchError(err) {
		return nil, errNotInstalled
	}
	return list.Items, s.tolerateForbidden(err, unseenRecords)
}
