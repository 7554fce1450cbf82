package plan

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/internal/action"
)

// templateEdit writes defaults into a pod template, and lists them in its annotation.
type templateEdit struct {
	values         []value
	skipAnnotation bool
}

var _ action.ManifestAwareEdit = templateEdit{}

// Apply implements action.TemplateEdit.
func (e templateEdit) Apply(template *corev1.PodTemplateSpec) {
	if e.skipAnnotation {
		setValues(&template.Spec, e.values)
		return
	}
	addDefaults(&template.ObjectMeta, &template.Spec, e.values)
}

// ForManifest implements action.ManifestAwareEdit. It leaves the annotation out if the next kubectl apply would remove
// it, because that removal would start a rollout.
func (e templateEdit) ForManifest(lastApplied string) action.TemplateEdit {
	e.skipAnnotation = clearsAnnotations(lastApplied)
	return e
}

// clearsAnnotations tells whether a manifest's pod template has nothing after "annotations:".
// kubectl takes that to mean that all annotations should be removed.
func clearsAnnotations(lastApplied string) bool {
	var manifest map[string]any
	if json.Unmarshal([]byte(lastApplied), &manifest) != nil {
		return false
	}
	for _, path := range [][]string{
		{"spec", "template", "metadata", "annotations"},
		{"spec", "jobTemplate", "spec", "template", "metadata", "annotations"},
	} {
		if annotations, found, _ := unstructured.NestedFieldNoCopy(manifest, path...); found && annotations == nil {
			return true
		}
	}
	return false
}
