package e2e_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// crashloopGivesUp waits for GaveUp, and checks that each attempt made one pod and waited out the doubling back-off.
func crashloopGivesUp(s *crashloopFixture, name string, attempts int, backoff time.Duration) {
	GinkgoHelper()
	Eventually(s.status().Target).WithArguments(name).Should(And(
		HaveField("State", v1alpha1.StateGaveUp),
		HaveField("Message", And(HavePrefix("after %d failed attempts", attempts), ContainSubstring("exit code 7 (Error)"))),
	))
	Eventually(s.countPodsOf).WithArguments(name).Should(Equal(1 + attempts))
	pods := s.allPodsOf(name)
	for failed := 1; failed < attempts; failed++ {
		Expect(pods[failed+1].CreationTimestamp.Sub(pods[failed].CreationTimestamp.Time)).
			To(BeNumerically(">=", backoff<<failed), "the wait after %d failed attempts", failed)
	}
}

var _ = Describe("CrashLoopPolicy attempts", Label("crashloop"), func() {
	It("gives up after maxAttempts, and tries again for a changed ConfigMap, a fixed Secret or the retry annotation", SpecPriority(1), func() {
		s := newCrashloopFixture()
		settings := Create(&corev1.ConfigMap{ObjectMeta: s.meta("settings"), Data: map[string]string{"LEVEL": "info"}})
		secret := Create(&corev1.Secret{ObjectMeta: s.meta("settings"), Data: map[string][]byte{"PASSWORD": []byte("wrong")}})
		hopeless := s.deploy("hopeless", "exit 7", func(spec *corev1.PodSpec) { spec.Containers[0].EnvFrom = spec.Containers[0].EnvFrom[:1] })
		s.deploy("stale", crashloopStalePassword, func(spec *corev1.PodSpec) { spec.Containers[0].EnvFrom = spec.Containers[0].EnvFrom[1:] })
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, MaxAttempts: 2, Backoff: "4s"})

		crashloopGivesUp(s, "hopeless", 2, 4*time.Second)
		crashloopGivesUp(s, "stale", 2, 4*time.Second)
		Expect(s.status().Condition(v1alpha1.ConditionDegraded).Status).To(Equal(metav1.ConditionTrue))
		Expect(s.status().Condition(v1alpha1.ConditionWorkloadsHealthy).Status).To(Equal(metav1.ConditionFalse))
		Expect(s.status().Condition(v1alpha1.ConditionReady).Status).To(Equal(metav1.ConditionTrue))
		crashed := Pods(s.namespace, "stale")[0]

		By("changing what the pods read")
		Change(settings, func() { settings.Data["LEVEL"] = "debug" })
		Change(secret, func() { secret.Data["PASSWORD"] = []byte("right") })
		s.awaitRecovery("stale", crashed)
		s.awaitEvent("stale", "^InputsChanged: .*Secret settings changed")
		crashloopGivesUp(s, "hopeless", 3, 4*time.Second)

		By("asking for a retry")
		Change(hopeless, func() { metav1.SetMetaDataAnnotation(&hopeless.ObjectMeta, v1alpha1.RetryAnnotation, "1") })
		Eventually(s.countPodsOf).WithArguments("hopeless").Should(BeNumerically(">", 4))

		By("removing the annotation after giving up again")
		Eventually(s.status().Target).WithArguments("hopeless").Should(HaveField("Message", HavePrefix("after 2 failed attempts")))
		pods := s.countPodsOf("hopeless")
		Change(hopeless, func() {
			delete(hopeless.Annotations, v1alpha1.RetryAnnotation)
			metav1.SetMetaDataAnnotation(&hopeless.ObjectMeta, v1alpha1.CheckAnnotation, "1")
		})
		Eventually(EventsOf).WithArguments(s.namespace, "hopeless").Should(ContainElement(MatchRegexp("^Checked: .*GaveUp: after 2")))
		Consistently(s.countPodsOf, "3s").WithArguments("hopeless").Should(Equal(pods))
	})

	// On several nodes, they would be a shared outage.
	It("handles fifty workloads that crash on one node maxConcurrent at a time", SpecPriority(2), func() {
		const workloads, maxConcurrent = 50, 5
		s := newCrashloopFixture()
		for i := range workloads {
			// One crash and no network of its own keep a hundred pods cheap.
			s.deploy(fmt.Sprint("app-", i), "[ -f /state/crashed ] || { touch /state/crashed; exit 1; }; "+IdleScript, crashloopNeverReady,
				onNode(Nodes[0]), func(spec *corev1.PodSpec) { spec.HostNetwork, spec.Containers[0].EnvFrom = true, nil })
			// Starting all fifty at once would starve the other specs. They are all looping when the policy comes.
			if i >= maxConcurrent {
				s.awaitRestarts(fmt.Sprint("app-", i-maxConcurrent), 1)
			}
		}
		for i := range workloads {
			s.awaitRestarts(fmt.Sprint("app-", i), 1)
		}
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, MaxAttempts: 1, MaxConcurrent: maxConcurrent})
		for done := int32(10); done <= workloads; done += 10 {
			Eventually(func() int32 { return s.status().Status().Counts[v1alpha1.StateGaveUp] }).Should(BeNumerically(">=", done))
		}

		// An attempt is in progress at least from its pod's removal until the replacement has crashed.
		first, inTreatment, treated, peak := map[string]types.UID{}, sets.New[string](), sets.New[string](), 0
		for _, pod := range s.versions() {
			name := pod.Labels["app"]
			switch {
			case first[name] == "":
				first[name] = pod.UID
			case pod.UID == first[name] && pod.DeletionTimestamp != nil && !treated.Has(name):
				treated.Insert(name)
				inTreatment.Insert(name)
			case pod.UID != first[name] && crashloopRestarts(pod, "app") > 0:
				inTreatment.Delete(name)
			}
			peak = max(peak, inTreatment.Len())
		}
		Expect(treated).To(HaveLen(workloads))
		Expect(peak).To(Equal(maxConcurrent))
	})
})
