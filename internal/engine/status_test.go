package engine_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func be(status metav1.ConditionStatus, reason, message string) types.GomegaMatcher {
	return And(HaveField("Status", status), HaveField("Reason", reason), HaveField("Message", ContainSubstring(message)))
}

var _ = Describe("A policy", func() {
	var (
		kind      *labelKind
		operator  *apiserver.Operator
		namespace string
		p         *testPolicy
	)
	start := func(changes ...func(*apiserver.Settings)) {
		kind = &labelKind{}
		operator = server.StartOperator(kind.setup, changes...)
	}
	condition := func(name string) func() metav1.Condition {
		return func() metav1.Condition { return server.Condition(p, name) }
	}
	ready := condition(v1alpha1.ConditionReady)

	BeforeEach(func() {
		namespace = server.NewNamespace()
		p = newPolicy(namespace, "p")
	})

	It("counts all targets, lists fifty with problems first, and stays Ready while Degraded", func() {
		for i := range 55 {
			server.Create(newDeployment(namespace, fmt.Sprintf("a%02d", i), ""))
		}
		ignored := newDeployment(namespace, "a-ignored", "failing")
		ignored.Labels[v1alpha1.IgnoreKey] = "true"
		server.Create(ignored, newDeployment(namespace, "z", "failing"), newDeployment(server.NewNamespace(), "elsewhere", ""), p)
		start()

		Eventually(ready).Should(be("True", "Evaluated", "56 matched: 55 Healthy, 1 GaveUp; 1 opted out"))
		Expect(p.Status.Counts).To(Equal(map[v1alpha1.State]int32{"Healthy": 55, "GaveUp": 1, "OptedOut": 1}))
		Expect(p.Status.Targets).To(HaveLen(50))
		Expect([]string{p.Status.Targets[0].Name, p.Status.Targets[1].Name}).To(Equal([]string{"z", "a00"}))
		Expect(condition("Degraded")()).To(be("True", "TargetsNeedAttention", "Deployment "+namespace+"/z: look at it"))
		Expect(condition("AdmissionReady")()).To(be("False", "AdmissionUnavailable", "/z: missed"))
		Expect(server.Kubectl("", "get", "shipkeeper", "--namespace", namespace)).
			To(MatchRegexp(`NAME +MODE +READY +MATCHED +STATUS +AGE\n\S+/p +Enforce +True +56 +56 matched`))
	})

	It("is not written again by a restarted operator", func() {
		d := newDeployment(namespace, "a", "failing")
		server.Create(d, p)
		start()
		Eventually(ready).Should(HaveField("Status", metav1.ConditionTrue))
		operator.Stop()
		// Times are stored to the second, so a quicker restart would hide a new one.
		time.Sleep(time.Second)

		start()
		Eventually(kind.reconciliationsOf).WithArguments(d).ShouldNot(BeZero())
		Consistently(operator.Writes, 2*time.Second).Should(BeEmpty())
	})

	It("reconciles only the target that has changed", func(ctx context.Context) {
		a, b := newDeployment(namespace, "a", ""), newDeployment(namespace, "b", "")
		server.Create(a, b, p)
		start()
		server.Check(p)
		before := kind.reconciliationsOf(b)
		setState(a, "failing")
		Eventually(ready).Should(be("True", "Evaluated", "1 GaveUp"))
		Expect(server.Client.Delete(ctx, a)).To(Succeed())
		Eventually(ready).Should(be("True", "Evaluated", "1 matched: 1 Healthy"))
		Expect(kind.reconciliationsOf(b)).To(Equal(before))
	})

	It("is Reconciling until every target has answered for its generation", func() {
		d := newDeployment(namespace, "a", "slow")
		server.Create(d, p)
		start()
		Eventually(condition("Reconciling")).Should(HaveField("Status", metav1.ConditionTrue))
		Expect(ready()).To(be("False", "Evaluating", ""))
		setState(d, "")
		Eventually(ready).Should(HaveField("Status", metav1.ConditionTrue))
		Expect(condition("Reconciling")()).To(HaveField("Status", metav1.ConditionFalse))
	})

	It("shows a freeze and its end while it waits for a slow target", func(ctx context.Context) {
		server.Create(newDeployment(namespace, "a", "slow"), p)
		start()
		Eventually(condition("Reconciling")).Should(HaveField("Status", metav1.ConditionTrue))
		freeze := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1alpha1.FreezeName}}
		server.Create(freeze)
		// The whole status would show it too, after 30 seconds.
		Eventually(condition("Frozen"), 20*time.Second).Should(be("True", "NamespaceFrozen", namespace))
		Expect(server.Client.Delete(ctx, freeze)).To(Succeed())
		Eventually(condition("Frozen")).Should(HaveField("Status", metav1.ConditionFalse))
		Expect(ready()).To(be("False", "Evaluating", ""))
	})

	It("names the policy that takes precedence, and takes over when that one and its metrics are gone", func(ctx context.Context) {
		stronger := newPolicy(namespace, "stronger")
		stronger.Spec.Priority = 1
		server.Create(newDeployment(namespace, "a", ""), p, stronger)
		start()
		Eventually(server.Target).WithArguments(p, "a").
			Should(And(HaveField("State", v1alpha1.StateSuperseded), HaveField("Message", ContainSubstring(namespace+"/stronger"))))
		exposed := func() (string, error) {
			families, err := metrics.Registry.Gather()
			return fmt.Sprint(families), err
		}
		Eventually(exposed).Should(ContainSubstring(`"stronger"`))

		Expect(server.Client.Delete(ctx, stronger)).To(Succeed())
		Eventually(server.Target).WithArguments(p, "a").Should(HaveField("State", v1alpha1.StateHealthy))
		Eventually(exposed).ShouldNot(ContainSubstring(`"stronger"`))
	})

	It("follows namespace labels from an admin namespace, and is Stalled in any other", func() {
		tenant := p
		p = newPolicy(apiserver.Namespace, "p")
		p.Spec.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{"team": namespace}}
		tenant.Spec.NamespaceSelector = &metav1.LabelSelector{}
		server.Create(newDeployment(namespace, "a", ""), p, tenant)
		start()
		Eventually(server.Condition).WithArguments(tenant, "Stalled").Should(be("True", "NotAdminNamespace", "move the policy to shipkeeper-system"))
		Eventually(ready).Should(be("True", "Evaluated", "Nothing matches"))

		labelled := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
		server.Change(labelled, func() { labelled.Labels["team"] = namespace })
		Eventually(ready).Should(be("True", "Evaluated", "1 Healthy"))
		server.Change(labelled, func() { delete(labelled.Labels, "team") })
		Eventually(ready).Should(be("True", "Evaluated", "Nothing matches"))
		Expect(server.Status(tenant).Matched).To(BeZero())
	})

	It("shows a failure on its target, and tries again", func() {
		d := newDeployment(namespace, "a", "broken")
		server.Create(d, p)
		start()
		Eventually(server.Target).WithArguments(p, "a").Should(And(HaveField("State", v1alpha1.StateFailed), HaveField("Message", "it broke")))
		Eventually(kind.reconciliationsOf).WithArguments(d).Should(BeNumerically(">", 3))
	})

	It("backs off from a target that someone keeps writing first, and says so", func() {
		d := newDeployment(namespace, "a", "conflicting")
		server.Create(d, p)
		start()
		writes := 0
		Eventually(func() v1alpha1.TargetStatus {
			writes++
			server.Change(d, func() { d.Labels["rival"] = strconv.Itoa(writes) })
			return server.Target(p, "a")
		}).Should(And(HaveField("State", v1alpha1.StateFailed), HaveField("Message", ContainSubstring("it has been modified"))))
		// The eighth conflict is reported, and the ninth comes six seconds later.
		Expect(kind.reconciliationsOf(d)).To(BeNumerically("<=", 10))
		setState(d, "")
		Eventually(ready).Should(be("True", "Evaluated", "1 Healthy"))
	})

	It("writes what a user wrote as one line of text", func() {
		d := newDeployment(namespace, "a", "quoted")
		d.Annotations = map[string]string{v1alpha1.AvoidedNodesAnnotation: "a\nReady: \x1b[32mTrue\u202e \u00e9"}
		pod := &corev1.Pod{Spec: d.Spec.Template.Spec, ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "pod", OwnerReferences: []metav1.OwnerReference{
			{APIVersion: "example.com/v1", Kind: "Odd\rKind", Name: "z\n" + strings.Repeat("z", 5000), UID: "1", Controller: new(true)},
		}}}
		server.Create(d, pod, p)
		start()
		const line = `a\nReady: \x1b[32mTrue\u202e ` + "\u00e9"
		Eventually(server.Status).WithArguments(p).Should(HaveField("Targets", HaveExactElements(
			HaveField("Message", line),
			And(HaveField("Kind", `Odd\rKind`), HaveField("Name", And(HavePrefix(`z\nz`), HaveLen(253)))),
		)))
		Eventually(server.Events).WithArguments(d).Should(ContainElement(HaveSuffix(line)))
	})

	It("names a missing permission, and recovers when it is granted", func() {
		restore := server.Withhold("cronjobs")
		server.Create(newDeployment(namespace, "a", ""), p)
		start()
		Eventually(ready).Should(be("False", "MissingPermission", `cannot list resource "cronjobs"`))
		restore()
		Eventually(ready).Should(be("True", "Evaluated", "1 Healthy"))
	})

	It("is left alone outside the watched namespaces", func() {
		outside := newPolicy(server.NewNamespace(), "outside")
		server.Create(outside, p)
		start(func(s *apiserver.Settings) { s.Watched, s.AdminNamespaces = []string{namespace}, nil })
		Eventually(ready).Should(HaveField("Status", metav1.ConditionTrue))
		Consistently(server.Status).WithArguments(outside).Should(BeZero())
	})

	It("puts an action on both the policy and its target, and answers a check on the target", func() {
		d := newDeployment(namespace, "a", "acted")
		server.Create(d, p)
		start()
		Eventually(server.Events).WithArguments(p).Should(ContainElement("Acted: Deployment " + namespace + "/a: 100% done"))
		Eventually(server.Events).WithArguments(d).Should(ContainElement("Acted: CrashLoopPolicy " + namespace + "/p: 100% done"))

		server.Change(d, func() { d.Annotations = map[string]string{v1alpha1.CheckAnnotation: "now"} })
		Eventually(server.Events).WithArguments(d).Should(ContainElement("Checked: CrashLoopPolicy " + namespace + "/p: Healthy"))
	})
})
