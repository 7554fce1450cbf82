package main

import (
	"context"
	"encoding/json"
	"fmt"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fleet holds the objects that the controllers and kubelets of a real cluster would have created.
type fleet struct {
	nodes       []*corev1.Node
	replicaSets []*appsv1.ReplicaSet
	pods        []*corev1.Pod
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
		nodes: make([]*corev1.Node, b.nodes), replicaSets: make([]*appsv1.ReplicaSet, b.nodes), pods: make([]*corev1.Pod, b.nodes*podsPerWorkload),
	}
	b.fleet = f
	err := tenAtATime(ctx, b.nodes/workloadsPerNamespace, func(ctx context.Context, i int) error {
		return b.api.admin.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespaceName(i), Labels: map[string]string{"tenant": "true"}}})
	})
	if err != nil {
		return err
	}
	err = tenAtATime(ctx, b.nodes, func(ctx context.Context, i int) error {
		f.nodes[i] = newNode(i)
		if err := b.api.admin.Create(ctx, f.nodes[i]); err != nil {
			return err
		}
		// The API server gives every new node the not-ready taint.
		f.nodes[i].Spec.Taints = nil
		if err := b.api.admin.Update(ctx, f.nodes[i]); err != nil {
			return err
		}
		return b.createWorkload(ctx, i)
	})
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(f.pods[0])
	b.podBytes = len(encoded)
	return err
}

func (b *bench) createWorkload(ctx context.Context, i int) error {
	tag := i % len(b.registry.digests)
	deployment := newDeployment(namespaceName(i/workloadsPerNamespace), fmt.Sprintf("service-%04d", i), repository(tag)+":latest")
	if err := b.createWithStatus(ctx, deployment, func() {
		deployment.Status = appsv1.DeploymentStatus{
			ObservedGeneration: 1, Replicas: podsPerWorkload, UpdatedReplicas: podsPerWorkload, ReadyReplicas: podsPerWorkload, AvailableReplicas: podsPerWorkload,
		}
	}); err != nil {
		return err
	}
	set := newReplicaSet(deployment)
	b.fleet.replicaSets[i] = set
	if err := b.api.admin.Create(ctx, set); err != nil {
		return err
	}
	for n := i * podsPerWorkload; n < (i+1)*podsPerWorkload; n++ {
		pod := newPod(set)
		pod.Spec.NodeName = nodeName(n % b.nodes)
		b.fleet.pods[n] = pod
		if err := b.createWithStatus(ctx, pod, func() { setRunning(pod, repository(tag)+"@"+b.registry.digests[tag]) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) createWithStatus(ctx context.Context, object client.Object, setStatus func()) error {
	if err := b.api.admin.Create(ctx, object, client.FieldOwner("kube-controller-manager")); err != nil {
		return err
	}
	setStatus()
	return b.api.admin.Status().Update(ctx, object, client.FieldOwner("kubelet"))
}
