package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("A shared outage", Label("crashloop", "causes"), func() {
	var s *crashloopFixture
	BeforeEach(func() { s = newCrashloopFixture() })
	deployAcrossNodes := func(workloads int, script string) (names []string) {
		for i := range workloads {
			names = append(names, s.deploy(fmt.Sprint("app-", i), script, onNode(Nodes[i%len(Nodes)])).Name)
		}
		return names
	}
	policyEvents := func(reason string) []string {
		return slices.DeleteFunc(EventsOf(s.namespace, "recover"), func(line string) bool { return !strings.HasPrefix(line, reason+": ") })
	}

	It("costs one wave and a few trials, gives up on nothing, and holds back a delivery", SpecPriority(1), func() {
		const maxConcurrent = 2
		database := newDependency()
		names := deployAcrossNodes(8, database.script())
		bystander := imagePushed(s.namespace, "bystander:dev")
		Create(Deployment(s.namespace, "bystander", bystander, 1))
		watch := imageWatch(s.namespace)
		Eventually(watch.Status).Should(HaveField("Counts", HaveKeyWithValue(v1alpha1.StateCurrent, int32(9))))
		for _, name := range names {
			WaitForRollout(s.namespace, name)
		}
		watch.Check()
		chat := newReceiver(s.namespace, "chat")
		s.policy(v1alpha1.CrashLoopPolicySpec{
			RestartThreshold: 1, MaxAttempts: 1, MaxConcurrent: maxConcurrent, Backoff: "0s",
			PolicySpec: v1alpha1.PolicySpec{Notify: &v1alpha1.Receivers{{SecretName: "chat", Format: v1alpha1.FormatSlack}}},
		})

		database.refuse(Nodes...)
		s.status().WaitForCondition(v1alpha1.ConditionSharedOutage, metav1.ConditionTrue)
		watch.WaitForCondition(v1alpha1.ConditionSharedOutage, metav1.ConditionTrue)
		Registry.Push(bystander, App{Build: "B"})
		awaitCause(watch, "bystander", v1alpha1.StateWaiting, v1alpha1.CauseSharedOutage, "for a shared outage to end")
		Eventually(policyEvents).WithArguments("AttemptFailed").Should(ContainElement(ContainSubstring("A trial attempt failed")))
		awaitCause(s.status(), names[0], v1alpha1.StateLooping, v1alpha1.CauseSharedOutage, "one trial attempt at a time.*Next step: look for a dependency")
		Consistently(s.status().Status, 30*time.Second).Should(HaveField("Counts", Not(HaveKey(v1alpha1.StateGaveUp))))

		database.refuse()
		Eventually(s.status().Status).Should(HaveField("Targets", HaveEach(HaveField("State", BeElementOf(v1alpha1.StateHealthy, v1alpha1.StateRecovered)))))
		Expect(s.status().Condition(v1alpha1.ConditionSharedOutage).Status).To(Equal(metav1.ConditionFalse))
		WaitForBuild(s.namespace, "bystander", "B")
		AddReportEntry("Evictions", len(policyEvents("PodEvicted")))
		Expect(len(policyEvents("PodEvicted"))).To(BeNumerically("<=", maxConcurrent+3))
		Expect(policyEvents("GaveUp")).To(BeEmpty())
		Expect(filter.Keep(chat.taken(), func(body string) bool { return strings.Contains(body, "SharedOutage") })).
			To(HaveExactElements(ContainSubstring("Many workloads began to fail")))
	})

	It("ends when a trial cures one workload of a stale Secret, and the rest follow", func() {
		secret := Create(&corev1.Secret{ObjectMeta: s.meta("settings"), Data: map[string][]byte{"PASSWORD": []byte("stale")}})
		names := deployAcrossNodes(6, crashloopStalePassword)
		crashed := map[string]corev1.Pod{}
		for _, name := range names {
			crashed[name] = s.awaitRestarts(name, 1)
		}
		Change(secret, func() { secret.Data["PASSWORD"] = []byte("right") })
		s.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1})

		var replaced []time.Time
		for _, name := range names {
			replaced = append(replaced, s.awaitRecovery(name, crashed[name]).CreationTimestamp.Time)
			Expect(s.countPodsOf(name)).To(Equal(2))
		}
		slices.SortFunc(replaced, time.Time.Compare)
		Expect(replaced[1].Sub(replaced[0])).To(BeNumerically(">=", 10*time.Second), "the others wait until the trial has shown a cure")
		Expect(policyEvents("Recovered")).To(ContainElement(ContainSubstring("after an attempt during a shared outage")))
	})
})
