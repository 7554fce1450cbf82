package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fleet holds the objects that the controllers and kubelets of a real cluster would have created.
type fleet struct {
	nodes       []*corev1.Node
	replicaSets []*appsv1.ReplicaSet
	// pods holds only the metadata that names a pod, and its labels.
	pods []metav1.ObjectMeta
}

// tenAtATime calls work for each number below n.
func tenAtATime(ctx context.Context, n int, work func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(10)
	for i := range n {
		group.Go(func() error { return work(ctx, i) })
	}
	return group.Wait()
}

func namespaceName(i int) string { return fmt.Sprintf("team-%03d", i) }

func (b *bench) populate(ctx context.Context) error {
	f := &fleet{
		nodes: make([]*corev1.Node, b.nodes), replicaSets: make([]*appsv1.ReplicaSet, b.workloads),
		pods: make([]metav1.ObjectMeta, b.workloads*podsPerWorkload),
	}
	b.fleet = f
	namespaces := b.workloads / workloadsPerNamespace
	if err := errors.Join(
		tenAtATime(ctx, namespaces, func(ctx context.Context, i int) error {
			return b.api.admin.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespaceName(i), Labels: map[string]string{"tenant": "true"}}})
		}),
		tenAtATime(ctx, b.nodes, b.createNode),
		tenAtATime(ctx, b.workloads, func(ctx context.Context, i int) (err error) {
			f.replicaSets[i], err = b.createWorkload(ctx, namespaceName(i/workloadsPerNamespace), i)
			return err
		}),
	); err != nil {
		return err
	}

	// The other pods are copies of one that the API server has given its defaults and managed fields.
	model, err := b.createPod(ctx, f.replicaSets[0], 0)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(model)
	if err := errors.Join(err, b.api.admin.Delete(ctx, model.DeepCopy(), client.GracePeriodSeconds(0))); err != nil {
		return err
	}
	const perTransaction = podsPerWorkload * workloadsPerNamespace
	for first := 0; first < len(f.pods); first += perTransaction {
		pods := make([]*corev1.Pod, perTransaction)
		for i := range pods {
			pods[i] = b.copyPod(model, first+i)
		}
		if err := b.api.storePods(ctx, pods); err != nil {
			return err
		}
	}
	b.report("Nodes, workloads, pods, tags", fmt.Sprintf("%d, %d, %d, %d", b.nodes, b.workloads, len(f.pods), len(b.registry.digests)))
	b.report("Size of a pod", fmt.Sprintf("%.1f KB", float64(len(encoded))/1000))
	return until(ctx, "the API server to cache the pods", func(ctx context.Context) (bool, error) {
		last := f.pod(len(f.pods) - 1)
		err := b.api.admin.Get(ctx, client.ObjectKeyFromObject(last), last, &client.GetOptions{Raw: &metav1.GetOptions{ResourceVersion: "0"}})
		return err == nil, client.IgnoreNotFound(err)
	})
}

// pod names the nth pod, to read or to patch it.
func (f *fleet) pod(n int) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.pods[n].Namespace, Name: f.pods[n].Name}}
}

func (b *bench) createNode(ctx context.Context, i int) error {
	node := newNode(i)
	b.fleet.nodes[i] = node
	if err := b.api.admin.Create(ctx, node); err != nil {
		return err
	}
	// The API server gives every new node the not-ready taint.
	node.Spec.Taints = nil
	return b.api.admin.Update(ctx, node)
}

// createWorkload creates the ith Deployment and its ReplicaSet, but no pod.
func (b *bench) createWorkload(ctx context.Context, namespace string, i int) (*appsv1.ReplicaSet, error) {
	deployment := newDeployment(namespace, fmt.Sprintf("service-%04d", i), repository(i%len(b.registry.digests))+":latest")
	if err := b.createWithStatus(ctx, deployment, func() {
		deployment.Status = appsv1.DeploymentStatus{
			ObservedGeneration: 1, Replicas: podsPerWorkload, UpdatedReplicas: podsPerWorkload, ReadyReplicas: podsPerWorkload, AvailableReplicas: podsPerWorkload,
		}
	}); err != nil {
		return nil, err
	}
	set := newReplicaSet(deployment)
	return set, b.api.admin.Create(ctx, set)
}

// createPod creates the nth pod of the cluster through the API server.
func (b *bench) createPod(ctx context.Context, owner *appsv1.ReplicaSet, n int) (*corev1.Pod, error) {
	pod := newPod(owner)
	pod.Spec.NodeName = nodeName(n % b.nodes)
	return pod, b.createWithStatus(ctx, pod, func() { setRunning(pod, b.imageID(n)) })
}

// copyPod returns the nth pod of the cluster, and adds it to the fleet.
func (b *bench) copyPod(model *corev1.Pod, n int) *corev1.Pod {
	pod, own := model.DeepCopy(), newPod(b.fleet.replicaSets[n/podsPerWorkload])
	own.Name, own.UID = fmt.Sprintf("%s%05d", own.GenerateName, n%podsPerWorkload), uuid.NewUUID()
	own.Generation, own.CreationTimestamp, own.ManagedFields = model.Generation, model.CreationTimestamp, model.ManagedFields
	pod.ObjectMeta, pod.Status.Conditions = own.ObjectMeta, nil
	pod.Spec.Containers, pod.Spec.Volumes, pod.Spec.NodeName = own.Spec.Containers, own.Spec.Volumes, nodeName(n%b.nodes)
	setRunning(pod, b.imageID(n))
	b.fleet.pods[n] = metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, Labels: pod.Labels}
	return pod
}

func (b *bench) imageID(pod int) string {
	tag := pod / podsPerWorkload % len(b.registry.digests)
	return repository(tag) + "@" + b.registry.digests[tag]
}

func (b *bench) createWithStatus(ctx context.Context, object client.Object, setStatus func()) error {
	if err := b.api.admin.Create(ctx, object, client.FieldOwner("kube-controller-manager")); err != nil {
		return err
	}
	setStatus()
	return b.api.admin.Status().Update(ctx, object, client.FieldOwner("kubelet"))
}
