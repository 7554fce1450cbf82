package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// deployUntilBadBuild deploys api, has a policy follow it, and returns once a pod runs a bad build. That is never ready, and
// crashes from when crash is called.
func deployUntilBadBuild(namespace string, follow func() PolicyRef) (watch PolicyRef, ref string, crash func()) {
	GinkgoHelper()
	database, ref := newDependency(), imagePushed(namespace, "api:dev")
	api := imageProbed(Deployment(namespace, "api", ref, 1))
	api.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "NODE", Value: "any"}}
	Create(api)
	watch = follow()
	imageWaitForCurrent(watch, "api", "A")
	Registry.Push(ref, App{Build: "bad", Script: database.script()})
	watch.Check()
	Eventually(Pods).WithArguments(namespace, "api").Should(ContainElement(WithTransform(BuildOf, Equal("bad"))))
	return watch, ref, func() { database.refuse("any") }
}

// historyLines gives each action of a spec's own policies as "target action cause result".
func historyLines(namespace string, args ...string) (lines []string) {
	GinkgoHelper()
	var report struct {
		Actions []struct {
			Target struct{ Name string }
			v1alpha1.HistoryEntry
		}
	}
	Expect(json.Unmarshal([]byte(Plugin(namespace, "", append([]string{"history", "--output=json"}, args...)...)), &report)).To(Succeed())
	for _, a := range report.Actions {
		if a.Policy == OperatorNamespace+"/"+namespace || strings.HasPrefix(a.Policy, namespace+"/") {
			lines = append(lines, fmt.Sprint(a.Target.Name, " ", a.Action, " ", a.Cause, " ", a.Result))
		}
	}
	return lines
}

var _ = Describe("An incident", Label("freeze"), Serial, func() {
	It("is stopped by one command, told to people, and remembered, although the operator is killed", func() {
		const taint, waits = "example.com/incident", "waits for the freeze to end"
		s := newCrashloopFixture()
		ns, node := s.namespace, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: Nodes[2]}}
		chat, busy, hanging := newReceiver(ns, "chat"), newReceiver(ns, "busy"), newReceiver(ns, "hanging")
		busy.answer.Store(http.StatusTooManyRequests)
		hanging.answer.Store(noAnswer)
		alerts := startAlertmanager(ns, "alertmanager")
		web := imagePushed(ns, "web:dev")
		Create(Deployment(ns, "web", web, 1))
		batch := s.deploy("batch", IdleScript)
		s.deploy("worker", crashloopStalePassword, onNode(Nodes[0]))
		watch, api, crash := deployUntilBadBuild(ns, func() PolicyRef {
			return imageWatch(ns, func(spec *v1alpha1.ImageWatchSpec) {
				spec.Images[0].Tags = v1alpha1.Patterns{"dev"}
				spec.Notify = &v1alpha1.Receivers{
					{SecretName: "busy", Format: v1alpha1.FormatCloudEvents}, {SecretName: "hanging", Format: v1alpha1.FormatSlack},
					{SecretName: "chat", Format: v1alpha1.FormatSlack}, {SecretName: "alertmanager", Format: v1alpha1.FormatAlertmanager},
				}
			})
		})
		imageWaitForCurrent(watch, "web", "A")

		By("freezing the cluster during a bad rollout, and then giving each kind something to do")
		DeferCleanup(func() {
			Kubectl("delete", "configmap", v1alpha1.FreezeName, "--namespace", OperatorNamespace, "--ignore-not-found")
		})
		Plugin(ns, "", "freeze", "-A", "--for", "1h", "--reason", "database incident")
		crash()
		Registry.Push(web, App{Build: "B"})
		crashed := s.awaitRestarts("worker", 1)
		s.correctPassword()
		s.policy(v1alpha1.CrashLoopPolicySpec{
			RestartThreshold: 1, StableAfter: "10s",
			WorkloadScope: v1alpha1.WorkloadScope{Workloads: &v1alpha1.WorkloadSelector{Names: v1alpha1.Patterns{"worker"}}},
		})
		Apply(ns, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata: {name: defaults}
spec: {workloads: {names: [batch]}, writeTo: Template, containers: [{requests: {cpu: 1m}}]}`)
		defaults := Policy(v1alpha1.KindResourceDefaultPolicy, ns, "defaults")
		taints := taintPolicy(ns, fmt.Sprintf(" {nodes: {names: [%s]}, taints: [{key: %s, effect: PreferNoSchedule}]}", node.Name, taint))
		expectAllWait := func() {
			GinkgoHelper()
			for name, policy := range map[string]PolicyRef{"web": watch, "worker": s.status(), "batch": defaults, node.Name: taints} {
				policy.Check()
				Eventually(policy.Target).WithArguments(name).Should(HaveField("Message", ContainSubstring(waits)))
				Expect(policy.Condition(v1alpha1.ConditionFrozen).Message).To(MatchRegexp(`^The cluster is frozen by \S+ until \S+: database incident$`))
			}
			Expect([]int{imageRevisions(ns, "web"), imageRevisions(ns, "batch"), s.countPodsOf("worker")}).To(HaveEach(1))
			Expect(taintKeys(Reload(node))).NotTo(ContainElement(taint))
		}
		expectAllWait()
		watch.WaitForState("api", v1alpha1.StateRolledBack)
		WaitForBuild(ns, "api", "A")

		By("hearing of the rollback from the receivers that answer")
		Eventually(chat.taken).Should(HaveExactElements(MatchRegexp(`RollBackImage Succeeded, cause Crashing.*why deployment/api -n ` + ns)))
		Eventually(alerts.taken).Should(ContainElement(alertNotification("firing", ns)))
		Eventually(watch.Condition).WithArguments(v1alpha1.ConditionNotificationsDelivered).Should(HaveField("Message", ContainSubstring("status 429")))

		By("killing the operator")
		Operator.Kill()
		busy.answer.Store(http.StatusOK)
		hanging.answer.Store(http.StatusOK)
		expectAllWait()
		Expect(alerts.taken()).NotTo(ContainElement(alertNotification("resolved", ns)))

		By("pushing a fix, and letting the freeze end by itself")
		Registry.Push(api, App{Build: "C"})
		Plugin(ns, "", "freeze", "-A", "--for", "5s")
		imageWaitForCurrent(watch, "api", "C")
		imageWaitForCurrent(watch, "web", "B")
		s.awaitRecovery("worker", crashed)
		s.status().WaitForState("worker", v1alpha1.StateRecovered)
		defaults.WaitForState("batch", v1alpha1.StateDefaulted)
		taints.WaitForState(node.Name, v1alpha1.StateTainted)
		Expect(Reload(batch).Spec.Template.Spec.Containers[0].Resources.Requests).To(HaveKey(corev1.ResourceCPU))
		Eventually(alerts.taken).Should(ContainElement(alertNotification("resolved", ns)))
		watch.WaitForCondition(v1alpha1.ConditionNotificationsDelivered, metav1.ConditionTrue)
		for _, r := range []*receiver{chat, busy, hanging} {
			Eventually(r.taken).Should(HaveExactElements(ContainSubstring("RollBackImage")))
		}

		By("reading the history with no Event left")
		Kubectl("delete", "--raw", "/api/v1/namespaces/"+ns+"/events")
		Kubectl("delete", "--raw", "/api/v1/namespaces/default/events")
		ofAPI := []string{"api DeliverImage Crashing Failed", "api RollBackImage Crashing Succeeded", "api DeliverImage TagMoved Succeeded"}
		Expect(historyLines(ns, "deploy/api")).To(Equal(ofAPI))
		all := historyLines(ns, "-A", "--since", "1h")
		Expect(all[:2]).To(Equal(ofAPI[:2]))
		Expect(all[2:]).To(ConsistOf(ofAPI[2], "web DeliverImage TagMoved Succeeded", MatchRegexp(`worker RecoverPods \w+ Succeeded`),
			"batch WriteDefaults DefaultsMissing Succeeded", node.Name+" AddTaint NodeSelected Succeeded"))
		Expect(Plugin(ns, "", "history")).To(MatchRegexp(`(?s)/api .* DeliverImage +Crashing +Failed .*/api .* RollBackImage +Crashing +Succeeded .*Evicted pod worker`))
		Expect(Why(ns, "deploy/api")).To(MatchRegexp(`RollBackImage +Crashing +Succeeded`))

		versions := func() string {
			return Kubectl("get", "workloadrecords", "--namespace", ns, "--output=jsonpath={..resourceVersion}") + Reload(node).Annotations[v1alpha1.HistoryAnnotation]
		}
		Eventually(Kubectl).WithArguments("get", "workloadrecords", "--namespace", ns, "--output=json").ShouldNot(MatchRegexp(`"unsent"|"firing"`))
		Eventually(func(g Gomega) { g.Consistently(versions, "6s").Should(Equal(versions())) }).Should(Succeed(), "the records should come to rest")
	})
})
