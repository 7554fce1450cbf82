package main

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

// measureFreeze measures the time from freezing the cluster until the policies say so. All kinds have stopped by the time that the first
// policy does, because the executor reads the same cache as the status writers.
func (b *bench) measureFreeze(ctx context.Context) error {
	policies := []v1alpha1.Policy{&v1alpha1.TaintPolicy{}, &v1alpha1.ResourceDefaultPolicy{}, &v1alpha1.ImageWatch{}, &v1alpha1.CrashLoopPolicy{}}
	awaitFrozen := func(enough func(frozen int) bool) error {
		return until(ctx, "the policies' Frozen condition to change", func(ctx context.Context) (bool, error) {
			frozen, err := b.countFrozen(ctx, policies)
			return enough(frozen), err
		})
	}
	freeze := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: install.Namespace, Name: v1alpha1.FreezeName}}
	began := time.Now()
	if err := b.api.admin.Create(ctx, freeze); err != nil {
		return err
	}
	if err := awaitFrozen(func(frozen int) bool { return frozen > 0 }); err != nil {
		return err
	}
	b.report("Freeze, until it has stopped", rounded(time.Since(began)))
	if err := awaitFrozen(func(frozen int) bool { return frozen == len(policies) }); err != nil {
		return err
	}
	b.report("Freeze, until every policy shows it", rounded(time.Since(began)))
	// The pause lets the operator rewrite the tenants' reports before the next step is timed.
	return errors.Join(b.api.admin.Delete(ctx, freeze), awaitFrozen(func(frozen int) bool { return frozen == 0 }), pause(ctx, 2*settling))
}

func (b *bench) countFrozen(ctx context.Context, policies []v1alpha1.Policy) (frozen int, _ error) {
	for _, p := range policies {
		if err := b.api.admin.Get(ctx, client.ObjectKey{Namespace: adminPolicy().Namespace, Name: adminPolicy().Name}, p); err != nil {
			return 0, err
		}
		if meta.IsStatusConditionTrue(p.CommonStatus().Conditions, v1alpha1.ConditionFrozen) {
			frozen++
		}
	}
	return frozen, nil
}
