package engine

import (
	"context"
	"errors"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// Targets is where a kind's targets come from: nodes, or Workloads.
type Targets[P policy.Object, R, T any] interface {
	// Candidates names every target that a policy might select.
	Candidates(ctx context.Context, entry *policy.Entry[P, R]) ([]kube.Ref, error)
	// Unfinished names the targets to reconcile at start, whether or not a policy selects them.
	Unfinished(ctx context.Context) ([]kube.Ref, error)
	// Load reads a target, or fails with ErrNoTarget.
	Load(ctx context.Context, ref kube.Ref) (Target[P, R, T], error)
	// Watch calls enqueue for each target that changes. It starts no cache.
	Watch(enqueue func(kube.Ref))
}

// Target is a node or a workload, with the policies that select it.
type Target[P policy.Object, R, T any] struct {
	Value  T
	Object client.Object
	Match  policy.Match[P, R]
}

// ErrNoTarget says that a target is gone, or that no policy or record of the kind concerns it.
var ErrNoTarget = errors.New("no such target")

// statusDelay lets one status update cover a burst of events.
const statusDelay = 100 * time.Millisecond

// startLeading runs when this replica becomes the leader. It queues every policy, and every target with unfinished work.
func (e *Engine[P, R, T]) startLeading(ctx context.Context) error {
	e.leading.Store(true)
	for delay := time.Second; ; delay = min(2*delay, lastRetry) {
		entries, err := e.config.Policies.List(ctx, "")
		for _, entry := range entries {
			e.EnqueuePolicy(entry.Key)
		}
		var unfinished []kube.Ref
		if err == nil {
			unfinished, err = e.config.Targets.Unfinished(ctx)
		}
		for _, ref := range unfinished {
			e.Enqueue(ref)
		}
		if err == nil {
			err = e.enqueueReportedPolicies(ctx)
		}
		if err == nil || ctx.Err() != nil {
			return nil //nolint:nilerr // Shutting down is not a failure.
		}
		log.FromContext(ctx).V(1).Info("Could not list the policies or their unfinished work, and will try again", "kind", e.kind, "cause", err.Error())
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
	}
}

func (e *Engine[P, R, T]) reconcileTarget(ctx context.Context, ref kube.Ref) (reconcile.Result, error) {
	if wait := e.targetConflicts.remaining(ref, time.Now()); wait > 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	defer e.env.Executor.Disruptions.Reconciling(ctx, e.kind, ref)()
	latest := targetResult{ref: ref, began: e.results.nextSequence()}
	target, err := e.config.Targets.Load(ctx, ref)
	var result policy.TargetResult
	switch {
	case errors.Is(err, ErrNoTarget):
		err = e.forget(ctx, ref)
	case err != nil:
		for key, hidden := range e.results.policiesOf(ref) {
			if result.Set(key, policy.Outcome{}); !hidden {
				result.Set(key, failure(err))
			}
		}
	default:
		result, err = e.evaluate(ctx, target)
		logOutcomes(ctx, target.Match, result)
		latest.target = target.Object
	}
	if ctx.Err() != nil {
		return reconcile.Result{}, nil // Shutting down is not a failure.
	}
	var retry reconcile.Result
	if apierrors.IsConflict(err) {
		var persistent bool
		if retry.RequeueAfter, persistent = e.targetConflicts.add(ref, time.Now()); !persistent {
			return retry, nil
		}
		log.FromContext(ctx).Error(err, "Another client keeps changing the object before the operator can write it")
		err = nil
	} else {
		e.targetConflicts.reset(ref)
	}

	latest.outcomes, latest.forbidden, latest.now = withStalledPolicies(result, target.Match.Ranked), kubeclient.IsMissingPermission(err), e.env.Clock.Now()
	changed, answering := e.results.add(latest)
	for _, key := range changed {
		e.policies.AddAfter(key, statusDelay)
	}
	e.answerCheck(target, result, answering)
	if result.RequeueAfter > 0 {
		e.targets.AddAfter(ref, result.RequeueAfter)
	}
	return retry, err
}

func (e *Engine[P, R, T]) forget(ctx context.Context, ref kube.Ref) error {
	if e.config.State != nil {
		defer e.config.State.Delete(ref)
	}
	if e.config.Forget == nil {
		return nil
	}
	return e.config.Forget(ctx, ref)
}

// withStalledPolicies adds an empty outcome for each stalled policy that has none. Status leaves it out, but it has the
// target reconciled again when the policy is corrected or deleted.
func withStalledPolicies[P policy.Object, R any](result policy.TargetResult, policies policy.Ranked[P, R]) map[types.NamespacedName]policy.Outcome {
	all := policy.TargetResult{Outcomes: maps.Clone(result.Outcomes)}
	for _, entry := range policies {
		if _, known := all.Outcomes[entry.Key]; !known && entry.Stall != nil {
			all.Set(entry.Key, policy.Outcome{})
		}
	}
	return all.Outcomes
}

// evaluate calls the kind, and adds the outcomes that all kinds share: Failed and OptedOut.
func (e *Engine[P, R, T]) evaluate(ctx context.Context, target Target[P, R, T]) (policy.TargetResult, error) {
	result, err := e.config.Reconcile(ctx, target.Value, target.Match.Ranked)
	if err != nil {
		for _, entry := range target.Match.Ranked {
			if outcome, known := result.Outcomes[entry.Key]; !known || entry.Acts() && outcome.State != v1alpha1.StateSuperseded {
				failed := failure(err)
				failed.Findings = outcome.Findings
				result.Set(entry.Key, failed)
			}
		}
	}
	for _, entry := range target.Match.Ranked {
		if !entry.AllowedInNamespace() {
			delete(result.Outcomes, entry.Key)
		}
	}
	for _, unselected := range target.Match.Unselected {
		if _, known := result.Outcomes[unselected.Entry.Key]; unselected.OptedOut && !known {
			result.Set(unselected.Entry.Key, policy.Outcome{State: v1alpha1.StateOptedOut, Message: unselected.Why})
		}
	}
	return result, err
}

func failure(err error) policy.Outcome {
	return policy.Outcome{State: v1alpha1.StateFailed, Message: err.Error(), NeedsAttention: true}
}
