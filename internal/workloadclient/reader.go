// Package workloadclient finds workloads and their pods in the caches, and has the writes to a workload that the
// action executor makes: its template, who owns the template's fields, and an Argo Rollout's promotion.
package workloadclient

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Reader finds workloads in the caches.
type Reader struct {
	cluster *kubeclient.Cluster
	sources map[schema.GroupKind]source
}

// NewReader returns the cluster's one Reader. It starts no cache.
func NewReader(cluster *kubeclient.Cluster) *Reader {
	indexByParent(cluster.Pods)
	indexByParent(cluster.ReplicaSets)
	indexByParent(cluster.Jobs)
	cluster.Rollouts.AddIndex(workloadRefIndex, indexWorkloadRef)
	return &Reader{cluster: cluster, sources: map[schema.GroupKind]source{
		workload.Deployment:  sourceOf(cluster.Deployments),
		workload.StatefulSet: sourceOf(cluster.StatefulSets),
		workload.DaemonSet:   sourceOf(cluster.DaemonSets),
		workload.ReplicaSet:  sourceOf(cluster.ReplicaSets),
		workload.CronJob:     sourceOf(cluster.CronJobs),
		workload.Job:         sourceOf(cluster.Jobs),
		workload.Rollout:     sourceOf(cluster.Rollouts),
		workload.Pod:         sourceOf(cluster.Pods),
	}}
}

// Start implements kubeclient.Cache.
func (r *Reader) Start() {
	for _, source := range r.sources {
		source.Start()
	}
}

// Ready implements kubeclient.Cache.
func (r *Reader) Ready(ctx context.Context) error {
	r.Start()
	var failures []error
	for _, source := range r.sources {
		failures = append(failures, source.Ready(ctx))
	}
	return firstError(failures)
}

// firstError returns the same error whatever the order of the list, so that a status that shows it does not keep changing.
func firstError(failures []error) error {
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	if len(failures) == 0 {
		return nil
	}
	return slices.MinFunc(failures, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
}

// OnChange reports each workload that changed, or whose pods did. It starts no cache, and leaves the existing workloads to List.
func (r *Reader) OnChange(interest Interest, listener func(kube.Ref)) {
	for _, source := range r.sources {
		source.onChange(func(before, after client.Object) {
			if before != after && interest.ignores(before, after) {
				return
			}
			// An object's owner may have changed.
			was, is := r.RefOf(r.cluster.Context(), before), r.RefOf(r.cluster.Context(), after)
			if listener(is); was != is {
				listener(was)
			}
			for _, other := range r.sharingTemplate(r.cluster.Context(), before, after) {
				listener(other)
			}
		})
	}
}

// RefOf names the workload that a cached object belongs to, or is. If the ReplicaSet or Job in between
// is not cached yet, it names that; the event that brings it then leads to the workload.
func (r *Reader) RefOf(ctx context.Context, object client.Object) kube.Ref {
	owner := parentOf(object)
	if owner == nil {
		return kube.RefOf(object)
	}
	ref := workload.OwnerRef(object.GetNamespace(), owner)
	if kind := ref.GroupKind(); kind == workload.ReplicaSet || kind == workload.Job {
		if parent, err := r.sources[kind].get(ctx, ref, false); err == nil {
			return r.RefOf(ctx, parent)
		}
	}
	return ref
}

// List names the workloads of a namespace, or of all for "". With an error, it still names those it could read.
func (r *Reader) List(ctx context.Context, namespace string) ([]kube.Ref, error) {
	r.Start()
	refs := sets.New[kube.Ref]()
	var failures []error
	for _, source := range r.sources {
		failures = append(failures, source.each(ctx, namespace, func(object client.Object) {
			if owner := parentOf(object); owner == nil {
				refs.Insert(kube.RefOf(object))
			} else if r.sources[workload.OwnerKind(owner)] == nil {
				refs.Insert(workload.OwnerRef(object.GetNamespace(), owner))
			}
		}))
	}
	return slices.SortedFunc(slices.Values(refs.UnsortedList()), kube.Ref.Compare), firstError(failures)
}

// ErrNotFound says that a name is not, or no longer, that of a workload.
var ErrNotFound = errors.New("no such workload")

// Get returns a workload with its pods, or ErrNotFound.
func (r *Reader) Get(ctx context.Context, ref kube.Ref) (*workload.Workload, error) {
	source, known := r.sources[ref.GroupKind()]
	if !known {
		return r.getCustom(ctx, ref)
	}
	object, err := source.get(ctx, ref, false)
	if apierrors.IsNotFound(err) || err == nil && parentOf(object) != nil {
		return nil, ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	return r.withPods(ctx, object)
}

// getCustom finds a workload of a custom kind through its pods' owner references. If it was recreated, the newest pod names
// the current one.
func (r *Reader) getCustom(ctx context.Context, ref kube.Ref) (*workload.Workload, error) {
	pods, err := r.cluster.Pods.ByIndex(ctx, parentIndex, parentKey(ref))
	if err != nil {
		return nil, err
	}
	if len(pods) == 0 {
		return nil, ErrNotFound
	}
	return r.withPods(ctx, ownerMetadata(ref.Namespace, parentOf(workload.Newest(pods))))
}

// ForNewPod returns the workload of a pod that is being admitted. An owner that is not cached yet costs a live read.
// The pod of an Experiment that is a step of an Argo Rollout counts as that Rollout's, as it has the Rollout's template.
func (r *Reader) ForNewPod(ctx context.Context, pod *corev1.Pod) (*workload.Workload, error) {
	var object client.Object = pod
	for owner := parentOf(object); owner != nil; owner = parentOf(object) {
		var err error
		if object, err = r.resolve(ctx, pod.Namespace, owner); err != nil {
			return nil, err
		}
	}
	object, err := r.experimentRollout(ctx, object)
	if err != nil {
		return nil, err
	}
	return r.withPods(ctx, object)
}

func (r *Reader) resolve(ctx context.Context, namespace string, owner *metav1.OwnerReference) (client.Object, error) {
	source, known := r.sources[workload.OwnerKind(owner)]
	if !known {
		return ownerMetadata(namespace, owner), nil
	}
	ref := workload.OwnerRef(namespace, owner)
	object, err := source.get(ctx, ref, false)
	if apierrors.IsNotFound(err) || err == nil && object.GetUID() != owner.UID {
		return source.get(ctx, ref, true)
	}
	return object, err
}
