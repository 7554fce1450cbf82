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

var _ = acrossRestarts.Add("TaintPolicy follows a window and ends at until across a restart, and points out a misspelt condition",
	Label("taint", "causes"), func(operator *Restarts) {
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
		operator.Restart()
		Eventually(keys).Should(BeEmpty())
		Eventually(keys).Should(ContainElement(maintenance))

		By("ending it within a window that stays open")
		policy, until := ref.Get().(*v1alpha1.TaintPolicy), time.Time{}
		Change(policy, func() { policy.Spec.When[0].Window.Duration = "1h" })
		operator.WhileStopped(func() {
			until = time.Now().Add(45 * time.Second).Truncate(time.Second)
			Change(policy, func() { policy.Spec.Until = until.Format(time.RFC3339) })
		})
		Eventually(keys).Should(BeEmpty())
		Expect(time.Now()).To(BeTemporally(">=", until))
		Expect(ref.WaitForState(node.Name, v1alpha1.StateClear).Message).To(HavePrefix("The policy ended at"))
	})
