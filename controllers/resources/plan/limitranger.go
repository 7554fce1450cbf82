package plan

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// PredictPod returns the spec that a pod made from the template will have after LimitRanger and Admit.
// Status makes the same prediction when it says what a workload's new pods get.
func PredictPod(template *corev1.PodSpec, in DefaultsInput) *corev1.PodSpec {
	spec, chosen := newDefaulter(in, template, v1alpha1.WriteToPods, nil).chooseForNewPod(template)
	setValues(spec, chosen.added)
	return spec
}

// chooseForNewPod returns a template's spec as the webhook will see it in a pod, and the defaults for that pod.
func (d defaulter) chooseForNewPod(template *corev1.PodSpec) (*corev1.PodSpec, choice) {
	spec := template.DeepCopy()
	var fromLimitRanger []value
	for _, name := range resourceNames {
		own := podResourceOf(spec, name).withAPIDefaults(pair{})
		for i, c := range own.withAPIDefaults(constraintsOf(d.limitRanges, name).defaults[0].pair) {
			for _, kind := range valueKinds {
				if c.pair[kind] == nil {
					continue
				}
				v := value{container: c.name, resource: name, kind: kind, amount: *c.pair[kind]}
				setValues(spec, []value{v})
				if own[i].pair[kind] == nil {
					fromLimitRanger = append(fromLimitRanger, v)
				}
			}
		}
	}
	return spec, d.chooseAfterLimitRanger(spec, fromLimitRanger)
}

// chooseAfterLimitRanger is choose, with an omission for each default whose field LimitRanger has set to another amount.
func (d defaulter) chooseAfterLimitRanger(spec *corev1.PodSpec, fromLimitRanger []value) choice {
	chosen := d.choose(spec)
	for _, c := range workload.Containers(spec) {
		defaults := d.byContainer[c.Name]
		for _, name := range resourceNames {
			for _, kind := range valueKinds {
				v := value{policy: defaults.policy, container: c.Name, resource: name, kind: kind}
				wanted, actual := pairOf(defaults.values, name)[kind], pairOf(c.Resources, name)[kind]
				if wanted == nil || actual == nil || compareAmounts(wanted, actual) == 0 || !slices.ContainsFunc(fromLimitRanger, v.sameField) {
					continue
				}
				v.amount = wanted.DeepCopy()
				chosen.leftOut = append(chosen.leftOut, omission{v, fmt.Sprintf("a LimitRange sets %s first", formatAmount(actual))})
			}
		}
	}
	return chosen
}

// setByLimitRanger returns the fields, without amounts, that LimitRanger set in a pod.
func setByLimitRanger(pod *corev1.Pod) (fields []value) {
	for _, field := range kube.SetByLimitRanger(pod) {
		v := value{container: field.Container, resource: field.Resource, kind: request}
		if field.Limit {
			v.kind = limit
		}
		fields = append(fields, v)
	}
	return fields
}
