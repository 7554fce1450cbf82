package workload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

// An ImageWatch starts a rollout by patching the template, as does a ResourceDefaultPolicy under writeTo: Template.
// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets;daemonsets,verbs=patch
// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=patch
// +kubebuilder:rbac:groups=argoproj.io,resources=rollouts,verbs=patch

// PatchTemplate applies edit to the workload's whole, live template in one patch, and returns the workload
// as written. It fails with a Conflict if the spec has changed since w was read. edit may run more than once.
func (r *Reader) PatchTemplate(ctx context.Context, w *Workload, edit func(*corev1.PodTemplateSpec)) (*Workload, error) {
	if why := w.Unwritable(); why != "" {
		return nil, fmt.Errorf("writing the template of %s: %s", w.Ref, why)
	}
	var outdated bool
	var live *unstructured.Unstructured
	// The workload's controller writes its status often, and that alone is no reason to decide again.
	err := retry.OnError(retry.DefaultRetry, func(err error) bool { return apierrors.IsConflict(err) && !outdated }, func() (err error) {
		live, err = r.getUnchanged(ctx, w)
		if outdated = apierrors.IsConflict(err); err != nil {
			return err
		}
		patch := client.MergeFromWithOptions(live.DeepCopy(), client.MergeFromWithOptimisticLock{})
		if err := EditTemplate(live, edit); err != nil {
			return err
		}
		if err := r.cluster.Client.Patch(ctx, live, patch, client.FieldOwner(kube.FieldManager)); err != nil {
			return err
		}
		return r.sources[w.GroupKind()].assume(live)
	})
	if err == nil {
		err = r.disownPodSpec(ctx, w, live)
	}
	if err != nil {
		return nil, fmt.Errorf("writing the template of %s: %w", w.Ref, err)
	}
	return r.Get(ctx, w.Ref)
}

func (r *Reader) getLive(ctx context.Context, w *Workload) (*unstructured.Unstructured, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(w.Object.GetObjectKind().GroupVersionKind())
	return live, r.cluster.Client.Get(ctx, client.ObjectKeyFromObject(w.Object), live)
}

// getUnchanged is getLive that fails with a Conflict if the spec has changed since w was read.
func (r *Reader) getUnchanged(ctx context.Context, w *Workload) (*unstructured.Unstructured, error) {
	live, err := r.getLive(ctx, w)
	if err == nil && (live.GetUID() != w.Object.GetUID() || live.GetGeneration() != w.Object.GetGeneration()) {
		err = apierrors.NewConflict(schema.GroupResource{Group: w.Group, Resource: w.Kind}, w.Name, errors.New("its spec has changed"))
	}
	return live, err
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
	path := templatePaths[refOf(object).GroupKind()]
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
	stored, _, err := unstructured.NestedMap(object.Object, templatePaths[refOf(object).GroupKind()]...)
	if err != nil {
		return nil, err
	}
	template := &corev1.PodTemplateSpec{}
	return template, runtime.DefaultUnstructuredConverter.FromUnstructured(stored, template)
}

func convert(from, to client.Object) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}
