package taint_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("Caps, on ten nodes", func() {
	const evicts = "taints: [{key: evict, effect: NoExecute}]"
	var nodes []*corev1.Node
	BeforeEach(func() {
		nodes = nil
		for i := range 10 {
			nodes = append(nodes, join(fmt.Sprint("node-", i), "gpu"))
		}
	})
	tainted := func() (names []string) {
		for _, node := range nodes {
			if len(taintsOf(node)) > 0 {
				names = append(names, node.Name)
			}
		}
		return names
	}

	It("taints nothing for a NoExecute selector that matches every node, and says why", func() {
		operator := start()
		mistake := apply("mistake", "nodes: {selector: {}}", evicts)
		awaitCondition(mistake, v1alpha1.ConditionLimited, beTrueFor(v1alpha1.ReasonMaxNoExecuteNodes, "the 2 that maxNoExecuteNodes (20%) allows"))
		Expect(server.Status(mistake).Counts).To(Equal(map[v1alpha1.State]int32{v1alpha1.StateLimited: 10}))
		Expect(nodeWrites(operator)).To(BeEmpty())

		By("leaving a sound policy to work beside it")
		apply("sound", "nodes: {names: [node-3]}", "taints: [{key: drain, effect: NoExecute}]")
		Expect(tainted()).To(ConsistOf("node-3"))

		server.Change(mistake, func() { mistake.Spec.MaxNoExecuteNodes = new(intstr.FromString("100%")) })
		Eventually(tainted).Should(HaveLen(10))
		awaitCondition(mistake, v1alpha1.ConditionLimited, HaveField("Status", metav1.ConditionFalse))
	})

	It("counts the NoExecute taints of all policies together, also after a restart", func() {
		operator := start()
		first := apply("first", "nodes: {names: [node-0, node-1]}", evicts)
		operator.Stop()
		start()
		second := apply("second", "nodes: {names: [node-2]}", "taints: [{key: drain, effect: NoExecute}]")
		awaitState(second, nodes[2], v1alpha1.StateLimited, "counting those of shipkeeper-system/first")
		Expect(tainted()).To(ConsistOf("node-0", "node-1"))

		By("making room")
		server.Change(first, func() { first.Spec.Nodes.Names = []string{"node-0"} })
		Eventually(tainted).Should(ConsistOf("node-0", "node-2"))
	})

	It("stops a condition that fires across the pool at maxTaintedNodes, and never holds back lifting", func(ctx context.Context) {
		start()
		p := apply("broken", inPool, gates, whenBroken, "maxTaintedNodes: 30%")
		for _, node := range nodes[:3] {
			report(node, corev1.ConditionTrue, time.Now())
			awaitTaints(node, gate)
		}
		for _, node := range nodes[3:] {
			report(node, corev1.ConditionTrue, time.Now())
		}
		Eventually(server.Status).WithArguments(p).Should(HaveField("Counts", HaveKeyWithValue(v1alpha1.StateLimited, int32(7))))
		awaitCondition(p, v1alpha1.ConditionLimited, beTrueFor(v1alpha1.ReasonMaxTaintedNodes, "the 3 that maxTaintedNodes (30%) allows"))
		Expect(tainted()).To(ConsistOf("node-0", "node-1", "node-2"))

		report(nodes[0], corev1.ConditionFalse, time.Now())
		awaitTaints(nodes[0])

		By("tainting the rest once few enough call for it")
		for _, node := range nodes[3:8] {
			report(node, corev1.ConditionFalse, time.Now())
		}
		Expect(server.Client.Delete(ctx, nodes[8])).To(Succeed())
		nodes = slices.Delete(nodes, 8, 9)
		Eventually(tainted).Should(ConsistOf("node-1", "node-2", "node-9"))
	})

	It("counts a tainted node whose record cannot be read", func() {
		start()
		p := apply("broken", inPool, evicts, whenBroken, "maxNoExecuteNodes: 1")
		report(nodes[0], corev1.ConditionTrue, time.Now())
		awaitTaints(nodes[0], "evict:NoExecute")
		setRecord(nodes[0], "{")
		report(nodes[0], corev1.ConditionFalse, time.Now())
		report(nodes[1], corev1.ConditionTrue, time.Now())
		awaitState(p, nodes[1], v1alpha1.StateLimited, "maxNoExecuteNodes")
		Expect(tainted()).To(ConsistOf("node-0"))
	})

	It("holds at admission too", func() {
		start()
		p := apply("new", "nodes: {selector: {matchLabels: {pool: new}}}", dedicates, "maxTaintedNodes: 1")
		first := join("first", "new")
		Expect(taintsIn(first)).To(ConsistOf(dedicated))
		awaitState(p, first, v1alpha1.StateTainted, dedicated)
		second := join("second", "new")
		awaitState(p, second, v1alpha1.StateLimited, "maxTaintedNodes")
		Expect(taintsOf(second)).To(BeEmpty())
	})
})
