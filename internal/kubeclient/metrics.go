package kubeclient

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	metricsclient "k8s.io/metrics/pkg/client/clientset/versioned/typed/metrics/v1beta1"

	"shipkeeper.dev/shipkeeper/internal/usage"
)

// Measured defaults and the guard on default memory limits read what pods use. Without this permission the fixed defaults apply.
// +kubebuilder:rbac:groups=metrics.k8s.io,resources=pods,verbs=list

func newMetricsClient(config *rest.Config) (metricsclient.PodMetricsesGetter, error) {
	config = rest.CopyConfig(config)
	config.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	return metricsclient.NewForConfig(config)
}

// ReadUsage returns what the pods of a namespace use now. It fails with NotFound if the cluster has no metrics API.
// The API cannot be watched, and has no pages.
func (c *Cluster) ReadUsage(ctx context.Context, namespace string) (usage.Pods, error) {
	list, err := c.metrics.PodMetricses(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	pods := make(usage.Pods, len(list.Items))
	for i := range list.Items {
		pod := &list.Items[i]
		for _, container := range pod.Containers {
			cpu, hasCPU := container.Usage["cpu"]
			if memory, hasMemory := container.Usage["memory"]; hasCPU && hasMemory {
				pods[pod.Name] = append(pods[pod.Name], usage.Reading{Container: container.Name, Cores: cpu.AsApproximateFloat64(), Memory: memory.Value()})
			}
		}
	}
	return pods, nil
}
