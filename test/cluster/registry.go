package cluster

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"golang.org/x/crypto/bcrypt"

	"shipkeeper.dev/shipkeeper/test/cluster/image"
)

const (
	// RegistryHost is the registry that every cluster has. It serves plain HTTP and asks for no password.
	RegistryHost = HubIP + ":5000"

	pauseImage = RegistryHost + "/pause:1"
)

// RegistryOptions describes a further registry.
type RegistryOptions struct {
	// TLS serves HTTPS with a certificate from RegistryCA, which the nodes trust.
	TLS bool
	// Username and Password, if set, are required for every request.
	Username, Password string
	// OtherUsers maps further user names to their passwords.
	OtherUsers map[string]string
	// NotifyURL, if set, receives the registry's push notifications, with NotifyHeaders.
	NotifyURL     string
	NotifyHeaders map[string]string
}

// Registry is a docker-registry in the hub.
type Registry struct {
	RegistryOptions
	// Host is the host:port that image names start with.
	Host string

	cluster *Cluster
	daemon  *daemon
}

// Registry returns the registry at RegistryHost.
func (c *Cluster) Registry() *Registry { return &Registry{Host: RegistryHost, cluster: c} }

// NewRegistry starts an empty registry on a port of its own. The caller must run in the hub.
func (c *Cluster) NewRegistry(ctx context.Context, options RegistryOptions) (*Registry, error) {
	listener, err := c.Listen(ctx, options.TLS)
	if err != nil {
		return nil, err
	}
	r := &Registry{RegistryOptions: options, Host: listener.Addr().String(), cluster: c}
	listener.Close()
	if err := os.RemoveAll(r.path("data")); err != nil {
		return nil, err
	}
	return r, r.Start(ctx)
}

// Start starts the registry, with whatever images it had when it was stopped.
func (r *Registry) Start(ctx context.Context) error {
	if err := r.writeConfig(); err != nil {
		return err
	}
	var err error
	r.daemon, err = r.cluster.startDaemon(ctx, r.component(), r.cluster.hub(), "docker-registry", "serve", r.path("config.yaml"))
	if err != nil {
		return err
	}
	return r.cluster.await(ctx, r.component(), func(ctx context.Context) error {
		conn, err := r.cluster.dial(ctx, "tcp", r.Host)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// Stop ends the registry, if this handle started it.
func (r *Registry) Stop() {
	if r.daemon != nil {
		r.daemon.stop()
	}
}

// Remote gives go-containerregistry what it needs to reach the registry.
func (r *Registry) Remote(ctx context.Context) ([]remote.Option, error) {
	transport, err := r.cluster.Transport()
	if err != nil {
		return nil, err
	}
	options := []remote.Option{remote.WithContext(ctx), remote.WithTransport(transport)}
	if r.Username != "" {
		options = append(options, remote.WithAuth(&authn.Basic{Username: r.Username, Password: r.Password}))
	}
	return options, nil
}

func (r *Registry) component() string {
	_, port, _ := net.SplitHostPort(r.Host)
	return "registry-" + port
}

func (r *Registry) path(file string) string { return r.cluster.path(r.component(), file) }

func (r *Registry) writeConfig() error {
	var config strings.Builder
	fmt.Fprintf(&config, "version: 0.1\nlog: {level: warn}\n")
	fmt.Fprintf(&config, "storage: {filesystem: {rootdirectory: %q}, delete: {enabled: true}}\n", r.path("data"))
	fmt.Fprintf(&config, "http:\n  addr: %q\n", r.Host)
	if r.TLS {
		fmt.Fprintf(&config, "  tls: {certificate: %q, key: %q}\n",
			r.cluster.certFile(registryIdentity), r.cluster.keyFile(registryIdentity))
	}
	files := map[string]string{}
	if r.Username != "" {
		users := map[string]string{r.Username: r.Password}
		maps.Copy(users, r.OtherUsers)
		for user, password := range users {
			hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
			if err != nil {
				return fmt.Errorf("hashing the password of %s: %w", user, err)
			}
			files[r.path("htpasswd")] += fmt.Sprintf("%s:%s\n", user, hash)
		}
		fmt.Fprintf(&config, "auth: {htpasswd: {realm: test, path: %q}}\n", r.path("htpasswd"))
	}
	if r.NotifyURL != "" {
		var headers []string
		for name, value := range r.NotifyHeaders {
			headers = append(headers, fmt.Sprintf("%q: [%q]", name, value))
		}
		fmt.Fprintf(&config, "notifications: {endpoints: [{name: test, url: %q, headers: {%s}, timeout: 5s, threshold: 5, backoff: 1s}]}\n",
			r.NotifyURL, strings.Join(headers, ", "))
	}
	files[r.path("config.yaml")] = config.String()
	return writeFiles(files)
}

// trustRegistry tells every node how to reach a host. containerd reads this file again for each pull.
func (c *Cluster) trustRegistry(host string, secure bool) error {
	// containerd 1.6 refuses a file with no host table.
	config := fmt.Sprintf("server = %q\n[host.%[1]q]\n", "http://"+host)
	if secure {
		config = fmt.Sprintf("server = %q\nca = %q\n[host.%[1]q]\nca = %[2]q\n", "https://"+host, c.caFile(registryIdentity))
	}
	return writeFiles(map[string]string{c.path("registries", host, "hosts.toml"): config})
}

func (c *Cluster) startMainRegistry(ctx context.Context) error {
	if err := c.trustRegistry(RegistryHost, false); err != nil {
		return err
	}
	registry := c.Registry()
	if err := registry.Start(ctx); err != nil {
		return err
	}
	options, err := registry.Remote(ctx)
	if err != nil {
		return err
	}
	_, err = image.Push(pauseImage, image.Spec{Busybox: true, Entrypoint: []string{"/bin/sh", "-c", image.Idle}}, options...)
	return err
}
