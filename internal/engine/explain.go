package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// Evaluator runs a kind's decisions on demand. It is for a read-only Scope, under which no policy acts.
type Evaluator interface {
	Kind() string
	// Explain returns what each policy that could reach a target makes of it, the strongest policy first.
	Explain(ctx context.Context, ref kube.Ref) ([]PolicyEvaluation, error)
	// DryRun evaluates one policy on all its targets.
	DryRun(ctx context.Context, key types.NamespacedName) (DryRunResult, error)
}

// PolicyEvaluation is what one policy makes of one target.
type PolicyEvaluation struct {
	Policy v1alpha1.Policy
	policy.Selection
	// Outcome is empty if the policy does not count the target as matched.
	Outcome policy.Outcome
}

// DryRunResult is what a policy would find.
type DryRunResult struct {
	policy.Report
	// Targets lists all targets, problems first.
	Targets []v1alpha1.TargetStatus
	// Supersedes counts the targets on which each other policy would report that this one takes precedence.
	Supersedes map[string]int
	// Pending is true if some registry answers had not arrived yet. The caller should ask again.
	Pending bool
}

// Kind implements Evaluator.
func (e *Engine[P, R, T]) Kind() string { return e.kind }

// Explain implements Evaluator.
func (e *Engine[P, R, T]) Explain(ctx context.Context, ref kube.Ref) ([]PolicyEvaluation, error) {
	target, result, err := e.inspect(ctx, ref)
	var evaluations []PolicyEvaluation
	for _, entry := range target.Match.Ranked {
		evaluations = append(evaluations, PolicyEvaluation{Policy: entry.Policy, Selection: policy.Selection{Selected: true}, Outcome: result.Outcomes[entry.Key]})
	}
	for _, unselected := range target.Match.Unselected {
		evaluations = append(evaluations, PolicyEvaluation{Policy: unselected.Entry.Policy, Selection: unselected.Selection, Outcome: result.Outcomes[unselected.Entry.Key]})
	}
	return evaluations, err
}

// DryRun implements Evaluator.
func (e *Engine[P, R, T]) DryRun(ctx context.Context, key types.NamespacedName) (DryRunResult, error) {
	entry, err := e.config.Policies.Get(ctx, key)
	if err != nil {
		return DryRunResult{}, err
	}
	if entry == nil {
		return DryRunResult{}, fmt.Errorf("there is no %s %s", e.kind, key)
	}
	candidates, err := e.candidates(ctx, entry)
	if err != nil {
		return DryRunResult{}, err
	}
	supersedes, err := e.inspectAll(ctx, key, candidates)
	if err == nil && e.Outage(key, kube.Ref{}).Active() {
		// The first workloads were evaluated before the outage could be seen.
		supersedes, err = e.inspectAll(ctx, key, candidates)
	}
	if err != nil {
		return DryRunResult{}, err
	}
	summary := e.summarize(ctx, entry, e.results.rows(key), nil)
	dryRun := DryRunResult{Report: summary.Report, Supersedes: supersedes}
	for _, r := range summary.rows {
		dryRun.Pending = dryRun.Pending || r.Pending || r.HintPending
		dryRun.Targets = append(dryRun.Targets,
			v1alpha1.TargetStatus{Kind: r.ref.Kind, Namespace: r.ref.Namespace, Name: r.ref.Name, State: r.State, Cause: r.Cause, Message: text.Sentences(r.Message, r.Hint)})
	}
	return dryRun, summary.policyErr
}

// inspectAll stores a policy's outcomes on its candidates, and returns DryRunResult.Supersedes.
func (e *Engine[P, R, T]) inspectAll(ctx context.Context, key types.NamespacedName, candidates []kube.Ref) (map[string]int, error) {
	supersedes := map[string]int{}
	for _, ref := range e.results.startEvaluation(key, version{}, candidates, e.env.Clock.Now()) {
		began := e.results.nextSequence()
		_, result, err := e.inspect(ctx, ref)
		if err != nil {
			return nil, err
		}
		e.results.add(targetResult{ref: ref, began: began, outcomes: result.Outcomes})
		for other, outcome := range result.Outcomes {
			if slices.Contains(outcome.SupersededBy, key) {
				supersedes[e.kind+" "+other.String()]++
			}
		}
	}
	return supersedes, nil
}

func (e *Engine[P, R, T]) inspect(ctx context.Context, ref kube.Ref) (Target[P, R, T], policy.TargetResult, error) {
	target, err := e.config.Targets.Load(ctx, ref)
	if errors.Is(err, ErrNoTarget) {
		return target, policy.TargetResult{}, nil
	}
	if err != nil {
		return target, policy.TargetResult{}, err
	}
	result, _ := e.evaluate(ctx, target) // A failure is in the outcomes.
	return target, result, nil
}
