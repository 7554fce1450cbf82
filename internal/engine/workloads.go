package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/policycache"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

type workloads[P policy.Object, R any] struct {
	env      *Env
	policies *policycache.Cache[P, R]
	interest workloadclient.Interest
	kind     string
	index    string
}

// Workloads returns the Targets of a workload kind. A workload whose record has a section of the kind is reconciled
// even if no policy reaches it, so that the kind can finish its work and remove the section.
func Workloads[P policy.Object, R any](env *Env, policies *policycache.Cache[P, R], interest workloadclient.Interest) Targets[P, R, *workload.Workload] {
	var example P
	w := &workloads[P, R]{env: env, policies: policies, interest: interest, kind: example.PolicyKind(), index: "has a section of " + example.PolicyKind()}
	env.Records.Cache.AddIndex(w.index, func(stored *v1alpha1.WorkloadRecord) []string {
		if ref, owned := record.WorkloadOf(stored); owned && record.HasSection(w.kind, &stored.Spec) {
			return []string{ref.String()}
		}
		return nil
	})
	return w
}

func (w *workloads[P, R]) Candidates(ctx context.Context, entry *policy.Entry[P, R]) ([]kube.Ref, error) {
	if !entry.SelectsNamespaces() {
		return w.env.Workloads.List(ctx, entry.Key.Namespace)
	}
	namespaces, err := w.env.Cluster.Namespaces.List(ctx, "")
	if err != nil {
		return nil, err
	}
	var all []kube.Ref
	for _, namespace := range namespaces {
		if !entry.Reaches(namespace.Name, namespace.Labels) {
			continue
		}
		refs, err := w.env.Workloads.List(ctx, namespace.Name)
		if err != nil {
			return nil, err
		}
		all = append(all, refs...)
	}
	return all, nil
}

func (w *workloads[P, R]) Unfinished(ctx context.Context) ([]kube.Ref, error) {
	records, err := w.env.Records.Cache.List(ctx, "")
	var refs []kube.Ref
	for _, stored := range records {
		if ref, owned := record.WorkloadOf(stored); owned && record.HasSection(w.kind, &stored.Spec) {
			refs = append(refs, ref)
		}
	}
	return refs, err
}

func (w *workloads[P, R]) Load(ctx context.Context, ref kube.Ref) (Target[P, R, *workload.Workload], error) {
	var target Target[P, R, *workload.Workload]
	reaching, err := w.policies.Reaching(ctx, ref.Namespace)
	if err != nil {
		return target, err
	}
	if len(reaching) == 0 {
		// If records cannot be read, no unfinished work can be done either.
		if recorded, _ := w.env.Records.Cache.ByIndex(ctx, w.index, ref.String()); len(recorded) == 0 {
			return target, ErrNoTarget
		}
	}
	target.Value, err = w.env.Workloads.Get(ctx, ref)
	if errors.Is(err, workloadclient.ErrNotFound) {
		return target, ErrNoTarget
	}
	if err != nil {
		return target, err
	}
	target.Object, target.Match = target.Value.Object, match(ctx, w.env, reaching, target.Value, nil)
	return target, nil
}

// Watch leaves out the objects that exist at start, which Candidates and Unfinished find. Each pod would otherwise queue its workload again.
func (w *workloads[P, R]) Watch(enqueue func(kube.Ref)) {
	w.env.Workloads.OnChange(w.interest, enqueue)
	w.env.Records.Cache.OnLaterChange(func(before, after *v1alpha1.WorkloadRecord) {
		if w.kind != v1alpha1.KindResourceDefaultPolicy && record.OnlyUsageChanged(before, after) {
			return
		}
		for _, stored := range []*v1alpha1.WorkloadRecord{before, after} {
			if stored == nil {
				continue
			}
			if ref, owned := record.WorkloadOf(stored); owned {
				enqueue(ref)
			}
		}
	})
	w.env.Cluster.Namespaces.OnChange(func(before, after *corev1.Namespace) {
		if before == nil || after == nil || maps.Equal(before.Labels, after.Labels) {
			return
		}
		// A policy that cannot read its caches reports that itself, and queues its targets again once it can.
		ctx := w.env.Cluster.Context()
		if admin, _ := w.policies.Admin(ctx); slices.ContainsFunc(admin, (*policy.Entry[P, R]).SelectsNamespaces) {
			refs, _ := w.env.Workloads.List(ctx, after.Name)
			for _, ref := range refs {
				enqueue(ref)
			}
		}
	})
}

// match ranks the policies that reach a workload, or a pod of it that is being admitted.
func match[P policy.Object, R any](
	ctx context.Context, env *Env, reaching []*policy.Entry[P, R], w *workload.Workload, newPod *corev1.Pod,
) policy.Match[P, R] {
	m := policy.MatchWorkload(reaching, w, newPod)
	if slices.ContainsFunc(m.Ranked, (*policy.Entry[P, R]).SelectorUnknown) {
		// The kind reports a record that cannot be read, and does not act on it.
		if stored, err := env.Records.Get(ctx, w); err == nil {
			m.Ranked.YieldTo(stored.BusyPolicies(m.Ranked[0].Policy.PolicyKind()))
		}
	}
	return m
}
