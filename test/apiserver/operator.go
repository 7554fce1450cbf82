package apiserver

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/operator"
)

// OperatorUser is the operator's user name at the API server.
const OperatorUser = "system:serviceaccount:" + Namespace + ":shipkeeper-controller-manager"

// Operator is an operator that runs in this process.
type Operator struct {
	Env *engine.Env
	// Stop stops the operator and waits for it to end. It may be called more than once.
	Stop func()

	mutex  sync.Mutex
	writes []string
}

// Settings holds the options with which an Operator is started.
type Settings struct {
	operator.Options
	// Config is the operator's connection. Wrap it to observe requests or to make them fail.
	Config *rest.Config
}

// NoWebhook turns an Operator's webhooks off. Only one Operator at a time can serve them.
func NoWebhook(s *Settings) { s.WebhookAddress = operator.Off }

// StartOperator runs the kinds that setup adds, until the calling Ginkgo node is cleaned up. It returns once the operator is ready.
func (s *Server) StartOperator(setup func(*engine.Env) error, changes ...func(*Settings)) *Operator {
	GinkgoHelper()
	s.emptyFinishedNamespaces()
	hooks := &s.Env.WebhookInstallOptions
	settings := Settings{Config: rest.CopyConfig(s.Config), Options: operator.Options{
		Namespace: Namespace, AdminNamespaces: []string{Namespace}, MetricsAddress: operator.Off, ProbeAddress: operator.Off,
		WebhookAddress: net.JoinHostPort(hooks.LocalServingHost, strconv.Itoa(hooks.LocalServingPort)), WebhookCertDir: hooks.LocalServingCertDir,
	}}
	settings.Config.Impersonate.UserName = OperatorUser
	o := &Operator{}
	settings.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return RoundTripFunc(func(request *http.Request) (*http.Response, error) {
			o.recordWrite(request)
			return next.RoundTrip(request)
		})
	})
	for _, change := range changes {
		change(&settings)
	}

	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	var err error
	o.Env, err = operator.New(ctx, settings.Config, settings.Options)
	Expect(err).NotTo(HaveOccurred())
	Expect(setup(o.Env)).To(Succeed())
	ended := make(chan error, 1)
	go func() { ended <- o.Env.Manager.Start(ctx) }()
	o.Stop = sync.OnceFunc(func() {
		cancel()
		Eventually(ended).Should(Receive(Succeed()))
	})
	DeferCleanup(o.Stop)

	Eventually(o.Env.Admission.Ready).WithArguments(ctx).Should(Succeed())
	if settings.WebhookAddress != operator.Off {
		Eventually(func() error {
			connection, err := new(net.Dialer).DialContext(ctx, "tcp", settings.WebhookAddress)
			if err != nil {
				return err
			}
			return connection.Close()
		}).Should(Succeed())
	}
	return o
}

// Writes lists the operator's requests other than reads, each as "PATCH /api/v1/nodes/a".
func (o *Operator) Writes() []string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return append([]string(nil), o.writes...)
}

func (o *Operator) recordWrite(request *http.Request) {
	if request.Method != http.MethodGet {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.writes = append(o.writes, request.Method+" "+request.URL.Path)
	}
}

// RoundTripFunc is an http.RoundTripper.
type RoundTripFunc func(*http.Request) (*http.Response, error)

// RoundTrip implements http.RoundTripper.
func (f RoundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func newLogHandler() slog.Handler {
	return slog.NewTextHandler(GinkgoWriter, nil)
}
