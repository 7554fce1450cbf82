package executor_test

import (
	"context"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/freeze"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = It("admits no disruptive action under a freeze, whatever the plan says", func(ctx context.Context) {
	f := newFixture()
	server.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: v1alpha1.FreezeName}})
	p := f.start()
	p.env.Executor.Freezes = freeze.NewWatcher(p.env.Cluster, nil, clock.RealClock{})
	w, stored := p.observe(ctx, "api")
	removal := f.disrupt(w, action.RemovePod{Pod: f.pod})
	Expect(p.execute(ctx, stored, removal)).To(Equal(action.Result{Status: action.Frozen}))
	Expect(f.records(ctx)).To(BeEmpty())
	removal.Disruptive = false
	Expect(p.execute(ctx, stored, removal)).To(HaveField("Status", action.Done))
})

var _ = Describe("The history", func() {
	removed := action.Normal("Removed", "Removed pod api").As(action.Step{Action: v1alpha1.ActionReplacePod, Result: v1alpha1.ResultSucceeded})

	// The writes are the entry, the eviction and the entry's result.
	for _, kill := range apiserver.Kills(3) {
		It("has every removal that may have happened, and claims none that was not seen, when "+kill.String(), func(ctx context.Context) {
			f := newFixture()
			p := f.start(kill.Wrap)
			w, stored := p.observe(ctx, "api")
			removal := f.disrupt(w, action.RemovePod{Pod: f.pod})
			removal.Record, removal.MaxConcurrent, removal.Events = nil, 0, []action.Event{removed}
			_, _ = p.execute(ctx, stored, removal)

			_, stored = f.start().observe(ctx, "api")
			Expect(f.podIsGone(ctx)).To(Equal(kill.Completed() >= 2))
			Expect(stored.History()).To([]OmegaMatcher{
				BeEmpty(), HaveExactElements(HaveField("Result", v1alpha1.ResultUnknown)), HaveExactElements(HaveField("Result", v1alpha1.ResultUnknown)),
				HaveExactElements(HaveField("Result", v1alpha1.ResultSucceeded)),
			}[kill.Completed()])
		})
	}

	It("of a node is in the same write as its taints, and replaces a damaged one", func(ctx context.Context) {
		f := newFixture()
		server.Change(f.node, func() { metav1.SetMetaDataAnnotation(&f.node.ObjectMeta, v1alpha1.HistoryAnnotation, "{") })
		_, err := f.start(apiserver.Kill{Write: 1, After: true}.Wrap).execute(ctx, nil, action.Action{Target: f.node, Change: f.setTaint(), Events: []action.Event{removed}})
		Expect(err).To(MatchError(apiserver.ErrKilled))
		server.Reload(f.node)
		Expect(f.node.Spec.Taints).To(ContainElement(dedicated))
		Expect(history.OfNode(f.node)).To(HaveExactElements(HaveField("Result", v1alpha1.ResultSucceeded)))
	})
})

var _ = Describe("--max-disruptions", func() {
	var (
		a, b, c   *fixture
		p         *process
		mutex     sync.Mutex
		woken     []kube.Ref
		suspended string
	)
	start := func(ctx context.Context, limit int) {
		cluster, err := kubeclient.NewCluster(ctx, server.Config, []string{a.namespace, b.namespace, c.namespace})
		Expect(err).NotTo(HaveOccurred())
		p = a.startOn(cluster)
		p.env.Executor.Disruptions = record.NewDisruptionLimiter(p.env.Records, limit)
		p.env.Executor.Disruptions.AddKind(ctx, v1alpha1.KindCrashLoopPolicy, record.LimitedKind{
			InProgress: attemptFor,
			Acts: func(_ context.Context, policy string) bool {
				mutex.Lock()
				defer mutex.Unlock()
				return policy != suspended
			},
			Enqueue: func(ref kube.Ref) {
				mutex.Lock()
				defer mutex.Unlock()
				woken = append(woken, ref)
			},
		})
	}
	ref := func(f *fixture, name string) kube.Ref { return kube.NewRef(workload.Deployment, f.namespace, name) }
	wokenSoFar := func() []kube.Ref {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(woken)
	}
	execute := func(ctx context.Context, f *fixture, name string, begin bool) action.Status {
		GinkgoHelper()
		p.fixture = f
		w, stored := p.observe(ctx, name)
		attempt := f.disrupt(w, nil)
		if attempt.MaxConcurrent = 10; !begin {
			attempt.MaxConcurrent, attempt.Record = 0, &v1alpha1.WorkloadRecordSpec{}
		}
		result, err := p.execute(ctx, stored, attempt)
		Expect(err).NotTo(HaveOccurred())
		return result.Status
	}
	BeforeEach(func() {
		mutex.Lock()
		defer mutex.Unlock()
		a, b, c, woken, suspended = newFixture(), newFixture(), newFixture(), nil, ""
	})

	It("keeps the last place for another namespace, holds across a restart, and does not count a suspended policy", func(ctx context.Context) {
		start(ctx, 2)
		Expect(execute(ctx, a, "api", true)).To(Equal(action.Done))
		Expect(execute(ctx, a, "web", true)).To(Equal(action.AtMaxDisruptions))
		Expect(execute(ctx, b, "api", true)).To(Equal(action.Done))
		start(ctx, 2)
		Expect(execute(ctx, c, "api", true)).To(Equal(action.AtMaxDisruptions))
		mutex.Lock()
		suspended = b.namespace + "/restart"
		mutex.Unlock()
		Expect(execute(ctx, c, "api", true)).To(Equal(action.Done))
	})

	It("gives a free place to the namespace that has gone longest without one, and passes it on if that no longer asks", func(ctx context.Context) {
		start(ctx, 1)
		Expect(execute(ctx, a, "api", true)).To(Equal(action.Done))
		for _, f := range []*fixture{a, b, c} {
			Expect(execute(ctx, f, "web", true)).To(Equal(action.AtMaxDisruptions))
		}
		Expect(execute(ctx, a, "api", false)).To(Equal(action.Done))
		Eventually(wokenSoFar).Should(And(Not(BeEmpty()), HaveEach(ref(b, "web"))))
		Expect(execute(ctx, a, "web", true)).To(Equal(action.AtMaxDisruptions))

		p.env.Executor.Disruptions.Reconciling(ctx, v1alpha1.KindCrashLoopPolicy, ref(b, "web"))()
		Expect(wokenSoFar()).To(ContainElement(ref(c, "web")))
		Expect(execute(ctx, c, "web", true)).To(Equal(action.Done))
	})
})
