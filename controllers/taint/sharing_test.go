package taint_test

import (
	"context"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("Sharing a node", func() {
	It("keeps a taint that two policies want until the last one goes", func() {
		node := join("node", "gpu")
		start()
		first, second := apply("first", inPool, dedicates), apply("second", inPool, dedicates)
		awaitState(second, node, v1alpha1.StateTainted, dedicated)
		remove(first)
		Eventually(recordOf).WithArguments(node).ShouldNot(ContainSubstring("first"))
		Expect(taintsOf(node)).To(ConsistOf(dedicated))
		remove(second)
		awaitTaints(node)
		Eventually(server.Events).WithArguments(node).Should(ConsistOf(
			HavePrefix("TaintAdded"), HavePrefix("TaintAdopted"), HavePrefix("TaintReleased"), HavePrefix("TaintLifted")))
	})

	It("settles two values by priority, then age, and has the loser name the winner", func() {
		node := join("node", "gpu")
		start()
		older := apply("a", inPool, dedicates)
		newer := apply("b", inPool, "taints: [{key: dedicated, value: ml, effect: NoSchedule}]")
		awaitState(newer, node, v1alpha1.StateSuperseded, "shipkeeper-system/a takes precedence")
		awaitCondition(newer, v1alpha1.ConditionConflicting, beTrueFor(v1alpha1.ReasonCompetingPolicy, dedicated))

		By("outranking it in Preview, which displaces nobody")
		server.Change(newer, func() { newer.Spec.Priority, newer.Spec.Mode = 1, v1alpha1.ModePreview })
		awaitState(newer, node, v1alpha1.StateWouldChange, "dedicated=ml")
		Expect(taintsOf(node)).To(ConsistOf(dedicated))

		server.Change(newer, func() { newer.Spec.Mode = v1alpha1.ModeEnforce })
		awaitTaints(node, "dedicated=ml:NoSchedule")
		awaitState(older, node, v1alpha1.StateSuperseded, "shipkeeper-system/b takes precedence")

		By("suspending the winner, which keeps its targets")
		server.Change(newer, func() { newer.Spec.Suspend = true })
		awaitCondition(newer, v1alpha1.ConditionReady, HaveField("Reason", v1alpha1.ReasonSuspended))
		late := join("late", "gpu")
		awaitState(older, late, v1alpha1.StateSuperseded, "shipkeeper-system/b takes precedence")
		remove(newer)
		awaitTaints(node, dedicated)
		awaitTaints(late, dedicated)
	})

	It("loses no write of a client that adds and removes taints as fast as it can", func(ctx context.Context) {
		node := join("node", "gpu")
		start()
		p := apply("gpu", inPool, dedicates)

		// The client swaps one taint of its own for the next, and knows what it must find each time.
		mine, turns := "", 0
		turn := func() []string {
			read := fresh(node)
			others := slices.DeleteFunc(taintsIn(read), func(text string) bool { return text == mine })
			Expect(others).To(ConsistOf(HavePrefix("dedicated=")), "a taint that the client removed is back")
			if mine != "" {
				Expect(taintsIn(read)).To(ContainElement(mine))
			}
			next := fmt.Sprintf("turn-%d:NoSchedule", turns)
			read.Spec.Taints = []corev1.Taint{parseTaint(next), parseTaint(others[0])}
			if err := server.Client.Update(ctx, read); !apierrors.IsConflict(err) {
				Expect(err).NotTo(HaveOccurred())
				mine, turns = next, turns+1
			}
			return others
		}
		for round := range 10 {
			value := fmt.Sprint("v", round)
			server.Change(p, func() { p.Spec.Taints[0].Value = value })
			// Not Eventually, which would try again after a lost write. The pause that ends a burst lets the operator in.
			written := "dedicated=" + value + ":NoSchedule"
			for burst := 0; burst < 50 && turn()[0] != written; {
				burst++
			}
			Eventually(taintsOf).WithArguments(node).Should(ContainElement(written))
			turn()
		}
	})

	It("does not undo an install with another admin namespace", func() {
		node, elsewhere := join("node", "gpu"), server.NewNamespace()
		ours := newPolicy("gpu", inPool, "taints: [{key: shared, effect: NoSchedule}, {key: dedicated, value: gpu, effect: NoSchedule}]")
		server.Create(ours)
		first := start()
		awaitState(ours, node, v1alpha1.StateTainted, dedicated)

		second := start(apiserver.NoWebhook, func(s *apiserver.Settings) { s.AdminNamespaces = []string{elsewhere} })
		theirs := newPolicy("gpu", inPool, "existingTaints: Adopt", "priority: 9",
			"taints: [{key: shared, effect: NoSchedule}, {key: dedicated, value: ml, effect: NoSchedule}, {key: theirs, effect: NoSchedule}]")
		theirs.Namespace = elsewhere
		server.Create(theirs)
		awaitTaints(node, dedicated, "shared:NoSchedule", "theirs:NoSchedule")
		awaitState(theirs, node, v1alpha1.StateConflict, "another Shipkeeper install")
		awaitCondition(ours, v1alpha1.ConditionReady, HaveField("Status", metav1.ConditionTrue))
		Consistently(func() []string { return slices.Concat(nodeWrites(first), nodeWrites(second)) }).Should(HaveLen(2))

		By("deleting both policies while only the first install runs")
		second.Stop()
		remove(theirs)
		remove(ours)
		awaitTaints(node, "shared:NoSchedule", "theirs:NoSchedule")
	})
})
