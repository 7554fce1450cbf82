package e2e_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// crashloopContainer is a further container like the pod's first.
func crashloopContainer(spec *corev1.PodSpec, name, script string) corev1.Container {
	container := *spec.Containers[0].DeepCopy()
	container.Name, container.Command = name, []string{"/bin/sh", "-c", script}
	return container
}

var _ = Describe("CrashLoopPolicy detection", Label("crashloop"), func() {
	It("catches a loop in an init container, a sidecar, an OOM kill, a liveness probe and an exit 0", func() {
		s := newCrashloopFixture()
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 2, MaxAttempts: 1, MaxConcurrent: 5})
		// On several nodes, five workloads would be a shared outage.
		deploy := func(name, script string, edits ...func(*corev1.PodSpec)) {
			s.deploy(name, script, append(edits, onNode(Nodes[1]))...)
		}
		deploy("init", IdleScript, func(spec *corev1.PodSpec) {
			spec.InitContainers = []corev1.Container{crashloopContainer(spec, "migrate", "exit 3")}
		})
		deploy("sidecar", IdleScript, func(spec *corev1.PodSpec) {
			spec.InitContainers = []corev1.Container{crashloopContainer(spec, "proxy", "exit 4")}
			spec.InitContainers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		})
		deploy("oom", "exec dd if=/dev/zero of=/dev/null bs=128M count=1", limitedTo(corev1.ResourceMemory, "32Mi"))
		deploy("liveness", "trap 'exit 5' TERM; sleep 86400 & wait", func(spec *corev1.PodSpec) {
			spec.Containers[0].LivenessProbe = &corev1.Probe{
				InitialDelaySeconds: 1, PeriodSeconds: 1, FailureThreshold: 1, TimeoutSeconds: 10,
				ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"/bin/sh", "-c", "exit 1"}}},
			}
		})
		deploy("zero", "exit 0")

		for name, crash := range map[string]string{
			"init":     `migrate of pod \S+ ended with exit code 3 `,
			"sidecar":  `proxy of pod \S+ ended with exit code 4 `,
			"oom":      `app of pod \S+ ended with exit code 137 `,
			"liveness": `app of pod \S+ ended with exit code (5|137) `,
			"zero":     `app of pod \S+ ended with exit code 0 `,
		} {
			s.awaitEvent(name, "^CrashLoopDetected: .*container "+crash)
			Eventually(s.countPodsOf).WithArguments(name).Should(Equal(2), "pods of %s", name)
		}
	})

	It("counts only the named container, up to restartThreshold", func() {
		s := newCrashloopFixture()
		s.policy(v1alpha1.CrashLoopPolicySpec{Containers: v1alpha1.Patterns{"authcheck"}, RestartThreshold: 3, MaxAttempts: 1})
		withAuthcheck := func(script string) func(*corev1.PodSpec) {
			return func(spec *corev1.PodSpec) {
				spec.Containers = append(spec.Containers, crashloopContainer(spec, "authcheck", script))
			}
		}
		s.deploy("counted", IdleScript, withAuthcheck(CrashScript))
		s.deploy("other", CrashScript, withAuthcheck(IdleScript))

		Eventually(s.countPodsOf).WithArguments("counted").Should(Equal(2))
		Expect(crashloopRestarts(s.allPodsOf("counted")[0], "authcheck")).To(BeNumerically(">=", 3))
		s.awaitRestarts("other", 4)
		s.status().Check()
		Expect(s.status().State("other")).To(Equal(v1alpha1.StateHealthy))
		Expect(s.countPodsOf("other")).To(Equal(1))
	})

	It("leaves a pod with many old restarts alone after one new crash", func() {
		s := newCrashloopFixture()
		s.deploy("api", `echo >> /state/runs; [ "$(wc -l < /state/runs)" -gt 3 ] || exit 1; `+IdleScript, crashloopNeverReady)
		pod := s.awaitRestarts("api", 3)
		Eventually(func() *corev1.ContainerStateRunning { return Reload(&pod).Status.ContainerStatuses[0].State.Running }).
			Should(And(Not(BeNil()), HaveField("StartedAt.Time", WithTransform(time.Since, BeNumerically(">", 6*time.Second)))))
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 2, StableAfter: "5s"})
		s.status().WaitForState("api", v1alpha1.StateHealthy)

		Expect(Cluster.KillContainer(pod.Status.ContainerStatuses[0].ContainerID)).To(Succeed())
		s.awaitRestarts("api", 4)
		s.status().Check()
		Expect(s.status().State("api")).To(Equal(v1alpha1.StateHealthy))
		Consistently(s.countPodsOf, 2*time.Second).WithArguments("api").Should(Equal(1))
		Expect(s.events("api")).To(BeEmpty())
	})
})
