package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/access"
	"shipkeeper.dev/shipkeeper/internal/freeze"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// confirmTimeout is how long freeze and unfreeze wait for the policies to show the change.
const confirmTimeout = 10 * time.Second

type freezeReport struct {
	// Namespaces lists where a ConfigMap was written or deleted.
	Namespaces []string `json:"namespaces"`
	// Frozen and NotFrozen list the policies by what their status says afterwards.
	Frozen    []frozenPolicy `json:"frozen"`
	NotFrozen []policyID     `json:"notFrozen"`
	Unseen    []string       `json:"unseen,omitempty"`
}

type frozenPolicy struct {
	policyID
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func (s *session) freezeCommand() *cobra.Command {
	var all bool
	var length time.Duration
	var reason string
	command := &cobra.Command{
		Use:     "freeze",
		Short:   "Keep anything disruptive from starting, in a namespace or the whole cluster",
		Example: "  kubectl shipkeeper freeze -A --for 2h --reason \"database incident\"\n  kubectl shipkeeper freeze -n shop",
		Args:    cobra.NoArgs,
		PreRunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("for") && length <= 0 {
				return errors.New("--for: write a positive duration, such as 2h")
			}
			return nil
		},
		RunE: s.connected(func(ctx context.Context, _ []string) error { return s.freeze(ctx, all, length, reason) }),
	}
	command.Flags().BoolVarP(&all, "all-namespaces", "A", false, "Freeze the whole cluster, its nodes included")
	command.Flags().DurationVar(&length, "for", 0, "When the freeze ends by itself. Default: never")
	command.Flags().StringVar(&reason, "reason", "", "Why, for the policies' status")
	return command
}

func (s *session) unfreezeCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "unfreeze",
		Short: "End the freeze of a namespace, or of the cluster",
		Args:  cobra.NoArgs,
		RunE:  s.connected(func(ctx context.Context, _ []string) error { return s.unfreeze(ctx, all) }),
	}
	command.Flags().BoolVarP(&all, "all-namespaces", "A", false, "End the cluster's freeze. Those of single namespaces stay")
	return command
}

// openFreeze returns the namespaces that hold the freeze. For the whole cluster, it also makes the session read all namespaces.
func (s *session) openFreeze(ctx context.Context, all bool) (freezer *access.Freezer, namespaces []string, err error) {
	namespaces = []string{s.namespace}
	if all {
		s.namespace = metav1.NamespaceAll
		if namespaces, err = s.operatorNamespaces(ctx); err != nil {
			return nil, nil, err
		}
	}
	freezer, err = access.NewFreezer(s.kubectl, s.reader)
	return freezer, namespaces, err
}

func (s *session) freeze(ctx context.Context, all bool, length time.Duration, reason string) error {
	freezer, namespaces, err := s.openFreeze(ctx, all)
	if err != nil {
		return err
	}
	data := map[string]string{v1alpha1.FreezeByKey: freezer.User(ctx), v1alpha1.FreezeReasonKey: reason}
	if length > 0 {
		data[v1alpha1.FreezeUntilKey] = text.Time(time.Now().Add(length + time.Second))
	}
	var stored *corev1.ConfigMap
	var errs []error
	// One namespace that refuses the write must not keep another install from being frozen.
	for _, namespace := range namespaces {
		if stored, err = freezer.Freeze(ctx, namespace, data); err != nil {
			errs = append(errs, fmt.Errorf("writing the freeze into namespace %s: %w", namespace, err))
		} else if len(namespaces) > 1 {
			s.printNote("Wrote the freeze into namespace %s.", namespace)
		}
	}
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	report, err := s.awaitFrozen(ctx, func(r freezeReport) bool { return len(r.NotFrozen) == 0 })
	if err != nil {
		return fmt.Errorf("the freeze is stored, but the policies could not be read: %w", err)
	}
	report.Namespaces = namespaces
	if err := printReport(s, report, func() {
		s.printLine("Froze %s%s", describeFrozen(s.namespace), freeze.Describe(stored))
		s.printLine("Policies that show it: %d", len(report.Frozen))
		// A freeze in the operator's namespace or an admin namespace covers the cluster.
		if !all && len(report.Frozen) > 0 && report.Frozen[0].Reason == v1alpha1.ReasonClusterFrozen {
			s.printLine("%s", report.Frozen[0].Message)
		}
	}); err != nil || len(report.NotFrozen) == 0 {
		return err
	}
	s.printNote("%s does not show the freeze yet. Check that the operator runs, and is of release 0.2.0 or later.", report.NotFrozen[0])
	return errNeedsAttention
}

func (s *session) unfreeze(ctx context.Context, all bool) error {
	freezer, namespaces, err := s.openFreeze(ctx, all)
	if err != nil {
		return err
	}
	deleted := []string{}
	for _, namespace := range namespaces {
		switch found, err := freezer.Unfreeze(ctx, namespace); {
		case err != nil:
			return fmt.Errorf("deleting the freeze in namespace %s: %w", namespace, err)
		case found:
			deleted = append(deleted, namespace)
		}
	}
	ended := v1alpha1.ReasonNamespaceFrozen
	if all {
		ended = v1alpha1.ReasonClusterFrozen
	}
	report, err := s.awaitFrozen(ctx, func(r freezeReport) bool {
		return len(deleted) == 0 || !slices.ContainsFunc(r.Frozen, func(p frozenPolicy) bool { return p.Reason == ended })
	})
	if err != nil {
		return fmt.Errorf("the freeze is deleted, but the policies could not be read: %w", err)
	}
	report.Namespaces = deleted
	return printReport(s, report, func() {
		if len(deleted) == 0 {
			s.printLine("There was no freeze of %s", describeFrozen(s.namespace))
		} else {
			s.printLine("Ended the freeze of %s", describeFrozen(s.namespace))
		}
		for _, p := range report.Frozen {
			s.printLine("%s is still frozen. %s", p.policyID, p.Message)
		}
	})
}

// awaitFrozen reads the policies' Frozen conditions until done, or until the time is up.
func (s *session) awaitFrozen(ctx context.Context, done func(freezeReport) bool) (report freezeReport, err error) {
	for deadline := time.Now().Add(confirmTimeout); ; time.Sleep(pollInterval) {
		policies, err := s.visiblePolicies(ctx)
		if err != nil {
			return report, err
		}
		report = freezeReport{Frozen: []frozenPolicy{}, NotFrozen: []policyID{}, Unseen: s.unseen}
		for _, p := range policies {
			switch frozen := meta.FindStatusCondition(p.status.Conditions, v1alpha1.ConditionFrozen); {
			case frozen != nil && frozen.Status == metav1.ConditionTrue:
				report.Frozen = append(report.Frozen, frozenPolicy{p.policyID, frozen.Reason, frozen.Message})
			case !meta.IsStatusConditionTrue(p.status.Conditions, v1alpha1.ConditionStalled):
				report.NotFrozen = append(report.NotFrozen, p.policyID)
			}
		}
		if done(report) || time.Now().After(deadline) {
			return report, nil
		}
	}
}

func describeFrozen(namespace string) string {
	if namespace == metav1.NamespaceAll {
		return "the cluster"
	}
	return "namespace " + namespace
}
