package main

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

const restartThreshold = 5

func adminPolicy() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: install.Namespace, Name: "bench"}
}

// awaitCount waits until a policy is Ready with every target in one state.
func (b *bench) awaitCount(ctx context.Context, p v1alpha1.Policy, state v1alpha1.State, targets int) error {
	err := until(ctx, fmt.Sprintf("all targets of the %s to be %s", p.PolicyKind(), state), func(ctx context.Context) (bool, error) {
		err := b.api.admin.Get(ctx, client.ObjectKeyFromObject(p), p)
		status := p.CommonStatus()
		return meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady) && int(status.Counts[state]) == targets, err
	})
	if err != nil {
		return fmt.Errorf("%w; the counts are %v", err, p.CommonStatus().Counts)
	}
	return nil
}

func (b *bench) applyPolicies(ctx context.Context) error {
	// The step that measures tainting leaves this policy in place.
	taints := newTaintPolicy()
	if err := errors.Join(client.IgnoreAlreadyExists(b.api.admin.Create(ctx, taints)), b.awaitCount(ctx, taints, v1alpha1.StateTainted, b.nodes)); err != nil {
		return err
	}
	tenants := v1alpha1.WorkloadScope{NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"tenant": "true"}}}
	for state, p := range map[v1alpha1.State]v1alpha1.Policy{
		v1alpha1.StateAwaitingRestart: &v1alpha1.ResourceDefaultPolicy{ObjectMeta: adminPolicy(), Spec: v1alpha1.ResourceDefaultPolicySpec{
			WorkloadScope: tenants, Containers: []v1alpha1.ContainerDefaults{{Limits: &v1alpha1.Resources{Memory: "512Mi"}}},
		}},
		v1alpha1.StateCurrent: &v1alpha1.ImageWatch{ObjectMeta: adminPolicy(), Spec: v1alpha1.ImageWatchSpec{
			WorkloadScope: tenants, Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"latest"}}}, Interval: v1alpha1.Duration(checkInterval.String()),
		}},
		v1alpha1.StateHealthy: &v1alpha1.CrashLoopPolicy{ObjectMeta: adminPolicy(), Spec: v1alpha1.CrashLoopPolicySpec{
			WorkloadScope: tenants, RestartThreshold: restartThreshold, MaxConcurrent: crashLoops,
		}},
	} {
		if err := b.api.admin.Create(ctx, p); err != nil {
			return err
		}
		if err := errors.Join(b.awaitCount(ctx, p, state, b.workloads), b.awaitReports(ctx, p.PolicyKind(), state)); err != nil {
			return err
		}
	}
	return nil
}

// awaitReports waits until every tenant's report agrees with the policy's status, which is written first.
func (b *bench) awaitReports(ctx context.Context, kind string, state v1alpha1.State) error {
	return until(ctx, "the reports of the "+kind, func(ctx context.Context) (bool, error) {
		var records v1alpha1.WorkloadRecordList
		err := b.api.admin.List(ctx, &records)
		reported := 0
		for _, stored := range records.Items {
			if report := stored.Spec.Report; report != nil && report.Kind == kind {
				reported += int(report.Status.Counts[state])
			}
		}
		return reported == b.workloads, err
	})
}
