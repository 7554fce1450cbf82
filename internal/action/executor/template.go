package executor

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/internal/action"
)

func (e *Executor) patchTemplate(ctx context.Context, patch action.PatchTemplate) (action.Result, error) {
	switch written, err := e.Workloads.PatchTemplate(ctx, patch.Workload, patch.Edit.Apply); {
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

// isRefusal tells whether a write is known not to have been made. After any other error, such as a timeout, it may have been.
func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsInternalError(err) && strings.Contains(err.Error(), "failed calling webhook")
}
