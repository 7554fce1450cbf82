package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

// pair is a request and a limit, indexed by valueKind. Nil means unset, which is not the same as zero.
type pair [2]*resource.Quantity

func pairOf(r corev1.ResourceRequirements, name corev1.ResourceName) pair {
	return pair{lookup(r.Requests, name), lookup(r.Limits, name)}
}

func (p pair) requestAboveLimit() bool {
	return p[request] != nil && p[limit] != nil && compareAmounts(p[request], p[limit]) > 0
}

// containerResource is one container's request and limit for one resource.
type containerResource struct {
	name string
	// runsToCompletion is true for an init container that is not a sidecar. It ends before the next container starts.
	runsToCompletion bool
	pair
}

// podResource is the requests and limits of a pod's containers for one resource, in the order in which they start.
// Kubernetes validates each resource on its own, so the defaults for each are chosen on their own.
type podResource []containerResource

func podResourceOf(spec *corev1.PodSpec, name corev1.ResourceName) podResource {
	var pod podResource
	for i, c := range workload.Containers(spec) {
		pod = append(pod, containerResource{name: c.Name, runsToCompletion: i < len(spec.InitContainers) && !isSidecar(c), pair: pairOf(c.Resources, name)})
	}
	return pod
}

// isSidecar tells whether an init container keeps running.
func isSidecar(c *corev1.Container) bool {
	return c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// count returns how many requests and limits are set.
func (pod podResource) count() (n int) {
	for _, c := range pod {
		for _, amount := range c.pair {
			if amount != nil {
				n++
			}
		}
	}
	return n
}

// with returns a copy in which container i has the given values too.
func (pod podResource) with(i int, values pair) podResource {
	if values == (pair{}) {
		return pod
	}
	out := slices.Clone(pod)
	for _, kind := range valueKinds {
		if values[kind] != nil {
			out[i].pair[kind] = values[kind]
		}
	}
	return out
}

// withAPIDefaults returns a copy with the values that the API server adds. It copies a limit into a missing
// request, and then fills what is still unset with a LimitRange's defaults.
func (pod podResource) withAPIDefaults(rangeDefaults pair) podResource {
	out := slices.Clone(pod)
	for i := range out {
		c := &out[i]
		if c.pair[request] == nil {
			c.pair[request] = c.pair[limit]
		}
		for _, kind := range valueKinds {
			if c.pair[kind] == nil {
				c.pair[kind] = rangeDefaults[kind]
			}
		}
	}
	return out
}

// effective returns the pod's effective request or limit: the highest sum over containers that run at the same time.
// It is nil if no container sets one.
func (pod podResource) effective(kind valueKind) *resource.Quantity {
	var highest *resource.Quantity
	var running resource.Quantity
	for _, c := range pod {
		if c.pair[kind] == nil {
			continue
		}
		sum := running.DeepCopy()
		sum.Add(*c.pair[kind])
		if !c.runsToCompletion {
			running = sum
		}
		if highest == nil || compareAmounts(&sum, highest) > 0 {
			highest = &sum
		}
	}
	return highest
}
