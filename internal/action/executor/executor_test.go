package executor_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("The executor", func() {
	var (
		f      *fixture
		p      *process
		w      *workload.Workload
		stored *record.Record
		evict  action.Action
	)
	BeforeEach(func(ctx context.Context) {
		f = newFixture()
		p = f.start()
		w, stored = p.observe(ctx, "api")
		evict = f.disrupt(w, action.RemovePod{Pod: f.pod})
	})
	logged := func(level, message string) OmegaMatcher {
		return ConsistOf(logLine{Level: level, Msg: message, Policy: f.namespace + "/restart", Action: "ReplacePod", Cause: "it crashes"})
	}

	DescribeTable("does nothing for an action that it does not admit, nor for those after it", func(ctx context.Context, want action.Status, arrange func(context.Context)) {
		arrange(ctx)
		before := f.records(ctx)
		report := action.Action{Policy: evict.Policy, Target: w.Object, Type: action.Report, Events: evict.Events}
		Expect(p.execute(ctx, stored, evict, report)).To(And(HaveField("Status", want), HaveField("Saved", false)))
		Expect(f.podIsGone(ctx)).To(BeFalse())
		Expect(f.records(ctx)).To(Equal(before))
		Expect(stored.Spec.CrashLoop).To(BeNil())
		Expect(p.eventsOn(f.api)).To(BeEmpty())
		Expect(p.logLines()).To(logged("DEBUG", "Skipped an action"))
	},
		Entry("when it is read-only", action.NotAllowed, func(context.Context) { p.env.Executor.ReadOnly, evict.Disruptive = true, false }),
		Entry("when the policy does not act", action.NotAllowed, func(context.Context) { evict.Policy.Acts = false }),
		Entry("before the webhook can be reached", action.WebhookNotReady, func(context.Context) {
			p.env.Admission.Serve(webhook.NewServer(webhook.Options{}))
			p.env.Executor.Clock, evict.NeedsWebhook = clocktesting.NewFakePassiveClock(time.Now().Add(-time.Hour)), true
		}),
		Entry("at maxConcurrent", action.AtMaxConcurrent, func(ctx context.Context) {
			other, otherStored := p.observe(ctx, "web")
			Expect(p.env.Executor.Execute(ctx, otherStored, f.disrupt(other, nil))).To(HaveField("Status", action.Done))
		}),
	)

	It("admits what does not disrupt for a policy that does not act", func(ctx context.Context) {
		evict.Policy.Acts, evict.Disruptive = false, false
		Expect(p.execute(ctx, stored, evict)).To(HaveField("Status", action.Done))
		Expect(f.podIsGone(ctx)).To(BeTrue())
	})

	It("makes no change if another process has written the record since the plan was made", func(ctx context.Context) {
		other := f.start()
		_, otherStored := other.observe(ctx, "api")
		Expect(other.execute(ctx, otherStored, f.disrupt(w, nil))).To(HaveField("Status", action.Done))

		Expect(p.execute(ctx, stored, evict)).Error().To(MatchError(apierrors.IsConflict, "a conflict"))
		Expect(f.podIsGone(ctx)).To(BeFalse())
		Expect(p.logLines()).To(logged("DEBUG", "An action was interrupted, and will be planned again"))
	})

	It("saves only the section of the action's own kind", func(ctx context.Context) {
		defaults := action.Action{Policy: action.Policy{Kind: v1alpha1.KindResourceDefaultPolicy}, Target: w.Object, Type: action.UpdateRecord}
		defaults.Record = &v1alpha1.WorkloadRecordSpec{Resources: &v1alpha1.ResourceRecord{Patches: 1, PatchedAt: metav1.Now()}}
		Expect(p.execute(ctx, stored, evict, defaults)).To(HaveField("Status", action.Done))
		Expect(f.records(ctx)).To(ConsistOf(And(HaveField("Spec.CrashLoop", evict.Record.CrashLoop), HaveField("Spec.Resources.Patches", BeEquivalentTo(1)))))
	})

	It("leaves alone a later pod of the same name", func(ctx context.Context) {
		earlier := f.pod.DeepCopy()
		earlier.UID = "earlier"
		for _, removal := range []action.RemovePod{{Pod: earlier}, {Pod: earlier, Delete: true}} {
			Expect(p.execute(ctx, stored, f.disrupt(w, removal))).To(HaveField("Status", action.Gone))
		}
		Expect(f.podIsGone(ctx)).To(BeFalse())
		Expect(p.eventsOn(f.api)).To(BeEmpty())
	})

	It("removes nothing in a dry run", func(ctx context.Context) {
		for _, removal := range []action.RemovePod{{Pod: f.pod, DryRun: true}, {Pod: f.pod, Delete: true, DryRun: true}} {
			Expect(p.execute(ctx, stored, f.disrupt(w, removal))).To(HaveField("Status", action.Done))
		}
		Expect(f.podIsGone(ctx)).To(BeFalse())
		Expect(p.env.Cluster.Pods.Get(ctx, f.namespace, f.pod.Name)).NotTo(BeNil())
	})

	It("names the budget that refuses an eviction", func(ctx context.Context) {
		budget := &policyv1.PodDisruptionBudget{
			ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "keep"}, Spec: policyv1.PodDisruptionBudgetSpec{Selector: f.api.Spec.Selector},
		}
		server.Create(budget)
		budget.Status = policyv1.PodDisruptionBudgetStatus{ObservedGeneration: budget.Generation, DesiredHealthy: 1}
		Expect(server.Client.Status().Update(ctx, budget)).To(Succeed())

		Expect(p.execute(ctx, stored, evict)).To(And(
			HaveField("Status", action.Refused), HaveField("Refusal.ByBudget", true), HaveField("Refusal.Budgets", ConsistOf("keep"))))
		Expect(f.podIsGone(ctx)).To(BeFalse())
		Expect(p.eventsOn(f.api)).To(BeEmpty())
	})

	DescribeTable("warns of a patch that changes nothing, and records no Event", func(ctx context.Context, image string, want action.Status, message string) {
		Expect(p.execute(ctx, stored, f.disrupt(w, action.PatchTemplate{Workload: w, Edit: setImage(image)}))).To(HaveField("Status", want))
		Expect(p.logLines()).To(logged("WARN", message))
		Expect(p.eventsOn(f.api)).To(BeEmpty())
	},
		Entry("as it is refused", "", action.Refused, "The API server refused an action"),
		Entry("as the template is the same", "old", action.NoEffect, "An action had no effect"),
	)

	It("does not write taints over a node that has changed, and reports one that is gone", func(ctx context.Context) {
		taint := f.disrupt(w, f.setTaint())
		server.Change(f.node, func() { f.node.Spec.Taints = []corev1.Taint{{Key: "theirs", Effect: corev1.TaintEffectNoSchedule}} })
		_, err := p.execute(ctx, stored, taint)
		Expect(err).To(MatchError(apierrors.IsConflict, "a conflict"))
		Expect(server.Client.Delete(ctx, f.node)).To(Succeed())
		Expect(p.execute(ctx, stored, taint)).To(HaveField("Status", action.Gone))
	})

	It("logs a failed action as an error", func(ctx context.Context) {
		p = f.start(apiserver.Kill{Write: 2}.Wrap)
		_, err := p.execute(ctx, stored, evict)
		Expect(err).To(HaveOccurred())
		Expect(p.logLines()).To(logged("ERROR", "An action failed"))
	})

	It("logs a Warning Event above info, under the policy that it names", func(ctx context.Context) {
		warning := action.Warning("RolledBack", "Returned to\n%s", "old")
		warning.Policy = &evict.Policy
		report := action.Action{Target: w.Object, Type: action.Report, Policy: action.Policy{Kind: evict.Policy.Kind}, Events: []action.Event{evict.Events[0], warning}}
		Expect(p.execute(ctx, nil, report)).To(HaveField("Status", action.Done))
		Expect(p.logLines()).To(Equal([]logLine{
			{Level: "INFO", Msg: "Did it", Action: "Acted"},
			{Level: "WARN", Msg: `Returned to\nold`, Action: "RolledBack", Policy: f.namespace + "/restart"},
		}))
		Expect(p.eventsOn(f.policy)).To(ConsistOf(HavePrefix("RolledBack: ")))
	})
})
