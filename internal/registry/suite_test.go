package registry_test

import (
	"context"
	"encoding/json"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

func TestRegistry(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(5 * time.Millisecond)
	SetDefaultConsistentlyDuration(300 * time.Millisecond)
	log.SetLogger(logr.Discard())
	RunSpecs(t, "Registry")
}

// often is an interval at which a spec sees many checks. With the default interval of request, it sees one.
const often = 20 * time.Millisecond

func newServer() *registrytest.Server {
	server := registrytest.New()
	DeferCleanup(server.Close)
	return server
}

// alias lets a plain server be reached under another name too.
func alias(o registry.Options, name string, server *registrytest.Server) registry.Options {
	resolve, dial := o.Resolve, o.Dial
	o.Insecure += "," + name
	o.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
		if host == name {
			host = server.Host()
		}
		return resolve(ctx, host)
	}
	// Proxies and identity services are dialled by name.
	o.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if host, port, _ := net.SplitHostPort(address); host == name {
			addrs, err := resolve(ctx, server.Host())
			if err != nil {
				return nil, err
			}
			address = net.JoinHostPort(addrs[0].String(), port)
		}
		return dial(ctx, network, address)
	}
	return o
}

// fixture is a running Checker, with the Secrets and ServiceAccounts that it can read.
type fixture struct {
	*registry.Checker
	client.Reader

	// Both maps are keyed by namespace/name. A Secret's value may also be the error that reading it returns.
	secrets, accounts sync.Map
}

func start(o registry.Options) *fixture {
	GinkgoHelper()
	w := &fixture{}
	var err error
	w.Checker, err = registry.New(o, w, "operator")
	Expect(err).NotTo(HaveOccurred())
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- w.Start(ctx) }()
	DeferCleanup(func() error {
		cancel()
		return <-ended
	})
	return w
}

func (w *fixture) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if account, ok := into.(*corev1.ServiceAccount); ok {
		if name, ok := w.accounts.Load(key.String()); ok {
			account.ImagePullSecrets = []corev1.LocalObjectReference{{Name: name.(string)}}
		}
		return nil
	}
	switch stored, _ := w.secrets.Load(key.String()); stored := stored.(type) {
	case *corev1.Secret:
		stored.DeepCopyInto(into.(*corev1.Secret))
		return nil
	case error:
		return stored
	default:
		return apierrors.NewNotFound(schema.GroupResource{Resource: "secrets"}, key.Name)
	}
}

// login stores a pull secret, named namespace/name, with a password of the user "user".
func (w *fixture) login(secret, key, password string) {
	w.store(secret, key, map[string]string{"username": "user", "password": password})
}

func (w *fixture) store(secret, key string, auth map[string]string) {
	GinkgoHelper()
	config, err := json.Marshal(map[string]map[string]map[string]string{"auths": {key: auth}})
	Expect(err).NotTo(HaveOccurred())
	w.secrets.Store(secret, &corev1.Secret{Type: corev1.SecretTypeDockerConfigJson, Data: map[string][]byte{corev1.DockerConfigJsonKey: config}})
}

// follow returns a function that asks as one new subscriber, and returns the current answer.
func (w *fixture) follow(ask func(*registry.Pass) imageinfo.Answer) func() imageinfo.Answer {
	key := rand.String(12)
	return func() imageinfo.Answer {
		pass := w.Begin(key, func() {})
		defer pass.End()
		return ask(pass)
	}
}

func (w *fixture) followTag(r registry.Request) func() imageinfo.Answer {
	return w.follow(func(p *registry.Pass) imageinfo.Answer { return p.Tag(r) })
}

// await returns the first answer.
func (w *fixture) await(ask func(*registry.Pass) imageinfo.Answer) (answer imageinfo.Answer) {
	GinkgoHelper()
	poll := w.follow(ask)
	Eventually(func() bool {
		answer = poll()
		return answer.Pending
	}).Should(BeFalseBecause("an answer should arrive"))
	return answer
}

func (w *fixture) tag(r registry.Request) imageinfo.Answer {
	GinkgoHelper()
	return w.await(func(p *registry.Pass) imageinfo.Answer { return p.Tag(r) })
}

// request returns a request from the namespace "shop".
func request(ref string, pullSecrets ...string) registry.Request {
	GinkgoHelper()
	image, err := imageinfo.ParseImage(ref)
	Expect(err).NotTo(HaveOccurred())
	return registry.Request{Image: image, Interval: time.Hour, Access: registry.Access{Namespace: "shop", PullSecrets: pullSecrets}}
}

func every(interval time.Duration, r registry.Request) registry.Request {
	r.Interval = interval
	return r
}

func in(namespace string, r registry.Request) registry.Request {
	r.Access.Namespace = namespace
	return r
}

func now(r registry.Request) registry.Request {
	r.NotBefore = time.Now()
	return r
}

func count(server *registrytest.Server, prefix string) (n int) {
	for _, line := range server.Requests() {
		if strings.HasPrefix(line, prefix) {
			n++
		}
	}
	return n
}

func haveDigest(digest string) types.GomegaMatcher {
	return And(HaveField("Err", BeNil()), HaveField("Digest", digest))
}

func failWith(reason imageinfo.Reason, text string) types.GomegaMatcher {
	return And(HaveField("Digest", ""), HaveField("Err", And(Not(BeNil()), HaveField("Reason", reason), HaveField("Message", ContainSubstring(text)))))
}
