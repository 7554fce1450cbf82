package registry

import (
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// maxRegistryLabels bounds the metric's label values, because tenants choose the registries.
const maxRegistryLabels = 20

var (
	requestsTotal = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "shipkeeper_registry_requests_total",
		Help: "Requests to image registries, by registry, operation and result.",
	}, []string{"registry", "operation", "result"})

	registryLabels = boundedLabel{seen: map[string]bool{}}
)

func init() { metrics.Registry.MustRegister(requestsTotal) }

// operation is a kind of request.
type operation string

const (
	opHead      operation = "head"
	opManifest  operation = "manifest"
	opConfig    operation = "config"
	opPing      operation = "ping"
	opSignature operation = "signature"
	opTags      operation = "tags"
	opToken     operation = "token"
)

// countRequest counts one request. The status is 0 if there was no response.
func countRequest(host string, op operation, status int) {
	result := "error"
	switch status {
	case http.StatusOK:
		result = "success"
	case http.StatusUnauthorized, http.StatusForbidden:
		result = "unauthorized"
	case http.StatusNotFound:
		result = "not_found"
	case http.StatusTooManyRequests:
		result = "rate_limited"
	}
	requestsTotal.WithLabelValues(registryLabels.value(host, status != 0), string(op), result).Inc()
}

type boundedLabel struct {
	mu   sync.Mutex
	seen map[string]bool
}

// value returns the label value for a host. A host gets its own only once it has responded, so that typos do not use up the
// limit.
func (b *boundedLabel) value(host string, answered bool) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if answered && len(b.seen) < maxRegistryLabels {
		b.seen[host] = true
	}
	if b.seen[host] {
		return host
	}
	return "other"
}
