package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// health summarizes a policy's conditions in one word.
type health string

const (
	healthStalled  health = "Stalled"
	healthDegraded health = "Degraded"
	healthNotReady health = "NotReady"
	healthUnknown  health = "Unknown"
	healthWarning  health = "Warning"
	healthHealthy  health = "Healthy"
)

var worstFirst = []health{healthStalled, healthDegraded, healthNotReady, healthUnknown, healthWarning, healthHealthy}

// unhealthyConditions lists the conditions that make a policy unhealthy, the worst first.
var unhealthyConditions = []struct {
	condition string
	status    metav1.ConditionStatus
	health    health
}{
	{v1alpha1.ConditionStalled, metav1.ConditionTrue, healthStalled},
	{v1alpha1.ConditionDegraded, metav1.ConditionTrue, healthDegraded},
	{v1alpha1.ConditionReady, metav1.ConditionFalse, healthNotReady},
	{v1alpha1.ConditionFrozen, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionSharedOutage, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionAdmissionReady, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionRegistriesReachable, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionWorkloadsHealthy, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionLimited, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionConflicting, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionMetricsUnavailable, metav1.ConditionTrue, healthWarning},
	{v1alpha1.ConditionConditionsReported, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionNotificationsDelivered, metav1.ConditionFalse, healthWarning},
	{v1alpha1.ConditionReadinessProbed, metav1.ConditionFalse, healthWarning},
}

type policyReport struct {
	policyID
	Mode    string         `json:"mode"`
	Health  health         `json:"health"`
	Matched int32          `json:"matched"`
	Message string         `json:"message"`
	Targets []targetReport `json:"targets"`
	// Mandatory is true for a policy that wins over the targets' own.
	Mandatory bool `json:"mandatory,omitempty"`
	// Reported is true for an admin policy, of which only the targets in this namespace are counted.
	Reported bool `json:"reported,omitempty"`
	// Frozen is the message of the condition Frozen, while that is true.
	Frozen string `json:"frozen,omitempty"`

	lease string
}

func reportOn(p visiblePolicy) policyReport {
	report := policyReport{
		policyID: p.policyID, Mode: modeOf(&p.spec), Matched: p.status.Matched, Targets: targetReports(p.status.Targets),
		Mandatory: p.spec.Mandatory, Reported: p.reported, lease: p.status.Lease,
	}
	if frozen := meta.FindStatusCondition(p.status.Conditions, v1alpha1.ConditionFrozen); frozen != nil && frozen.Status == metav1.ConditionTrue {
		report.Frozen = frozen.Message
	}
	report.Health, report.Message = healthOf(p)
	return report
}

func healthOf(p visiblePolicy) (health, string) {
	status := p.status
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || p.outdated {
		return healthNotReady, "Not evaluated since it was last changed. If that lasts, check that the operator runs and watches this namespace"
	}
	for _, unhealthy := range unhealthyConditions {
		if c := meta.FindStatusCondition(status.Conditions, unhealthy.condition); c != nil && c.Status == unhealthy.status {
			return unhealthy.health, c.Message
		}
	}
	return healthHealthy, ready.Message
}

func modeOf(spec *v1alpha1.PolicySpec) string {
	if spec.Suspend {
		return "Suspended"
	}
	return string(spec.Mode)
}

func (r policyReport) needsAttention() bool {
	return r.Health == healthStalled || r.Health == healthDegraded
}

type statusReport struct {
	Policies []policyReport `json:"policies"`
	// Outage is set if no operator keeps the status of some policies current.
	Outage string   `json:"outage,omitempty"`
	Unseen []string `json:"unseen,omitempty"`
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
	policies, err := s.visiblePolicies(ctx)
	if err != nil {
		return err
	}
	reports := []policyReport{}
	for _, p := range policies {
		reports = append(reports, reportOn(p))
	}
	outage, err := s.markOutdated(ctx, reports)
	if err != nil {
		return err
	}
	slices.SortFunc(reports, func(a, b policyReport) int {
		return cmp.Or(slices.Index(worstFirst, a.Health)-slices.Index(worstFirst, b.Health), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.String(), b.String()))
	})
	switch err := printReport(s, statusReport{Policies: reports, Outage: outage, Unseen: s.unseen}, func() { s.policyTable(reports) }); {
	case err != nil:
		return err
	case outage != "":
		s.printNote("%s.", outage)
		return errNeedsAttention
	case slices.ContainsFunc(reports, policyReport.needsAttention):
		return errNeedsAttention
	case len(s.unseen) > 0:
		return errors.New("not every policy could be read")
	case len(reports) == 0:
		s.printNote("No policies in %s.", describeNamespace(s.namespace))
	}
	return nil
}

// markOutdated keeps a policy from looking well unless its operator is seen to run, because its last status may no longer be true.
// It returns the first outage.
func (s *session) markOutdated(ctx context.Context, reports []policyReport) (firstOutage string, err error) {
	type finding struct {
		health  health
		message string
	}
	byLease := map[string]finding{}
	for i, r := range reports {
		found, asked := byLease[r.lease]
		if !asked {
			switch outage, err := s.outage(ctx, r.lease); {
			case apierrors.IsForbidden(err):
				found = finding{healthUnknown, "You may not read the lease " + r.lease + ", which shows whether this status is current"}
				_ = s.tolerateForbidden(err, "the operator's lease")
			case err != nil:
				return "", err
			case outage != "":
				found, firstOutage = finding{healthNotReady, outage}, cmp.Or(firstOutage, outage)
			}
			byLease[r.lease] = found
		}
		if found.health != "" && !r.needsAttention() {
			reports[i].Health, reports[i].Message = found.health, found.message
		}
	}
	return firstOutage, nil
}

func (s *session) policyTable(reports []policyReport) {
	rows := [][]string{{"POLICY", "MODE", "HEALTH", "MATCHED", "MESSAGE"}}
	for _, r := range reports {
		rows = append(rows, []string{r.String(), r.Mode, string(r.Health), fmt.Sprint(r.Matched), r.Message})
	}
	s.table(rows)
	if i := slices.IndexFunc(reports, func(r policyReport) bool { return r.Frozen != "" && r.Frozen != r.Message }); i >= 0 {
		s.printLine("%s", reports[i].Frozen)
	}
}
