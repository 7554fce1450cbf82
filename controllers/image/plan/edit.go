package plan

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// templateEdit is one patch to a template.
type templateEdit struct {
	changes []v1alpha1.ImageChange
	writeTo v1alpha1.WriteTo
	// annotation is the restart annotation, and stamp is its new value.
	annotation, stamp string
	isRollback        bool
	changeCause       string
}

// Apply implements action.TemplateEdit. It leaves a template with damaged pins unchanged.
func (e *templateEdit) Apply(template *corev1.PodTemplateSpec) {
	p, err := parsePins(&template.ObjectMeta)
	if err != nil {
		return
	}
	inUse, rewritten := map[string]bool{}, map[string]rewrite{}
	for _, container := range workload.Containers(&template.Spec) {
		written, _ := p.of(container.Name, container.Image)
		inUse[written] = true
		if i := slices.IndexFunc(e.changes, func(c v1alpha1.ImageChange) bool { return c.Image == written }); i >= 0 {
			container.Image = written
			delete(p.byImage, written)
			setPinLabels(&template.ObjectMeta, e.changes[i])
			switch build := e.changes[i].To; {
			case build == "" || e.changes[i].ToLabels == v1alpha1.PinLabelsOnly:
			case e.writeTo == v1alpha1.WriteToTemplate:
				container.Image = build
			default:
				p.byImage[written] = build
			}
		}
		if container.Image != written {
			rewritten[container.Name] = rewrite{From: written, To: container.Image}
		}
	}
	if len(p.byImage) > maxSparePins {
		maps.DeleteFunc(p.byImage, func(written, _ string) bool { return !inUse[written] })
	}
	dropSparePinLabels(template.Labels, inUse)
	annotate(template, v1alpha1.ImagesAnnotation, encode(p.byImage))
	annotate(template, v1alpha1.RewrittenAnnotation, encode(rewritten))
	annotate(template, e.annotation, e.stamp)
}

func encode[V string | rewrite](entries map[string]V) string {
	if len(entries) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(entries) // Strings always encode.
	return string(encoded)
}

func annotate(template *corev1.PodTemplateSpec, key, value string) {
	if value == "" {
		delete(template.Annotations, key)
		return
	}
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, key, value)
}
