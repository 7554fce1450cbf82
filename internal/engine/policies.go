package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const (
	// reconcilingAfter spares a generation that is evaluated quickly a second status write.
	reconcilingAfter = time.Second
	// surveyPatience is how long a slow target may hold back the news of the others.
	surveyPatience = 30 * time.Second
	// writeInterval spaces the status writes of a busy policy.
	writeInterval = 500 * time.Millisecond
)

// +kubebuilder:rbac:groups=shipkeeper.dev,resources=taintpolicies/status;resourcedefaultpolicies/status;imagewatches/status;crashlooppolicies/status,verbs=patch

func (e *Engine[P, R, T]) reconcilePolicy(ctx context.Context, key types.NamespacedName) (reconcile.Result, error) {
	if wait := e.policyConflicts.remaining(key, time.Now()); wait > 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	entry, trouble := e.config.Policies.Get(ctx, key)
	if apierrors.IsForbidden(trouble) {
		// Its status may still be writable, to say which permission is missing.
		entry, _ = e.config.Policies.Get(kube.WithLastKnown(ctx), key)
	}
	if entry == nil && trouble != nil {
		return reconcile.Result{}, trouble
	}
	if entry == nil {
		e.policyConflicts.reset(key)
		for _, ref := range e.board.drop(key) {
			e.Enqueue(ref)
		}
		forgetMetrics(e.kind, key)
		return reconcile.Result{}, nil
	}

	if trouble == nil {
		trouble = e.survey(ctx, entry)
	} else {
		e.board.invalidate(key)
	}
	if ctx.Err() != nil {
		return reconcile.Result{}, nil //nolint:nilerr // Shutting down is no failure of the policy.
	}
	progress := e.board.progress(key)
	if trouble == nil {
		if wait, hold := holdStatus(entry, progress); hold {
			return reconcile.Result{RequeueAfter: wait}, nil
		}
	}
	summary := e.summarize(ctx, entry, e.board.rows(key), trouble)
	summary.evaluated = progress.pending == 0 || trouble != nil
	status := summary.status(entry.Policy, e.config.Conditions, e.env.Clock.Now())
	switch err := e.writeStatus(ctx, entry, status); {
	case apierrors.IsConflict(err):
		wait, _ := e.policyConflicts.add(key, time.Now())
		return reconcile.Result{RequeueAfter: wait}, nil
	case client.IgnoreNotFound(err) != nil:
		return reconcile.Result{}, err
	}
	e.policyConflicts.reset(key)
	publishMetrics(e.kind, key, &status, entry.Policy.CommonStatus())
	return reconcile.Result{}, summary.trouble
}

// survey queues all of a policy's targets, if the policy has changed since that was last done.
func (e *Engine[P, R, T]) survey(ctx context.Context, entry *policy.Entry[P, R]) error {
	current := version{uid: entry.Policy.GetUID(), generation: entry.Policy.GetGeneration(), asked: askedOf(entry.Policy)}
	if !e.board.due(entry.Key, current) {
		return nil
	}
	candidates, err := e.candidates(ctx, entry)
	if err != nil {
		e.board.invalidate(entry.Key)
		return err
	}
	for _, ref := range e.board.survey(entry.Key, current, candidates, time.Now()) {
		e.Enqueue(ref)
	}
	return nil
}

func (e *Engine[P, R, T]) candidates(ctx context.Context, entry *policy.Entry[P, R]) ([]kube.Ref, error) {
	if !entry.Counts() {
		return nil, nil
	}
	if err := e.awaitCaches(ctx); err != nil {
		return nil, err
	}
	return e.config.Targets.Candidates(ctx, entry)
}

// holdStatus tells whether to leave status as it is, and for how long unless something happens.
func holdStatus[P policy.Object, R any](entry *policy.Entry[P, R], progress progress) (time.Duration, bool) {
	if !entry.Counts() {
		// Another install may have this namespace as an admin namespace. Saying it once cannot start a fight.
		return 0, !progress.written.IsZero()
	}
	until := progress.written.Add(writeInterval)
	if progress.pending > 0 {
		patience := surveyPatience
		if entry.Policy.CommonStatus().ObservedGeneration != entry.Policy.GetGeneration() {
			patience = reconcilingAfter
		}
		if due := progress.began.Add(patience); due.After(until) {
			until = due
		}
	}
	wait := time.Until(until)
	return wait, wait > 0
}

// writeStatus replaces the whole status, and only that of the version that it describes.
func (e *Engine[P, R, T]) writeStatus(ctx context.Context, entry *policy.Entry[P, R], status v1alpha1.PolicyStatus) error {
	if equality.Semantic.DeepEqual(&status, entry.Policy.CommonStatus()) {
		if !entry.Counts() {
			e.board.wrote(entry.Key, time.Now())
		}
		return nil
	}
	encoded, err := json.Marshal(status)
	if err != nil {
		return err
	}
	written := entry.Policy.DeepCopyObject().(P)
	if err := e.env.Cluster.Client.Status().Patch(ctx, written, kube.ReplacePatch(entry.Policy, "/status", encoded)); err != nil {
		return fmt.Errorf("writing the status of %s: %w", entry, err)
	}
	e.config.Policies.Store.Assume(written)
	e.board.wrote(entry.Key, time.Now())
	return nil
}
