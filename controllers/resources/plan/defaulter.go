package plan

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// defaulter chooses the defaults for one pod or pod template. Admission, template patches and Preview all use it.
type defaulter struct {
	// byContainer holds the defaults by container name.
	byContainer map[string]containerDefaults
	limitRanges []*corev1.LimitRange
	// autoscaler is nil unless a VerticalPodAutoscaler sets the pod's requests.
	autoscaler *Autoscaler
	// limitRangesFirst is true for a pod, which gets a LimitRange's defaults before any webhook runs. It is false for a template.
	limitRangesFirst bool
}

// containerDefaults is what the winning policy has for one container.
type containerDefaults struct {
	policy string
	// values has the measured defaults where there are any, and otherwise those in fixed.
	values, fixed corev1.ResourceRequirements
	// usedMemory is the use that was seen above a default limit, in bytes, or 0.
	usedMemory int64
}

// newDefaulter takes each container's defaults from the policy that wins it, if that policy is enforced and has the given
// writeTo. assumeEnforced may be nil. It counts as enforced, so that its status can say what it would do.
func newDefaulter(in DefaultsInput, spec *corev1.PodSpec, to v1alpha1.WriteTo, assumeEnforced *Policy) defaulter {
	d := defaulter{
		byContainer: map[string]containerDefaults{}, limitRanges: in.LimitRanges, autoscaler: in.Autoscaler,
		limitRangesFirst: to == v1alpha1.WriteToPods,
	}
	for _, c := range workload.Containers(spec) {
		if isIstioPlaceholder(c) {
			continue
		}
		hasRule := hasRuleFor(c.Name)
		winner := in.Policies.Winner(hasRule)
		if assumeEnforced != nil && hasRule(assumeEnforced) && in.Policies.SupersededBy(assumeEnforced, hasRule) == nil {
			winner = assumeEnforced
		}
		if winner != nil && WriteTo(winner) == to && (winner == assumeEnforced || enforced(winner)) {
			r, _ := winner.Rules.find(c.Name)
			d.byContainer[c.Name] = containerDefaults{
				policy: winner.Key.String(), values: r.defaultsFor(in, c.Name), fixed: r.defaults, usedMemory: storedMemoryUse(in.Usage, c.Name),
			}
		}
	}
	return d
}

// isIstioPlaceholder tells whether Istio's injector has yet to fill in a container. The injector lets the placeholder's
// values override those of the mesh, so a default there would replace a value that is set.
func isIstioPlaceholder(c *corev1.Container) bool {
	return c.Image == workload.IstioPlaceholder
}

func hasPodLevelResources(spec *corev1.PodSpec) bool {
	return spec.Resources != nil && len(spec.Resources.Requests)+len(spec.Resources.Limits) > 0
}

// choice splits the defaults that a spec lacks into those that it gets and those that it cannot have.
type choice struct {
	added   []value
	leftOut []omission
}

// omission is a default that a container lacks and does not get.
type omission struct {
	value
	cause string
}

// of returns one policy's part of the choice.
func (c choice) of(p *Policy) choice {
	key := p.Key.String()
	return choice{added: givenBy(p, c.added), leftOut: filter.Keep(c.leftOut, func(o omission) bool { return o.policy == key })}
}

// choose decides about each default that the spec lacks.
func (d defaulter) choose(spec *corev1.PodSpec) choice {
	var chosen choice
	if hasPodLevelResources(spec) {
		return chosen
	}
	for _, name := range resourceNames {
		before := podResourceOf(spec, name)
		f := d.fitter(spec, name, func(c containerDefaults) corev1.ResourceRequirements { return c.values })
		after := f.fit(before)
		if len(f.constraints.items) > 0 {
			// A measured value that a LimitRange refuses gives way to the fixed one, which the pod may need to be admitted.
			fixed := d.fitter(spec, name, func(c containerDefaults) corev1.ResourceRequirements { return c.fixed })
			if withFixed := fixed.fit(before); withFixed.count() > after.count() {
				f, after = fixed, withFixed
			}
		}
		for i, c := range after {
			v := value{policy: d.byContainer[c.name].policy, container: c.name, resource: name}
			chosen.added = append(chosen.added, addedValues(v, before[i].pair, c.pair)...)
			for _, kind := range valueKinds {
				if amount := f.missing(after, i)[kind]; amount != nil {
					v.kind, v.amount = kind, amount.DeepCopy()
					chosen.leftOut = append(chosen.leftOut, omission{v, f.whyLeftOut(after, i, kind)})
				}
			}
		}
	}
	return chosen
}

// fitter returns the fitter for one resource, with the defaults that pick takes from each container's.
func (d defaulter) fitter(spec *corev1.PodSpec, name corev1.ResourceName, pick func(containerDefaults) corev1.ResourceRequirements) fitter {
	f := fitter{constraints: constraintsOf(d.limitRanges, name), limitRangesFirst: d.limitRangesFirst}
	for _, c := range workload.Containers(spec) {
		defaults := d.byContainer[c.Name]
		values := pairOf(pick(defaults), name)
		f.defaults = append(f.defaults, values)
		f.whyNoLimit = append(f.whyNoLimit, cmp.Or(d.autoscaler.whyNoLimit(spec, c.Name, name), whyLimitTooLow(defaults.usedMemory, name, values[limit])))
	}
	return f
}

// addedValues lists the values that are in after and not in before. base names their policy, container and resource.
func addedValues(base value, before, after pair) []value {
	var values []value
	for _, kind := range valueKinds {
		amount := after[kind]
		if amount == nil && before[limit] == nil {
			// Kubernetes copies a default limit into a missing request.
			amount = after[limit]
		}
		if before[kind] == nil && amount != nil {
			base.kind, base.amount = kind, amount.DeepCopy()
			values = append(values, base)
		}
	}
	return values
}

// addedRequests returns by how much the values raise what the scheduler reserves for one pod.
func (d defaulter) addedRequests(spec *corev1.PodSpec, values []value) corev1.ResourceList {
	defaulted := spec.DeepCopy()
	setValues(defaulted, values)
	added := corev1.ResourceList{}
	for _, name := range resourceNames {
		rangeDefaults := constraintsOf(d.limitRanges, name).defaults[0].pair
		after := podResourceOf(defaulted, name).withAPIDefaults(rangeDefaults).effective(request)
		if after == nil {
			continue
		}
		if before := podResourceOf(spec, name).withAPIDefaults(rangeDefaults).effective(request); before != nil {
			after.Sub(*before)
		}
		if !after.IsZero() {
			added[name] = *after
		}
	}
	return added
}
