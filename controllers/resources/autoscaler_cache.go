package resources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A default limit that would cap a VerticalPodAutoscaler is left out. Without this permission it is given, and status says so.
// +kubebuilder:rbac:groups=autoscaling.k8s.io,resources=verticalpodautoscalers,verbs=list;watch

// firstListPatience is how long reads wait for the first list. An add-on's broken API must not stop all defaults.
const firstListPatience = 10 * time.Second

// autoscalerCache holds the VerticalPodAutoscalers, which a cluster need not have and the operator need not be allowed to read.
type autoscalerCache struct {
	store *kubeclient.Store[*unstructured.Unstructured]
	// start starts the store, and returns when reads stop waiting for it.
	start func() time.Time
}

func newAutoscalerCache(cluster *kubeclient.Cluster) *autoscalerCache {
	example := &unstructured.Unstructured{}
	example.SetAPIVersion("autoscaling.k8s.io/v1")
	example.SetKind("VerticalPodAutoscaler")
	store := kubeclient.NewStore(cluster, example, func(object *unstructured.Unstructured) {
		delete(object.Object, "status")
		object.SetAnnotations(nil)
		object.SetManagedFields(nil)
	}, kubeclient.Optional)
	return &autoscalerCache{store: store, start: sync.OnceValue(func() time.Time {
		store.Start()
		return time.Now().Add(firstListPatience)
	})}
}

// Start implements kubeclient.Cache.
func (c *autoscalerCache) Start() { c.start() }

// Ready implements kubeclient.Cache. It never fails, as each workload's status tells of a cache that cannot be read.
func (c *autoscalerCache) Ready(ctx context.Context) error {
	ctx, cancel := context.WithDeadline(ctx, c.start())
	defer cancel()
	_ = c.store.Ready(ctx)
	return nil
}

// find returns the autoscaler that sets a workload's requests, or nil. Of several, the oldest does.
func (c *autoscalerCache) find(ctx context.Context, w *workload.Workload, pod *corev1.Pod) (*autoscaler, error) {
	ctx, cancel := context.WithDeadline(ctx, c.start())
	defer cancel()
	objects, err := c.store.List(ctx, w.Namespace)
	if err != nil {
		return nil, err
	}
	var scaling []*autoscaler
	for _, object := range objects {
		// A namespace may have one for each of its workloads, so only those that name a possible target are decoded.
		kind, _, _ := unstructured.NestedString(object.Object, "spec", "targetRef", "kind")
		name, _, _ := unstructured.NestedString(object.Object, "spec", "targetRef", "name")
		if !targets(kind, name, w, pod) {
			continue
		}
		a := &autoscaler{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, a); err != nil {
			return nil, fmt.Errorf("reading VerticalPodAutoscaler %s: %w", object.GetName(), err)
		}
		if a.Spec.UpdatePolicy.UpdateMode != "Off" {
			scaling = append(scaling, a)
		}
	}
	if len(scaling) == 0 {
		return nil, nil
	}
	return slices.MinFunc(scaling, func(a, b *autoscaler) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}), nil
}
