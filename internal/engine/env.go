package engine

import (
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"shipkeeper.dev/shipkeeper/internal/action/executor"
	"shipkeeper.dev/shipkeeper/internal/admission"
	"shipkeeper.dev/shipkeeper/internal/events"
	"shipkeeper.dev/shipkeeper/internal/freeze"
	"shipkeeper.dev/shipkeeper/internal/inspect"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/notify"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
	"shipkeeper.dev/shipkeeper/internal/upgrade"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

// Env is what the kinds share.
type Env struct {
	Cluster   *kubeclient.Cluster
	Scope     *policy.Scope
	Workloads *workloadclient.Reader
	Records   *record.Store
	Secrets   *secretsync.Syncer
	Inspector *inspect.Inspector
	Admission *admission.Hooks
	Events    *events.Writer
	Executor  *executor.Executor
	Clock     clock.PassiveClock

	// The remaining fields are unset under a read-only Scope.

	// Namespace is the operator's own.
	Namespace string
	Manager   manager.Manager
	Gate      *upgrade.Gate
	Freezes   *freeze.Watcher
	Notifier  *notify.Notifier
	Histories *notify.TargetHistories
	// Lease is the namespace and name of the leader's Lease, or "" without leader election.
	Lease string

	watch watchTracker
}

// NewEnv returns an Env with no Manager. It makes no request.
func NewEnv(cluster *kubeclient.Cluster, scope *policy.Scope, clock clock.PassiveClock) *Env {
	var options []kubeclient.StoreOption
	if scope.ReadOnly {
		// A preview works before the CRDs are installed.
		options = append(options, kubeclient.Optional)
	}
	env := &Env{
		Cluster: cluster, Scope: scope, Clock: clock,
		Workloads: workloadclient.NewReader(cluster),
		Records:   record.NewStore(cluster, options...),
		Secrets:   secretsync.New(cluster.Client, clock, cluster.Watched),
		Admission: admission.NewHooks(clock),
		Events:    events.NewWriter(cluster.Client),
	}
	env.Inspector = inspect.New(cluster, env.Workloads, env.Records, clock)
	env.Executor = &executor.Executor{
		Cluster: cluster, Workloads: workloadclient.NewWriter(env.Workloads), Records: env.Records, Secrets: env.Secrets,
		Events: env.Events, Admission: env.Admission, Clock: clock, ReadOnly: scope.ReadOnly,
	}
	return env
}
