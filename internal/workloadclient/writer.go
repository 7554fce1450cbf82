package workloadclient

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Writer changes workloads. Only the executor uses it.
type Writer struct{ reader *Reader }

// NewWriter returns a Writer whose changes the reader shows at once.
func NewWriter(reader *Reader) Writer { return Writer{reader: reader} }

// An ImageWatch has Argo skip a Rollout's steps on the way back from a bad image.
// +kubebuilder:rbac:groups=argoproj.io,resources=rollouts/status,verbs=patch

// PromoteFully has Argo skip a Rollout's remaining steps, as `kubectl argo rollouts promote --full` does.
// It fails with a Conflict if the Rollout has changed since w was read.
func (r Writer) PromoteFully(ctx context.Context, w *workload.Workload) error {
	rollout, ok := w.Object.DeepCopyObject().(*unstructured.Unstructured)
	if !ok {
		return errors.New("only an Argo Rollout has steps to skip")
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"status":{"promoteFull":true}}`, rollout.GetResourceVersion())
	if err := r.reader.cluster.Client.Status().Patch(ctx, rollout, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return fmt.Errorf("skipping the steps of %s: %w", w.Ref, err)
	}
	r.reader.cluster.Rollouts.Assume(rollout)
	return nil
}
