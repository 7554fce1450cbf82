package resources

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// receipt is one entry of the defaulted annotation: what one policy gave one container.
type receipt struct {
	Container string  `json:"container"`
	Policy    string  `json:"policy"`
	Requests  amounts `json:"requests,omitempty"`
	Limits    amounts `json:"limits,omitempty"`
}

// amounts holds text, because anyone can write the annotation and parsing a quantity can take for ever.
type amounts map[corev1.ResourceName]string

func (r *receipt) amounts(s side) *amounts {
	if s == limit {
		return &r.Limits
	}
	return &r.Requests
}

// parseReceipts reads the values in the annotation's text. Damaged text lists nothing.
func parseReceipts(encoded string) []value {
	var receipts []receipt
	if json.Unmarshal([]byte(encoded), &receipts) != nil {
		return nil
	}
	var values []value
	for _, r := range receipts {
		for _, name := range defaultable {
			for _, side := range sides {
				if listed, err := v1alpha1.Quantity((*r.amounts(side))[name]).Parse(); err == nil {
					values = append(values, value{policy: r.Policy, container: r.Container, resource: name, side: side, amount: listed})
				}
			}
		}
	}
	return values
}

func encodeReceipts(values []value) string {
	var receipts []receipt
	for _, v := range values {
		i := slices.IndexFunc(receipts, func(r receipt) bool { return r.Container == v.container && r.Policy == v.policy })
		if i < 0 {
			i, receipts = len(receipts), append(receipts, receipt{Container: v.container, Policy: v.policy})
		}
		list := receipts[i].amounts(v.side)
		if *list == nil {
			*list = amounts{}
		}
		(*list)[v.resource] = text(&v.amount)
	}
	encoded, _ := json.Marshal(receipts) // Strings always encode.
	return string(encoded)
}

// defaulted returns the values that the annotation lists and that the spec still has.
func defaulted(meta *metav1.ObjectMeta, spec *corev1.PodSpec) []value {
	return presentIn(spec, parseReceipts(meta.Annotations[v1alpha1.DefaultedAnnotation]))
}

// presentIn returns those of the values that the spec has, with the same amount.
func presentIn(spec *corev1.PodSpec, values []value) []value {
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool {
		held := v.amountIn(spec)
		return held == nil || compare(held, &v.amount) != 0
	})
}

// setDefaulted writes the annotation. It is left out if it would take the annotations over their size limit.
func setDefaulted(meta *metav1.ObjectMeta, values []value) {
	metav1.SetMetaDataAnnotation(meta, v1alpha1.DefaultedAnnotation, encodeReceipts(values))
	if len(values) == 0 || apivalidation.ValidateAnnotationsSize(meta.Annotations) != nil {
		delete(meta.Annotations, v1alpha1.DefaultedAnnotation)
	}
}

// fill writes values into a spec, and adds them to its annotation.
func fill(meta *metav1.ObjectMeta, spec *corev1.PodSpec, values []value) {
	if len(values) == 0 {
		return
	}
	earlier := defaulted(meta, spec)
	write(spec, values)
	setDefaulted(meta, append(earlier, values...))
}
