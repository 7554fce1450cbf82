package engine

import (
	"cmp"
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
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const (
	// reconcilingAfter is how long an evaluation may take before status says Reconciling. A quick one then needs only one
	// write.
	reconcilingAfter = time.Second
	// slowTargetTimeout is how long status waits for a slow target before it shows the results of the others. It counts from when the
	// last target was first looked at, so that a restart in a large cluster does not write counts that are too low.
	slowTargetTimeout = 30 * time.Second
	// writeInterval is the shortest time between two status writes of one policy.
	writeInterval = 500 * time.Millisecond
)

// +kubebuilder:rbac:groups=shipkeeper.dev,resources=taintpolicies/status;resourcedefaultpolicies/status;imagewatches/status;crashlooppolicies/status,verbs=patch

func (e *Engine[P, R, T]) reconcilePolicy(ctx context.Context, key types.NamespacedName) (reconcile.Result, error) {
	if wait := e.policyConflicts.remaining(key, time.Now()); wait > 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	entry, policyErr := e.config.Policies.Get(ctx, key)
	if apierrors.IsForbidden(policyErr) {
		// Its status may still be writable, to say which permission is missing.
		entry, _ = e.config.Policies.Get(kubeclient.WithLastKnown(ctx), key)
	}
	if entry == nil && policyErr != nil {
		return reconcile.Result{}, policyErr
	}
	e.setReceivers(key, entry)
	if entry == nil {
		e.policyConflicts.reset(key)
		for _, ref := range e.results.removePolicy(key) {
			e.Enqueue(ref)
		}
		forgetMetrics(e.kind, key)
		return reconcile.Result{}, e.writeReports(ctx, key, nil, nil)
	}

	if policyErr == nil {
		policyErr = e.enqueueTargetsIfChanged(ctx, entry)
	} else {
		e.results.invalidate(key)
	}
	if ctx.Err() != nil {
		return reconcile.Result{}, nil //nolint:nilerr // Shutting down is not a failure.
	}
	progress := e.results.progress(key)
	if policyErr == nil {
		if wait, delay := delayStatus(entry, progress); delay {
			if progress.pending > 0 {
				e.showFreeze(ctx, entry)
			}
			return reconcile.Result{RequeueAfter: wait}, nil
		}
	}
	summary := e.summarize(ctx, entry, e.results.rows(key), policyErr)
	summary.evaluated = progress.pending == 0 || policyErr != nil
	summary.freeze = e.freezeOf(ctx, entry, summary)
	status := summary.status(entry.Policy, entry.Policy.CommonStatus(), e.config.Conditions, e.env.Clock.Now())
	status.Lease = e.env.Lease
	e.addNotifications(entry, &status)
	switch err := e.writeStatus(ctx, entry, status); {
	case apierrors.IsConflict(err):
		wait, _ := e.policyConflicts.add(key, time.Now())
		return reconcile.Result{RequeueAfter: wait}, nil
	case client.IgnoreNotFound(err) != nil:
		return reconcile.Result{}, err
	}
	e.policyConflicts.reset(key)
	publishMetrics(e.kind, key, &status, entry.Policy.CommonStatus())
	publishTargets(e.kind, key, summary.rows)
	return reconcile.Result{}, cmp.Or(summary.policyErr, e.writeReports(ctx, key, entry, summary))
}

// enqueueTargetsIfChanged queues all of a policy's targets, if the policy has changed since that was last done.
func (e *Engine[P, R, T]) enqueueTargetsIfChanged(ctx context.Context, entry *policy.Entry[P, R]) error {
	current := version{uid: entry.Policy.GetUID(), generation: entry.Policy.GetGeneration(), requests: requestsOn(entry.Policy)}
	if !e.results.needsEvaluation(entry.Key, current) {
		return nil
	}
	candidates, err := e.candidates(ctx, entry)
	if err != nil {
		e.results.invalidate(entry.Key)
		return err
	}
	for _, ref := range e.results.startEvaluation(entry.Key, current, candidates, time.Now()) {
		e.Enqueue(ref)
	}
	return nil
}

func (e *Engine[P, R, T]) candidates(ctx context.Context, entry *policy.Entry[P, R]) ([]kube.Ref, error) {
	if !entry.AllowedInNamespace() {
		return nil, nil
	}
	if err := e.awaitCaches(ctx); err != nil {
		return nil, err
	}
	return e.config.Targets.Candidates(ctx, entry)
}

// delayStatus tells whether to leave status as it is for now, and when to look again.
func delayStatus[P policy.Object, R any](entry *policy.Entry[P, R], progress progress) (time.Duration, bool) {
	if !entry.AllowedInNamespace() {
		// Another install may have this namespace as an admin namespace. Writing the status only once keeps the two from
		// overwriting each other for ever.
		return 0, !progress.written.IsZero()
	}
	until := progress.written.Add(writeInterval)
	switch {
	case progress.pending == 0:
	case entry.Policy.CommonStatus().ObservedGeneration != entry.Policy.GetGeneration():
		until = deadline.Latest(until, progress.began.Add(reconcilingAfter))
	default:
		until = deadline.Latest(until, progress.began.Add(slowTargetTimeout), progress.lastNewRow.Add(slowTargetTimeout))
	}
	wait := time.Until(until)
	return wait, wait > 0
}

// writeStatus replaces the whole status. It fails with a Conflict if the policy has changed since it was read.
func (e *Engine[P, R, T]) writeStatus(ctx context.Context, entry *policy.Entry[P, R], status v1alpha1.PolicyStatus) error {
	if equality.Semantic.DeepEqual(&status, entry.Policy.CommonStatus()) {
		if !entry.AllowedInNamespace() {
			e.results.statusWritten(entry.Key, time.Now())
		}
		return nil
	}
	encoded, err := json.Marshal(status)
	if err != nil {
		return err
	}
	written := entry.Policy.DeepCopyObject().(P)
	if err := e.env.Cluster.Client.Status().Patch(ctx, written, kubeclient.ReplacePatch(entry.Policy, "/status", encoded)); err != nil {
		return fmt.Errorf("writing the status of %s: %w", entry, err)
	}
	e.config.Policies.Store.Assume(written)
	e.results.statusWritten(entry.Key, time.Now())
	return nil
}
