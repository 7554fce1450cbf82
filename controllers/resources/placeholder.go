package resources

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

// isPlaceholder tells whether Istio's injector is yet to fill a container in. It lays whatever the placeholder has over
// the mesh's own values, so a default there would replace a value that is set.
func isPlaceholder(c *corev1.Container) bool {
	return c.Image == workload.IstioPlaceholder
}

// notePlaceholders names the placeholders among the containers that a policy decides.
func notePlaceholders(v *verdict, spec *corev1.PodSpec, decided []string) {
	for _, c := range workload.Containers(spec) {
		if isPlaceholder(c) && slices.Contains(decided, c.Name) {
			v.note(fmt.Sprintf("Container %s has image: auto, so it is left alone until Istio has injected it into a pod", c.Name))
		}
	}
}
