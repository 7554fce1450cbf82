package plan

import (
	"encoding/json"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// restartedAtAnnotation is the annotation that `kubectl rollout restart` writes.
const restartedAtAnnotation = "kubectl.kubernetes.io/restartedAt"

// noticeTemplateChange tells whether someone has changed the template's settings since the rollout wrote it. Such a change,
// or one to the requests and limits, may be what breaks the pods, so a failure then blocks the image for no other workload.
// A restart does not count, nor does an apply that removes Shipkeeper's annotations.
func (r *rollout) noticeTemplateChange() bool {
	if r.workload.TemplateHash == r.Template {
		return false
	}
	settings, resources := templateHashes(r.workload, r.rules.restartAnnotation)
	r.Edited = r.Edited || settings != r.Settings
	r.WasHealthy = r.WasHealthy && settings == r.Settings && resources == r.Resources
	return settings != r.Settings
}

// templateHashes returns a rollout's Settings and Resources for the workload's template.
func templateHashes(w *workload.Workload, restartAnnotation string) (settings, resources string) {
	template := w.Template
	kept := corev1.PodTemplateSpec{}
	kept.Name, kept.Labels, kept.Annotations = w.SettingsHash, map[string]string{}, map[string]string{}
	maps.Copy(kept.Labels, template.Labels)
	maps.DeleteFunc(kept.Labels, func(key, _ string) bool { return isPinLabel(key) })
	maps.Copy(kept.Annotations, template.Annotations)
	maps.DeleteFunc(kept.Annotations, func(key, _ string) bool {
		return strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") || key == restartAnnotation || key == restartedAtAnnotation
	})
	p, _ := parsePins(&template.ObjectMeta) // No plan is made for a damaged pin.
	var requirements []corev1.ResourceRequirements
	for _, container := range workload.Containers(&template.Spec) {
		written, _ := p.of(container.Name, container.Image)
		kept.Spec.Containers = append(kept.Spec.Containers, corev1.Container{Image: written})
		requirements = append(requirements, container.Resources)
	}
	encoded, _ := json.Marshal(requirements) // They have been decoded.
	return kube.HashTemplate(&kept), kube.Hash(encoded)
}
