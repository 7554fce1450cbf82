package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
)

// health summarizes a policy's conditions in one word.
type health string

const (
	healthStalled  health = "Stalled"
	healthDegraded health = "Degraded"
	healthNotReady health = "NotReady"
	healthWarning  health = "Warning"
	healthHealthy  health = "Healthy"
)

var worstFirst = []health{healthStalled, healthDegraded, healthNotReady, healthWarning, healthHealthy}

// unhealthyConditions lists the conditions that make a policy unhealthy, the worst first.
var unhealthyConditions = []struct {
	condition string
	status    metav1.ConditionStatus
	health    health
}{
	{v1alpha1.ConditionStalled, metav1.ConditionTrue, healthStalled},
	{v1alpha1.ConditionDegraded, metav1.ConditionTrue, healthDegraded},
	{v1alpha1.ConditionReady, metav1.ConditionFalse, healthNotReady},
	{v1alpha1.ConditionSharedOutage, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionAdmissionReady, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionRegistriesReachable, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionWorkloadsHealthy, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionLimited, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionConflicting, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionConditionsReported, metav1.ConditionFalse, healthWarning},
}

type policyReport struct {
	policyID
	Mode    string         `json:"mode"`
	Health  health         `json:"health"`
	Matched int32          `json:"matched"`
	Message string         `json:"message"`
	Targets []targetReport `json:"targets"`
}

func reportOn(p v1alpha1.Policy) policyReport {
	status := p.CommonStatus()
	report := policyReport{policyID: idOf(p), Mode: modeOf(p), Matched: status.Matched, Targets: targetReports(status.Targets)}
	report.Health, report.Message = healthOf(p)
	return report
}

func healthOf(p v1alpha1.Policy) (health, string) {
	status := p.CommonStatus()
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || status.ObservedGeneration != p.GetGeneration() {
		return healthNotReady, "Not evaluated since it was last changed. If that lasts, check that the operator runs and watches this namespace"
	}
	for _, unhealthy := range unhealthyConditions {
		if c := meta.FindStatusCondition(status.Conditions, unhealthy.condition); c != nil && c.Status == unhealthy.status {
			return unhealthy.health, c.Message
		}
	}
	return healthHealthy, ready.Message
}

func modeOf(p v1alpha1.Policy) string {
	if p.CommonSpec().Suspend {
		return "Suspended"
	}
	return string(p.CommonSpec().Mode)
}

func (r policyReport) needsAttention() bool {
	return r.Health == healthStalled || r.Health == healthDegraded
}

type statusReport struct {
	Policies []policyReport `json:"policies"`
	Unseen   []string       `json:"unseen,omitempty"`
}

func (s *session) statusCommand() *cobra.Command {
	var allNamespaces bool
	command := &cobra.Command{
		Use:   "status",
		Short: "List the policies, problems first",
		Args:  cobra.NoArgs,
		RunE: s.connected(func(ctx context.Context, _ []string) error {
			if allNamespaces {
				s.namespace = metav1.NamespaceAll
			}
			return s.status(ctx)
		}),
	}
	command.Flags().BoolVarP(&allNamespaces, "all-namespaces", "A", false, "List the policies of all namespaces")
	return command
}

func (s *session) status(ctx context.Context) error {
	reports := []policyReport{}
	for _, kind := range manifest.PolicyKinds {
		policies, err := s.readablePolicies(ctx, kind, s.namespace)
		if err != nil {
			return err
		}
		for _, p := range policies {
			reports = append(reports, reportOn(p))
		}
	}
	if err := s.markOutdated(ctx, reports); err != nil {
		return err
	}
	slices.SortFunc(reports, func(a, b policyReport) int {
		return cmp.Or(slices.Index(worstFirst, a.Health)-slices.Index(worstFirst, b.Health), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.String(), b.String()))
	})
	switch err := printReport(s, statusReport{Policies: reports, Unseen: s.unseen}, func() { s.policyTable(reports) }); {
	case err != nil:
		return err
	case slices.ContainsFunc(reports, policyReport.needsAttention):
		return errNeedsAttention
	case len(s.unseen) > 0:
		return errors.New("not every policy could be read")
	case len(reports) == 0:
		s.printNote("No policies in %s.", describeNamespace(s.namespace))
	}
	return nil
}

// markOutdated marks policies as NotReady while the operator is down, because their last status may no longer be true.
func (s *session) markOutdated(ctx context.Context, reports []policyReport) error {
	if len(reports) == 0 {
		return nil
	}
	outage, err := s.outage(ctx)
	for i, r := range reports {
		if outage != "" && !r.needsAttention() {
			reports[i].Health, reports[i].Message = healthNotReady, outage
		}
	}
	return err
}

func (s *session) policyTable(reports []policyReport) {
	rows := [][]string{{"POLICY", "MODE", "HEALTH", "MATCHED", "MESSAGE"}}
	for _, r := range reports {
		rows = append(rows, []string{r.String(), r.Mode, string(r.Health), fmt.Sprint(r.Matched), r.Message})
	}
	s.table(rows)
}
