package e2e_test

import (
	"context"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

const (
	taintDedicated = "example.com/dedicated"
	// The kubelet registers one of the gate's taints, and admission adds the other.
	taintRegistered = "example.com/registered"
	taintAdmitted   = "example.com/admitted"
	taintEvict      = "example.com/evict"
	// The kubelet registers this one too. Its gate waits for a condition.
	taintReported = "readiness.k8s.io/agent"
	// No policy lifts this one. It keeps the pods of other scenarios off the node.
	taintPrivate = "example.com/private"
)

// This is one long scenario, because a kubelet takes long to join.
var _ = acrossRestarts.Add("TaintPolicy reserves and gates a joining node, catches up after an outage, and evicts only within the cap",
	Label("taint"), func(operator *Restarts) {
		ctx := context.Background()
		namespace := NewNamespace()
		name, ref := "joins-"+namespace, Registry.Ref(namespace, "app:v1")
		Registry.Push(ref, App{Build: "v1"})
		Create(taintAgent(namespace, ref))
		// Each of these waits for the new node, and lacks the toleration for one policy.
		intruder := Create(taintPod(namespace, "intruder", ref, taintRegistered, taintAdmitted))
		tenant := Create(taintPod(namespace, "tenant", ref, taintDedicated))

		dedicated := taintPolicy(namespace+"-dedicated", fmt.Sprintf(`
  nodes: {selector: {matchLabels: {pool: %s}}}
  taints: [{key: %s, effect: NoSchedule}]`, namespace, taintDedicated))
		gate := taintPolicy(namespace+"-gate", fmt.Sprintf(`
  nodes: {selector: {}}
  taints: [{key: %s, effect: NoSchedule}, {key: %s, effect: NoSchedule}]
  when: [{daemonSetNotReady: {namespace: %s, name: agent}}]
  lifecycle: Startup`, taintRegistered, taintAdmitted, namespace))

		reported := taintPolicy(namespace+"-reported", fmt.Sprintf(`
  nodes: {names: [%s]}
  taints: [{key: readiness.k8s.io/agent, effect: NoSchedule}]
  when: [{condition: {type: AgentReady, statuses: ["False"]}}]
  lifecycle: Startup`, name))

		By("leaving the nodes in service alone, though the agent is ready on none of them")
		for _, node := range Nodes {
			Expect(gate.WaitForState(node, v1alpha1.StateClear).Message).To(ContainSubstring("joined before the policy"))
		}

		By("tainting a joining node from its first version")
		versions, err := Clientset.CoreV1().Nodes().Watch(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + name, ResourceVersion: "0"})
		Expect(err).NotTo(HaveOccurred())
		defer versions.Stop()
		node := JoinNode(NodeOptions{
			Name: name, Labels: map[string]string{"pool": namespace},
			Taints: []string{taintPrivate + ":NoSchedule", taintRegistered + ":NoSchedule", taintReported + ":NoSchedule"},
		})
		var first watch.Event
		Eventually(versions.ResultChan()).Should(Receive(&first))
		Expect(first.Object).To(WithTransform(taintKeys, ContainElements(taintDedicated, taintRegistered, taintAdmitted)))
		keys := func() []string {
			return slices.DeleteFunc(taintKeys(Reload(node)), func(key string) bool { return key == taintPrivate })
		}

		By("holding the gate while the agent runs and is not ready")
		var agent *corev1.Pod
		Eventually(func(g Gomega) {
			var pods corev1.PodList
			g.Expect(K8s.List(ctx, &pods, client.InNamespace(namespace), client.MatchingFields{"spec.nodeName": name})).To(Succeed())
			g.Expect(pods.Items).To(ConsistOf(And(HaveField("Labels", HaveKeyWithValue("app", "agent")), HaveField("Status.Phase", corev1.PodRunning))))
			agent = &pods.Items[0]
		}).Should(Succeed())
		gate.Check()
		Expect(keys()).To(ConsistOf(taintDedicated, taintRegistered, taintAdmitted, taintReported))
		Expect(Reload(tenant).Spec.NodeName).To(BeEmpty())

		By("opening it when the agent is ready")
		Kubectl("exec", "--namespace", namespace, agent.Name, "--", "/bin/sh", "-c", "echo yes > /dev/shm/ready")
		Eventually(keys).Should(ConsistOf(taintDedicated, taintReported))

		By("holding the other gate until its condition is reported")
		reported.Check()
		Expect(reported.WaitForState(name, v1alpha1.StateTainted).Message).To(ContainSubstring("AgentReady is not reported"))
		Expect(Reload(tenant).Spec.NodeName).To(BeEmpty())
		Kubectl("patch", "node", name, "--subresource=status", "--patch", `{"status": {"conditions": [{"type": "AgentReady", "status": "True"}]}}`)
		Eventually(keys).Should(ConsistOf(taintDedicated))
		taintAwaitRunning(tenant)

		By("keeping it open when the agent restarts")
		// The container ends before the command may have returned.
		_, _ = TryKubectl("exec", "--namespace", namespace, agent.Name, "--", "/bin/sh", "-c", ": > /dev/shm/ready; kill 1")
		Eventually(func() corev1.ContainerStatus { return Reload(agent).Status.ContainerStatuses[0] }).
			Should(And(HaveField("RestartCount", BeNumerically(">", 0)), HaveField("Ready", false)))
		gate.Check()
		Expect(keys()).To(ConsistOf(taintDedicated))
		Expect(Reload(intruder).Spec.NodeName).To(BeEmpty())

		By("keeping it open when the operator restarts, and lifting the taint of a policy deleted meanwhile")
		operator.WhileStopped(func() { Expect(K8s.Delete(ctx, dedicated.Get())).To(Succeed()) })
		Eventually(keys).Should(BeEmpty())
		taintAwaitRunning(intruder)
		Expect(gate.WaitForState(name, v1alpha1.StateClear).Message).To(ContainSubstring("passed the gate"))

		By("evicting nothing for a NoExecute selector that matches every node")
		evict := taintPolicy(namespace+"-evict", fmt.Sprintf(`
  nodes: {selector: {}}
  taints: [{key: %s, effect: NoExecute}]`, taintEvict))
		Expect(evict.WaitForCondition(v1alpha1.ConditionLimited, metav1.ConditionTrue).Message).To(ContainSubstring("maxNoExecuteNodes (20%)"))
		Expect(evict.Status().Counts).To(And(HaveLen(1), HaveKey(v1alpha1.StateLimited)))
		Expect(keys()).To(BeEmpty())
		Expect(Reload(tenant).DeletionTimestamp).To(BeNil())

		By("evicting from one node once the selector is corrected")
		corrected := evict.Get().(*v1alpha1.TaintPolicy)
		Change(corrected, func() { corrected.Spec.Nodes.Names = []string{name} })
		Eventually(K8s.Get).WithArguments(ctx, client.ObjectKeyFromObject(tenant), tenant).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

func taintPolicy(name, spec string) PolicyRef {
	GinkgoHelper()
	Apply(OperatorNamespace, fmt.Sprintf("apiVersion: shipkeeper.dev/v1alpha1\nkind: TaintPolicy\nmetadata: {name: %s}\nspec:%s\n", name, spec))
	policy := Policy(v1alpha1.KindTaintPolicy, OperatorNamespace, name)
	policy.WaitForReady()
	return policy
}

func taintKeys(node *corev1.Node) (keys []string) {
	for _, taint := range node.Spec.Taints {
		keys = append(keys, taint.Key)
	}
	return keys
}

func taintTolerations(keys ...string) (tolerations []corev1.Toleration) {
	for _, key := range append(keys, taintPrivate) {
		tolerations = append(tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists})
	}
	return tolerations
}

// taintPod builds a pod that fits only nodes whose pool is named after the namespace.
func taintPod(namespace, name, ref string, tolerates ...string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: PodTemplate(name, ref).Spec}
	pod.Spec.NodeSelector, pod.Spec.Tolerations = map[string]string{"pool": namespace}, taintTolerations(tolerates...)
	return pod
}

// taintAgent builds a DaemonSet whose pods are ready while /dev/shm/ready holds something.
func taintAgent(namespace, ref string) *appsv1.DaemonSet {
	template := PodTemplate("agent", ref)
	template.Spec.Tolerations = taintTolerations(taintDedicated, taintRegistered, taintAdmitted, taintReported)
	template.Spec.Containers[0].ReadinessProbe = &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"/bin/sh", "-c", "test -s /dev/shm/ready"}}},
		PeriodSeconds: 1, TimeoutSeconds: 10,
	}
	return &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "agent"},
		Spec:       appsv1.DaemonSetSpec{Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	}
}

func taintAwaitRunning(pod *corev1.Pod) {
	GinkgoHelper()
	Eventually(func() corev1.PodPhase { return Reload(pod).Status.Phase }).Should(Equal(corev1.PodRunning), "pod %s", pod.Name)
}
