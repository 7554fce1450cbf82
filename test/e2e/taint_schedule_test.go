package e2e_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("TaintPolicy", Label("taint", "causes"), Serial, func() {
	It("follows a window and ends at until across a restart, and points out a misspelt condition", func() {
		const maintenance = "example.com/maintenance"
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: Nodes[2]}}
		keys := func() []string { return taintKeys(Reload(node)) }
		ref := taintPolicy("maintenance", fmt.Sprintf(`
  nodes: {names: [%s]}
  taints: [{key: %s, effect: PreferNoSchedule}]
  when: [{window: {schedule: "* * * * *", duration: 30s}}, {condition: {type: DiskPresure, statuses: ["True"]}}]`, node.Name, maintenance))
		Expect(ref.WaitForCondition(v1alpha1.ConditionConditionsReported, metav1.ConditionFalse).Message).
			To(MatchRegexp("condition DiskPresure: check its spelling.*DiskPressure"))

		Eventually(keys).Should(ContainElement(maintenance))
		Operator.SetEnv(map[string]string{"RESTARTED_FOR": "window"})
		Eventually(keys).Should(BeEmpty())
		Eventually(keys).Should(ContainElement(maintenance))

		By("ending it within a window that stays open")
		policy, until := ref.Get().(*v1alpha1.TaintPolicy), time.Now().Add(20*time.Second).Truncate(time.Second)
		Change(policy, func() { policy.Spec.When[0].Window.Duration, policy.Spec.Until = "1h", until.Format(time.RFC3339) })
		Operator.SetEnv(map[string]string{"RESTARTED_FOR": "until"})
		Eventually(keys).Should(BeEmpty())
		Expect(time.Now()).To(BeTemporally(">=", until))
		Expect(ref.WaitForState(node.Name, v1alpha1.StateClear).Message).To(HavePrefix("The policy ended at"))
	})
})
