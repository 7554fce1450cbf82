package e2e_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// joinPool starts a kubelet on which only the pods of inPool run.
func (s *crashloopFixture) joinPool() *corev1.Node {
	GinkgoHelper()
	return JoinNode(NodeOptions{Name: "pool-" + s.namespace, Labels: map[string]string{s.poolKey(): ""}, Taints: []string{s.poolKey() + ":NoSchedule"}})
}

var _ = Describe("A bad node", Label("causes"), SpecPriority(2), func() {
	It("is named, tainted and retested, but not for pods that crash everywhere or that chose it", Label("taint"), func() {
		const suspect = "example.com/suspect"
		s, database := newCrashloopFixture(), newDependency()
		node := s.joinPool()
		s.addToPool(Nodes[0])
		database.refuse(node.Name)
		onBothNodes := func(name, script string, edits ...func(*corev1.PodSpec)) {
			scale(s.deploy(name, script, append([]func(*corev1.PodSpec){s.inPool, onePerNode(name)}, edits...)...), 2)
		}
		policy := func(workloads int) PolicyRef {
			return taintPolicy(fmt.Sprint(s.namespace, "-", workloads), fmt.Sprintf(`
  nodes: {selector: {matchLabels: {%s: ""}}}
  taints: [{key: %s, effect: NoSchedule}]
  when: [{podsFailing: {workloads: %d, retestAfter: 20s, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}}}]`,
				s.poolKey(), suspect, workloads, s.namespace))
		}

		By("running pods that are no evidence against the node")
		strict := policy(1)
		onBothNodes("everywhere", CrashScript)
		onBothNodes("chosen", database.script(), func(spec *corev1.PodSpec) {
			spec.Affinity.NodeAffinity = &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
				Weight: 1, Preference: corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
					{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node.Name}},
				}},
			}}}
		})
		for _, name := range []string{"everywhere", "chosen"} {
			Eventually(Pods).WithArguments(s.namespace, name).Should(ContainElement(And(
				HaveField("Spec.NodeName", node.Name), HaveField("Status.ContainerStatuses", ContainElement(HaveField("RestartCount", BeNumerically(">", 4)))))))
		}
		strict.Check()
		Expect(strict.Status().Counts).To(Equal(map[v1alpha1.State]int32{v1alpha1.StateClear: 2}))
		Kubectl("delete", "taintpolicy", strict.Name, "--namespace", strict.Namespace)
		Kubectl("delete", "deployments", "--all", "--namespace", s.namespace)

		By("failing three workloads there, with no policy")
		for _, name := range []string{"api", "cart", "web"} {
			onBothNodes(name, database.script())
		}
		Eventually(Why, Patience, "5s").WithArguments(s.namespace, "node/"+node.Name).Should(MatchRegexp("It is a suspect .*/api, .*/cart, .*/web failed here"))

		By("tainting it, and lifting the taint for a retest")
		failing := policy(3)
		Expect(failing.WaitForState(node.Name, v1alpha1.StateTainted).Cause).To(Equal(v1alpha1.CauseBadNode))
		database.refuse()
		Expect(taintKeys(Reload(node))).To(ContainElement(suspect))
		Expect(failing.State(Nodes[0])).To(Equal(v1alpha1.StateClear))
		Expect(failing.WaitForState(node.Name, v1alpha1.StateClear).Message).To(ContainSubstring("being retested"))
		Expect(taintKeys(Reload(node))).NotTo(ContainElement(suspect))
	})

	It("gets no image blocked, whether it is sick or down", Label("image"), func(ctx context.Context) {
		s, database := newCrashloopFixture(), newDependency()
		node, ref := s.joinPool(), Registry.Ref(s.namespace, "app:dev")
		s.addToPool(Nodes[1])
		// A pod needs the dependency only to start, and takes a while to give up on it.
		push := func(build string) {
			Registry.Push(ref, App{Build: build, Script: database.request() + " || { sleep 4; exit 1; }; " + IdleScript})
		}
		push("A")
		template := s.template("app", "")
		template.Spec.Containers[0].Image, template.Spec.Containers[0].Command = ref, nil
		s.inPool(&template.Spec)
		daemons := Create(&appsv1.DaemonSet{ObjectMeta: s.meta("app"), Spec: appsv1.DaemonSetSpec{
			Selector: crashloopSelector("app"), Template: template,
			UpdateStrategy: appsv1.DaemonSetUpdateStrategy{RollingUpdate: &appsv1.RollingUpdateDaemonSet{MaxUnavailable: new(intstr.FromInt32(2))}},
		}})
		WaitForRollout(s.namespace, "daemonset/app")
		t := followWithOther(s.namespace, ref, "75s")

		By("delivering while new pods crash on one node")
		database.refuse(node.Name)
		push("B")
		Eventually(EventsOf).WithArguments(s.namespace, "app").Should(ContainElement(
			MatchRegexp("^RolloutFailed: .*while the same revision is healthy on node %s.*other workloads still get it", Nodes[1])))
		Eventually(t.watch.Target).WithArguments("app").Should(HaveField("State", BeElementOf(v1alpha1.StateUpdating, v1alpha1.StateRolledBack)))
		database.refuse()
		t.expectOtherToGet("B")
		imageWaitForCurrent(t.watch, "app", "B")

		By("delivering to a node whose kubelet has just stopped")
		Expect(K8s.Delete(ctx, daemons)).To(Succeed())
		Eventually(Pods).WithArguments(s.namespace, "app").Should(BeEmpty())
		Kubectl("label", "node", Nodes[1], s.poolKey()+"-")
		Create(&appsv1.Deployment{ObjectMeta: s.meta("app"), Spec: appsv1.DeploymentSpec{Selector: crashloopSelector("app"), Template: template}})
		imageWaitForCurrent(t.watch, "app", "B")
		Change(t.other, func() { t.other.Spec.Paused = true })
		Expect(Cluster.StopNode(ctx, node.Name)).To(Succeed())
		push("C")
		awaitCause(t.watch, "app", v1alpha1.StateNotDelivered, v1alpha1.CauseBadNode, "node "+node.Name+", which is not Ready.*Next step: repair or remove")
		t.expectOtherToGet("C")

		Kubectl("label", "node", Nodes[1], s.poolKey()+"=")
		Kubectl("delete", "pods", "--namespace", s.namespace, "--field-selector=spec.nodeName="+node.Name, "--force")
		imageWaitForCurrent(t.watch, "app", "C")
	})
})
