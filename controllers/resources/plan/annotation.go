package plan

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

func amountsOf(e *kube.DefaultedEntry, kind valueKind) *kube.RawAmounts {
	if kind == limit {
		return &e.Limits
	}
	return &e.Requests
}

// parseAnnotation returns the values in the annotation's text, or none if the text is damaged.
func parseAnnotation(encoded string) []value {
	var values []value
	for _, e := range kube.Defaulted(encoded) {
		for _, name := range resourceNames {
			for _, kind := range valueKinds {
				if amount, err := v1alpha1.Quantity((*amountsOf(&e, kind))[name]).Parse(); err == nil {
					values = append(values, value{policy: e.Policy, container: e.Container, resource: name, kind: kind, amount: amount})
				}
			}
		}
	}
	return values
}

func formatAnnotation(values []value) string {
	var entries []kube.DefaultedEntry
	for _, v := range values {
		i := slices.IndexFunc(entries, func(e kube.DefaultedEntry) bool { return e.Container == v.container && e.Policy == v.policy })
		if i < 0 {
			i, entries = len(entries), append(entries, kube.DefaultedEntry{Container: v.container, Policy: v.policy})
		}
		amounts := amountsOf(&entries[i], v.kind)
		if *amounts == nil {
			*amounts = kube.RawAmounts{}
		}
		(*amounts)[v.resource] = formatAmount(&v.amount)
	}
	encoded, _ := json.Marshal(entries) // Strings always encode.
	return string(encoded)
}

// annotatedDefaults returns the values that the annotation lists and that the spec still has.
func annotatedDefaults(meta *metav1.ObjectMeta, spec *corev1.PodSpec) []value {
	return presentIn(spec, parseAnnotation(meta.Annotations[v1alpha1.DefaultedAnnotation]))
}

// setAnnotation writes the annotation, unless it would take the annotations over their size limit.
func setAnnotation(meta *metav1.ObjectMeta, values []value) {
	metav1.SetMetaDataAnnotation(meta, v1alpha1.DefaultedAnnotation, formatAnnotation(values))
	if len(values) == 0 || apivalidation.ValidateAnnotationsSize(meta.Annotations) != nil {
		delete(meta.Annotations, v1alpha1.DefaultedAnnotation)
	}
}

// addDefaults writes values into a spec, and adds them to its annotation.
func addDefaults(meta *metav1.ObjectMeta, spec *corev1.PodSpec, values []value) {
	if len(values) == 0 {
		return
	}
	earlier := annotatedDefaults(meta, spec)
	setValues(spec, values)
	setAnnotation(meta, append(earlier, values...))
}
