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
)

// verdict says in a word how a policy stands to a target.
type verdict string

const (
	applies    verdict = "Applies"
	superseded verdict = "Superseded"
	previews   verdict = "Preview"
	suspended  verdict = "Suspended"
	isStalled  verdict = "Stalled"
	optedOut   verdict = "OptedOut"
	noMatch    verdict = "NoMatch"
	unknown    verdict = "Unknown"
)

type standingReport struct {
	policyID
	Verdict verdict        `json:"verdict"`
	State   v1alpha1.State `json:"state,omitempty"`
	Since   *metav1.Time   `json:"since,omitempty"`
	Message string         `json:"message,omitempty"`
}

// standings lists every policy that a person might expect to apply, by kind and then the strongest first.
func (s *session) standings(ctx context.Context, about *subject) ([]standingReport, error) {
	reports := []standingReport{}
	for _, kind := range manifest.PolicyKinds {
		if (kind == v1alpha1.KindTaintPolicy) != (about.node != nil) {
			continue
		}
		nearby, err := s.nearby(ctx, kind, about)
		if err != nil {
			return nil, err
		}
		standings, refusal := explain(ctx, about.kinds[kind], about)
		if refusal != nil {
			if err := s.overlook(refusal, "all that a "+kind+" rests on ("+refusal.Error()+")"); err != nil {
				return nil, err
			}
		}
		for _, standing := range standings {
			reports = append(reports, about.report(standing, nil))
		}
		for _, p := range nearby {
			if !slices.ContainsFunc(reports, func(r standingReport) bool { return r.policyID == idOf(p) }) {
				reports = append(reports, about.report(engine.PolicyEvaluation{Policy: p, Selection: policy.Selection{Why: "the policy does not reach this namespace"}}, refusal))
			}
		}
	}
	return reports, nil
}

// nearby lists the policies in the target's namespace, which for a node is all of them, and in the admin namespaces.
func (s *session) nearby(ctx context.Context, kind string, about *subject) ([]v1alpha1.Policy, error) {
	var all []v1alpha1.Policy
	for _, namespace := range append([]string{about.target.Namespace}, about.Scope.AdminNamespaces...) {
		policies, err := s.policies(ctx, kind, namespace)
		if err != nil {
			return nil, err
		}
		all = append(all, policies...)
	}
	return all, nil
}

// explain waits for a registry's answer only if the operator's status does not have one.
func explain(ctx context.Context, kind engine.Evaluator, about *subject) ([]engine.PolicyEvaluation, error) {
	const patience = 10 * time.Second
	for deadline := time.Now().Add(patience); ; time.Sleep(pollInterval) {
		standings, err := kind.Explain(ctx, about.target)
		pending := slices.ContainsFunc(standings, func(s engine.PolicyEvaluation) bool { return s.Outcome.Pending && about.inStatus(s.Policy) == nil })
		if err != nil || !pending || time.Now().After(deadline) || ctx.Err() != nil {
			return standings, err
		}
	}
}

// report prefers the operator's word on the target to what was worked out here. Status lists only 50 targets.
// refusal is what kept the policy from being evaluated here, if anything.
func (about *subject) report(standing engine.PolicyEvaluation, refusal error) standingReport {
	p := standing.Policy
	r := standingReport{policyID: idOf(p), Verdict: applies, State: standing.Outcome.State, Message: standing.Outcome.Message}
	if listed := about.inStatus(p); listed != nil {
		r.State, r.Since, r.Message = listed.State, &listed.Since, listed.Message
	}
	entry := policy.NewEntry(about.Scope, p, func(v1alpha1.Policy) (struct{}, error) { return struct{}{}, nil })
	stall := meta.FindStatusCondition(p.CommonStatus().Conditions, v1alpha1.ConditionStalled)
	if refusal == nil && entry.SelectsNamespaces() {
		refusal = about.namespacesErr
	}
	switch {
	case entry.Stall != nil:
		r.Verdict, r.Message = isStalled, entry.Stall.Message
	case refusal != nil:
		r.Verdict, r.Message = unknown, cmp.Or(r.Message, refusal.Error())
	case standing.OptedOut:
		r.Verdict, r.Message = optedOut, standing.Why
	case !standing.Selected:
		r.Verdict, r.Message = noMatch, cmp.Or(r.Message, standing.Why)
	case about.pod != nil && !entry.Covers(about.pod):
		return standingReport{policyID: r.policyID, Verdict: optedOut, Message: "this pod opts out, or does not match workloads.podSelector"}
	case stall != nil && stall.Status == metav1.ConditionTrue:
		r.Verdict, r.Message = isStalled, stall.Message
	case r.State == "":
		r.Verdict, r.Message = noMatch, "none of its rules concerns this target"
	case r.State == v1alpha1.StateSuperseded:
		r.Verdict = superseded
	case p.CommonSpec().Suspend:
		r.Verdict = suspended
	case entry.Preview():
		r.Verdict = previews
	}
	return r
}

func (about *subject) inStatus(p v1alpha1.Policy) *v1alpha1.TargetStatus {
	status := p.CommonStatus()
	i := slices.IndexFunc(status.Targets, func(t v1alpha1.TargetStatus) bool {
		return t.Kind == about.target.Kind && t.Namespace == about.target.Namespace && t.Name == about.target.Name
	})
	if i < 0 || status.ObservedGeneration != p.GetGeneration() {
		return nil
	}
	return &status.Targets[i]
}
