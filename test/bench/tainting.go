package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// taintRounds is how many rounds the median is taken of, because a single round varies by half.
const taintRounds = 5

// measureTainting compares the operator with a bare client. The last round's policy stays for the later steps.
func (b *bench) measureTainting(ctx context.Context) error {
	for round := range taintRounds {
		steps := []func(context.Context) error{b.liftTaints, b.taintBare, b.profiled("tainting", settling, b.taintByPolicy)}
		if round == 0 {
			steps = steps[1:]
		}
		for _, step := range steps {
			if err := step(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) liftTaints(ctx context.Context) error {
	if err := errors.Join(b.api.admin.Delete(ctx, &v1alpha1.TaintPolicy{ObjectMeta: adminPolicy()}), pause(ctx, slices.Max(b.taintTimes))); err != nil {
		return err
	}
	return until(ctx, "the taints to be lifted", func(ctx context.Context) (bool, error) {
		nodes := &corev1.NodeList{}
		err := b.api.admin.List(ctx, nodes)
		return !slices.ContainsFunc(nodes.Items, func(node corev1.Node) bool { return len(node.Spec.Taints) > 0 }), err
	})
}

// taintBare taints every node with a bare client. It stops the operator first, whose watch would slow the baseline.
func (b *bench) taintBare(ctx context.Context) error {
	b.operator.stop()
	nodes := &corev1.NodeList{}
	if err := b.api.admin.List(ctx, nodes); err != nil {
		return err
	}
	patchAll := func(body string) error {
		return tenAtATime(ctx, b.nodes, func(ctx context.Context, i int) error {
			node := &nodes.Items[i]
			patch := fmt.Appendf(nil, `{"metadata": {"resourceVersion": %q, `+body, node.ResourceVersion)
			return b.api.bare.Patch(ctx, node, client.RawPatch(types.MergePatchType, patch))
		})
	}
	began := time.Now()
	if err := patchAll(`"annotations": {"example.com/taints": "` + fmt.Sprintf("%0200d", 0) + `"}},
		"spec": {"taints": [{"key": "example.com/bench", "effect": "PreferNoSchedule"}]}}`); err != nil {
		return err
	}
	b.taintBaselines = append(b.taintBaselines, time.Since(began))
	return errors.Join(patchAll(`"annotations": null}, "spec": {"taints": null}}`), b.startOperator(ctx), pause(ctx, settling))
}

func (b *bench) taintByPolicy(ctx context.Context) error {
	p := &v1alpha1.TaintPolicy{ObjectMeta: adminPolicy(), Spec: v1alpha1.TaintPolicySpec{
		Nodes:  v1alpha1.NodeSelector{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"pool": "general"}}},
		Taints: []v1alpha1.Taint{{Key: "example.com/bench", Effect: corev1.TaintEffectPreferNoSchedule}},
	}}
	began := time.Now()
	if err := b.api.admin.Create(ctx, p); err != nil {
		return err
	}
	// The times come from the audit log. Polling from the start would put a load on the API server that the baseline did not have.
	if err := errors.Join(pause(ctx, slices.Max(b.taintBaselines)), b.awaitCount(ctx, p, v1alpha1.StateTainted)); err != nil {
		return err
	}
	var took time.Duration
	patches, patchesErr := b.api.count(began, func(c auditedRequest) bool {
		patch := c.writes() && c.ObjectRef.Resource == "nodes"
		if patch {
			took = max(took, c.Answered.Sub(began))
		}
		return patch
	})
	writes, statusErr := b.api.count(began, func(c auditedRequest) bool { return c.ObjectRef.Subresource == "status" })
	b.taintTimes, b.nodePatches, b.statusWrites = append(b.taintTimes, took), max(b.nodePatches, patches), max(b.statusWrites, writes)
	return errors.Join(patchesErr, statusErr)
}
