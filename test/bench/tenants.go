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
	noisyPolicies  = 1000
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
// 1,000 policies, and its workloads name the same number of registries, none of which answers.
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
	if err := tenAtATime(ctx, noisyPolicies/10, func(ctx context.Context, i int) error {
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
		floodErr = tenAtATime(ctx, noisyPolicies, func(ctx context.Context, i int) error {
			return b.api.admin.Create(ctx, newWatch(noisyNamespace, fmt.Sprint("watch-", i)))
		})
	})
	var slowest time.Duration
	for i := 0; i < 10 && err == nil; i++ {
		err = pause(ctx, time.Second)
		began := time.Now()
		err = errors.Join(err, b.createAndAwait(ctx, newWatch(namespaceName(i), fmt.Sprint("own-", i))))
		slowest = max(slowest, time.Since(began))
	}
	b.report("New policy beside a noisy tenant, slowest of ten", rounded(slowest))
	flood.Wait()
	return errors.Join(err, floodErr)
}

// createAndAwait also requests a check, so that the policy cannot be Ready without asking the registry.
func (b *bench) createAndAwait(ctx context.Context, p *v1alpha1.ImageWatch) error {
	p.Annotations = map[string]string{v1alpha1.CheckAnnotation: p.Name}
	if err := b.api.admin.Create(ctx, p); err != nil {
		return err
	}
	return until(ctx, "a neighbour's policy to be Ready", func(ctx context.Context) (bool, error) {
		err := b.api.admin.Get(ctx, client.ObjectKeyFromObject(p), p)
		return meta.IsStatusConditionTrue(p.Status.Conditions, v1alpha1.ConditionReady), err
	})
}
