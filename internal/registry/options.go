package registry

import (
	"context"
	"crypto/x509"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

const defaultTimeout = 15 * time.Second

// Options says how to reach registries. The zero value works.
type Options struct {
	// Allowed, Insecure and Mirrors are comma-separated lists. Bind describes each setting.
	Allowed           string
	Insecure          string
	Mirrors           string
	CAFile            string
	DefaultPullSecret string
	CloudCredentials  bool
	Timeout           time.Duration
	// ServiceCAFile is trusted like CAFile if it exists. Bind sets it to the file that OpenShift gives every pod,
	// whose authority signs the cluster's own registry.
	ServiceCAFile string

	// Resolve, Dial and Proxy replace the system's resolver, dialer and proxy variables.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	Proxy   func(*http.Request) (*url.URL, error)
}

// Bind declares the flags.
func (o *Options) Bind(fs *flag.FlagSet) {
	o.ServiceCAFile = "/var/run/secrets/kubernetes.io/serviceaccount/service-ca.crt"
	fs.StringVar(&o.Allowed, "allowed-registries", o.Allowed,
		"The only registries to check, as host[:port][/path], comma-separated. Empty: any.")
	fs.StringVar(&o.Insecure, "insecure-registries", o.Insecure,
		"Registries that may use plain HTTP, as host[:port], comma-separated.")
	fs.StringVar(&o.Mirrors, "registry-mirrors", o.Mirrors,
		"Where to check instead, as from=to, comma-separated, such as docker.io=mirror.example/hub.")
	fs.StringVar(&o.CAFile, "registry-ca-file", o.CAFile,
		"A PEM file of certificate authorities to trust for registries, besides the system's.")
	fs.StringVar(&o.DefaultPullSecret, "default-pull-secret", o.DefaultPullSecret,
		"A pull secret, as [namespace/]name, to try for every workload after its own.")
	fs.BoolVar(&o.CloudCredentials, "cloud-credentials", o.CloudCredentials,
		"Let policies in admin namespaces use the operator's cloud identity for ECR, GCR, Artifact Registry and ACR.")
	fs.DurationVar(&o.Timeout, "registry-timeout", defaultTimeout, "How long a registry has to answer one request.")
}

// settings is Options, checked and parsed.
type settings struct {
	allowed, insecure patterns
	mirrors           mirrors
	roots             *x509.CertPool
	defaultSecret     types.NamespacedName
}

func (o *Options) parse(namespace string) (s settings, err error) {
	if o.Timeout < 0 {
		return s, errors.New("--registry-timeout: write a positive duration, such as 15s")
	}
	if s.allowed, err = parsePatterns(o.Allowed, true); err != nil {
		return s, fmt.Errorf("--allowed-registries: %w", err)
	}
	if s.insecure, err = parsePatterns(o.Insecure, false); err != nil {
		return s, fmt.Errorf("--insecure-registries: %w", err)
	}
	if s.mirrors, err = parseMirrors(o.Mirrors); err != nil {
		return s, fmt.Errorf("--registry-mirrors: %w", err)
	}
	if s.roots, err = loadRoots(o.CAFile, o.ServiceCAFile); err != nil {
		return s, fmt.Errorf("--registry-ca-file: %w", err)
	}
	if s.defaultSecret, err = parseSecretName(o.DefaultPullSecret, namespace); err != nil {
		return s, fmt.Errorf("--default-pull-secret: %w", err)
	}
	return s, nil
}

func loadRoots(file, optionalFile string) (*x509.CertPool, error) {
	// Only OpenShift has the optional file. Without it, a check says that the authority is unknown.
	optional, _ := os.ReadFile(optionalFile)
	if file == "" && len(optional) == 0 {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("reading the system's authorities: %w", err)
	}
	roots.AppendCertsFromPEM(optional)
	if file == "" {
		return roots, nil
	}
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", file)
	}
	return roots, nil
}

func parseSecretName(s, namespace string) (types.NamespacedName, error) {
	if s == "" {
		return types.NamespacedName{}, nil
	}
	key := types.NamespacedName{Namespace: namespace, Name: s}
	if before, after, ok := strings.Cut(s, "/"); ok {
		key = types.NamespacedName{Namespace: before, Name: after}
	}
	if len(validation.IsDNS1123Label(key.Namespace))+len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
		return key, fmt.Errorf("%q names no Secret: write namespace/name", s)
	}
	return key, nil
}
