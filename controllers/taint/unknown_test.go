package taint_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// conditions is the whole of a node's conditions, by type.
type conditions map[corev1.NodeConditionType]corev1.ConditionStatus

func reportOnly(node *corev1.Node, all conditions) {
	GinkgoHelper()
	Eventually(func() error {
		read := fresh(node)
		read.Status.Conditions = nil
		for name, status := range all {
			read.Status.Conditions = append(read.Status.Conditions, corev1.NodeCondition{Type: name, Status: status, LastTransitionTime: metav1.Now()})
		}
		return server.Client.Status().Update(context.Background(), read)
	}).Should(Succeed())
}

var _ = Describe("An unknown signal", func() {
	const (
		startup    = "lifecycle: Startup"
		whenEither = `when: [{condition: {type: A, statuses: ["True"]}}, {condition: {type: B, statuses: ["True"]}}]`
	)

	It("keeps a gate closed until the condition is reported, and then for the delay", func() {
		clock := startWithClock()
		p := apply("gate", inPool, gates, startup, `when: [{condition: {type: AgentReady, statuses: ["False"]}, for: 1h}]`)
		node := join("node", "gpu", gate)
		awaitState(p, node, v1alpha1.StateTainted, "condition AgentReady is not reported")
		clock.Step(2 * delay)
		reportOnly(node, conditions{"AgentReady": "Unknown"})
		awaitState(p, node, v1alpha1.StateTainted, "condition AgentReady is Unknown")
		reportOnly(node, conditions{"AgentReady": "True"})
		awaitState(p, node, v1alpha1.StateTainted, "not for long enough yet")
		clock.Step(delay)
		server.Check(p)
		Expect(taintsOf(node)).To(BeEmpty())
	})

	It("lets no node pass a gate on one condition of two", func() {
		start()
		p := apply("gate", inPool, gates, startup, whenEither)
		carrying, bare := join("carrying", "gpu", gate), join("bare", "gpu")
		for _, node := range []*corev1.Node{carrying, bare} {
			reportOnly(node, conditions{"A": "False"})
		}
		awaitState(p, carrying, v1alpha1.StateTainted, "condition B is not reported")
		awaitState(p, bare, v1alpha1.StateClear, "Condition B is not reported")
		reportOnly(bare, conditions{"A": "False", "B": "True"})
		awaitTaints(bare, gate)
		reportOnly(carrying, conditions{"A": "False", "B": "False"})
		awaitTaints(carrying)
	})

	It("keeps the taint of a node that was broken, and taints no other", func() {
		node, other := join("node", "gpu"), join("other", "gpu")
		start()
		p := apply("broken", inPool, gates, whenBroken)
		reportOnly(node, conditions{"Broken": "True"})
		awaitTaints(node, gate)
		reportOnly(node, conditions{"Broken": "Unknown"})
		reportOnly(other, conditions{"Broken": "Unknown"})
		awaitState(p, node, v1alpha1.StateTainted, "Broken is Unknown")
		reportOnly(node, nil)
		awaitState(p, node, v1alpha1.StateTainted, "Broken is not reported")
		Expect(taintsOf(other)).To(BeEmpty())
		reportOnly(node, conditions{"Broken": "False"})
		awaitTaints(node)
	})

	It("waits for the condition that caused a taint, also after a restart, and not for one that was never reported", func() {
		vanishes, heals := join("vanishes", "gpu"), join("heals", "gpu")
		reportOnly(vanishes, conditions{"A": "True", "B": "False"})
		reportOnly(heals, conditions{"A": "True"})
		operator := start()
		p := apply("broken", inPool, gates, whenEither)
		Expect(server.Status(p).Counts).To(HaveKeyWithValue(v1alpha1.StateTainted, int32(2)))
		operator.Stop()
		reportOnly(vanishes, conditions{"B": "False"})
		reportOnly(heals, conditions{"A": "False"})
		start()
		awaitState(p, vanishes, v1alpha1.StateTainted, "condition A is not reported")
		awaitTaints(heals)
	})

	It("neither lifts an adopted taint nor adds the policy's others", func() {
		node := join("node", "gpu", gate)
		start()
		p := apply("broken", inPool, whenBroken, "existingTaints: Adopt", "taints: [{key: gate, effect: NoSchedule}, {key: evict, effect: NoExecute}]")
		awaitState(p, node, v1alpha1.StateTainted, "Broken is not reported")
		Expect(taintsOf(node)).To(ConsistOf(gate))
	})

	It("keeps a gate closed while a new node may still get the label that its DaemonSet selects", func() {
		agent := newAgent(server.NewNamespace())
		agent.Spec.Template.Spec.NodeSelector = map[string]string{"pool": "gpu"}
		server.Create(agent)
		clock := startWithClock()
		p := apply("gate", "nodes: {selector: {}}", gates, startup, whenNotReady(agent.Namespace))
		late, never := join("late", "", gate), join("never", "cpu", gate)
		awaitState(p, late, v1alpha1.StateTainted, "does not target this node")
		awaitState(p, never, v1alpha1.StateTainted, "does not target this node")
		relabel(late, "gpu")
		awaitState(p, late, v1alpha1.StateTainted, "has no ready pod here")
		clock.Step(6 * time.Minute)
		server.Check(p)
		Expect(taintsOf(never)).To(BeEmpty())
		Expect(taintsOf(late)).To(ConsistOf(gate))
	})

	It("does not take a stalled policy's taint for one that keeps a DaemonSet away for good", func() {
		agent, node := newAgent(server.NewNamespace()), join("node", "gpu")
		server.Create(agent)
		reportOnly(node, conditions{"Broken": "True"})
		start()
		broken := apply("broken", inPool, dedicates, whenBroken)
		p := apply("agent", inPool, gates, whenNotReady(agent.Namespace))
		awaitTaints(node, dedicated, gate)
		server.Change(broken, func() {
			broken.Spec.Nodes.Selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "pool", Operator: "in"}}
		})
		awaitState(p, node, v1alpha1.StateTainted, "a stalled policy")
		Expect(taintsOf(node)).To(ConsistOf(dedicated, gate))
	})
})

func whenNotReady(namespace string) string {
	return fmt.Sprintf("when: [{daemonSetNotReady: {namespace: %s, name: agent}}]", namespace)
}
