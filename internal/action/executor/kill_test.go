package executor_test

import (
	"context"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// changeCase is one type of change. The action's first write saves the record, and its second makes the change.
type changeCase struct {
	name   string
	writes int
	change func(*fixture, *workload.Workload) action.Change
	made   func(context.Context, *fixture) bool
}

var dedicated = corev1.Taint{Key: "dedicated", Value: "gpu", Effect: corev1.TaintEffectNoSchedule}

func (f *fixture) setTaint() action.SetTaints {
	server.Reload(f.node)
	node := f.node.DeepCopy()
	node.Spec.Taints = append(node.Spec.Taints, dedicated)
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, v1alpha1.TaintsAnnotation, "owner")
	return action.SetTaints{Node: node, Verify: []corev1.Taint{dedicated}}
}

var changeCases = []changeCase{{
	name: "An eviction", writes: 2,
	change: func(f *fixture, _ *workload.Workload) action.Change { return action.RemovePod{Pod: f.pod} },
	made:   func(ctx context.Context, f *fixture) bool { return f.podIsGone(ctx) },
}, {
	name: "A deletion", writes: 2,
	change: func(f *fixture, _ *workload.Workload) action.Change {
		return action.RemovePod{Pod: f.pod, Delete: true}
	},
	made: func(ctx context.Context, f *fixture) bool { return f.podIsGone(ctx) },
}, {
	// The third write gives up the ownership of the patched field.
	name: "A template patch", writes: 3,
	change: func(_ *fixture, w *workload.Workload) action.Change {
		return action.PatchTemplate{Workload: w, Edit: setImage("new")}
	},
	made: func(_ context.Context, f *fixture) bool {
		server.Reload(f.api)
		return f.api.Spec.Template.Spec.Containers[0].Image == "new"
	},
}, {
	name: "Taking ownership of a pin", writes: 2,
	change: func(_ *fixture, w *workload.Workload) action.Change {
		return action.OwnTemplateMetadata{Workload: w, Annotations: map[string]string{"pin": "1"}}
	},
	made: func(_ context.Context, f *fixture) bool {
		server.Reload(f.api)
		return slices.ContainsFunc(f.api.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == kube.FieldManager })
	},
}, {
	name: "A taint", writes: 2,
	change: func(f *fixture, _ *workload.Workload) action.Change { return f.setTaint() },
	made: func(_ context.Context, f *fixture) bool {
		server.Reload(f.node)
		tainted := slices.Contains(f.node.Spec.Taints, dedicated)
		Expect(metav1.HasAnnotation(f.node.ObjectMeta, v1alpha1.TaintsAnnotation)).To(Equal(tainted), "a taint and its record are stored together")
		return tainted
	},
}}

var _ = Describe("Killing the executor", func() {
	for _, c := range changeCases {
		Describe(c.name, func() {
			It("takes no more writes than the specs below kill, and is recorded on the target and the policy", func(ctx context.Context) {
				f := newFixture()
				p := f.start(apiserver.Kill{Write: c.writes + 1}.Wrap)
				w, stored := p.observe(ctx, "api")
				Expect(p.execute(ctx, stored, f.disrupt(w, c.change(f, w)))).To(And(HaveField("Status", action.Done), HaveField("Saved", true)))
				Expect(c.made(ctx, f)).To(BeTrue())
				Expect(p.eventsOn(f.api)).To(ConsistOf("Acted: CrashLoopPolicy " + f.namespace + "/restart: Did it"))
				Expect(server.Events(f.policy)).To(ConsistOf("Acted: Deployment " + f.namespace + "/api: Did it"))
			})

			for _, kill := range apiserver.Kills(c.writes) {
				It("is never made without its record, and stays within the limit, when "+kill.String(), func(ctx context.Context) {
					f := newFixture()
					killed := f.start(kill.Wrap)
					w, stored := killed.observe(ctx, "api")
					result, err := killed.execute(ctx, stored, f.disrupt(w, c.change(f, w)))
					Expect(err).To(MatchError(apiserver.ErrKilled))
					Expect(result).To(Equal(action.Result{Saved: kill.Write > 1}))
					saved, made := kill.Completed() >= 1, kill.Completed() >= 2
					Expect(f.records(ctx)).To(HaveLen(min(kill.Completed(), 1)), "the first write saves the record")
					Expect(c.made(ctx, f)).To(Equal(made))
					Expect(killed.eventsOn(f.api)).To(BeEmpty())

					next := f.start()
					if saved {
						other, otherStored := next.observe(ctx, "web")
						Expect(next.execute(ctx, otherStored, f.disrupt(other, nil))).To(HaveField("Status", action.AtMaxConcurrent))
					}
					if !made {
						w, stored = next.observe(ctx, "api")
						Expect(next.execute(ctx, stored, f.disrupt(w, c.change(f, w)))).To(HaveField("Status", action.Done))
					}
					Expect(c.made(ctx, f)).To(BeTrue())
					Expect(f.records(ctx)).To(HaveLen(1))
				})
			}
		})
	}
})
