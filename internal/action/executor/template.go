package executor

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

func (e *Executor) patchTemplate(ctx context.Context, patch action.PatchTemplate) (action.Result, error) {
	switch written, err := e.writeTemplate(ctx, patch); {
	case isRefusal(err):
		return action.Result{Status: action.Refused, Refusal: &action.Refusal{Err: err}}, nil
	case err != nil:
		return action.Result{}, err
	case written.TemplateHash == patch.Workload.TemplateHash:
		return action.Result{Status: action.NoEffect, Workload: written}, nil
	default:
		return action.Result{Status: action.Done, Workload: written}, nil
	}
}

// writeTemplate reads the last applied manifest if the edit depends on it, and then sends the patch.
func (e *Executor) writeTemplate(ctx context.Context, patch action.PatchTemplate) (*workload.Workload, error) {
	w, edit := patch.Workload, patch.Edit
	if aware, ok := edit.(action.ManifestAwareEdit); ok {
		live := &metav1.PartialObjectMetadata{}
		live.SetGroupVersionKind(w.Object.GetObjectKind().GroupVersionKind())
		if err := e.Cluster.Client.Get(ctx, client.ObjectKeyFromObject(w.Object), live); err != nil {
			return nil, fmt.Errorf("reading %s: %w", w.Ref, err)
		}
		edit = aware.ForManifest(live.Annotations[corev1.LastAppliedConfigAnnotation])
	}
	return e.Workloads.PatchTemplate(ctx, w, edit.Apply, patch.ChangeCause)
}

// isRefusal tells whether a write is known not to have been made. After any other error, such as a timeout, it may have been.
func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsInternalError(err) && strings.Contains(err.Error(), "failed calling webhook")
}
