package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/notify"
)

type policyPreview struct {
	policyID
	Mode string `json:"mode"`
	// Stalled says why the policy would do nothing.
	Stalled string `json:"stalled,omitempty"`
	// Error says why there is no answer.
	Error    string   `json:"error,omitempty"`
	Summary  string   `json:"summary,omitempty"`
	Findings []string `json:"findings,omitempty"`
	// Supersedes counts, for each other policy, the targets on which this policy would take precedence.
	Supersedes map[string]int `json:"supersedes,omitempty"`
	Targets    []targetReport `json:"targets"`
}

type previewReport struct {
	Policies []policyPreview `json:"policies"`
	Unseen   []string        `json:"unseen,omitempty"`
}

func (s *session) previewCommand() *cobra.Command {
	var input fileFlags
	command := &cobra.Command{
		Use:   "preview -f FILE",
		Short: "Show what applying policies would change now, and write nothing",
		Args:  cobra.NoArgs,
		RunE: s.connected(func(ctx context.Context, _ []string) error {
			documents, err := s.readDocuments(input, "policy", manifest.Document.IsPolicy)
			if err != nil {
				return err
			}
			proposed, err := s.propose(ctx, documents)
			if err != nil {
				return err
			}
			return s.preview(ctx, proposed)
		}),
	}
	input.bind(command)
	s.bindRegistryFlags(command)
	return command
}

// propose returns the policies as they would be stored if they were applied now.
func (s *session) propose(ctx context.Context, documents []manifest.Document) ([]v1alpha1.Policy, error) {
	var proposed []v1alpha1.Policy
	var invalid []error
	sources, now := map[policyID]string{}, metav1.Now()
	for _, d := range documents {
		if own := d.GetNamespace(); own != "" && *s.kubectl.Namespace != "" && own != s.namespace {
			return nil, fmt.Errorf("%s: its namespace is %s, and --namespace says %s: leave one of them out", d.Source, own, s.namespace)
		}
		d.DefaultNamespace(s.namespace)
		p, err := d.Policy(ctx)
		if err != nil {
			invalid = append(invalid, err)
			continue
		}
		if earlier, twice := sources[idOf(p)]; twice {
			return nil, fmt.Errorf("%s: %s is also at %s: keep one of them", d.Source, idOf(p), earlier)
		}
		sources[idOf(p)] = d.Source
		p.SetUID("")
		p.SetManagedFields([]metav1.ManagedFieldsEntry{{Time: &now}})
		p.SetCreationTimestamp(now)
		// An edited policy keeps its creation time, which affects precedence.
		switch stored, err := s.getPolicy(ctx, p.PolicyKind(), client.ObjectKeyFromObject(p)); {
		case err == nil:
			p.SetCreationTimestamp(stored.GetCreationTimestamp())
		case !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err):
			if err := s.tolerateForbidden(err, "the stored "+idOf(p).String()); err != nil {
				return nil, fmt.Errorf("reading %s: %w", idOf(p), err)
			}
		}
		proposed = append(proposed, p)
	}
	return proposed, errors.Join(invalid...)
}

func (s *session) preview(ctx context.Context, proposed []v1alpha1.Policy) error {
	e, err := s.newEvaluation(ctx, s.withUpstreams(ctx, namespacesOf(proposed), proposed), proposed)
	if err != nil {
		return err
	}
	var reports []policyPreview
	for _, p := range proposed {
		report := dryRun(ctx, e.kinds[p.PolicyKind()], p)
		report.Findings = append(report.Findings, s.describeReceivers(ctx, p, e.Scope.IsAdmin(p.GetNamespace()))...)
		reports = append(reports, report)
	}
	switch err := printReport(s, previewReport{Policies: reports, Unseen: s.unseen}, func() { s.printPreviews(reports) }); {
	case err != nil:
		return err
	case slices.ContainsFunc(reports, func(r policyPreview) bool { return r.Error != "" }):
		return errors.New("not every policy could be evaluated")
	case slices.ContainsFunc(reports, func(r policyPreview) bool { return r.Stalled != "" }):
		return errNeedsAttention
	}
	return nil
}

// describeReceivers says whom a policy would notify, and what is wrong with their Secrets. It sends nothing.
func (s *session) describeReceivers(ctx context.Context, p v1alpha1.Policy, admin bool) (lines []string) {
	for _, receiver := range p.CommonSpec().Receivers() {
		line := fmt.Sprintf("It would notify %s (%s, severity %s)", receiver.SecretName, receiver.Format, receiver.Severity)
		switch _, err := notify.ReadEndpoint(ctx, s.reader, client.ObjectKey{Namespace: p.GetNamespace(), Name: receiver.SecretName}); {
		case apierrors.IsForbidden(err):
			line += ", whose Secret you may not read"
		case err != nil:
			line += ", but " + err.Error()
		case !admin:
			line += ", if its host is in the operator's --allowed-notification-hosts"
		}
		lines = append(lines, line)
	}
	return lines
}

// namespacesOf lists the namespaces that the policies act in. It returns nil, meaning all, if any policy acts outside its own.
func namespacesOf(policies []v1alpha1.Policy) []string {
	var namespaces []string
	for _, p := range policies {
		if scoped, ok := p.(v1alpha1.WorkloadPolicy); !ok || scoped.Scope().NamespaceSelector != nil {
			return nil
		}
		namespaces = append(namespaces, p.GetNamespace())
	}
	return namespaces
}

// withUpstreams adds the namespaces that the policies name in after, if the user may read the ImageWatches there.
func (s *session) withUpstreams(ctx context.Context, namespaces []string, policies []v1alpha1.Policy) []string {
	for _, p := range policies {
		watch, isWatch := p.(*v1alpha1.ImageWatch)
		if !isWatch || namespaces == nil {
			continue
		}
		for _, after := range watch.Spec.After {
			namespace := after.Key(watch.Namespace).Namespace
			if slices.Contains(namespaces, namespace) {
				continue
			}
			// A preview says so of an upstream that it cannot evaluate.
			if _, err := s.listPolicies(ctx, v1alpha1.KindImageWatch, namespace); err == nil {
				namespaces = append(namespaces, namespace)
			}
		}
	}
	return namespaces
}

func dryRun(ctx context.Context, kind engine.Evaluator, p v1alpha1.Policy) policyPreview {
	var result engine.DryRunResult
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (done bool, err error) {
		result, err = kind.DryRun(ctx, client.ObjectKeyFromObject(p))
		return !result.Pending, err
	})
	report := policyPreview{policyID: idOf(p), Mode: modeOf(p.CommonSpec()), Supersedes: result.Supersedes, Targets: targetReports(result.Targets)}
	switch {
	case wait.Interrupted(err):
		report.Error = "Not every answer came in time: raise --timeout"
	case err != nil:
		report.Error = err.Error()
	case result.Stall != nil:
		report.Stalled = result.Stall.Message
	default:
		report.Summary = result.Summary
	}
	for _, finding := range result.Findings {
		report.Findings = append(report.Findings, finding.Message)
	}
	return report
}

func (s *session) printPreviews(reports []policyPreview) {
	for i, r := range reports {
		if i > 0 {
			s.printLine("")
		}
		switch {
		case r.Stalled != "":
			s.printLine("%s would be Stalled: %s", r.policyID, r.Stalled)
		case r.Error != "":
			s.printLine("%s could not be evaluated: %s", r.policyID, r.Error)
		case r.Mode != string(v1alpha1.ModeEnforce):
			s.printLine("%s (%s, so it would only report): %s", r.policyID, r.Mode, r.Summary)
		default:
			s.printLine("%s: %s", r.policyID, r.Summary)
		}
		for _, finding := range r.Findings {
			s.printLine("%s", finding)
		}
		for _, superseded := range slices.Sorted(maps.Keys(r.Supersedes)) {
			s.printLine("It takes precedence over %s on %d of its targets", superseded, r.Supersedes[superseded])
		}
		s.targetTable(r.Targets)
	}
}
