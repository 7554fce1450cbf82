package image

import (
	"encoding/json"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// restartedAt is the annotation that `kubectl rollout restart` writes.
const restartedAt = "kubectl.kubernetes.io/restartedAt"

// noteEdit tells whether someone has changed the template's settings since a rollout wrote it. That change, or one to
// the requests and limits, may be what breaks the pods, so a failure then blocks the image for no other workload.
// A restart, or an apply that removes Shipkeeper's annotations, changes nothing.
func (d *decision) noteEdit(r *v1alpha1.ImageRollout) bool {
	if d.workload.TemplateHash == r.Template {
		return false
	}
	settings, resources := d.templateHashes()
	r.Edited = r.Edited || settings != r.Settings
	r.WasHealthy = r.WasHealthy && settings == r.Settings && resources == r.Resources
	return settings != r.Settings
}

// templateHashes returns a rollout's Settings and Resources for the current template.
func (d *decision) templateHashes() (settings, resources string) {
	template := d.workload.Template
	kept := corev1.PodTemplateSpec{}
	kept.Name, kept.Labels, kept.Annotations = d.workload.SettingsHash, map[string]string{}, map[string]string{}
	maps.Copy(kept.Labels, template.Labels)
	maps.DeleteFunc(kept.Labels, func(key, _ string) bool { return isPinLabel(key) })
	maps.Copy(kept.Annotations, template.Annotations)
	maps.DeleteFunc(kept.Annotations, func(key, _ string) bool {
		return strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") || key == d.restartAnnotation || key == restartedAt
	})
	p, _ := parsePins(&template.ObjectMeta) // No decision is made on a damaged pin.
	var requirements []corev1.ResourceRequirements
	for _, container := range workload.Containers(&template.Spec) {
		written, _ := p.of(container.Name, container.Image)
		kept.Spec.Containers = append(kept.Spec.Containers, corev1.Container{Image: written})
		requirements = append(requirements, container.Resources)
	}
	encoded, _ := json.Marshal(requirements) // They have been decoded.
	return kube.HashTemplate(&kept), kube.Hash(encoded)
}
