package main

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const policiesPerKind = 100

// measureManyPolicies measures the CPU time that one new workload and its pods cost in a namespace with 100 policies of each workload
// kind, all of which select it. Each policy's status has to be written.
func (b *bench) measureManyPolicies(ctx context.Context) error {
	namespace := namespaceName(b.workloads/workloadsPerNamespace - 1)
	if err := tenAtATime(ctx, policiesPerKind, func(ctx context.Context, i int) error {
		watch := newWatch(namespace, fmt.Sprint("many-", i))
		defaults := v1alpha1.ResourceDefaultPolicySpec{Containers: []v1alpha1.ContainerDefaults{{Limits: &v1alpha1.Resources{CPU: "2"}}}}
		return errors.Join(
			b.api.admin.Create(ctx, &v1alpha1.ResourceDefaultPolicy{ObjectMeta: watch.ObjectMeta, Spec: defaults}),
			b.api.admin.Create(ctx, &v1alpha1.CrashLoopPolicy{ObjectMeta: watch.ObjectMeta}),
			b.api.admin.Create(ctx, watch))
	}); err != nil {
		return err
	}
	if err := errors.Join(b.awaitMatched(ctx, namespace, workloadsPerNamespace), pause(ctx, settling)); err != nil {
		return err
	}
	return b.profiled("policies", 2*settling, func(ctx context.Context) error {
		before, beforeErr := b.operator.usage()
		set, err := b.createWorkload(ctx, namespace, b.workloads)
		for n := 0; n < podsPerWorkload && err == nil; n++ {
			_, err = b.createPod(ctx, set, b.workloads*podsPerWorkload+n)
		}
		if err := errors.Join(beforeErr, err); err != nil {
			return err
		}
		if err := errors.Join(b.awaitMatched(ctx, namespace, workloadsPerNamespace+1), pause(ctx, settling/5)); err != nil {
			return err
		}
		after, err := b.operator.usage()
		b.report("CPU time for one new workload under 300 policies", rounded(after.cpu-before.cpu))
		return err
	})(ctx)
}

// awaitMatched waits until every policy of the namespace counts so many workloads.
func (b *bench) awaitMatched(ctx context.Context, namespace string, workloads int32) error {
	for _, list := range []client.ObjectList{&v1alpha1.ResourceDefaultPolicyList{}, &v1alpha1.CrashLoopPolicyList{}, &v1alpha1.ImageWatchList{}} {
		if err := until(ctx, "the policies to count their workloads", func(ctx context.Context) (bool, error) {
			done := true
			err := errors.Join(b.api.admin.List(ctx, list, client.InNamespace(namespace)), meta.EachListItem(list, func(p runtime.Object) error {
				done = done && p.(v1alpha1.Policy).CommonStatus().Matched == workloads
				return nil
			}))
			return done, err
		}); err != nil {
			return err
		}
	}
	return nil
}
