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

// tainting collects the rounds, of which the median is taken because a single one varies by half.
type tainting struct {
	*bench
	times, baselines          []time.Duration
	nodePatches, statusWrites int
}

func newTaintPolicy() *v1alpha1.TaintPolicy {
	return &v1alpha1.TaintPolicy{ObjectMeta: adminPolicy(), Spec: v1alpha1.TaintPolicySpec{
		Nodes:  v1alpha1.NodeSelector{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"pool": "general"}}},
		Taints: []v1alpha1.Taint{{Key: "example.com/bench", Effect: corev1.TaintEffectPreferNoSchedule}},
	}}
}

// measureTainting compares the operator with a bare client. The last round's policy stays for the later steps.
func (b *bench) measureTainting(ctx context.Context) error {
	t := &tainting{bench: b}
	for round := range b.taintRounds {
		steps := []func(context.Context) error{t.liftTaints, t.taintBare, b.profiled("tainting", settling, t.taintByPolicy)}
		if round == 0 {
			steps = steps[1:]
		}
		for _, step := range steps {
			if err := step(ctx); err != nil {
				return err
			}
		}
	}
	b.report("Tainting: time against a bare client", ratio(percentile(t.times, 50), percentile(t.baselines, 50), 10*time.Millisecond))
	b.report("Tainting: node patches, status writes", fmt.Sprintf("%d, %d", t.nodePatches, t.statusWrites))
	return nil
}

func (t *tainting) liftTaints(ctx context.Context) error {
	if err := errors.Join(t.api.admin.Delete(ctx, &v1alpha1.TaintPolicy{ObjectMeta: adminPolicy()}), pause(ctx, slices.Max(t.times))); err != nil {
		return err
	}
	return until(ctx, "the taints to be lifted", func(ctx context.Context) (bool, error) {
		nodes := &corev1.NodeList{}
		err := t.api.admin.List(ctx, nodes)
		return !slices.ContainsFunc(nodes.Items, func(node corev1.Node) bool { return len(node.Spec.Taints) > 0 }), err
	})
}

// taintBare taints every node with a bare client. It stops the operator first, whose watch would slow the baseline.
func (t *tainting) taintBare(ctx context.Context) error {
	t.operator.stop()
	nodes := &corev1.NodeList{}
	if err := t.api.admin.List(ctx, nodes); err != nil {
		return err
	}
	patchAll := func(body string) error {
		return tenAtATime(ctx, t.nodes, func(ctx context.Context, i int) error {
			node := &nodes.Items[i]
			patch := fmt.Appendf(nil, `{"metadata": {"resourceVersion": %q, `+body, node.ResourceVersion)
			return t.api.bare.Patch(ctx, node, client.RawPatch(types.MergePatchType, patch))
		})
	}
	began := time.Now()
	if err := patchAll(`"annotations": {"example.com/taints": "` + fmt.Sprintf("%0200d", 0) + `"}},
		"spec": {"taints": [{"key": "example.com/bench", "effect": "PreferNoSchedule"}]}}`); err != nil {
		return err
	}
	t.baselines = append(t.baselines, time.Since(began))
	return errors.Join(patchAll(`"annotations": null}, "spec": {"taints": null}}`), t.startOperator(ctx), pause(ctx, settling))
}

func (t *tainting) taintByPolicy(ctx context.Context) error {
	p := newTaintPolicy()
	began := time.Now()
	if err := t.api.admin.Create(ctx, p); err != nil {
		return err
	}
	// The times come from the audit log. Polling from the start would put a load on the API server that the baseline did not have.
	if err := errors.Join(pause(ctx, slices.Max(t.baselines)), t.awaitCount(ctx, p, v1alpha1.StateTainted, t.nodes)); err != nil {
		return err
	}
	var took time.Duration
	patches, patchesErr := t.api.count(began, func(c auditedRequest) bool {
		patch := c.writes() && c.ObjectRef.Resource == "nodes"
		if patch {
			took = max(took, c.Answered.Sub(began))
		}
		return patch
	})
	writes, statusErr := t.api.count(began, func(c auditedRequest) bool { return c.ObjectRef.Subresource == "status" })
	t.times, t.nodePatches, t.statusWrites = append(t.times, took), max(t.nodePatches, patches), max(t.statusWrites, writes)
	return errors.Join(patchesErr, statusErr)
}
