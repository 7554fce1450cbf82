package engine

import (
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// Prometheus sets the namespace label to that of the scraped pod, so a policy's namespace is in policy_namespace.
var (
	targetsGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "shipkeeper_targets", Help: "Targets of a policy, by state.",
	}, []string{"kind", "policy_namespace", "policy", "state"})
	conditionGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "shipkeeper_policy_condition", Help: "1 if a policy's condition is true, 0 if it is false.",
	}, []string{"kind", "policy_namespace", "policy", "condition"})
	attentionGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "shipkeeper_target_needs_attention", Help: "1 for each target that needs a person, up to 20 for one policy.",
	}, []string{"kind", "policy_namespace", "policy", "target_kind", "target_namespace", "target", "state", "cause"})
)

// maxNamedTargets bounds the series of one policy in attentionGauge.
const maxNamedTargets = 20

type attentionLabels [8]string

// namedTargets holds the series that attentionGauge has for each policy, so that one which stays is never absent from a scrape.
var namedTargets TargetState[[]attentionLabels]

// publishTargets names the first of a policy's targets that need a person. rows has those first.
func publishTargets(kind string, key types.NamespacedName, rows []row) {
	var series []attentionLabels
	for _, r := range rows[:min(len(rows), maxNamedTargets)] {
		if r.NeedsAttention {
			labels := attentionLabels{kind, key.Namespace, key.Name, text.Name(r.ref.Kind), r.ref.Namespace, text.Name(r.ref.Name), string(r.State), text.Name(string(r.Cause))}
			attentionGauge.WithLabelValues(labels[:]...).Set(1)
			series = append(series, labels)
		}
	}
	policy := kube.Ref{Kind: kind, Namespace: key.Namespace, Name: key.Name}
	for _, labels := range namedTargets.Get(policy) {
		if !slices.Contains(series, labels) {
			attentionGauge.DeleteLabelValues(labels[:]...)
		}
	}
	namedTargets.Set(policy, series)
}

func publishMetrics(kind string, key types.NamespacedName, status, before *v1alpha1.PolicyStatus) {
	for state := range before.Counts {
		if status.Counts[state] == 0 {
			targetsGauge.DeleteLabelValues(kind, key.Namespace, key.Name, string(state))
		}
	}
	for _, condition := range before.Conditions {
		if meta.FindStatusCondition(status.Conditions, condition.Type) == nil {
			conditionGauge.DeleteLabelValues(kind, key.Namespace, key.Name, condition.Type)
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
	publishTargets(kind, key, nil)
}
