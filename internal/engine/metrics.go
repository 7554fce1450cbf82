package engine

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Prometheus sets the namespace label to that of the scraped pod, so a policy's namespace is in policy_namespace.
var (
	targetsGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "shipkeeper_targets", Help: "Targets of a policy, by state.",
	}, []string{"kind", "policy_namespace", "policy", "state"})
	conditionGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "shipkeeper_policy_condition", Help: "1 if a policy's condition is true, 0 if it is false.",
	}, []string{"kind", "policy_namespace", "policy", "condition"})
)

func publishMetrics(kind string, key types.NamespacedName, status, before *v1alpha1.PolicyStatus) {
	for state := range before.Counts {
		if status.Counts[state] == 0 {
			targetsGauge.DeleteLabelValues(kind, key.Namespace, key.Name, string(state))
		}
	}
	for state, count := range status.Counts {
		targetsGauge.WithLabelValues(kind, key.Namespace, key.Name, string(state)).Set(float64(count))
	}
	for _, condition := range status.Conditions {
		labels := []string{kind, key.Namespace, key.Name, condition.Type}
		switch condition.Status {
		case metav1.ConditionTrue:
			conditionGauge.WithLabelValues(labels...).Set(1)
		case metav1.ConditionFalse:
			conditionGauge.WithLabelValues(labels...).Set(0)
		default:
			conditionGauge.DeleteLabelValues(labels...)
		}
	}
}

func forgetMetrics(kind string, key types.NamespacedName) {
	labels := prometheus.Labels{"kind": kind, "policy_namespace": key.Namespace, "policy": key.Name}
	targetsGauge.DeletePartialMatch(labels)
	conditionGauge.DeletePartialMatch(labels)
}
