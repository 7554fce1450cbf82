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

// measureFreeze measures the time from freezing the cluster until the policies say so. The executor stops no later than that, because
// it reads the same cache as the status writer.
func (b *bench) measureFreeze(ctx context.Context) error {
	freeze := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: install.Namespace, Name: v1alpha1.FreezeName}}
	began := time.Now()
	if err := b.api.admin.Create(ctx, freeze); err != nil {
		return err
	}
	if err := b.awaitFrozen(ctx, true); err != nil {
		return err
	}
	b.report("Freeze, until the policies show it", rounded(time.Since(began)))
	// The pause lets the operator rewrite the tenants' reports before the next step is timed.
	return errors.Join(b.api.admin.Delete(ctx, freeze), b.awaitFrozen(ctx, false), pause(ctx, 2*settling))
}

func (b *bench) awaitFrozen(ctx context.Context, want bool) error {
	policies := []v1alpha1.Policy{&v1alpha1.ResourceDefaultPolicy{}, &v1alpha1.ImageWatch{}, &v1alpha1.CrashLoopPolicy{}}
	key := client.ObjectKey{Namespace: adminPolicy().Namespace, Name: adminPolicy().Name}
	return until(ctx, "the policies' Frozen condition to change", func(ctx context.Context) (bool, error) {
		for _, p := range policies {
			err := b.api.admin.Get(ctx, key, p)
			if err != nil || meta.IsStatusConditionTrue(p.CommonStatus().Conditions, v1alpha1.ConditionFrozen) != want {
				return false, err
			}
		}
		return true, nil
	})
}
