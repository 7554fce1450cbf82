package notify

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/netguard"
	"shipkeeper.dev/shipkeeper/internal/record"
)

func TestNotify(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Notifications")
}

const receiverURL = "http://chat.example/hooks/SECRET"

type request struct {
	Path, Body string
	Header     http.Header
}

// fixture is a policy with one receiver. Every name resolves to address, and every connection goes to the fixture's own server.
type fixture struct {
	client.Reader
	*sender
	clock     *clocktesting.FakePassiveClock
	secret    map[string]string
	address   string
	histories map[kube.Ref]v1alpha1.History
	resolved  bool
	editErr   error

	mutex    sync.Mutex
	answer   http.HandlerFunc
	requests []request
	dialled  []string
}

func newFixture(format v1alpha1.NotificationFormat) *fixture {
	f := &fixture{
		clock:  clocktesting.NewFakePassiveClock(time.Date(2027, 1, 10, 6, 0, 0, 0, time.UTC)),
		secret: map[string]string{"url": receiverURL + "\n"}, address: "192.0.2.1", histories: map[kube.Ref]v1alpha1.History{},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if f.requests = append(f.requests, request{r.URL.Path, string(body), r.Header}); f.answer != nil {
			f.answer(w, r)
		}
	}))
	DeferCleanup(server.Close)
	f.sender = &sender{
		policy:   Policy{Kind: v1alpha1.KindImageWatch, Key: types.NamespacedName{Namespace: "shop", Name: "follow"}},
		receiver: v1alpha1.Receiver{SecretName: "chat", Format: format}, source: f,
		notifier: New(f, Options{AllowedHosts: v1alpha1.Patterns{"*.example"}, Network: netguard.Network{
			Resolve: func(context.Context, string) ([]netip.Addr, error) {
				return []netip.Addr{netip.MustParseAddr(f.address)}, nil
			},
			Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
			Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
				f.mutex.Lock()
				defer f.mutex.Unlock()
				f.dialled = append(f.dialled, address)
				return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
			},
		}}, f.clock),
	}
	f.restart()
	return f
}

// restart forgets all that is not stored.
func (f *fixture) restart() {
	f.sender = &sender{notifier: f.notifier, policy: f.policy, receiver: f.receiver, source: f, sent: map[string]bool{}, firing: map[alertLabels]alert{}}
}

func (f *fixture) answerWith(answer http.HandlerFunc) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.answer = answer
}

// after lets time pass, gives the sender one turn, and returns the requests that it made.
func (f *fixture) after(d time.Duration) []request {
	f.clock.SetTime(f.clock.Now().Add(d))
	_ = f.sendAll(context.Background())
	f.mutex.Lock()
	defer f.mutex.Unlock()
	requests := f.requests
	f.requests = nil
	return requests
}

func deployment(name string) kube.Ref {
	return kube.Ref{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: name}
}

func (f *fixture) rollBack(target kube.Ref, changes ...func(*v1alpha1.HistoryEntry)) {
	entry := v1alpha1.HistoryEntry{
		Time: metav1.NewMicroTime(f.clock.Now()), Kind: f.policy.Kind, Policy: "shop/follow", Action: v1alpha1.ActionRollBackImage,
		Cause: v1alpha1.CauseCrashing, Result: v1alpha1.ResultSucceeded, Warning: true, Unsent: []string{"chat", "other"},
		Builds: []v1alpha1.BuildChange{{From: "app:dev@sha256:bad", To: "app:dev@sha256:good"}}, Messages: []string{"It crashed", "Returned"},
	}
	for _, change := range changes {
		change(&entry)
	}
	f.histories[target] = append(f.histories[target], entry)
}

func (f *fixture) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if f.secret == nil {
		return apierrors.NewNotFound(corev1.Resource("secrets"), key.Name)
	}
	secret := into.(*corev1.Secret)
	secret.Data = map[string][]byte{}
	for name, value := range f.secret {
		secret.Data[name] = []byte(value)
	}
	return nil
}

func (f *fixture) Histories(context.Context, Policy) (all []History, _ error) {
	for target, entries := range f.histories {
		all = append(all, History{Target: target, Entries: slices.Clone(entries), Edit: func(_ context.Context, edit record.HistoryEdit) error {
			if f.editErr == nil {
				f.histories[target] = edit(f.histories[target])
			}
			return f.editErr
		}})
	}
	return all, nil
}

func (f *fixture) Resolved(context.Context, Policy, kube.Ref) bool { return f.resolved }
func (f *fixture) Changed(Policy)                                  {}
