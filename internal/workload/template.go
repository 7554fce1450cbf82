package workload

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

// templatePaths holds the kinds whose template may be written.
var templatePaths = map[schema.GroupKind][]string{
	Deployment:  {"spec", "template"},
	StatefulSet: {"spec", "template"},
	DaemonSet:   {"spec", "template"},
	Rollout:     {"spec", "template"},
	CronJob:     {"spec", "jobTemplate", "spec", "template"},
}

// HasWritableTemplate tells whether Shipkeeper writes the templates of a kind.
func HasWritableTemplate(kind schema.GroupKind) bool {
	return templatePaths[kind] != nil
}

// TemplatePath returns where the template is in an object of a kind whose template may be written.
func TemplatePath(kind schema.GroupKind) []string {
	return templatePaths[kind]
}

// EditTemplate changes a workload's template in memory. It carries over only what edit changed, so fields that
// this client does not know stay.
func EditTemplate(object *unstructured.Unstructured, edit func(*corev1.PodTemplateSpec)) error {
	template, err := TemplateOf(object)
	if err != nil {
		return err
	}
	before, err := runtime.DefaultUnstructuredConverter.ToUnstructured(template)
	if err != nil {
		return err
	}
	edit(template)
	after, err := runtime.DefaultUnstructuredConverter.ToUnstructured(template)
	if err != nil {
		return err
	}
	change, err := strategicpatch.CreateTwoWayMergeMapPatch(before, after, template)
	if err != nil {
		return err
	}
	path := templatePaths[kube.RefOf(object).GroupKind()]
	stored, _, err := unstructured.NestedMap(object.Object, path...)
	if err != nil {
		return err
	}
	merged, err := strategicpatch.StrategicMergeMapPatch(stored, change, template)
	if err != nil {
		return err
	}
	return unstructured.SetNestedMap(object.Object, merged, path...)
}

// TemplateOf returns the template of a workload of a kind whose template may be written.
func TemplateOf(object *unstructured.Unstructured) (*corev1.PodTemplateSpec, error) {
	stored, _, err := unstructured.NestedMap(object.Object, templatePaths[kube.RefOf(object).GroupKind()]...)
	if err != nil {
		return nil, err
	}
	template := &corev1.PodTemplateSpec{}
	return template, runtime.DefaultUnstructuredConverter.FromUnstructured(stored, template)
}
