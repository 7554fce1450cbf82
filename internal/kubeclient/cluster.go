// Package kubeclient holds the API client and the caches. A cache starts on first use and keeps only the fields that
// the operator reads. The package gets, lists and watches objects, and writes nothing itself.
package kubeclient

import (
	"context"
	"fmt"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	metricsclient "k8s.io/metrics/pkg/client/clientset/versioned/typed/metrics/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// The client has a separate rate limit for each kind of object. The burst lets every node of the largest cluster be patched
// at once. The rate limits the damage of a bug that repeats a request for ever.
const (
	requestsPerSecond = 100
	requestBurst      = 5000
)

// Policies choose nodes and namespaces by label, and an image is judged for its node's platform.
// +kubebuilder:rbac:groups="",resources=nodes;namespaces,verbs=get;list;watch
// Pods are the evidence for every workload kind, and their owners say which workload they belong to.
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets;daemonsets;replicasets,verbs=get;list;watch
// +kubebuilder:rbac:groups=batch,resources=jobs;cronjobs,verbs=get;list;watch
// +kubebuilder:rbac:groups=argoproj.io,resources=rollouts,verbs=get;list;watch

// Cluster holds the client and the caches that the kinds share.
type Cluster struct {
	// Client reads from the API server, not from a cache. Most reads should use a Store.
	Client client.WithWatch
	// Watched lists the namespaces to act in. Empty means all.
	Watched []string

	Nodes        *Store[*corev1.Node]
	Namespaces   *Store[*corev1.Namespace]
	Pods         *Store[*corev1.Pod]
	ReplicaSets  *Store[*appsv1.ReplicaSet]
	Deployments  *Store[*appsv1.Deployment]
	StatefulSets *Store[*appsv1.StatefulSet]
	DaemonSets   *Store[*appsv1.DaemonSet]
	Jobs         *Store[*batchv1.Job]
	CronJobs     *Store[*batchv1.CronJob]
	Rollouts     *Store[*unstructured.Unstructured]

	// lookups is the client for GetLive, and has its own rate limits. Anyone who reaches the pod webhook can cause such
	// reads, and they must not use up the limits that rollbacks need.
	lookups client.Reader
	// core reads logs, which Client cannot.
	core corev1client.PodsGetter
	// metrics needs no discovery, so it works as soon as the metrics API is installed.
	metrics metricsclient.PodMetricsesGetter

	lifetime  context.Context
	mutex     sync.Mutex
	onRefusal []func()
}

// NewScheme returns a scheme with the built-in kinds and Shipkeeper's.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}

// NewCluster makes no request. Its caches run, once used, until ctx ends.
func NewCluster(ctx context.Context, config *rest.Config, watched []string) (*Cluster, error) {
	config = rest.CopyConfig(config)
	// The API server takes the field manager from the user agent.
	config.UserAgent = kube.FieldManager
	config.QPS, config.Burst = requestsPerSecond, requestBurst
	live, err := client.NewWithWatch(config, client.Options{Scheme: NewScheme()})
	if err != nil {
		return nil, fmt.Errorf("creating the API client: %w", err)
	}
	lookups, err := client.New(config, client.Options{Scheme: live.Scheme(), Mapper: live.RESTMapper()})
	if err != nil {
		return nil, fmt.Errorf("creating the API client for lookups: %w", err)
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("creating the API client for logs: %w", err)
	}
	metrics, err := newMetricsClient(config)
	if err != nil {
		return nil, fmt.Errorf("creating the API client for metrics: %w", err)
	}
	rollout := &unstructured.Unstructured{}
	rollout.SetGroupVersionKind(kube.RolloutKind)

	c := &Cluster{Client: live, Watched: watched, lookups: lookups, core: core, metrics: metrics, lifetime: ctx}
	c.Nodes = NewStore(c, &corev1.Node{}, kube.TrimNode, ClusterScoped)
	c.Namespaces = NewStore(c, &corev1.Namespace{}, kube.TrimNamespace, ClusterScoped)
	c.Pods = newPackedStore(c, kube.TrimPod)
	c.ReplicaSets = newPackedStore(c, kube.TrimReplicaSet)
	c.Deployments = newPackedStore(c, kube.TrimDeployment)
	c.StatefulSets = newPackedStore(c, kube.TrimStatefulSet)
	c.DaemonSets = NewStore(c, &appsv1.DaemonSet{}, kube.TrimDaemonSet)
	c.Jobs = newPackedStore(c, kube.TrimJob)
	c.CronJobs = newPackedStore(c, kube.TrimCronJob)
	c.Rollouts = NewStore(c, rollout, nil, Optional)
	return c, nil
}

// Context ends when the caches stop. It is for reads made from a change handler.
func (c *Cluster) Context() context.Context {
	return c.lifetime
}

// OnRefusal calls listener whenever a cache becomes unreadable, for example when a permission is withdrawn. No watch event
// reports that.
func (c *Cluster) OnRefusal(listener func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.onRefusal = append(c.onRefusal, listener)
}

func (c *Cluster) refused() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, listener := range c.onRefusal {
		// The listener runs in its own goroutine, because it may wait for the cache that calls it.
		go listener()
	}
}

// ReadLog returns a container's log.
func (c *Cluster) ReadLog(ctx context.Context, pod *corev1.Pod, options *corev1.PodLogOptions) ([]byte, error) {
	result := c.core.Pods(pod.Namespace).GetLogs(pod.Name, options).Do(ctx)
	// Error has the API server's message, which the error of Raw lacks.
	text, _ := result.Raw()
	return text, result.Error()
}

// Watches tells whether the operator acts in the namespace.
func (c *Cluster) Watches(namespace string) bool {
	return len(c.Watched) == 0 || slices.Contains(c.Watched, namespace)
}
