package e2e_test

import (
	"strings"

	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("CrashLoopPolicy causes", Label("crashloop", "causes"), func() {
	var s *crashloopFixture
	BeforeEach(func() { s = newCrashloopFixture() })

	It("says why a pod cannot start, and leaves it alone", func() {
		secret := Create(&corev1.Secret{ObjectMeta: s.meta("db")})
		s.deploy("room", IdleScript, limitedTo(corev1.ResourceCPU, "1000"))
		s.deploy("pull", IdleScript, func(spec *corev1.PodSpec) { spec.Containers[0].Image = Registry.Ref(s.namespace, "app:absent") })
		s.deploy("key", IdleScript, needsKey)
		s.deploy("mount", IdleScript, func(spec *corev1.PodSpec) {
			spec.Volumes[0].VolumeSource = corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "files"}}}
		})
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, MoveStuckAfter: "5s"})

		const notStarting = v1alpha1.StateNotStarting
		awaitCause(s.status(), "room", notStarting, v1alpha1.CauseNoRoom, "Insufficient cpu.*Next step: add a node")
		awaitCause(s.status(), "pull", notStarting, v1alpha1.CauseCannotPull, "could not pull its image.*not found.*Next step: check the image's name")
		awaitCause(s.status(), "key", notStarting, v1alpha1.CauseMissingConfig, "Next step: create key url of Secret db")
		awaitCause(s.status(), "mount", notStarting, v1alpha1.CauseMissingConfig, "Next step: create ConfigMap files")
		Expect(s.status().Condition(v1alpha1.ConditionWorkloadsHealthy).Reason).To(Equal(v1alpha1.ReasonNotStarting))

		Change(secret, func() { secret.Data = map[string][]byte{"url": []byte("db:5432")} })
		s.status().WaitForState("key", v1alpha1.StateHealthy)
		Expect(s.versions()).NotTo(ContainElement(HaveField("DeletionTimestamp", Not(BeNil()))))
	})

	It("says why a container keeps ending, and shows its last lines after its pod is gone", func() {
		ignoresSettings := func(spec *corev1.PodSpec) { spec.Containers[0].EnvFrom = nil }
		config := s.deploy("config", `[ "$MODE" != broken ] || exit 9; `+IdleScript)
		s.deploy("exit", "echo FATAL: missing DB_URL; echo no database > /dev/termination-log; exit 7", ignoresSettings)
		s.deploy("probe", IdleScript, ignoresSettings, func(spec *corev1.PodSpec) {
			spec.Containers[0].LivenessProbe = &corev1.Probe{
				InitialDelaySeconds: 1, PeriodSeconds: 1, FailureThreshold: 1, ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(80)}},
			}
		})
		Apply(s.namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata: {name: defaults}
spec: {workloads: {names: [oom]}, containers: [{limits: {memory: 32Mi}}]}`)
		Policy(v1alpha1.KindResourceDefaultPolicy, s.namespace, "defaults").WaitForReady()
		s.deploy("oom", usesMemory("60M"), ignoresSettings)
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, MaxAttempts: 2, MaxConcurrent: 4, Backoff: "0s"})

		const gaveUp = v1alpha1.StateGaveUp
		awaitCause(s.status(), "exit", gaveUp, v1alpha1.CauseCrashing, "exit code 7.*Next step: read its log")
		awaitCause(s.status(), "probe", gaveUp, v1alpha1.CauseFailingProbe, `failing its liveness probe \(TCP port 80\).*Next step: check the probe`)
		awaitCause(s.status(), "oom", gaveUp, v1alpha1.CauseOutOfMemory, "32Mi, which is Shipkeeper's own default, from ResourceDefaultPolicy .*defaults")
		Expect(Policy(v1alpha1.KindResourceDefaultPolicy, s.namespace, "defaults").WaitForCondition(v1alpha1.ConditionDegraded, metav1.ConditionTrue).Message).
			To(ContainSubstring("OOM-killed at a memory limit of 32Mi. That limit is this policy's default"))
		Expect(strings.Count(Plugin(s.namespace, "", "history", "deploy/oom"), v1alpha1.ReasonDefaultLimitTooLow)).To(Equal(1))
		Expect(s.countPodsOf("oom")).To(Equal(2), "an OOM-killed pod gets one attempt")

		By("reading the evidence")
		gone := s.allPodsOf("exit")[1].Name
		Eventually(Kubectl).WithArguments("get", "pod", gone, "--namespace", s.namespace, "--ignore-not-found").Should(BeEmpty())
		for _, target := range []string{"deploy/exit", "pod/" + gone} {
			Expect(Why(s.namespace, target)).To(MatchRegexp(`(?s)Exit code: 7\nTermination message: no database\n.*\| FATAL: missing DB_URL`))
		}
		elsewhere := Kubectl("get", "crashlooppolicies,events", "--namespace", s.namespace, "--output=yaml") +
			Kubectl("logs", "--namespace", OperatorNamespace, Operator.Leader())
		Expect(elsewhere).To(And(ContainSubstring(gone), Not(ContainSubstring("missing DB_URL")), Not(ContainSubstring("no database"))))

		By("writing a Secret that a container reads at its next start")
		Expect(time.Since(config.CreationTimestamp.Time)).To(BeNumerically(">", 7*time.Second), "a Secret that comes with its workload is no change")
		WaitForRollout(s.namespace, "config")
		Create(&corev1.Secret{ObjectMeta: s.meta("settings"), StringData: map[string]string{"MODE": "broken"}})
		Consistently(s.status().State).WithArguments("config").Should(Equal(v1alpha1.StateHealthy))
		Expect(Cluster.KillContainer(Pods(s.namespace, "config")[0].Status.ContainerStatuses[0].ContainerID)).To(Succeed())
		awaitCause(s.status(), "config", gaveUp, v1alpha1.CauseConfigChanged, "Secret settings was written at .*Next step: review that change")
	})

	It("raises the memory limit of new pods until they run, and stops at max", func() {
		app := s.deploy("app", usesMemory("60M"), limitedTo(corev1.ResourceMemory, "32Mi"))
		s.deploy("leak", usesMemory("500M"), limitedTo(corev1.ResourceMemory, "64Mi"))
		policy := s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, Backoff: "0s", Memory: &v1alpha1.MemoryRaise{Max: "100Mi"}})
		limits := func(name string) (all []string) {
			for _, pod := range s.allPodsOf(name) {
				all = append(all, pod.Spec.Containers[0].Resources.Limits.Memory().String())
			}
			return all
		}

		awaitCause(s.status(), "leak", v1alpha1.StateGaveUp, v1alpha1.CauseOutOfMemory, "memory.max is 100Mi")
		Expect(limits("leak")).To(Equal([]string{"64Mi", "96Mi", "100Mi"}))
		Eventually(limits).WithArguments("app").Should(Equal([]string{"32Mi", "48Mi", "72Mi"}))
		Change(policy, func() { policy.Spec.StableAfter = "15s" })
		Expect(s.status().WaitForState("app", v1alpha1.StateRecovered).Message).To(ContainSubstring("a memory limit of 72Mi for container app, in place of 32Mi"))
		Expect(Reload(app).Generation).To(BeEquivalentTo(1))

		scale(app, 2)
		WaitForRollout(s.namespace, "app")
		Expect(limits("app")).To(Equal([]string{"32Mi", "48Mi", "72Mi", "72Mi"}))
		Expect(Pods(s.namespace, "app")).To(HaveEach(And(HaveField("Spec.Affinity", BeNil()), HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero()))))))
	})

	It("moves five replicas off a bad node without waiting for stableAfter or the back-off", func() {
		bad, good, database := Nodes[0], Nodes[1], newDependency()
		s.addToPool(bad)
		scale(s.deploy("api", database.script(), s.inPool), 5)
		WaitForRollout(s.namespace, "api")
		s.addToPool(good)
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1})
		database.refuse(bad)

		Eventually(nodesOfReady).WithArguments(s.namespace, "api").Should(And(HaveLen(5), HaveEach(good)))
		pods := s.allPodsOf("api")
		Expect(pods).To(HaveLen(10))
		AddReportEntry("From the first replacement to the fifth", pods[9].CreationTimestamp.Sub(pods[5].CreationTimestamp.Time))
		s.awaitEvent("api", "^BadNodeFound: .*inspect node "+bad)
		Expect(s.status().Target("api").Cause).To(Equal(v1alpha1.CauseBadNode))
		Expect(Why(s.namespace, "node/"+bad)).To(MatchRegexp("It is a suspect .*" + s.namespace + "/api"))
	})

	It("moves a pod that cannot start on its node under moveStuckAfter", func() {
		// Once the image is deleted from the registry, only the node that has it can run it.
		has, lacks := Nodes[1], Nodes[2]
		s.addToPool(has)
		api := s.deploy("api", IdleScript, s.inPool, func(spec *corev1.PodSpec) {
			spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
				Weight: 100, PodAffinityTerm: corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: crashloopSelector("api")},
			}}}}
		})
		WaitForRollout(s.namespace, "api")
		Registry.DeleteManifest(s.image, s.digest)
		s.addToPool(lacks)
		policy := s.policy(v1alpha1.CrashLoopPolicySpec{})
		scale(api, 2)
		awaitCause(s.status(), "api", v1alpha1.StateNotStarting, v1alpha1.CauseCannotPull, "on node "+lacks)
		Expect(s.countPodsOf("api")).To(Equal(2))

		Change(policy, func() { policy.Spec.MoveStuckAfter = "5s" })
		Eventually(nodesOfReady).WithArguments(s.namespace, "api").Should(Equal([]string{has, has}))
		Expect(s.countPodsOf("api")).To(Equal(3))
	})
})
