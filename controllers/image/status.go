package image

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

var conditions = []policy.Condition{
	{Type: v1alpha1.ConditionUpToDate, Usual: metav1.ConditionTrue, Message: "Every followed image is current"},
	{Type: v1alpha1.ConditionRegistriesReachable, Usual: metav1.ConditionTrue, Message: "Every registry answered its last check"},
	{Type: v1alpha1.ConditionReadinessProbed, Usual: metav1.ConditionTrue, Message: "Every workload has a readiness probe or minReadySeconds"},
	policy.AdmissionReady,
	policy.SharedOutage,
}

var healthyStates = []v1alpha1.State{v1alpha1.StateCurrent, v1alpha1.StatePinned}

var deliveryDuration = promauto.With(metrics.Registry).NewHistogram(prometheus.HistogramOpts{
	Name:    "shipkeeper_image_delivery_duration_seconds",
	Help:    "Time from the first sight of a new digest until a workload's pods were verified on it.",
	Buckets: []float64{15, 30, 60, 120, 300, 600, 1800, 3600, 4 * 3600, 24 * 3600},
})

// observeDelivery does nothing for a plan that verified no delivery.
func observeDelivery(deliveredIn time.Duration) {
	if deliveredIn > 0 {
		deliveryDuration.Observe(deliveredIn.Seconds())
	}
}
