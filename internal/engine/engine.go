// Package engine runs a policy kind. It finds each policy's targets, calls the kind to reconcile each of them, and sums up
// the outcomes in the policy's status. It reads through the caches, and writes only policy status, its reports to
// tenants and the Events that answer a check. All other writes are the action executor's.
package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
)

const (
	targetWorkers = 10
	policyWorkers = 2
)

// Config describes a kind. P is its policy, R the parsed spec and T its target.
type Config[P policy.Object, R, T any] struct {
	Policies *policycache.Cache[P, R]
	Targets  Targets[P, R, T]
	// Caches lists the caches that the kind reads. They start on every replica when the kind has its first policy.
	Caches []kubeclient.Cache

	// Reconcile observes one target, makes a plan and has the executor carry it out. It never runs twice at once for a
	// target. It is also called with no policies, so that the kind can clean up. An error is retried with back-off and shown
	// in status. A Conflict is shown only when it has come many times in a row.
	Reconcile func(ctx context.Context, target T, policies policy.Ranked[P, R]) (policy.TargetResult, error)
	// Forget, if set, is called in place of Reconcile for a target that is gone, or that no policy or record concerns.
	Forget func(ctx context.Context, ref kube.Ref) error

	// State, if set, is what the kind keeps in memory about each target. The engine clears it after Forget.
	State interface{ Delete(kube.Ref) }
	// InProgress, if set, names the policy, as namespace/name, whose maxConcurrent a record counts against, or returns "".
	InProgress func(*v1alpha1.WorkloadRecordSpec) string

	// Conditions lists the kind's own conditions.
	Conditions []policy.Condition
	// HealthyStates lists the states in which all is well. Status lists those targets last.
	HealthyStates []v1alpha1.State
	// UnaffectedByFreeze lists the other states in which a target has nothing to hold back, and need not be planned again when a freeze begins.
	UnaffectedByFreeze []v1alpha1.State
	// AmendReport, if set, adds what is true of the policy as a whole to its report.
	AmendReport func(ctx context.Context, entry *policy.Entry[P, R], report *policy.Report) error
}

// Engine runs one kind.
type Engine[P policy.Object, R, T any] struct {
	config  Config[P, R, T]
	env     *Env
	kind    string
	results *resultStore

	// leading is set once this replica may act. Until then nothing is queued.
	leading  atomic.Bool
	targets  workqueue.TypedRateLimitingInterface[kube.Ref]
	policies workqueue.TypedRateLimitingInterface[types.NamespacedName]

	targetConflicts conflictBackoff[kube.Ref]
	policyConflicts conflictBackoff[types.NamespacedName]
}

// New returns a kind's Engine, which runs with env's Manager if there is one.
func New[P policy.Object, R, T any](env *Env, config Config[P, R, T]) (*Engine[P, R, T], error) {
	var example P
	e := &Engine[P, R, T]{config: config, env: env, kind: example.PolicyKind(), results: newResultStore()}
	if env.Manager == nil {
		return e, nil
	}
	name := strings.ToLower(e.kind)
	var targetsErr, policiesErr error
	e.targets, targetsErr = addController(env.Manager, name+"-target", targetWorkers, e.reconcileTarget,
		func(ref kube.Ref) (string, string) { return ref.Namespace, ref.String() })
	e.policies, policiesErr = addController(env.Manager, name+"-policy", policyWorkers, e.reconcilePolicy,
		func(key types.NamespacedName) (string, string) { return key.Namespace, key.String() })
	if err := errors.Join(targetsErr, policiesErr, env.Manager.Add(manager.RunnableFunc(e.startLeading))); err != nil {
		return nil, fmt.Errorf("setting up %s: %w", e.kind, err)
	}
	if config.InProgress != nil {
		env.Executor.LimitConcurrency(e.kind, config.InProgress, e.Enqueue)
		e.limitDisruptions()
	}
	e.watchReports()
	env.Freezes.OnChange(e.freezeChanged)
	config.Targets.Watch(e.Enqueue)
	config.Policies.OnChange(func(key types.NamespacedName) {
		e.startCachesFor(key)
		e.EnqueuePolicy(key)
	})
	env.Cluster.OnRefusal(e.enqueueEverything)
	env.Admission.Require(e.admissionReady)
	return e, nil
}

// Enqueue queues a target for reconciliation.
func (e *Engine[P, R, T]) Enqueue(ref kube.Ref) {
	if e.leading.Load() {
		e.targets.Add(ref)
	}
}

// EnqueuePolicy has a policy's status computed again. Call it when AmendReport would give another result.
func (e *Engine[P, R, T]) EnqueuePolicy(key types.NamespacedName) {
	if e.leading.Load() {
		e.policies.Add(key)
	}
}

// EnqueueAllTargets queues all targets of a policy for reconciliation.
func (e *Engine[P, R, T]) EnqueueAllTargets(key types.NamespacedName) {
	if e.leading.Load() {
		e.results.invalidate(key)
		e.policies.Add(key)
	}
}

func (e *Engine[P, R, T]) enqueueEverything() {
	// If the policies have never been readable, there is no status to update.
	entries, _ := e.config.Policies.List(kubeclient.WithLastKnown(e.env.Cluster.Context()), "")
	for _, entry := range entries {
		e.EnqueueAllTargets(entry.Key)
	}
}

// startCachesFor starts the caches as soon as a policy needs them, so that they are full when admission reads them.
func (e *Engine[P, R, T]) startCachesFor(key types.NamespacedName) {
	if entry, _ := e.config.Policies.Get(e.env.Cluster.Context(), key); entry != nil && needsCaches(entry) {
		e.startCaches()
	}
}

// needsCaches is also true for a workload policy that is not allowed in its namespace, because admission still applies its
// pins.
func needsCaches[P policy.Object, R any](entry *policy.Entry[P, R]) bool {
	return entry.AllowedInNamespace() || entry.Policy.PolicyKind() != v1alpha1.KindTaintPolicy
}

func (e *Engine[P, R, T]) startCaches() {
	for _, cache := range e.config.Caches {
		cache.Start()
	}
}

func (e *Engine[P, R, T]) awaitCaches(ctx context.Context) error {
	e.startCaches()
	for _, cache := range e.config.Caches {
		if err := cache.Ready(ctx); err != nil {
			return err
		}
	}
	return nil
}

// admissionReady waits for the caches that admission reads. A missing permission does not count as a failure: the policies
// report it, and it must not keep the replica, and with it the other kinds, out of service.
func (e *Engine[P, R, T]) admissionReady(ctx context.Context) error {
	entries, err := e.config.Policies.List(ctx, "")
	if apierrors.IsForbidden(err) || slices.ContainsFunc(entries, needsCaches) {
		err = e.awaitCaches(ctx)
	}
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
