package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// Targets is where a kind's targets come from: nodes, or Workloads.
type Targets[P policy.Object, R, T any] interface {
	// Candidates names every target that a policy might select.
	Candidates(ctx context.Context, entry *policy.Entry[P, R]) ([]kube.Ref, error)
	// Leftovers names the targets that need a visit at start, whether or not a policy selects them.
	Leftovers(ctx context.Context) ([]kube.Ref, error)
	// Load reads a target, or fails with ErrNoTarget.
	Load(ctx context.Context, ref kube.Ref) (Target[P, R, T], error)
	// Watch has enqueue called for each target that changes. It starts no cache.
	Watch(enqueue func(kube.Ref))
}

// Target is a node or a workload, and how the policies stand to it.
type Target[P policy.Object, R, T any] struct {
	Value  T
	Object client.Object
	Match  policy.Match[P, R]
}

// ErrNoTarget says that a target is gone, or of no concern to the kind.
var ErrNoTarget = errors.New("no such target")

// statusDelay gathers the outcomes of a burst of events into one look at the policy.
const statusDelay = 100 * time.Millisecond

// lead starts the work of the leader: every policy, then whatever was left unfinished.
func (e *Engine[P, R, T]) lead(ctx context.Context) error {
	e.leading.Store(true)
	for delay := time.Second; ; delay = min(2*delay, lastRetry) {
		entries, err := e.config.Policies.List(ctx, "")
		for _, entry := range entries {
			e.Refresh(entry.Key)
		}
		var leftovers []kube.Ref
		if err == nil {
			leftovers, err = e.config.Targets.Leftovers(ctx)
		}
		for _, ref := range leftovers {
			e.Enqueue(ref)
		}
		if err == nil || ctx.Err() != nil {
			return nil //nolint:nilerr // Shutting down is no failure.
		}
		log.FromContext(ctx).V(1).Info("The sweep at start will be tried again", "kind", e.kind, "cause", err.Error())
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
	visit := visit{ref: ref, began: e.board.tick()}
	target, err := e.config.Targets.Load(ctx, ref)
	var result Result
	switch {
	case errors.Is(err, ErrNoTarget):
		if err = nil; e.config.Forget != nil {
			err = e.config.Forget(ctx, ref)
		}
	case err != nil:
		for key, silent := range e.board.concerning(ref) {
			if result.Set(key, Outcome{}); !silent {
				result.Set(key, failure(err))
			}
		}
	default:
		result, err = e.evaluate(ctx, target)
		visit.asked = askedOf(target.Object)
	}
	if ctx.Err() != nil {
		return reconcile.Result{}, nil //nolint:nilerr // Shutting down is no failure.
	}
	var retry reconcile.Result
	if apierrors.IsConflict(err) {
		var persistent bool
		if retry.RequeueAfter, persistent = e.targetConflicts.add(ref, time.Now()); !persistent {
			return retry, nil
		}
		log.FromContext(ctx).Info("Something else keeps writing first", "cause", err.Error())
		err = nil
	} else {
		e.targetConflicts.reset(ref)
	}

	visit.outcomes, visit.forbidden, visit.now = withSilent(result, target.Match.Ranked), kube.IsMissingPermission(err), e.env.Clock.Now()
	changed, answered := e.board.post(visit)
	for _, key := range changed {
		e.policies.AddAfter(key, statusDelay)
	}
	if answered && target.Object != nil {
		e.answer(target, result)
	}
	if result.RequeueAfter > 0 {
		e.targets.AddAfter(ref, result.RequeueAfter)
	}
	return retry, err
}

// withSilent adds an empty outcome for each stalled policy that has none. Status leaves it out, but the target is
// reconciled again when the policy is corrected or deleted, which frees what the policy was holding.
func withSilent[P policy.Object, R any](result Result, policies policy.Ranked[P, R]) map[types.NamespacedName]Outcome {
	all := Result{Outcomes: maps.Clone(result.Outcomes)}
	for _, entry := range policies {
		if _, known := all.Outcomes[entry.Key]; !known && entry.Stall != nil {
			all.Set(entry.Key, Outcome{})
		}
	}
	return all.Outcomes
}

// evaluate adds to the kind's outcomes those that all kinds share.
func (e *Engine[P, R, T]) evaluate(ctx context.Context, target Target[P, R, T]) (Result, error) {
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
		if !entry.Counts() {
			delete(result.Outcomes, entry.Key)
		}
	}
	for _, pass := range target.Match.Passed {
		if _, known := result.Outcomes[pass.Entry.Key]; pass.OptedOut && !known {
			result.Set(pass.Entry.Key, Outcome{State: v1alpha1.StateOptedOut, Message: pass.Why})
		}
	}
	return result, err
}

func failure(err error) Outcome {
	return Outcome{State: v1alpha1.StateFailed, Message: err.Error(), NeedsPerson: true}
}

// asked holds the values of an object's check and retry annotations.
type asked struct {
	check, retry string
}

func askedOf(object interface{ GetAnnotations() map[string]string }) asked {
	annotations := object.GetAnnotations()
	return asked{check: annotations[v1alpha1.CheckAnnotation], retry: annotations[v1alpha1.RetryAnnotation]}
}

// answer tells whoever set a check or retry annotation on a target what came of it.
func (e *Engine[P, R, T]) answer(target Target[P, R, T], result Result) {
	question := askedOf(target.Object)
	for _, key := range slices.SortedFunc(maps.Keys(result.Outcomes), compareKeys) {
		outcome := result.Outcomes[key]
		message := e.kind + " " + key.String() + ": " + string(outcome.State)
		if outcome.Message != "" {
			message += ": " + outcome.Message
		}
		e.env.Events.send(target.Object.GetNamespace(), target.Object, Event{Reason: v1alpha1.ReasonChecked, Message: message},
			map[string]string{v1alpha1.CheckAnnotation: question.check, v1alpha1.RetryAnnotation: question.retry})
	}
}

// visit is one reconciliation of a target.
type visit struct {
	ref       kube.Ref
	began     uint64
	now       time.Time
	asked     asked
	outcomes  map[types.NamespacedName]Outcome
	forbidden bool
}
