package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	taintplan "shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// evidenceReport is what a failing pod left behind, as one kind of policy saved it.
type evidenceReport struct {
	SavedBy string `json:"savedBy"`
	v1alpha1.Evidence
}

// savedEvidence reads a namespace's WorkloadRecords, and returns the evidence that matches, the newest first.
func (s *session) savedEvidence(ctx context.Context, namespace string, matches func(owner kube.Ref, pod string) bool) ([]evidenceReport, kube.Ref, error) {
	records, err := s.readableRecords(ctx, namespace)
	if err != nil {
		return nil, kube.Ref{}, err
	}
	var reports []evidenceReport
	var workload kube.Ref
	for i, stored := range records {
		owner, owned := record.WorkloadOf(&records[i])
		for kind, evidence := range map[string]*v1alpha1.Evidence{
			v1alpha1.KindImageWatch:      ptr.Deref(stored.Spec.Images, v1alpha1.ImageRecord{}).Evidence,
			v1alpha1.KindCrashLoopPolicy: ptr.Deref(stored.Spec.CrashLoop, v1alpha1.CrashLoopRecord{}).Evidence,
		} {
			if owned && evidence != nil && matches(owner, evidence.Pod) {
				reports, workload = append(reports, evidenceReport{SavedBy: kind, Evidence: *evidence}), owner
			}
		}
	}
	slices.SortFunc(reports, func(a, b evidenceReport) int {
		return cmp.Or(b.Time.Compare(a.Time.Time), cmp.Compare(a.SavedBy, b.SavedBy))
	})
	return reports, workload, nil
}

func (s *session) printEvidence(reports []evidenceReport) {
	for _, e := range reports {
		s.printLine("")
		s.printLine("Saved by %s %s ago, from container %s of pod %s", e.SavedBy, ago(e.Time.Time), e.Container, e.Pod)
		if e.Cause != "" {
			s.printLine("Cause: %s", e.Cause)
		}
		if e.ExitCode != nil {
			s.printLine("Exit code: %d", *e.ExitCode)
		}
		if e.TerminationMessage != "" {
			s.printLine("Termination message: %s", e.TerminationMessage)
		}
		if e.LogsError != "" {
			s.printLine("Its log could not be read: %s", e.LogsError)
		}
		if len(e.Logs) > 0 {
			s.printLine("Last log lines:")
		}
		for _, line := range e.Logs {
			s.printLine("  | %s", line)
		}
	}
}

// suspicion names the workloads that have lately failed on a node and run well on others. It needs no policy.
func (s *session) suspicion(ctx context.Context, info *targetInfo) ([]string, error) {
	failures, err := info.Inspector.FailuresOn(ctx, info.node.Name)
	if err != nil {
		return nil, s.tolerateForbidden(err, "the pods and workloads of all namespaces, which show whether the node is a suspect")
	}
	failed := diagnosis.FailedSince(failures.List, time.Now().Add(-diagnosis.RecentNodeFailure))
	if len(failed) == 0 {
		return nil, nil
	}
	return []string{fmt.Sprintf("It is a suspect (%s): in the last %s, %s failed here and ran well on other nodes. Inspect the node, or cordon it",
		v1alpha1.CauseBadNode, duration.HumanDuration(diagnosis.RecentNodeFailure), taintplan.NameWorkloads(failed))}, nil
}
