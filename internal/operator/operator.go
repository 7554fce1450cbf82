// Package operator parses the shared flags and builds the manager that the four kinds run in.
//
// It serves the probes, metrics and webhooks. It creates TokenReviews and SubjectAccessReviews to authorize metrics requests,
// and the manager holds the leader election Lease.
package operator

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"shipkeeper.dev/shipkeeper/internal/certs"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/freeze"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/notify"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/upgrade"
)

const (
	probeTimeout  = 900 * time.Millisecond
	readyInterval = 100 * time.Millisecond
	// shutdownTimeout is shorter than the pod's termination grace period.
	shutdownTimeout = 8 * time.Second
	// nodeConfigurationSuffix turns the name of the pod webhook's configuration into that of the node webhook's.
	nodeConfigurationSuffix = "-nodes"
)

// New returns the Env to set the kinds up with. Start its Manager, with the same ctx, to run them.
func New(ctx context.Context, restConfig *rest.Config, options Options) (*engine.Env, error) {
	cluster, err := kubeclient.NewCluster(ctx, restConfig, options.Watched)
	if err != nil {
		return nil, err
	}
	env := engine.NewEnv(cluster, &policy.Scope{AdminNamespaces: options.AdminNamespaces}, cmp.Or[clock.PassiveClock](options.Clock, clock.RealClock{}))
	env.Namespace = options.Namespace
	if options.LeaderElect {
		env.Lease = options.Namespace + "/" + options.LeaderElectionID
	}
	env.Freezes = freeze.NewWatcher(cluster, append([]string{options.Namespace}, options.AdminNamespaces...), env.Clock)
	env.Executor.Freezes, env.Executor.Disruptions = env.Freezes, record.NewDisruptionLimiter(env.Records, options.MaxDisruptions)
	env.Notifier, env.Histories = notify.New(cluster.Client, options.Notify, env.Clock), notify.NewTargetHistories(cluster, env.Records)
	env.Manager, err = manager.New(restConfig, manager.Options{
		Scheme: cluster.Client.Scheme(),
		Metrics: metricsserver.Options{
			BindAddress: options.MetricsAddress, SecureServing: true, CertDir: options.MetricsCertDir, FilterProvider: metricsAuthFilter(cluster.Client),
		},
		HealthProbeBindAddress:        options.ProbeAddress,
		PprofBindAddress:              options.PprofAddress,
		LeaderElection:                options.LeaderElect,
		LeaderElectionID:              options.LeaderElectionID,
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
		GracefulShutdownTimeout:       new(shutdownTimeout),
		// Tests start several operators in one process.
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return nil, fmt.Errorf("creating the manager: %w", err)
	}
	if env.Gate, err = upgrade.NewGate(env.Manager); err != nil {
		return nil, err
	}
	return env, errors.Join(
		env.Manager.Add(env.Events),
		env.Manager.Add(env.Freezes),
		env.Manager.Add(cacheWarmer{env}),
		env.Manager.AddHealthzCheck("ping", healthz.Ping),
		env.Manager.AddReadyzCheck("caches", probe(env.Admission.Ready)),
		serveWebhooks(env, options),
	)
}

func serveWebhooks(env *engine.Env, options Options) error {
	if options.WebhookAddress == Off {
		return nil
	}
	host, port, err := splitAddress(options.WebhookAddress)
	if err != nil {
		return fmt.Errorf("--webhook-bind-address: %w", err)
	}
	settings := webhook.Options{Host: host, Port: port, CertDir: options.WebhookCertDir}
	switch _, err := os.Stat(filepath.Join(options.WebhookCertDir, "tls.crt")); {
	case err == nil:
	case !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("--webhook-cert-dir: %w", err)
	default:
		keeper := &certs.Keeper{
			Client: env.Cluster.Client, Clock: env.Clock, Namespace: options.Namespace,
			Secret: options.WebhookSecret, Service: options.WebhookService,
			Configurations: []string{options.WebhookConfiguration, options.WebhookConfiguration + nodeConfigurationSuffix},
		}
		settings.TLSOpts = append(settings.TLSOpts, func(c *tls.Config) { c.GetCertificate = keeper.GetCertificate })
		if err := errors.Join(env.Manager.Add(keeper), env.Manager.AddReadyzCheck("certificate", probe(keeper.Ready))); err != nil {
			return err
		}
	}
	server := webhook.NewServer(settings)
	env.Admission.Serve(server)
	return env.Manager.Add(server)
}

func probe(check func(context.Context) error) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), probeTimeout)
		defer cancel()
		return check(ctx)
	}
}

// cacheWarmer fills the caches that admission needs on every replica, without waiting for a probe to ask.
type cacheWarmer struct {
	env *engine.Env
}

func (cacheWarmer) NeedLeaderElection() bool { return false }

func (w cacheWarmer) Start(ctx context.Context) error {
	for w.env.Admission.Ready(ctx) != nil && ctx.Err() == nil {
		time.Sleep(readyInterval)
	}
	return nil
}
