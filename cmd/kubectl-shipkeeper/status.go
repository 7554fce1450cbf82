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

// health sums up a policy's conditions in a word.
type health string

const (
	stalled  health = "Stalled"
	degraded health = "Degraded"
	notReady health = "NotReady"
	warning  health = "Warning"
	healthy  health = "Healthy"
)

var worstFirst = []health{stalled, degraded, notReady, warning, healthy}

// symptoms lists the conditions that spoil a policy's health, the worst first.
var symptoms = []struct {
	condition string
	status    metav1.ConditionStatus
	health    health
}{
	{v1alpha1.ConditionStalled, metav1.ConditionTrue, stalled},
	{v1alpha1.ConditionDegraded, metav1.ConditionTrue, degraded},
	{v1alpha1.ConditionReady, metav1.ConditionFalse, notReady},
	{v1alpha1.ConditionAdmissionReady, metav1.ConditionFalse, warning},
	{v1alpha1.ConditionRegistriesReachable, metav1.ConditionFalse, warning},
	{v1alpha1.ConditionWorkloadsHealthy, metav1.ConditionFalse, warning},
	{v1alpha1.ConditionLimited, metav1.ConditionTrue, warning},
	{v1alpha1.ConditionConflicting, metav1.ConditionTrue, warning},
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
		return notReady, "Not evaluated since it was last changed. If that lasts, check that the operator runs and watches this namespace"
	}
	for _, symptom := range symptoms {
		if c := meta.FindStatusCondition(status.Conditions, symptom.condition); c != nil && c.Status == symptom.status {
			return symptom.health, c.Message
		}
	}
	return healthy, ready.Message
}

func modeOf(p v1alpha1.Policy) string {
	if p.CommonSpec().Suspend {
		return "Suspended"
	}
	return string(p.CommonSpec().Mode)
}

func (r policyReport) hasProblem() bool {
	return r.Health == stalled || r.Health == degraded
}

type statusReport struct {
	Policies []policyReport `json:"policies"`
	Unseen   []string       `json:"unseen,omitempty"`
}

func (s *session) statusCommand() *cobra.Command {
	var everywhere bool
	command := &cobra.Command{
		Use:   "status",
		Short: "List the policies, problems first",
		Args:  cobra.NoArgs,
		RunE: s.connected(func(ctx context.Context, _ []string) error {
			if everywhere {
				s.namespace = metav1.NamespaceAll
			}
			return s.status(ctx)
		}),
	}
	command.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "List the policies of all namespaces")
	return command
}

func (s *session) status(ctx context.Context) error {
	reports := []policyReport{}
	for _, kind := range manifest.PolicyKinds {
		policies, err := s.policies(ctx, kind, s.namespace)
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
	switch err := show(s, statusReport{Policies: reports, Unseen: s.unseen}, func() { s.policyTable(reports) }); {
	case err != nil:
		return err
	case slices.ContainsFunc(reports, policyReport.hasProblem):
		return errProblem
	case len(s.unseen) > 0:
		return errors.New("not every policy could be read")
	case len(reports) == 0:
		s.note("No policies in %s.", inWords(s.namespace))
	}
	return nil
}

// markOutdated keeps a policy from passing for healthy on the last word of an operator that is down.
func (s *session) markOutdated(ctx context.Context, reports []policyReport) error {
	if len(reports) == 0 {
		return nil
	}
	outage, err := s.outage(ctx)
	for i, r := range reports {
		if outage != "" && !r.hasProblem() {
			reports[i].Health, reports[i].Message = notReady, outage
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
