package taint_test

import (
	"context"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

const manual = "manual=yes:NoSchedule"

var _ = Describe("Ownership", func() {
	It("taints by name and label, puts a taint back, and lifts exactly its own on relabel, edit and delete", func() {
		a, b := join("gpu-a", "gpu", manual), join("gpu-b", "gpu")
		otherName, otherPool, optedOut := join("cpu-a", "gpu"), join("gpu-c", "cpu"), join("gpu-d", "gpu")
		server.Change(optedOut, func() { optedOut.Labels[v1alpha1.IgnoreKey] = v1alpha1.KindTaintPolicy })
		start()
		p := apply("gpu", `nodes: {names: ["gpu-*"], selector: {matchLabels: {pool: gpu}}}`,
			"taints: [{key: dedicated, value: gpu, effect: NoSchedule}, {key: costly, effect: PreferNoSchedule}]")
		Expect(taintsOf(a)).To(ConsistOf(manual, dedicated, "costly:PreferNoSchedule"))
		Expect(slices.Concat(taintsOf(otherName), taintsOf(otherPool), taintsOf(optedOut))).To(BeEmpty())
		Expect(server.Condition(p, v1alpha1.ConditionReady).Message).To(Equal("2 matched: 2 Tainted; 1 opted out"))

		By("removing and editing the taint by hand")
		untaint(a, "dedicated")
		awaitTaints(a, manual, dedicated, "costly:PreferNoSchedule")
		server.Change(b, func() { b.Spec.Taints = []corev1.Taint{parseTaint("dedicated=cpu:NoSchedule")} })
		awaitTaints(b, dedicated, "costly:PreferNoSchedule")

		By("relabelling a node, editing the policy and deleting it")
		relabel(b, "cpu")
		awaitTaints(b)
		Expect(recordOf(b)).To(BeEmpty())
		server.Change(p, func() { p.Spec.Taints = p.Spec.Taints[:1] })
		awaitTaints(a, manual, dedicated)
		remove(p)
		awaitTaints(a, manual)
		Expect(recordOf(a)).To(BeEmpty())

		Eventually(server.Events).WithArguments(a).Should(ConsistOf(
			"TaintAdded: TaintPolicy shipkeeper-system/gpu: Added costly:PreferNoSchedule, "+dedicated,
			"TaintRestored: TaintPolicy shipkeeper-system/gpu: Put back "+dedicated+", as someone removed or edited it",
			"TaintLifted: TaintPolicy shipkeeper-system/gpu: Lifted costly:PreferNoSchedule, as the policy no longer lists it",
			"TaintLifted: Lifted "+dedicated+", as TaintPolicy shipkeeper-system/gpu was deleted"))
		Expect(server.Events(p)).To(ContainElement(HavePrefix("TaintAdded: Node gpu-a: Added")))
	})

	It("catches up with a relabel, an edit and deletions that happened while it was down", func() {
		relabelled, stays := join("relabelled", "gpu", manual), join("stays", "gpu", manual)
		edited := newPolicy("edited", inPool, "taints: [{key: dedicated, value: gpu, effect: NoSchedule}, {key: old, effect: NoSchedule}]")
		deleted := newPolicy("deleted", inPool, "taints: [{key: deleted, effect: NoSchedule}]")
		kept := newPolicy("kept", inPool, "taints: [{key: kept, effect: NoSchedule}]", "deletionPolicy: Keep")
		server.Create(edited, deleted, kept)
		operator := start()
		for _, node := range []*corev1.Node{relabelled, stays} {
			awaitTaints(node, manual, dedicated, "old:NoSchedule", "deleted:NoSchedule", "kept:NoSchedule")
		}

		operator.Stop()
		relabel(relabelled, "cpu")
		server.Change(edited, func() { edited.Spec.Taints = edited.Spec.Taints[:1] })
		remove(deleted)
		remove(kept)
		operator = start()
		awaitTaints(relabelled, manual, "kept:NoSchedule")
		awaitTaints(stays, manual, dedicated, "kept:NoSchedule")

		By("deleting the last policy, so that only the sweep at start can find the node")
		operator.Stop()
		remove(edited)
		start()
		awaitTaints(stays, manual, "kept:NoSchedule")
		Expect(recordOf(stays)).To(BeEmpty())
	})

	It("honours a change to Keep that comes just before the deletion", func() {
		node := join("node", "gpu")
		start()
		p := apply("gpu", inPool, dedicates)
		server.Change(p, func() { p.Spec.DeletionPolicy = v1alpha1.DeletionPolicyKeep })
		remove(p)
		Eventually(recordOf).WithArguments(node).Should(BeEmpty())
		Expect(taintsOf(node)).To(ConsistOf(dedicated))
	})

	It("removes nothing with a Preview policy, or one that respected a manual taint", func() {
		same, differs, bare := join("same", "gpu", dedicated), join("differs", "gpu", "dedicated=cpu:NoSchedule"), join("bare", "cpu")
		operator := start()
		preview := apply("preview", "nodes: {selector: {}}", dedicates, "mode: Preview", "existingTaints: Adopt")
		awaitState(preview, same, v1alpha1.StateWouldChange, "Would adopt "+dedicated)
		awaitState(preview, bare, v1alpha1.StateWouldChange, "Would add "+dedicated)
		respectful := apply("respectful", inPool, dedicates)
		awaitState(respectful, same, v1alpha1.StateTainted, "Respects someone else's "+dedicated)
		awaitState(respectful, differs, v1alpha1.StateConflict, "existingTaints: Adopt")
		awaitCondition(respectful, v1alpha1.ConditionConflicting, beTrueFor(v1alpha1.ReasonForeignTaint, "Node differs"))

		remove(preview)
		remove(respectful)
		apply("other", "nodes: {selector: {}}", dedicates, "mode: Preview")
		Expect(nodeWrites(operator)).To(BeEmpty())

		By("adopting instead")
		adopting := apply("adopting", inPool, dedicates, "existingTaints: Adopt")
		awaitTaints(differs, dedicated)
		remove(adopting)
		awaitTaints(same)
		awaitTaints(differs)
	})

	It("undoes nothing while suspended, in Preview or stalled", func() {
		node := join("node", "gpu")
		start()
		p := apply("gpu", inPool, dedicates)
		server.Change(p, func() { p.Spec.Suspend, p.Spec.Nodes.Names = true, []string{"another"} })
		awaitState(p, node, v1alpha1.StateWouldChange, "Would lift "+dedicated)
		server.Change(p, func() { p.Spec.Suspend, p.Spec.Mode = false, v1alpha1.ModePreview })
		awaitState(p, node, v1alpha1.StateWouldChange, "Would lift "+dedicated)
		server.Change(p, func() {
			p.Spec.Mode = v1alpha1.ModeEnforce
			p.Spec.Nodes.Selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "pool", Operator: "Near"}}
		})
		awaitCondition(p, v1alpha1.ConditionStalled, beTrueFor(v1alpha1.ReasonInvalidSpec, "spec.nodes.selector"))
		awaitState(p, node, v1alpha1.StateTainted, "while the policy is stalled")
		Expect(taintsOf(node)).To(ConsistOf(dedicated))
	})

	It("does not count outside an admin namespace", func() {
		join("early", "gpu")
		operator := start()
		p := newPolicy("tenant", inPool, dedicates)
		p.Namespace = server.NewNamespace()
		server.Create(p)
		awaitCondition(p, v1alpha1.ConditionStalled, beTrueFor(v1alpha1.ReasonNotAdminNamespace, apiserver.Namespace))
		Expect(taintsIn(join("late", "gpu"))).To(BeEmpty())
		Expect(nodeWrites(operator)).To(BeEmpty())
	})

	DescribeTable("refuses at apply", func(ctx context.Context, hint string, spec ...string) {
		Expect(server.Client.Create(ctx, newPolicy("refused", spec...))).To(MatchError(ContainSubstring(hint)))
	},
		Entry("empty nodes", "write selector: {}", "nodes: {}", dedicates),
		Entry("a wrong effect", `"NoSchedule", "PreferNoSchedule", "NoExecute"`, inPool, "taints: [{key: a, effect: Never}]"),
		Entry("a key of Kubernetes", "manages this key", inPool, "taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}]"),
		Entry("a key of Karpenter", "manages this key", inPool, "taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]"),
		Entry("a key of the Cluster Autoscaler", "manages this key", inPool, "taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]"),
		Entry("a gate with no when", "needs a when list", inPool, dedicates, "lifecycle: Startup"),
		Entry("a delay in days", "24h for a day", inPool, dedicates, `when: [{condition: {type: A, statuses: ["True"]}, for: 1d}]`),
		Entry("a trigger with no subject", "give one of condition", inPool, dedicates, "when: [{for: 1m}]"),
		Entry("a cap above all", "from 0% to 100%", inPool, dedicates, "maxTaintedNodes: 120%"),
	)

	It("allows node roles and the Cluster Autoscaler's start-up and status keys", func() {
		node := join("node", "gpu")
		start()
		apply("granted", inPool, "taints:", "- {key: node-role.kubernetes.io/infra, effect: NoSchedule}",
			"- {key: startup-taint.cluster-autoscaler.kubernetes.io/a, effect: NoSchedule}",
			"- {key: status-taint.cluster-autoscaler.kubernetes.io/a, effect: NoSchedule}")
		Expect(taintsOf(node)).To(HaveLen(3))
	})

	It("gates with a key under readiness.k8s.io/, past another controller's taint of that prefix", func() {
		agent := newAgent(server.NewNamespace())
		agent.Spec.Template.Spec.Tolerations[0].Key = "readiness.k8s.io/agent"
		server.Create(agent)
		start()
		apply("gate", inPool, "taints: [{key: readiness.k8s.io/agent, effect: NoSchedule}]",
			whenNotReady(agent.Namespace), "lifecycle: Startup")
		node := join("node", "gpu", "readiness.k8s.io/other:NoSchedule")
		Expect(taintsIn(node)).To(ConsistOf("readiness.k8s.io/agent:NoSchedule", "readiness.k8s.io/other:NoSchedule"))
		pod := newAgentPod(agent, node)
		server.Create(pod)
		setReady(pod, corev1.ConditionTrue)
		awaitTaints(node, "readiness.k8s.io/other:NoSchedule")
	})
})
