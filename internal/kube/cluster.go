// Package kube reads the cluster through caches that start on first use and keep only the fields in use.
package kube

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
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// FieldManager owns every field that the operator writes.
const FieldManager = "shipkeeper"

// The client has one such limit for each kind of object. The burst lets every node of the largest cluster be patched
// at once, and the rate bounds a fault that would repeat a request without end.
const (
	requestsPerSecond = 100
	requestBurst      = 5000
)

// RolloutKind is Argo's Rollout, which a cluster may or may not have.
var RolloutKind = schema.GroupVersionKind{Group: "argoproj.io", Version: "v1alpha1", Kind: "Rollout"}

// Policies choose nodes and namespaces by label, and an image is judged for its node's platform.
// +kubebuilder:rbac:groups="",resources=nodes;namespaces,verbs=get;list;watch
// Pods are the evidence for every workload kind, and their owners say which workload they belong to.
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets;daemonsets;replicasets,verbs=get;list;watch
// +kubebuilder:rbac:groups=batch,resources=jobs;cronjobs,verbs=get;list;watch
// +kubebuilder:rbac:groups=argoproj.io,resources=rollouts,verbs=get;list;watch

// Cluster holds the client and the caches that the kinds share.
type Cluster struct {
	// Client reads live. Most reads belong to a Store.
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

	// lookups serves GetLive, with rate limits of its own. Anyone who reaches the pod webhook can cause such reads,
	// and must not use up the limits that rollbacks need.
	lookups client.Reader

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
	config.UserAgent = FieldManager
	config.QPS, config.Burst = requestsPerSecond, requestBurst
	live, err := client.NewWithWatch(config, client.Options{Scheme: NewScheme()})
	if err != nil {
		return nil, fmt.Errorf("creating the API client: %w", err)
	}
	lookups, err := client.New(config, client.Options{Scheme: live.Scheme(), Mapper: live.RESTMapper()})
	if err != nil {
		return nil, fmt.Errorf("creating the API client for lookups: %w", err)
	}
	rollout := &unstructured.Unstructured{}
	rollout.SetGroupVersionKind(RolloutKind)

	c := &Cluster{Client: live, Watched: watched, lookups: lookups, lifetime: ctx}
	c.Nodes = NewStore(c, &corev1.Node{}, trimNode, ClusterScoped)
	c.Namespaces = NewStore(c, &corev1.Namespace{}, trimNamespace, ClusterScoped)
	c.Pods = NewStore(c, &corev1.Pod{}, trimPod)
	c.Pods.pack = newPodPacker().pack
	c.ReplicaSets = NewStore(c, &appsv1.ReplicaSet{}, trimReplicaSet)
	c.Deployments = NewStore(c, &appsv1.Deployment{}, trimDeployment)
	c.StatefulSets = NewStore(c, &appsv1.StatefulSet{}, trimStatefulSet)
	c.DaemonSets = NewStore(c, &appsv1.DaemonSet{}, trimDaemonSet)
	c.Jobs = NewStore(c, &batchv1.Job{}, trimJob)
	c.CronJobs = NewStore(c, &batchv1.CronJob{}, trimCronJob)
	c.Rollouts = NewStore(c, rollout, nil, Optional)
	return c, nil
}

// Context ends when the caches stop. It is for reads made from a change handler.
func (c *Cluster) Context() context.Context {
	return c.lifetime
}

// OnRefusal calls listener whenever a cache becomes unreadable, as when a permission is withdrawn.
// No change event tells of that.
func (c *Cluster) OnRefusal(listener func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.onRefusal = append(c.onRefusal, listener)
}

func (c *Cluster) refused() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, listener := range c.onRefusal {
		// A listener may wait for the very cache that calls it.
		go listener()
	}
}

// Watches tells whether the operator acts in the namespace.
func (c *Cluster) Watches(namespace string) bool {
	return len(c.Watched) == 0 || slices.Contains(c.Watched, namespace)
}
