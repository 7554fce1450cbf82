package resources

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A default limit that would cap a VerticalPodAutoscaler is left out. Without this permission it is given, and status says so.
// +kubebuilder:rbac:groups=autoscaling.k8s.io,resources=verticalpodautoscalers,verbs=list;watch

// firstListTimeout is how long reads wait for the first list. An add-on's broken API must not stop all defaults.
const firstListTimeout = 10 * time.Second

// autoscalerCache holds the VerticalPodAutoscalers. A cluster may not serve them, and the operator may not be allowed to read them.
type autoscalerCache struct {
	store *kubeclient.Store[*unstructured.Unstructured]
	// start starts the store, and returns the time at which reads stop waiting for it.
	start func() time.Time
}

func newAutoscalerCache(cluster *kubeclient.Cluster) *autoscalerCache {
	example := &unstructured.Unstructured{}
	example.SetGroupVersionKind(workload.AutoscalerKind)
	store := kubeclient.NewStore(cluster, example, func(object *unstructured.Unstructured) {
		delete(object.Object, "status")
		object.SetAnnotations(nil)
		object.SetManagedFields(nil)
	}, kubeclient.Optional)
	return &autoscalerCache{store: store, start: sync.OnceValue(func() time.Time {
		store.Start()
		return time.Now().Add(firstListTimeout)
	})}
}

// Start implements kubeclient.Cache.
func (c *autoscalerCache) Start() { c.start() }

// Ready implements kubeclient.Cache. It never fails, because each workload's outcome says so if the cache cannot be read.
func (c *autoscalerCache) Ready(ctx context.Context) error {
	ctx, cancel := context.WithDeadline(ctx, c.start())
	defer cancel()
	_ = c.store.Ready(ctx)
	return nil
}

// find returns the autoscaler that sets a workload's requests, or nil. pod is one of the workload's pods, or nil.
func (c *autoscalerCache) find(ctx context.Context, w *workload.Workload, pod *corev1.Pod) (*plan.Autoscaler, error) {
	ctx, cancel := context.WithDeadline(ctx, c.start())
	defer cancel()
	objects, err := c.store.List(ctx, w.Namespace)
	if err != nil {
		return nil, err
	}
	return plan.FindAutoscaler(objects, w, pod)
}
