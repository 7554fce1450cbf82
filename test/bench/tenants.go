package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const (
	noisyNamespace = "noisy"
	// All of 10.77.0.0/16 is local to this network namespace, so one listener on this port stands in for any number of hosts.
	silentPort = 5001
)

func newWatch(namespace, name string) *v1alpha1.ImageWatch {
	return &v1alpha1.ImageWatch{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"latest"}}}},
	}
}

// measureNeighbours measures how soon other tenants' new policies are Ready while one tenant is noisy. That tenant creates
// one policy for each node in the cluster, and its workloads name the same number of registries, none of which answers.
func (b *bench) measureNeighbours(ctx context.Context) error {
	// The kernel accepts connections for a listener, and nothing here ever reads from them.
	silent, err := new(net.ListenConfig).Listen(ctx, "tcp", ":"+strconv.Itoa(silentPort))
	if err != nil {
		return err
	}
	defer silent.Close()
	if err := b.api.admin.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: noisyNamespace}}); err != nil {
		return err
	}
	if err := tenAtATime(ctx, b.nodes/10, func(ctx context.Context, i int) error {
		deployment := newDeployment(noisyNamespace, fmt.Sprint("service-", i), "")
		spec := &deployment.Spec.Template.Spec
		spec.Containers = nil
		for n := range 10 {
			spec.Containers = append(spec.Containers, corev1.Container{Name: fmt.Sprint("app-", n), Image: fmt.Sprintf("10.77.%d.%d:%d/app:latest", 1+i, 1+n, silentPort)})
		}
		return b.api.admin.Create(ctx, deployment)
	}); err != nil {
		return err
	}

	var flood sync.WaitGroup
	var floodErr error
	flood.Go(func() {
		floodErr = tenAtATime(ctx, b.nodes, func(ctx context.Context, i int) error {
			return b.api.admin.Create(ctx, newWatch(noisyNamespace, fmt.Sprint("watch-", i)))
		})
	})
	for i := 0; i < 10 && err == nil; i++ {
		err = errors.Join(pause(ctx, time.Second), b.timeNewPolicy(ctx, newWatch(namespaceName(i%(b.nodes/workloadsPerNamespace)), fmt.Sprint("own-", i))))
	}
	flood.Wait()
	return errors.Join(err, floodErr)
}

// timeNewPolicy also requests a check, so that the policy cannot be Ready without asking the registry.
func (b *bench) timeNewPolicy(ctx context.Context, p *v1alpha1.ImageWatch) error {
	p.Annotations = map[string]string{v1alpha1.CheckAnnotation: p.Name}
	began := time.Now()
	if err := b.api.admin.Create(ctx, p); err != nil {
		return err
	}
	err := until(ctx, "a neighbour's policy to be Ready", func(ctx context.Context) (bool, error) {
		err := b.api.admin.Get(ctx, client.ObjectKeyFromObject(p), p)
		return meta.IsStatusConditionTrue(p.Status.Conditions, v1alpha1.ConditionReady), err
	})
	b.neighbours = append(b.neighbours, time.Since(began))
	return err
}
