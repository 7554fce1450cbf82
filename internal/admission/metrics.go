package admission

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var duration = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name:    "shipkeeper_admission_duration_seconds",
	Help:    "Time to decide about a new pod or node. The result is changed, unchanged or error.",
	Buckets: prometheus.ExponentialBuckets(0.00025, 3, 10),
}, []string{"resource", "result"})

func observe(resource, result string, took time.Duration) {
	// Anyone who can reach the port can name any resource, so only known ones become label values.
	if resource == "pods" || resource == "nodes" {
		duration.WithLabelValues(resource, result).Observe(took.Seconds())
	}
}
