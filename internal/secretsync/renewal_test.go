package secretsync_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

const timeout = time.Minute

var (
	refreshable = labels.SelectorFromSet(labels.Set{"refreshable": "true"})
	// clock moves only when a spec moves it, so nothing times out on a busy machine.
	clock *clocktesting.FakeClock
	// operator is the process that renews.
	operator *process
)

var _ = BeforeEach(func() {
	namespace = server.NewNamespace()
	clock = clocktesting.NewFakeClock(time.Now())
	operator = newProcess(apiserver.OperatorUser)
})

// process is one run of the operator. A new one has none of the previous one's state.
type process struct {
	*secretsync.Syncer
	// intercept, if set, handles each request in place of the API server.
	intercept func(*http.Request, http.RoundTripper) (*http.Response, error)

	mutex  sync.Mutex
	writes []string
}

func newProcess(user string) *process {
	GinkgoHelper()
	p := &process{}
	config := rest.CopyConfig(server.Config)
	config.Impersonate.UserName = user
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
			if request.Method != http.MethodGet {
				p.mutex.Lock()
				p.writes = append(p.writes, request.Method+" "+request.URL.Path)
				p.mutex.Unlock()
			}
			if p.intercept != nil {
				return p.intercept(request, next)
			}
			return next.RoundTrip(request)
		})
	})
	c, err := client.New(config, client.Options{Scheme: kubeclient.NewScheme(), Mapper: server.Client.RESTMapper()})
	Expect(err).NotTo(HaveOccurred())
	p.Syncer = secretsync.New(c, clock, nil)
	return p
}

func (p *process) written() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.writes)
}

// runBackupLoop runs Start until the spec ends.
func (p *process) runBackupLoop() {
	running, stop := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() { ended <- p.Start(running) }()
	DeferCleanup(func() {
		stop()
		Eventually(ended).Should(Receive(Succeed()))
	})
}

// A renewal drives Step as the controller does.
type renewal struct {
	action.RenewSecrets
	action.SecretRenewal
	reasons []string
}

func refreshing(secrets ...string) *renewal {
	return &renewal{RenewSecrets: action.RenewSecrets{Pod: podUsing(secrets...), Refresh: true, Timeout: timeout}}
}

func recreating(secrets ...string) *renewal {
	return &renewal{RenewSecrets: action.RenewSecrets{Pod: podUsing(secrets...), Recreate: refreshable, Timeout: timeout}}
}

func doingBoth(secrets ...string) *renewal {
	r := recreating(secrets...)
	r.Refresh = true
	return r
}

// step takes one Step, and passes the state through JSON as a WorkloadRecord does.
func (r *renewal) step() *renewal {
	GinkgoHelper()
	progress, err := operator.Step(ctx, r.request())
	Expect(err).NotTo(HaveOccurred())
	saved, err := json.Marshal(progress.State)
	Expect(err).NotTo(HaveOccurred())
	r.SecretRenewal, r.State = progress, nil
	Expect(json.Unmarshal(saved, &r.State)).To(Succeed())
	for _, event := range progress.Events {
		r.reasons = append(r.reasons, event.Reason)
	}
	return r
}

// reach steps until the first Secret is in a phase.
func (r *renewal) reach(phase v1alpha1.SecretPhase) *renewal {
	GinkgoHelper()
	Eventually(func() v1alpha1.SecretProgress { return r.step().State.Secrets[0] }).Should(HaveField("Phase", phase))
	return r
}

func (r *renewal) finish() *renewal {
	GinkgoHelper()
	Eventually(func() action.SecretRenewal { return r.step().SecretRenewal }).Should(HaveField("Done", true))
	return r
}

func passTimeout() { clock.Step(timeout + time.Second) }

// request returns the next step's request, which continues from the state that the last step returned.
func (r *renewal) request() action.RenewSecrets {
	next := r.RenewSecrets
	next.Previous = r.State
	return next
}
