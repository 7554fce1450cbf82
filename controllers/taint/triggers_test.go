package taint_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

const (
	delay      = time.Hour
	whenBroken = `when: [{condition: {type: Broken, statuses: ["True"]}}]`
	gates      = "taints: [{key: gate, effect: NoSchedule}]"
	gate       = "gate:NoSchedule"
)

// startWithClock starts an operator for which time passes only when the spec says so.
func startWithClock() *clocktesting.FakeClock {
	GinkgoHelper()
	clock := clocktesting.NewFakeClock(time.Now())
	server.StartOperator(setup, func(s *apiserver.Settings) { s.Clock = clock })
	return clock
}

var _ = Describe("A joining node", func() {
	It("has its NoSchedule and PreferNoSchedule taints in its first version, and NoExecute soon after", func(ctx context.Context) {
		start()
		p := apply("gpu", inPool, "maxNoExecuteNodes: 1",
			"taints: [{key: dedicated, value: gpu, effect: NoSchedule}, {key: costly, effect: PreferNoSchedule}, {key: evict, effect: NoExecute}]")
		apply("preview", inPool, gates, "mode: Preview")
		dryRun := newNode("dry-run", "gpu")
		Expect(server.Client.Create(ctx, dryRun, client.DryRunAll)).To(Succeed())
		Expect(taintsIn(dryRun)).To(ContainElement(dedicated))

		node := join("node", "gpu", manual)
		Expect(taintsIn(node)).To(ConsistOf(manual, dedicated, "costly:PreferNoSchedule"))
		Expect(taintsIn(join("other", "cpu"))).To(BeEmpty())
		awaitTaints(node, manual, dedicated, "costly:PreferNoSchedule", "evict:NoExecute")
		Eventually(server.Events).WithArguments(node).Should(ContainElement(HaveSuffix("Admitted the node with costly:PreferNoSchedule, " + dedicated)))
		remove(p)
		awaitTaints(node, manual)
	})
})

var _ = Describe("A condition", func() {
	It("moves the taint only once a change has lasted, in either direction", func() {
		node := join("node", "gpu")
		clock := startWithClock()
		p := apply("broken", inPool, gates, `when: [{condition: {type: Broken, statuses: ["True"]}, for: 1h}]`)
		// hold keeps a status for most of the delay, and has the node evaluated at the end of that.
		hold := func(status corev1.ConditionStatus) {
			report(node, status, clock.Now())
			Eventually(server.Target).WithArguments(p, node.Name).Should(HaveField("Message", ContainSubstring("Broken is "+string(status))))
			clock.Step(delay - time.Minute)
			server.Check(p)
		}
		flap := func(away, back corev1.ConditionStatus) {
			before := taintsOf(node)
			for _, status := range []corev1.ConditionStatus{away, back, away} {
				hold(status)
				Expect(taintsOf(node)).To(Equal(before))
			}
			clock.Step(2 * time.Minute)
			server.Check(p)
		}
		flap(corev1.ConditionTrue, corev1.ConditionFalse)
		Expect(taintsOf(node)).To(ConsistOf(gate))
		flap(corev1.ConditionFalse, corev1.ConditionTrue)
		Expect(taintsOf(node)).To(BeEmpty())
		Eventually(server.Events).WithArguments(node).Should(ConsistOf(HavePrefix("TaintAdded"), HavePrefix("TaintLifted")))
	})

	It("is Unknown on a node that lacks it, and needs no event to end a delay", func() {
		node := join("node", "gpu")
		start()
		server.Create(newPolicy("silent", inPool, gates, "when: [{condition: {type: Broken, statuses: [Unknown]}, for: 300ms}]"))
		awaitTaints(node, gate)
		report(node, corev1.ConditionFalse, time.Now())
		awaitTaints(node)
	})
})

var _ = Describe("A DaemonSet", func() {
	var agent *appsv1.DaemonSet
	var whenNoAgent string
	BeforeEach(func() {
		agent = newAgent(server.NewNamespace())
		whenNoAgent = whenNotReady(agent.Namespace)
	})

	It("holds a Startup gate on joining nodes only, and only once", func() {
		server.Create(agent)
		inService, waiting := join("in-service", "gpu"), join("waiting", "gpu", gate)
		operator := start()
		waitPastCreation(waiting)
		p := apply("gate", inPool, gates, whenNoAgent, "lifecycle: Startup")
		awaitState(p, inService, v1alpha1.StateClear, "joined before the policy")
		joined, registered := join("joined", "gpu"), join("registered", "gpu", gate)
		Expect(taintsIn(joined)).To(ConsistOf(gate))

		gated := []*corev1.Node{waiting, joined, registered}
		var pods []*corev1.Pod
		for _, node := range gated {
			pod := newAgentPod(agent, node)
			server.Create(pod)
			awaitState(p, node, v1alpha1.StateTainted, "has no ready pod here")
			setReady(pod, corev1.ConditionTrue)
			awaitTaints(node)
			pods = append(pods, pod)
		}
		for _, pod := range pods {
			setReady(pod, corev1.ConditionFalse)
		}
		server.Check(p)
		operator.Stop()
		missed := join("missed", "gpu")
		restarted := start()
		awaitState(p, missed, v1alpha1.StateTainted, gate)
		Expect(server.Check(p).Counts).To(HaveKeyWithValue(v1alpha1.StateClear, int32(4)))
		Expect(nodeWrites(restarted)).To(ConsistOf("PATCH /api/v1/nodes/missed"))
		Expect(nodeWrites(operator)).NotTo(ContainElement(HaveSuffix("in-service")))
	})

	It("stalls the policy while it is missing, and taints only the nodes that it targets", func(ctx context.Context) {
		agent.Spec.Template.Spec.NodeSelector = map[string]string{"pool": "gpu"}
		node, otherPool, reserved := join("node", "gpu"), join("other-pool", "cpu"), join("reserved", "gpu", manual)
		start()
		p := apply("agent", "nodes: {selector: {}}", gates, whenNoAgent)
		awaitCondition(p, v1alpha1.ConditionStalled, beTrueFor(v1alpha1.ReasonDaemonSetNotFound, agent.Namespace+"/agent does not exist"))
		server.Create(agent)
		awaitState(p, node, v1alpha1.StateTainted, gate)
		awaitState(p, otherPool, v1alpha1.StateClear, "does not target")
		awaitState(p, reserved, v1alpha1.StateClear, "does not target")

		By("ignoring a pod in another namespace that names it as its owner")
		stranger := newAgentPod(agent, node)
		stranger.Namespace = server.NewNamespace()
		server.Create(stranger)
		setReady(stranger, corev1.ConditionTrue)
		server.Check(p)
		Expect(taintsOf(node)).To(ConsistOf(gate))

		By("following its pod for good")
		pod := newAgentPod(agent, node)
		server.Create(pod)
		setReady(pod, corev1.ConditionTrue)
		awaitTaints(node)
		Expect(server.Client.Delete(ctx, pod, client.GracePeriodSeconds(0))).To(Succeed())
		awaitTaints(node, gate)

		By("reporting that its pod can never start")
		server.Change(agent, func() { agent.Spec.Template.Spec.Tolerations = nil })
		awaitCondition(p, v1alpha1.ConditionDegraded, beTrueFor(v1alpha1.ReasonTargetsNeedAttention, "does not tolerate "+gate))

		Expect(server.Client.Delete(ctx, agent)).To(Succeed())
		awaitCondition(p, v1alpha1.ConditionStalled, HaveField("Status", metav1.ConditionTrue))
		Expect(taintsOf(node)).To(ConsistOf(gate))
	})
})
