package olm_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

const operatorAccount = "system:serviceaccount:" + OperatorNamespace + ":shipkeeper-controller-manager"

func csvField(r Release, path string) func() (string, error) {
	return Field(OperatorNamespace, "clusterserviceversion/"+csvName(r), path)
}

// setSubscriptionEnv sets the Subscription's variables, and waits until the operator runs with them.
func setSubscriptionEnv(env map[string]string) {
	GinkgoHelper()
	var entries []string
	for name, value := range env {
		entries = append(entries, `{"name": "`+name+`", "value": "`+value+`"}`)
	}
	Kubectl("patch", "--namespace", OperatorNamespace, "subscription/shipkeeper", "--type=merge",
		`--patch={"spec": {"config": {"env": [`+strings.Join(entries, ",")+`]}}}`)
	for name, value := range env {
		Eventually(Field(OperatorNamespace, "deployment/"+Operator.Name, `.spec.template.spec.containers[0].env[?(@.name=="`+name+`")].value`)).
			Should(Equal(value))
	}
	Operator.WaitUntilReady()
}

func olmSpecs() {
	var workloadNamespace string
	var prepared *Scenario

	BeforeAll(func() {
		DeferCleanup(removeOLMInstall)
		workloadNamespace = NewNamespace()
	})
	JustAfterEach(dumpOLM)

	It("installs from the catalog, with OLM's certificate", func() {
		Kubectl("apply", "--filename", Earlier.File("shipkeeper-olm.yaml"))
		Kubectl("patch", "--namespace", OperatorNamespace, "subscription/shipkeeper", "--type=merge",
			`--patch={"spec": {"config": {"env": [{"name": "SHIPKEEPER_INSECURE_REGISTRIES", "value": "`+InsecureRegistries+`"}]}}}`)
		Eventually(csvField(Earlier, ".status.phase")).Should(Equal("Succeeded"))
		ExpectRunning(Operator, Earlier)
		Expect(Kubectl("get", "secrets", "--namespace", OperatorNamespace, "--output=name")).
			To(And(ContainSubstring("-service-cert"), Not(ContainSubstring("shipkeeper-webhook-certificate"))))
	})

	It("acts on a policy of each kind", func() {
		prepared = StartScenario(OperatorNamespace, workloadNamespace)
	})

	It("upgrades with no taint removed, no workload restarted, and no block or count lost", func() {
		prepared.ExpectUpgradeChangesNothing(func() {
			Kubectl("apply", "--filename", Current.File("shipkeeper-olm.yaml"))
			Eventually(csvField(Current, ".status.phase")).Should(Equal("Succeeded"))
			Eventually(Field(OperatorNamespace, "clusterserviceversions", ".items[*].metadata.name")).Should(Equal(csvName(Current)))
			ExpectRunning(Operator, Current)
			Eventually(upgradeable(Current)).Should(Equal("True"))
		})
		prepared.ExpectReplacedPodsRunGoodBuilds()
		ExpectJoiningNodeTainted(OperatorNamespace)
		ExpectHighlyAvailable(Operator)
		Kubectl("get", "clusterroles", "shipkeeper-edit", "shipkeeper-view")
		// The looping pod would only take CPU from the specs that follow.
		Kubectl("delete", "deployments", "--all", "--namespace", workloadNamespace)
		RemoveTaints()
	})

	It("reports Upgradeable=False while it replaces a pod", expectNotUpgradeableWhileReplacing)

	It("is granted no write to Secrets, ConfigMaps or webhook configurations, and no pod creation", func() {
		for _, namespace := range []string{OperatorNamespace, workloadNamespace} {
			rules := permissionsOf(operatorAccount, namespace)
			Expect(rules.verbs("pods")).To(And(ContainElement("list"), Not(ContainElement(BeElementOf("create", "*")))))
			for _, rule := range rules {
				if slices.Contains(rule.Resources, "configmaps") && !slices.Equal(rule.Verbs, []string{"get"}) {
					Expect(rule).To(And(HaveField("Verbs", ConsistOf("list", "watch")), HaveField("ResourceNames", ConsistOf(v1alpha1.FreezeName))))
				}
			}
			for _, resource := range []string{"secrets", "mutatingwebhookconfigurations", "validatingwebhookconfigurations"} {
				Expect(rules.verbs(resource)).NotTo(ContainElement(Not(Equal("get"))), "verbs on %s in %s", resource, namespace)
			}
		}
	})

	It("lets a user with edit create policies for workloads in that namespace only", func() { ExpectTenantConfined(OperatorNamespace) })

	It("can be frozen, by a tenant and as a whole", func() { ExpectFreezeHolds(OperatorNamespace, NewNamespace()) })

	It("passes scorecard's basic and OLM suites, and its own", expectScorecardPasses)

	It("takes WATCH_NAMESPACE and a proxy from the Subscription, and trusts the cluster's certificates", func() {
		watched, registry := NewNamespace(), StartRegistry(RegistryOptions{TLS: true})
		proxy := startProxy(registry.Host)
		trusted := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: "shipkeeper-trusted-ca"}}
		Change(trusted, func() { trusted.Data = map[string]string{"ca-bundle.crt": RegistryCA()} })
		setSubscriptionEnv(map[string]string{
			"WATCH_NAMESPACE": watched,
			"HTTPS_PROXY":     "http://" + proxy.address,
			"NO_PROXY":        Kubectl("get", "--namespace=default", "service/kubernetes", "--output=jsonpath={.spec.clusterIP}"),
		})

		ignored := Policy("ResourceDefaultPolicy", workloadNamespace, "ignored")
		Apply(workloadNamespace, PolicyYAML(ignored.Kind, ignored.Name, DefaultsSpec))
		DefaultRequests(watched)
		FollowTag(registry, watched, "Pods")
		Expect(proxy.tunnels.Load()).To(BeNumerically(">", 0))
		Expect(AdmittedCPU(workloadNamespace)()).To(Equal("0"))
		Expect(ignored.Status().ObservedGeneration).To(BeNumerically("<=", 0))
	})

	It("blocks nothing once it is uninstalled", func() {
		deletedNamespace := NewNamespace()
		ApplyPolicy("CrashLoopPolicy", deletedNamespace, CrashLoopSpec)
		uninstallFromOLM()
		Eventually(Operator.Pods).Should(BeEmpty())
		Eventually(func() string { return Kubectl("get", "mutatingwebhookconfigurations", "--output=name") }).Should(BeEmpty())

		Create(Deployment(workloadNamespace, "later", Registry.Ref(workloadNamespace, "batch:1"), 1))
		WaitForRollout(workloadNamespace, "later")
		Kubectl("delete", "shipkeeper", "--all", "--namespace", workloadNamespace, "--timeout", Patience.String())
		Kubectl("delete", "namespace", deletedNamespace, "--timeout", Patience.String())
	})
}

func uninstallFromOLM() {
	GinkgoHelper()
	Kubectl("delete", "--namespace", OperatorNamespace, "subscription/shipkeeper", "--ignore-not-found")
	Kubectl("delete", "--namespace", OperatorNamespace, "clusterserviceversions", "--all", "--timeout", Patience.String())
}

// removeOLMInstall uninstalls the operator, and deletes all that OLM leaves behind.
func removeOLMInstall() {
	GinkgoHelper()
	uninstallFromOLM()
	Kubectl("delete", "namespace", OperatorNamespace, "--wait=false")
	// OLM does not delete a bundle's own cluster roles, and Helm refuses to install over them.
	Kubectl("delete", "clusterroles", "shipkeeper-edit", "shipkeeper-view", "shipkeeper-metrics-reader", "--ignore-not-found")
	RemoveCRDs()
}
