package workloadclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// fieldsPath returns the path to a field of a workload's template, as managedFields spells it.
func fieldsPath(w *workload.Workload, field ...string) []string {
	path := slices.Concat(workload.TemplatePath(w.GroupKind()), field)
	for i := range path {
		path[i] = "f:" + path[i]
	}
	return path
}

// ownFields returns the fields of a managedFields entry if it is the operator's and has the path.
func ownFields(entry metav1.ManagedFieldsEntry, path []string) (fields unstructured.Unstructured, found bool) {
	if entry.Manager == kube.FieldManager && entry.FieldsV1 != nil && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields.Object) == nil {
		_, found, _ = unstructured.NestedFieldNoCopy(fields.Object, path...)
	}
	return fields, found
}

// disownPodSpec gives up the ownership of the images and resources that a patch has just written. They belong to the
// workload's author, whose next server-side apply would otherwise fail with a conflict. The values stay.
func (r Writer) disownPodSpec(ctx context.Context, w *workload.Workload, live *unstructured.Unstructured) error {
	path := fieldsPath(w, "spec")
	// The workload's controller has just begun a rollout, and writes its status in quick succession.
	backoff := wait.Backoff{Steps: 8, Duration: 10 * time.Millisecond, Factor: 2}
	return retry.RetryOnConflict(backoff, func() (err error) {
		if live == nil {
			if live, err = r.getLive(ctx, w); err != nil {
				return err
			}
		}
		next, entries := live.DeepCopy(), live.GetManagedFields()
		patch := client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{})
		live = nil
		owned := false
		for _, entry := range entries {
			if fields, found := ownFields(entry, path); found {
				unstructured.RemoveNestedField(fields.Object, path...)
				remaining, _ := json.Marshal(fields.Object) // It has just been decoded.
				entry.FieldsV1.SetRawBytes(remaining)
				owned = true
			}
		}
		if !owned {
			return nil
		}
		next.SetManagedFields(entries)
		return r.reader.cluster.Client.Patch(ctx, next, patch, client.FieldOwner(kube.FieldManager))
	})
}

// OwnTemplateMetadata makes the operator a second owner of some of a template's annotations and labels, and changes
// no value. A tool that removes the first owner's fields, as Flux does kubectl's, then leaves them in place.
// It fails with a Conflict if the spec has changed since w was read.
func (r Writer) OwnTemplateMetadata(ctx context.Context, w *workload.Workload, annotations, labels map[string]string) error {
	live, err := r.getUnchanged(ctx, w)
	if err != nil {
		return fmt.Errorf("reading who owns the template of %s: %w", w.Ref, err)
	}
	applied, owned := &unstructured.Unstructured{}, true
	applied.SetGroupVersionKind(live.GroupVersionKind())
	applied.SetNamespace(w.Namespace)
	applied.SetName(w.Name)
	applied.SetResourceVersion(live.GetResourceVersion())
	for field, values := range map[string]map[string]string{"annotations": annotations, "labels": labels} {
		for key, value := range values {
			owned = owned && slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
				_, found := ownFields(entry, fieldsPath(w, "metadata", field, key))
				return found
			})
			if err := unstructured.SetNestedField(applied.Object, value, slices.Concat(workload.TemplatePath(w.GroupKind()), []string{"metadata", field, key})...); err != nil {
				return err
			}
		}
	}
	if owned {
		return nil
	}
	if err := r.reader.cluster.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied), client.FieldOwner(kube.FieldManager)); err != nil {
		return fmt.Errorf("becoming an owner of the pins of %s: %w", w.Ref, err)
	}
	return nil
}
