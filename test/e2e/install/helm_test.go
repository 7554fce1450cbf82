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
)

// helmUpgrade installs or upgrades a release's chart from its package, under restricted Pod Security.
func helmUpgrade(r release, namespace string, flags ...string) OperatorDeployment {
	GinkgoHelper()
	Kubectl("label", "namespace", namespace, "--overwrite", "pod-security.kubernetes.io/enforce=restricted")
	run("helm", append([]string{"upgrade", "--install", "shipkeeper", r.file("shipkeeper-VERSION.tgz"), "--namespace", namespace}, flags...)...)
	operator := OperatorDeployment{Namespace: namespace, Name: Operator.Name}
	expectRunning(operator, r)
	return operator
}

// set returns the flag for some values, and for the one that every install here needs.
func set(values ...string) string {
	return "--set=" + strings.Join(append(values, "env.SHIPKEEPER_INSECURE_REGISTRIES="+InsecureRegistries), ",")
}

func helmUninstall(namespace string) {
	run("helm", "uninstall", "shipkeeper", "--namespace", namespace, "--ignore-not-found")
}

func helmSpecs() {
	var (
		home, shop string
		operator   OperatorDeployment
		work       *scenario
	)
	BeforeAll(func() {
		DeferCleanup(removeCRDs)
		home, shop = NewNamespace(), NewNamespace()
		DeferCleanup(helmUninstall, home)
	})

	It("installs the last release, and does the job of all four kinds", Label("capture"), func() {
		operator = helmUpgrade(earlier, home, set())
		work = startScenario(home, shop)
		if dir := os.Getenv("CAPTURE_DIR"); dir != "" {
			work.capture(dir)
		}
	})

	It("upgrades under --reuse-values with no taint lifted, no workload restarted, and no block or count lost", func() {
		work.expectQuietUpgrade(func() { helmUpgrade(current, home, "--reuse-values") })
		Expect(field("", "mutatingwebhookconfiguration/shipkeeper-webhooks", ".webhooks[*].name")()).To(Equal("pods.shipkeeper.dev"))
		expectJoiningNodeTainted(home)
	})

	It("gets two replicas under --reset-then-reuse-values, which start while a gate taints every node", func() {
		const gate = "shipkeeper.dev/not-ready:NoSchedule"
		Kubectl("taint", "nodes", "--all", gate)
		DeferCleanup(func() { Kubectl("taint", "nodes", "--all", gate+"-") })
		helmUpgrade(current, home, "--reset-then-reuse-values", "--set=podAnnotations.restarted=behind-the-gate")
		expectHighlyAvailable(operator)
	})

	It("gives a replaced pod the good build while one replica is down, and lets no drain take the other", func() {
		evict := func(pod string, dryRun ...string) error {
			return Clientset.CoreV1().Pods(home).EvictV1(GinkgoT().Context(), &policyv1.Eviction{
				ObjectMeta: metav1.ObjectMeta{Name: pod}, DeleteOptions: &metav1.DeleteOptions{DryRun: dryRun},
			})
		}
		leader, standby := operator.Leader(), ""
		for _, pod := range operator.Pods() {
			if pod.Name != leader {
				standby = pod.Name
			}
		}
		// With no node to go to, the leader's replacement stays down.
		Kubectl(append([]string{"cordon"}, Nodes...)...)
		DeferCleanup(func() { Kubectl(append([]string{"uncordon"}, Nodes...)...) })
		Eventually(func() error { return evict(leader) }).Should(Succeed())
		Kubectl("wait", "--for=delete", "--namespace", home, "pod/"+leader, "--timeout", Patience.String())

		work.expectReplacedPodsRunGoodBuilds()
		Eventually(operator.Leader).Should(Equal(standby))
		Expect(operator.Pods()).To(ConsistOf(Satisfy(PodReady), Not(Satisfy(PodReady))))
		Expect(evict(standby, metav1.DryRunAll)).To(MatchError(apierrors.IsTooManyRequests, "a refusal by the budget"))
	})

	It("delivers a fix for an image that the last release blocked", func() {
		Registry.Push(work.tag("site"), App{Build: "3"})
		WaitForBuild(shop, "site", "3")
		WaitForBuild(shop, "api", "3")
	})

	It("leaves the policies when it is uninstalled", func() {
		liftTaints()
		helmUninstall(home)
		work.crashLoops.Get()
	})
}
