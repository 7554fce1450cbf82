package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// crashloopMovesToGoodNode has a pod crash on all nodes but its sibling's, which soft anti-affinity makes the scheduler's last choice.
func crashloopMovesToGoodNode(s *crashloopFixture) *v1alpha1.CrashLoopPolicy {
	GinkgoHelper()
	deployment := s.deploy("api", `[ "${GOOD:-$NODE}" = "$NODE" ] || exit 1; `+IdleScript, func(spec *corev1.PodSpec) {
		spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
				Weight: 100, PodAffinityTerm: corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: crashloopSelector("api")},
			}},
		}}
	})
	template := deployment.Spec.Template.DeepCopy()
	policy := s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, Backoff: "0s"})
	WaitForRollout(s.namespace, "api")
	s.status().WaitForState("api", v1alpha1.StateHealthy)
	sibling := Pods(s.namespace, "api")[0]
	good := sibling.Spec.NodeName
	Create(&corev1.ConfigMap{ObjectMeta: s.meta("settings"), Data: map[string]string{"GOOD": good}})
	Change(deployment, func() { deployment.Spec.Replicas = new(int32(2)) })

	Eventually(func() []string {
		var running []string
		for _, pod := range s.allPodsOf("api") {
			if pod.Spec.NodeName == good && PodReady(*pod) {
				running = append(running, pod.Name)
			}
		}
		return running
	}).Should(HaveLen(2), "ready pods on %s", good)

	var visited []string
	pods := s.allPodsOf("api")
	for _, pod := range pods[1:] {
		visited = append(visited, pod.Spec.NodeName)
	}
	Expect(visited).To(ConsistOf(Nodes), "each node is tried once")
	Expect(Pods(s.namespace, "api")).To(ConsistOf(HaveField("UID", sibling.UID), HaveField("UID", pods[3].UID)))
	Expect(Reload(deployment).Spec.Template).To(Equal(*template))
	Expect(s.status().Condition(v1alpha1.ConditionAdmissionReady).Status).To(Equal(metav1.ConditionTrue))
	return policy
}

func crashloopLocalVolume(s *crashloopFixture, node string) func(*corev1.PodSpec) {
	GinkgoHelper()
	size, modes := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Mi")}, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	Create(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: s.namespace}, Spec: corev1.PersistentVolumeSpec{
		Capacity: size, AccessModes: modes, StorageClassName: s.namespace,
		PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: GinkgoT().TempDir()}},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}},
		}}}},
	}})
	Create(&corev1.PersistentVolumeClaim{ObjectMeta: s.meta("data"), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: modes, StorageClassName: &s.namespace, Resources: corev1.VolumeResourceRequirements{Requests: size},
	}})
	return func(spec *corev1.PodSpec) {
		claim := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}}
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "data", VolumeSource: claim})
		spec.Containers[0].VolumeMounts = append(spec.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/data"})
	}
}

var _ = Describe("CrashLoopPolicy placement", Label("crashloop"), func() {
	It("moves a pod that crashes on two of three nodes to the third", func() {
		s := newCrashloopFixture()
		policy := crashloopMovesToGoodNode(s)
		// Not from the start: a busy kubelet can show a crashed container as running for that long.
		Change(policy, func() { policy.Spec.StableAfter = "2s" })
		s.status().WaitForState("api", v1alpha1.StateRecovered)
		Expect(s.status().Condition(v1alpha1.ConditionWorkloadsHealthy).Status).To(Equal(metav1.ConditionTrue))
		s.awaitEvent("api", `^Recovered: .*has stayed up for 2s`)
		Expect(s.countPodsOf("api")).To(Equal(4))
	})

	It("replaces a pod in place if it cannot move, and leaves none Pending", func() {
		s := newCrashloopFixture()
		onOneNode := map[string]string{corev1.LabelHostname: Nodes[0]}
		s.deploy("selector", crashloopStalePassword, func(spec *corev1.PodSpec) { spec.NodeSelector = onOneNode })
		s.deploy("volume", crashloopStalePassword, crashloopLocalVolume(s, Nodes[1]))
		agent := s.template("agent", crashloopStalePassword)
		agent.Spec.NodeSelector = onOneNode
		Create(&appsv1.DaemonSet{ObjectMeta: s.meta("agent"), Spec: appsv1.DaemonSetSpec{Selector: crashloopSelector("agent"), Template: agent}})
		// Only the scheduler can tell that this one has nowhere else to go.
		s.deploy("anchor", IdleScript)
		s.deploy("follower", crashloopStalePassword, func(spec *corev1.PodSpec) {
			spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
				{TopologyKey: corev1.LabelHostname, LabelSelector: crashloopSelector("anchor")},
			}}}
		})
		crashed := map[string]corev1.Pod{}
		for _, name := range []string{"selector", "volume", "agent", "follower"} {
			crashed[name] = s.awaitRestarts(name, 1)
		}
		s.correctPassword()
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, MaxConcurrent: 4})

		for name, why := range map[string]string{
			"selector": "no other node can run it", "volume": "its volume is on that node", "agent": "a DaemonSet's pod belongs to its node",
		} {
			Expect(s.awaitRecovery(name, crashed[name]).Spec.NodeName).To(Equal(crashed[name].Spec.NodeName))
			s.awaitEvent(name, "^PodEvicted: .*replaced in place, as "+why)
			Eventually(s.countPodsOf).WithArguments(name).Should(Equal(2))
		}

		recovered := s.awaitRecovery("follower", crashed["follower"])
		Expect(recovered.Spec.NodeName).To(Equal(crashed["follower"].Spec.NodeName))
		Expect(recovered.Spec.Affinity.NodeAffinity).To(BeNil())
		s.awaitEvent("follower", "^SteeringLifted: ")
		Eventually(s.status().Target).WithArguments("follower").Should(HaveField("Message", ContainSubstring("attempt 1 of 3: watching")))
	})
})
