package workloadclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// An ImageWatch starts a rollout by patching the template, as does a ResourceDefaultPolicy under writeTo: Template.
// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets;daemonsets,verbs=patch
// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=patch
// +kubebuilder:rbac:groups=argoproj.io,resources=rollouts,verbs=patch

// PatchTemplate applies edit to the workload's whole, live template in one patch, and returns the workload
// as written. It fails with a Conflict if the spec has changed since w was read. edit may run more than once.
func (r Writer) PatchTemplate(ctx context.Context, w *workload.Workload, edit func(*corev1.PodTemplateSpec), changeCause string) (*workload.Workload, error) {
	if why := w.Unwritable(); why != "" {
		return nil, fmt.Errorf("writing the template of %s: %s", w.Ref, why)
	}
	var outdated bool
	var live *unstructured.Unstructured
	// The workload's controller writes its status often. A Conflict that comes only from that is retried here, without a new
	// plan.
	err := retry.OnError(retry.DefaultRetry, func(err error) bool { return apierrors.IsConflict(err) && !outdated }, func() (err error) {
		live, err = r.getUnchanged(ctx, w)
		if outdated = apierrors.IsConflict(err); err != nil {
			return err
		}
		patch := client.MergeFromWithOptions(live.DeepCopy(), client.MergeFromWithOptimisticLock{})
		if err := workload.EditTemplate(live, edit); err != nil {
			return err
		}
		setChangeCause(live, changeCause)
		if err := r.reader.cluster.Client.Patch(ctx, live, patch, client.FieldOwner(kube.FieldManager)); err != nil {
			return err
		}
		return r.reader.sources[w.GroupKind()].assume(live)
	})
	if err == nil {
		err = r.disownPodSpec(ctx, w, live)
	}
	if err != nil {
		return nil, fmt.Errorf("writing the template of %s: %w", w.Ref, err)
	}
	return r.reader.Get(ctx, w.Ref)
}

// setChangeCause leaves an annotation that is not the operator's, because it may come from a manifest that would then differ.
func setChangeCause(live *unstructured.Unstructured, cause string) {
	const key, prefix = "kubernetes.io/change-cause", "Shipkeeper "
	if current, found := live.GetAnnotations()[key]; cause != "" && (!found || strings.HasPrefix(current, prefix)) {
		live.SetAnnotations(labels.Merge(live.GetAnnotations(), labels.Set{key: prefix + cause}))
	}
}

func (r Writer) getLive(ctx context.Context, w *workload.Workload) (*unstructured.Unstructured, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(w.Object.GetObjectKind().GroupVersionKind())
	return live, r.reader.cluster.Client.Get(ctx, client.ObjectKeyFromObject(w.Object), live)
}

// getUnchanged is getLive that fails with a Conflict if the spec has changed since w was read.
func (r Writer) getUnchanged(ctx context.Context, w *workload.Workload) (*unstructured.Unstructured, error) {
	live, err := r.getLive(ctx, w)
	if err == nil && (live.GetUID() != w.Object.GetUID() || live.GetGeneration() != w.Object.GetGeneration()) {
		err = apierrors.NewConflict(schema.GroupResource{Group: w.Group, Resource: w.Kind}, w.Name, errors.New("its spec has changed"))
	}
	return live, err
}

func convert(from, to client.Object) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}
