package install_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

// helmUpgrade installs or upgrades a release's chart from its package, under restricted Pod Security.
func helmUpgrade(r Release, namespace string, flags ...string) OperatorDeployment {
	GinkgoHelper()
	Kubectl("label", "namespace", namespace, "--overwrite", "pod-security.kubernetes.io/enforce=restricted")
	Run("helm", append([]string{"upgrade", "--install", "shipkeeper", r.File("shipkeeper-VERSION.tgz"), "--namespace", namespace}, flags...)...)
	operator := OperatorDeployment{Namespace: namespace, Name: Operator.Name}
	ExpectRunning(operator, r)
	return operator
}

// set returns the --set flag for the values. It also allows the test registry, which has no TLS.
func set(values ...string) string {
	return "--set=" + strings.Join(append(values, "env.SHIPKEEPER_INSECURE_REGISTRIES="+InsecureRegistries), ",")
}

func helmUninstall(namespace string) {
	Run("helm", "uninstall", "shipkeeper", "--namespace", namespace, "--ignore-not-found")
}

func helmSpecs() {
	var (
		operatorNamespace, workloadNamespace string
		operator                             OperatorDeployment
		prepared                             *Scenario
	)
	BeforeAll(func() {
		DeferCleanup(RemoveCRDs)
		operatorNamespace, workloadNamespace = NewNamespace(), NewNamespace()
		DeferCleanup(helmUninstall, operatorNamespace)
	})

	It("installs the last release, and acts on a policy of each kind", Label("capture"), func() {
		operator = helmUpgrade(Earlier, operatorNamespace, set())
		prepared = StartScenario(operatorNamespace, workloadNamespace)
		if dir := os.Getenv("CAPTURE_DIR"); dir != "" {
			prepared.Capture(dir)
		}
	})

	It("upgrades under --reuse-values with no taint removed, no workload restarted, and no block or count lost", func() {
		prepared.ExpectUpgradeChangesNothing(func() { helmUpgrade(Current, operatorNamespace, "--reuse-values") })
		Expect(Field("", "mutatingwebhookconfiguration/shipkeeper-webhooks", ".webhooks[*].name")()).To(Equal("pods.shipkeeper.dev"))
		ExpectJoiningNodeTainted(operatorNamespace)
	})

	It("gets two replicas under --reset-then-reuse-values, which start while a gate taints every node", func() {
		const gate = "shipkeeper.dev/not-ready:NoSchedule"
		Kubectl("taint", "nodes", "--all", gate)
		DeferCleanup(func() { Kubectl("taint", "nodes", "--all", gate+"-") })
		helmUpgrade(Current, operatorNamespace, "--reset-then-reuse-values", "--set=podAnnotations.restarted=behind-the-gate")
		ExpectHighlyAvailable(operator)
	})

	It("gives a replaced pod the good build while one replica is down, and refuses to evict the other", func() {
		evict := func(pod string, dryRun ...string) error {
			return Clientset.CoreV1().Pods(operatorNamespace).EvictV1(GinkgoT().Context(), &policyv1.Eviction{
				ObjectMeta: metav1.ObjectMeta{Name: pod}, DeleteOptions: &metav1.DeleteOptions{DryRun: dryRun},
			})
		}
		leader, standby := operator.Leader(), ""
		for _, pod := range operator.Pods() {
			if pod.Name != leader {
				standby = pod.Name
			}
		}
		// Every node is cordoned, so the leader's replacement stays Pending.
		Kubectl(append([]string{"cordon"}, Nodes...)...)
		DeferCleanup(func() { Kubectl(append([]string{"uncordon"}, Nodes...)...) })
		Eventually(func() error { return evict(leader) }).Should(Succeed())
		Kubectl("wait", "--for=delete", "--namespace", operatorNamespace, "pod/"+leader, "--timeout", Patience.String())

		prepared.ExpectReplacedPodsRunGoodBuilds()
		Eventually(operator.Leader).Should(Equal(standby))
		Expect(operator.Pods()).To(ConsistOf(Satisfy(PodReady), Not(Satisfy(PodReady))))
		Expect(evict(standby, metav1.DryRunAll)).To(MatchError(apierrors.IsTooManyRequests, "a refusal by the budget"))
	})

	It("delivers a fix for an image that the last release blocked", func() {
		Registry.Push(prepared.Tag("site"), App{Build: "3"})
		WaitForBuild(workloadNamespace, "site", "3")
		WaitForBuild(workloadNamespace, "api", "3")
	})

	It("lets a user with edit create policies for workloads in that namespace only", func() { ExpectTenantConfined(operatorNamespace) })

	It("leaves the policies when it is uninstalled", func() {
		RemoveTaints()
		helmUninstall(operatorNamespace)
		prepared.CrashLoops.Get()
	})
}
