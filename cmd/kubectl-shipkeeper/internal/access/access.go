// Package access creates the plugin's connections to the API server. Every connection is read-only,
// except those of a Writer, which can only patch objects that already exist, and of a Freezer.
package access

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// NewFlags returns kubectl's connection flags. A client that is built from their REST config refuses every request
// but GET. This also covers the operator's code, which the plugin runs with a client that has write methods.
func NewFlags() *genericclioptions.ConfigFlags {
	return genericclioptions.NewConfigFlags(true).WithWrapConfigFn(func(config *rest.Config) *rest.Config {
		return allowOnly(config, http.MethodGet)
	})
}

// Reader is an uncached client that has no write methods.
type Reader struct {
	client.Reader
	Scheme *runtime.Scheme
	Mapper meta.RESTMapper
}

// NewReader returns a Reader for the built-in kinds and Shipkeeper's.
func NewReader(config *rest.Config) (*Reader, error) {
	c, err := client.New(config, client.Options{Scheme: kubeclient.NewScheme()})
	if err != nil {
		return nil, fmt.Errorf("creating the API client: %w", err)
	}
	return &Reader{Reader: c, Scheme: c.Scheme(), Mapper: c.RESTMapper()}, nil
}

// allowOnly returns a copy of config whose transport sends only requests with the given HTTP methods.
func allowOnly(config *rest.Config, methods ...string) *rest.Config {
	config = rest.CopyConfig(config)
	// A command is short-lived and bounded by --timeout, so it needs no client-side rate limit.
	config.QPS = -1
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return methodFilter{methods: methods, next: next} })
	return config
}

type methodFilter struct {
	methods []string
	next    http.RoundTripper
}

func (f methodFilter) RoundTrip(request *http.Request) (*http.Response, error) {
	if slices.Contains(f.methods, request.Method) {
		return f.next.RoundTrip(request)
	}
	if request.Body != nil {
		// A RoundTripper must close the body, also when it fails.
		_ = request.Body.Close()
	}
	return nil, fmt.Errorf("this connection of the plugin allows only %s requests", strings.Join(f.methods, ", "))
}

// WrappedRoundTripper lets client-go reach the transport below, for example to cancel a request.
func (f methodFilter) WrappedRoundTripper() http.RoundTripper { return f.next }
