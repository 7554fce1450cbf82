// Package registry asks image registries about tags and digests in the background, so that a reconcile never waits for one.
//
// A reconciler asks through a Pass. Each distinct query becomes a watch, which is checked for as long as a reconciler keeps
// asking it. Watches that use the same registry and credential share a session, and so share their requests.
//
// It reads pull secrets and ServiceAccounts by name, and writes nothing to the cluster. It makes read-only requests to the
// registries that images name and to their token services, but never to a loopback, link-local or metadata address. The one
// exception is the opt-in cloud login: see the package cloud.
package registry

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/internal/registry/cloud"
)

const (
	// keepIdle is how long a watch is kept after its last subscriber has gone.
	keepIdle = 10 * time.Minute
	// keepResults is how long tokens and results are kept after their last use.
	keepResults = time.Hour
)

// Checker checks registries in the background. It is a manager.Runnable.
type Checker struct {
	settings      settings
	transport     *transport
	timeout       time.Duration
	hugeResponses semaphore
	credentials   *credentialStore
	sessions      resultCache[sessionKey, *session]
	budgets       resultCache[string, *namespaceBudget]

	ctx  context.Context
	stop context.CancelFunc

	mu      sync.Mutex
	watches map[watchKey]*watch
	asked   map[string]map[*watch]bool // by subscriber
	counts  map[string]*watchCount     // by namespace
}

type sessionKey struct {
	host       string
	credential credential
}

// New returns a Checker. reader must be uncached, and namespace is the operator's own.
func New(o Options, reader client.Reader, namespace string) (*Checker, error) {
	s, err := o.parse(namespace)
	if err != nil {
		return nil, err
	}
	timeout := cmp.Or(o.Timeout, defaultTimeout)
	c := &Checker{
		settings:      s,
		transport:     newTransport(o, s),
		timeout:       timeout,
		hugeResponses: make(semaphore, hugeResponseSlots),
		credentials:   &credentialStore{reader: reader, defaultSecret: s.defaultSecret},
		watches:       map[watchKey]*watch{},
		asked:         map[string]map[*watch]bool{},
		counts:        map[string]*watchCount{},
	}
	c.sessions.size = (*session).size
	if o.CloudCredentials {
		c.credentials.cloud = cloud.New(c.transport.Unguarded(), timeout)
	}
	c.ctx, c.stop = context.WithCancel(logf.IntoContext(context.Background(), logf.Log.WithName("registry")))
	return c, nil
}

// Start frees what is no longer used until ctx ends, and then stops all checks.
func (c *Checker) Start(ctx context.Context) error {
	defer c.transport.Close()
	defer c.stop()
	ticker := time.NewTicker(time.Minute)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case now := <-ticker.C:
			c.sweep(now)
		}
	}
}

// Pushed checks every watch on a repository with that path, now and twice more soon after. The host is ignored, because a
// registry seldom knows the name by which the cluster reaches it.
func (c *Checker) Pushed(path string) {
	now := time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, w := range c.watches {
		mirrored := c.settings.mirrors.apply(imageLocation(w.image))
		if isPushed(w.image.Path, path) || isPushed(mirrored.path, path) {
			w.pushed = now
			c.schedule(w)
		}
	}
}

// isPushed reports whether a notification is about a followed path. The followed path may have one more leading part:
// Artifactory also serves an image under the key of each virtual repository, and a notification does not name those.
func isPushed(followed, pushed string) bool {
	_, rest, _ := strings.Cut(followed, "/")
	return strings.EqualFold(followed, pushed) || rest != "" && strings.EqualFold(rest, pushed)
}

func (c *Checker) session(host string, cred credential) *session {
	return c.sessions.getOrCreate(sessionKey{host, cred}, func() *session {
		return newSession(host, cred, c.settings.insecure.match(location{host: host}))
	})
}

func (c *Checker) budgetOf(namespace string, interval time.Duration) *namespaceBudget {
	defer c.budgets.keepFor(namespace, interval)
	return c.budgets.getOrCreate(namespace, func() *namespaceBudget { return newNamespaceBudget(namespace, maxNamespaceBytes) })
}

func (c *Checker) sweep(now time.Time) {
	c.credentials.sweep(now)
	// A session must outlast the longest pause that its registry can ask for.
	for _, s := range c.sessions.sweep(now.Add(-maxRetryAfter - keepResults)) {
		s.sweep(now.Add(-keepResults))
	}
	c.budgets.sweep(now.Add(-maxRetryAfter - keepResults))
	for _, notify := range c.sweepWatches(now) {
		notify()
	}
}
