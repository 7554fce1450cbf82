package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// verdict says in one word whether a policy applies to a target.
type verdict string

const (
	verdictApplies    verdict = "Applies"
	verdictSuperseded verdict = "Superseded"
	verdictPreview    verdict = "Preview"
	verdictSuspended  verdict = "Suspended"
	verdictStalled    verdict = "Stalled"
	verdictOptedOut   verdict = "OptedOut"
	verdictNoMatch    verdict = "NoMatch"
	verdictUnknown    verdict = "Unknown"
)

type verdictReport struct {
	policyID
	Verdict verdict        `json:"verdict"`
	State   v1alpha1.State `json:"state,omitempty"`
	Cause   v1alpha1.Cause `json:"cause,omitempty"`
	Since   *metav1.Time   `json:"since,omitempty"`
	Message string         `json:"message,omitempty"`
}

// verdicts reports on every policy that a user might expect to apply, sorted by kind and then by precedence.
func (s *session) verdicts(ctx context.Context, info *targetInfo) ([]verdictReport, error) {
	reports := []verdictReport{}
	for _, kind := range manifest.PolicyKinds {
		if (kind == v1alpha1.KindTaintPolicy) != (info.node != nil) {
			continue
		}
		candidates, err := s.candidatePolicies(ctx, kind, info)
		if err != nil {
			return nil, err
		}
		evaluations, forbidden := explain(ctx, info.kinds[kind], info)
		if forbidden != nil {
			if err := s.tolerateForbidden(forbidden, "everything that a "+kind+" depends on ("+forbidden.Error()+")"); err != nil {
				return nil, err
			}
		}
		for _, evaluated := range evaluations {
			reports = append(reports, info.report(evaluated, nil))
		}
		for _, p := range candidates {
			if !slices.ContainsFunc(reports, func(r verdictReport) bool { return r.policyID == idOf(p) }) {
				reports = append(reports, info.report(engine.PolicyEvaluation{Policy: p, Selection: policy.Selection{Why: "the policy does not reach this namespace"}}, forbidden))
			}
		}
	}
	if info.node != nil {
		return reports, nil
	}
	admin, err := s.reportedPolicies(ctx, info.target.Namespace)
	for _, p := range admin {
		i := slices.IndexFunc(reports, func(r verdictReport) bool { return r.policyID == p.policyID })
		if i < 0 {
			reports = append(reports, info.reportedVerdict(p))
		} else if reports[i].Verdict == verdictUnknown {
			reports[i] = info.reportedVerdict(p)
		}
	}
	return reports, err
}

// reportedVerdict is for an admin policy that the user cannot evaluate. It goes by the policy's report to the target's namespace.
func (info *targetInfo) reportedVerdict(p visiblePolicy) verdictReport {
	listed := info.listedIn(p.status)
	switch {
	case listed == nil && len(p.status.Targets) == v1alpha1.MaxStatusTargets:
		return verdictReport{policyID: p.policyID, Verdict: verdictUnknown, Message: "it reports only 50 of this namespace's workloads, those with problems first"}
	case listed == nil:
		return verdictReport{policyID: p.policyID, Verdict: verdictNoMatch, Message: "it selects other workloads of this namespace"}
	}
	r := verdictReport{policyID: p.policyID, Verdict: verdictApplies, State: listed.State, Cause: listed.Cause, Since: &listed.Since, Message: listed.Message}
	switch {
	case meta.IsStatusConditionTrue(p.status.Conditions, v1alpha1.ConditionStalled):
		r.Verdict = verdictStalled
	case r.State == v1alpha1.StateOptedOut:
		r.Verdict = verdictOptedOut
	default:
		r.Verdict = verdictOnSelected(r.State, &p.spec)
	}
	return r
}

func verdictOnSelected(state v1alpha1.State, spec *v1alpha1.PolicySpec) verdict {
	switch {
	case state == v1alpha1.StateSuperseded:
		return verdictSuperseded
	case spec.Suspend:
		return verdictSuspended
	case spec.Mode == v1alpha1.ModePreview:
		return verdictPreview
	}
	return verdictApplies
}

// candidatePolicies lists the policies in the target's namespace and in the admin namespaces. For a node, it lists all policies.
func (s *session) candidatePolicies(ctx context.Context, kind string, info *targetInfo) ([]v1alpha1.Policy, error) {
	var all []v1alpha1.Policy
	for _, namespace := range append([]string{info.target.Namespace}, info.Scope.AdminNamespaces...) {
		policies, err := s.readablePolicies(ctx, kind, namespace)
		if err != nil {
			return nil, err
		}
		all = append(all, policies...)
	}
	return all, nil
}

// explain evaluates a kind's policies for the target. It waits for a registry only for a hint, or if the policy's status does not list the target.
func explain(ctx context.Context, kind engine.Evaluator, info *targetInfo) ([]engine.PolicyEvaluation, error) {
	const registryTimeout = 10 * time.Second
	for deadline := time.Now().Add(registryTimeout); ; time.Sleep(pollInterval) {
		evaluations, err := kind.Explain(ctx, info.target)
		pending := slices.ContainsFunc(evaluations, func(s engine.PolicyEvaluation) bool {
			return s.Outcome.HintPending || s.Outcome.Pending && info.statusEntry(s.Policy) == nil
		})
		if err != nil || !pending || time.Now().After(deadline) || ctx.Err() != nil {
			return evaluations, err
		}
	}
}

// report takes the target's state from the policy's status if it is among the 50 targets listed there, and otherwise from the
// local evaluation. forbidden is the permission error that prevented the local evaluation, if there was one.
func (info *targetInfo) report(evaluated engine.PolicyEvaluation, forbidden error) verdictReport {
	p := evaluated.Policy
	r := verdictReport{policyID: idOf(p), Verdict: verdictApplies, State: evaluated.Outcome.State, Cause: evaluated.Outcome.Cause, Message: evaluated.Outcome.Message}
	if listed := info.statusEntry(p); listed != nil {
		r.State, r.Cause, r.Since, r.Message = listed.State, listed.Cause, &listed.Since, listed.Message
	}
	r.Message = text.Sentences(r.Message, evaluated.Outcome.Hint)
	entry := policy.NewEntry(info.Scope, p, func(v1alpha1.Policy) (struct{}, error) { return struct{}{}, nil })
	stall := meta.FindStatusCondition(p.CommonStatus().Conditions, v1alpha1.ConditionStalled)
	if forbidden == nil && entry.SelectsNamespaces() {
		forbidden = info.namespacesErr
	}
	switch {
	case entry.Stall != nil:
		r.Verdict, r.Message = verdictStalled, entry.Stall.Message
	case forbidden != nil:
		r.Verdict, r.Message = verdictUnknown, cmp.Or(r.Message, forbidden.Error())
	case evaluated.OptedOut:
		r.Verdict, r.Message = verdictOptedOut, evaluated.Why
	case !evaluated.Selected:
		r.Verdict, r.Message = verdictNoMatch, cmp.Or(r.Message, evaluated.Why)
	case info.pod != nil && !entry.Covers(info.pod):
		return verdictReport{policyID: r.policyID, Verdict: verdictOptedOut, Message: "this pod opts out, or does not match workloads.podSelector"}
	case stall != nil && stall.Status == metav1.ConditionTrue:
		r.Verdict, r.Message = verdictStalled, stall.Message
	case r.State == "":
		r.Verdict, r.Message = verdictNoMatch, "none of its rules concerns this target"
	default:
		r.Verdict = verdictOnSelected(r.State, p.CommonSpec())
	}
	return r
}

func (info *targetInfo) statusEntry(p v1alpha1.Policy) *v1alpha1.TargetStatus {
	if p.CommonStatus().ObservedGeneration != p.GetGeneration() {
		return nil
	}
	return info.listedIn(p.CommonStatus())
}

func (info *targetInfo) listedIn(status *v1alpha1.PolicyStatus) *v1alpha1.TargetStatus {
	i := slices.IndexFunc(status.Targets, func(t v1alpha1.TargetStatus) bool {
		return t.Kind == info.target.Kind && t.Namespace == info.target.Namespace && t.Name == info.target.Name
	})
	if i < 0 {
		return nil
	}
	info.lease = cmp.Or(status.Lease, info.lease)
	return &status.Targets[i]
}
