package resources

import (
	"context"
	"sync"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A default limit that would cap a VerticalPodAutoscaler is left out. Without this permission it is given, and status says so.
// +kubebuilder:rbac:groups=autoscaling.k8s.io,resources=verticalpodautoscalers,verbs=list;watch

// A resource that a HorizontalPodAutoscaler scales on is not measured. Without this permission no resource is.
// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=list;watch

// firstListTimeout is how long reads wait for the first list. An add-on's broken API must not stop all defaults.
const firstListTimeout = 10 * time.Second

// autoscalerCache holds one kind of autoscaler. A cluster may not serve it, and the operator may not be allowed to read it.
type autoscalerCache[T client.Object] struct {
	store *kubeclient.Store[T]
	// start starts the store, and returns the time at which reads stop waiting for it.
	start func() time.Time
}

func newAutoscalerCache[T client.Object](cluster *kubeclient.Cluster, example T, dropStatus func(T)) *autoscalerCache[T] {
	store := kubeclient.NewStore(cluster, example, func(object T) {
		dropStatus(object)
		object.SetAnnotations(nil)
		object.SetManagedFields(nil)
	}, kubeclient.Optional)
	return &autoscalerCache[T]{store: store, start: sync.OnceValue(func() time.Time {
		store.Start()
		return time.Now().Add(firstListTimeout)
	})}
}

func newVerticalCache(cluster *kubeclient.Cluster) *autoscalerCache[*unstructured.Unstructured] {
	example := &unstructured.Unstructured{}
	example.SetGroupVersionKind(workload.AutoscalerKind)
	return newAutoscalerCache(cluster, example, func(object *unstructured.Unstructured) { delete(object.Object, "status") })
}

func newHorizontalCache(cluster *kubeclient.Cluster) *autoscalerCache[*autoscalingv2.HorizontalPodAutoscaler] {
	return newAutoscalerCache(cluster, &autoscalingv2.HorizontalPodAutoscaler{}, func(object *autoscalingv2.HorizontalPodAutoscaler) {
		object.Status = autoscalingv2.HorizontalPodAutoscalerStatus{}
	})
}

// Start implements kubeclient.Cache.
func (c *autoscalerCache[T]) Start() { c.start() }

// Ready implements kubeclient.Cache. It never fails, because each workload's outcome says so if the cache cannot be read.
func (c *autoscalerCache[T]) Ready(ctx context.Context) error {
	ctx, cancel := context.WithDeadline(ctx, c.start())
	defer cancel()
	_ = c.store.Ready(ctx)
	return nil
}

func (c *autoscalerCache[T]) list(ctx context.Context, namespace string) ([]T, error) {
	ctx, cancel := context.WithDeadline(ctx, c.start())
	defer cancel()
	return c.store.List(ctx, namespace)
}
