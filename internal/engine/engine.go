// Package engine runs a policy kind: it finds each policy's targets, has the kind reconcile them one at a
// time, and sums up the outcomes in the policy's status.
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
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/admission"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/upgrade"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	targetWorkers = 10
	policyWorkers = 2
)

// Env is what the kinds share.
type Env struct {
	Cluster   *kube.Cluster
	Scope     *policy.Scope
	Workloads *workload.Reader
	Records   *record.Store
	Admission *admission.Hooks
	Clock     clock.PassiveClock

	// The rest is unset under a read-only Scope.

	// Namespace is the operator's own.
	Namespace string
	Manager   manager.Manager
	Events    *Events
	Gate      *upgrade.Gate
}

// NewEnv returns an Env that can read and decide. It makes no request.
func NewEnv(cluster *kube.Cluster, scope *policy.Scope) *Env {
	var options []kube.StoreOption
	if scope.ReadOnly {
		// A preview works before the CRDs are installed.
		options = append(options, kube.Optional)
	}
	return &Env{
		Cluster: cluster, Scope: scope, Workloads: workload.NewReader(cluster), Records: record.NewStore(cluster, options...),
		Admission: &admission.Hooks{}, Clock: clock.RealClock{},
	}
}

// Config describes a kind. P is its policy, R the parsed spec and T its target.
type Config[P policy.Object, R, T any] struct {
	Policies *policy.Set[P, R]
	Targets  Targets[P, R, T]
	// Needs lists the caches that the kind reads. They start with its first policy, on every replica.
	Needs []kube.Cache

	// Reconcile decides about one target, and acts for the policies that Act. It is never called twice at once
	// for a target, and is also called with no policies, for the kind to undo what is left.
	// An error is retried with back-off, and shown in status: a Conflict only once it has come many times in a row.
	Reconcile func(ctx context.Context, target T, policies policy.Ranked[P, R]) (Result, error)
	// Forget, if set, is called in place of Reconcile for a target that is gone or of no concern.
	Forget func(ctx context.Context, ref kube.Ref) error

	// Conditions lists the kind's own conditions.
	Conditions []Condition
	// Quiet lists the states in which all is well. Status lists those targets last.
	Quiet []v1alpha1.State
	// Amend, if set, adds to a policy's report what no single target can say.
	Amend func(ctx context.Context, entry *policy.Entry[P, R], report *Report) error
}

// Engine runs one kind.
type Engine[P policy.Object, R, T any] struct {
	config Config[P, R, T]
	env    *Env
	kind   string
	board  *board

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
	e := &Engine[P, R, T]{config: config, env: env, kind: example.PolicyKind(), board: newBoard()}
	if env.Manager == nil {
		return e, nil
	}
	name := strings.ToLower(e.kind)
	var targetsErr, policiesErr error
	e.targets, targetsErr = addController(env.Manager, name+"-target", targetWorkers, e.reconcileTarget,
		func(ref kube.Ref) (string, string) { return ref.Namespace, ref.String() })
	e.policies, policiesErr = addController(env.Manager, name+"-policy", policyWorkers, e.reconcilePolicy,
		func(key types.NamespacedName) (string, string) { return key.Namespace, key.String() })
	if err := errors.Join(targetsErr, policiesErr, env.Manager.Add(manager.RunnableFunc(e.lead))); err != nil {
		return nil, fmt.Errorf("setting up %s: %w", e.kind, err)
	}
	config.Targets.Watch(e.Enqueue)
	config.Policies.OnChange(func(key types.NamespacedName) {
		e.warm(key)
		e.Refresh(key)
	})
	env.Cluster.OnRefusal(e.resurveyAll)
	env.Admission.Require(e.canAnswer)
	return e, nil
}

// Enqueue has a target reconciled.
func (e *Engine[P, R, T]) Enqueue(ref kube.Ref) {
	if e.leading.Load() {
		e.targets.Add(ref)
	}
}

// Refresh has a policy's status worked out again, for a change in what Amend would say.
func (e *Engine[P, R, T]) Refresh(key types.NamespacedName) {
	if e.leading.Load() {
		e.policies.Add(key)
	}
}

// Resurvey has all of a policy's targets reconciled.
func (e *Engine[P, R, T]) Resurvey(key types.NamespacedName) {
	if e.leading.Load() {
		e.board.invalidate(key)
		e.policies.Add(key)
	}
}

func (e *Engine[P, R, T]) resurveyAll() {
	// Policies that could never be read cannot be told anything.
	entries, _ := e.config.Policies.List(kube.WithLastKnown(e.env.Cluster.Context()), "")
	for _, entry := range entries {
		e.Resurvey(entry.Key)
	}
}

// warm starts the caches as soon as a policy needs them, so that admission finds them full.
func (e *Engine[P, R, T]) warm(key types.NamespacedName) {
	if entry, _ := e.config.Policies.Get(e.env.Cluster.Context(), key); entry != nil && needsCaches(entry) {
		e.startCaches()
	}
}

// needsCaches is also true for a workload policy that is not allowed where it is, as admission keeps its pins.
func needsCaches[P policy.Object, R any](entry *policy.Entry[P, R]) bool {
	return entry.Counts() || entry.SelectsNamespaces()
}

func (e *Engine[P, R, T]) startCaches() {
	for _, cache := range e.config.Needs {
		cache.Start()
	}
}

func (e *Engine[P, R, T]) awaitCaches(ctx context.Context) error {
	e.startCaches()
	for _, cache := range e.config.Needs {
		if err := cache.Ready(ctx); err != nil {
			return err
		}
	}
	return nil
}

// canAnswer waits for what admission reads. A missing permission is the policies' to report: it must not keep
// the replica, and so the other kinds, out of service.
func (e *Engine[P, R, T]) canAnswer(ctx context.Context) error {
	entries, err := e.config.Policies.List(ctx, "")
	if apierrors.IsForbidden(err) || slices.ContainsFunc(entries, needsCaches) {
		err = e.awaitCaches(ctx)
	}
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
