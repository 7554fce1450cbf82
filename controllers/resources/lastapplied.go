package resources

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

// keepsAnnotations tells whether an annotation on the workload's template would outlast kubectl's next apply.
// If not, writing one would make that apply start a rollout. The caches drop the manifest, so this reads live.
func (c *controller) keepsAnnotations(ctx context.Context, w *workload.Workload) (bool, error) {
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(w.Object.GetObjectKind().GroupVersionKind())
	if err := c.env.Cluster.Client.Get(ctx, client.ObjectKeyFromObject(w.Object), live); err != nil {
		return false, fmt.Errorf("reading %s: %w", w.Ref, err)
	}
	return !clearsAnnotations(live.Annotations[corev1.LastAppliedConfigAnnotation]), nil
}

// clearsAnnotations tells whether a manifest's pod template has nothing after "annotations:", which kubectl takes to mean "remove all".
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
