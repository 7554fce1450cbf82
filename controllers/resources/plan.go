package resources

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

// value is one request or limit that a policy has for a container.
type value struct {
	policy    string
	container string
	resource  corev1.ResourceName
	side      side
	amount    resource.Quantity
	// copied marks a request that no rule gives: Kubernetes copies it from a default limit.
	copied bool
}

// sameSpot tells whether two values are for the same request or limit of the same container.
func (v value) sameSpot(other value) bool {
	return v.container == other.container && v.resource == other.resource && v.side == other.side
}

// omission is a default that a container lacks and does not get.
type omission struct {
	value
	cause string
}

// plan is what the policies do to one pod or pod template.
type plan struct {
	fills   []value
	leftOut []omission
}

// of returns one policy's part of the plan.
func (p plan) of(policy string) plan {
	return plan{
		fills:   givenBy(policy, p.fills),
		leftOut: slices.DeleteFunc(slices.Clone(p.leftOut), func(o omission) bool { return o.policy != policy }),
	}
}

func givenBy(policy string, values []value) []value {
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool { return v.policy != policy })
}

// grant is the defaults that the winning policy has for one container.
type grant struct {
	policy string
	values corev1.ResourceRequirements
}

// planner decides which defaults a pod gets. Admission, the controller and Preview all ask it.
type planner struct {
	// grants holds the defaults by container name.
	grants map[string]grant
	// ranges are the LimitRanges of the pod's namespace.
	ranges []*corev1.LimitRange
	// autoscaler is nil unless a VerticalPodAutoscaler sets the pod's requests.
	autoscaler *autoscaler
	// yields is true for a pod, where a LimitRange's defaults come first, and false for a template.
	yields bool
}

// plan returns the defaults that the spec lacks, split into those that it can have and those that it cannot.
func (p planner) plan(spec *corev1.PodSpec) plan {
	var result plan
	if hasPodLevelResources(spec) {
		return result
	}
	for _, name := range defaultable {
		before := demandOf(spec, name)
		f := fitting{bounds: boundsOf(p.ranges, name), yields: p.yields}
		for _, s := range before {
			f.wanted = append(f.wanted, pairOf(p.grants[s.container].values, name))
			f.noLimit = append(f.noLimit, p.autoscaler.objectsToLimit(spec, s.container, name))
		}
		after := f.fit(before)
		for i, s := range after {
			base := value{policy: p.grants[s.container].policy, container: s.container, resource: name}
			result.fills = append(result.fills, gained(base, before[i].pair, s.pair)...)
			for _, side := range sides {
				if amount := f.lacks(after, i)[side]; amount != nil {
					base.side, base.amount = side, amount.DeepCopy()
					result.leftOut = append(result.leftOut, omission{base, f.whyNot(after, i, side)})
				}
			}
		}
	}
	return result
}

// gained lists the values that a container has after fitting and had not before.
func gained(base value, before, after pair) []value {
	var values []value
	for _, side := range sides {
		v, amount := base, after[side]
		if amount == nil && before[limit] == nil {
			v.copied, amount = true, after[limit]
		}
		if before[side] == nil && amount != nil {
			v.side, v.amount = side, amount.DeepCopy()
			values = append(values, v)
		}
	}
	return values
}

// refused reports whether the API server may refuse the spec over one resource.
func (p planner) refused(spec *corev1.PodSpec, name corev1.ResourceName) bool {
	return len(boundsOf(p.ranges, name).breaches(demandOf(spec, name))) > 0
}

// addedRequests is by how much the fills raise what the scheduler reserves for one pod.
func (p planner) addedRequests(spec *corev1.PodSpec, fills []value) corev1.ResourceList {
	filled := spec.DeepCopy()
	write(filled, fills)
	added := corev1.ResourceList{}
	for _, name := range defaultable {
		defaults := boundsOf(p.ranges, name).defaults[0].pair
		after := demandOf(filled, name).settled(defaults).peak(request)
		if after == nil {
			continue
		}
		if before := demandOf(spec, name).settled(defaults).peak(request); before != nil {
			after.Sub(*before)
		}
		if !after.IsZero() {
			added[name] = *after
		}
	}
	return added
}

func hasPodLevelResources(spec *corev1.PodSpec) bool {
	return spec.Resources != nil && len(spec.Resources.Requests)+len(spec.Resources.Limits) > 0
}

// write sets the values that the spec does not have yet.
func write(spec *corev1.PodSpec, values []value) {
	for _, v := range values {
		list := v.listIn(spec)
		if list == nil || lookup(*list, v.resource) != nil {
			continue
		}
		if *list == nil {
			*list = corev1.ResourceList{}
		}
		(*list)[v.resource] = v.amount.DeepCopy()
	}
}

// amountIn returns what the spec has in the value's place, or nil.
func (v value) amountIn(spec *corev1.PodSpec) *resource.Quantity {
	if list := v.listIn(spec); list != nil {
		return lookup(*list, v.resource)
	}
	return nil
}

// listIn returns the list in which the value belongs, or nil if the spec has no such container.
func (v value) listIn(spec *corev1.PodSpec) *corev1.ResourceList {
	for _, c := range workload.Containers(spec) {
		if c.Name == v.container {
			return v.side.of(&c.Resources)
		}
	}
	return nil
}
