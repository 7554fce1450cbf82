package install_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

const operatorAccount = "system:serviceaccount:" + OperatorNamespace + ":shipkeeper-controller-manager"

func csvField(r release, path string) func() (string, error) {
	return field(OperatorNamespace, "clusterserviceversion/"+r.csv(), path)
}

// configure sets the Subscription's variables, and waits until the operator runs with them.
func configure(env map[string]string) {
	GinkgoHelper()
	var entries []string
	for name, value := range env {
		entries = append(entries, `{"name": "`+name+`", "value": "`+value+`"}`)
	}
	Kubectl("patch", "--namespace", OperatorNamespace, "subscription/shipkeeper", "--type=merge",
		`--patch={"spec": {"config": {"env": [`+strings.Join(entries, ",")+`]}}}`)
	for name, value := range env {
		Eventually(field(OperatorNamespace, "deployment/"+Operator.Name, `.spec.template.spec.containers[0].env[?(@.name=="`+name+`")].value`)).
			Should(Equal(value))
	}
	Operator.WaitUntilReady()
}

func olmSpecs() {
	var shop string
	var work *scenario

	BeforeAll(func() {
		DeferCleanup(func() {
			uninstall()
			Kubectl("delete", "namespace", OperatorNamespace, "--wait=false")
			// OLM leaves a bundle's own cluster roles behind, and Helm refuses to install over them.
			Kubectl("delete", "clusterroles", "shipkeeper-edit", "shipkeeper-view", "shipkeeper-metrics-reader", "--ignore-not-found")
			removeCRDs()
		})
		shop = NewNamespace()
	})
	JustAfterEach(dumpOLM)

	It("installs from the catalog, with OLM's certificate", func() {
		Kubectl("apply", "--filename", earlier.file("shipkeeper-olm.yaml"))
		Kubectl("patch", "--namespace", OperatorNamespace, "subscription/shipkeeper", "--type=merge",
			`--patch={"spec": {"config": {"env": [{"name": "SHIPKEEPER_INSECURE_REGISTRIES", "value": "`+InsecureRegistries+`"}]}}}`)
		Eventually(csvField(earlier, ".status.phase")).Should(Equal("Succeeded"))
		expectRunning(Operator, earlier)
		Expect(Kubectl("get", "secrets", "--namespace", OperatorNamespace, "--output=name")).
			To(And(ContainSubstring("-service-cert"), Not(ContainSubstring("shipkeeper-webhook-certificate"))))
	})

	It("does the job of all four kinds", func() {
		work = startScenario(OperatorNamespace, shop)
	})

	It("upgrades with no taint lifted, no workload restarted, and no block or count lost", func() {
		work.expectQuietUpgrade(func() {
			Kubectl("apply", "--filename", current.file("shipkeeper-olm.yaml"))
			Eventually(csvField(current, ".status.phase")).Should(Equal("Succeeded"))
			Eventually(field(OperatorNamespace, "clusterserviceversions", ".items[*].metadata.name")).Should(Equal(current.csv()))
			expectRunning(Operator, current)
			Eventually(upgradeable(current)).Should(Equal("True"))
		})
		work.expectReplacedPodsRunGoodBuilds()
		expectJoiningNodeTainted(OperatorNamespace)
		expectHighlyAvailable(Operator)
		Kubectl("get", "clusterroles", "shipkeeper-edit", "shipkeeper-view")
		// The looping pod would only take CPU from the specs that follow.
		Kubectl("delete", "deployments", "--all", "--namespace", shop)
		liftTaints()
	})

	It("reports Upgradeable=False while it replaces a pod", expectHoldWhileReplacing)

	It("is granted no write to Secrets, ConfigMaps or webhook configurations, and no pod creation", func() {
		for _, namespace := range []string{OperatorNamespace, shop} {
			rules := rulesOf(operatorAccount, namespace)
			Expect(rules.verbs("pods")).To(And(ContainElement("list"), Not(ContainElement(BeElementOf("create", "*")))))
			for _, resource := range []string{"secrets", "configmaps", "mutatingwebhookconfigurations", "validatingwebhookconfigurations"} {
				Expect(rules.verbs(resource)).NotTo(ContainElement(Not(Equal("get"))), "verbs on %s in %s", resource, namespace)
			}
		}
	})

	It("lets a user with edit use the workload kinds in that namespace, and reach nothing else", expectTenantConfined)

	It("passes scorecard's basic and OLM suites, and its own", expectScorecardPasses)

	It("takes WATCH_NAMESPACE and a proxy from the Subscription, and trusts the cluster's certificates", func() {
		watched, registry := NewNamespace(), StartRegistry(RegistryOptions{TLS: true})
		proxy := startProxy(registry.Host)
		trusted := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: "shipkeeper-trusted-ca"}}
		Change(trusted, func() { trusted.Data = map[string]string{"ca-bundle.crt": RegistryCA()} })
		configure(map[string]string{
			"WATCH_NAMESPACE": watched,
			"HTTPS_PROXY":     "http://" + proxy.address,
			"NO_PROXY":        Kubectl("get", "--namespace=default", "service/kubernetes", "--output=jsonpath={.spec.clusterIP}"),
		})

		unseen := Policy("ResourceDefaultPolicy", shop, "unseen")
		Apply(shop, policyYAML(unseen.Kind, unseen.Name, defaultsSpec))
		defaultRequests(watched)
		followTag(registry, watched, "Pods")
		Expect(proxy.tunnels.Load()).To(BeNumerically(">", 0))
		Expect(admittedCPU(shop)()).To(Equal("0"))
		Expect(unseen.Status().ObservedGeneration).To(BeNumerically("<=", 0))
	})

	It("blocks nothing once it is uninstalled", func() {
		doomed := NewNamespace()
		applyPolicy("CrashLoopPolicy", doomed, crashLoopSpec)
		uninstall()
		Eventually(Operator.Pods).Should(BeEmpty())
		Eventually(func() string { return Kubectl("get", "mutatingwebhookconfigurations", "--output=name") }).Should(BeEmpty())

		Create(Deployment(shop, "later", Registry.Ref(shop, "batch:1"), 1))
		WaitForRollout(shop, "later")
		Kubectl("delete", "shipkeeper", "--all", "--namespace", shop, "--timeout", Patience.String())
		Kubectl("delete", "namespace", doomed, "--timeout", Patience.String())
	})
}

func uninstall() {
	GinkgoHelper()
	Kubectl("delete", "--namespace", OperatorNamespace, "subscription/shipkeeper", "--ignore-not-found")
	Kubectl("delete", "--namespace", OperatorNamespace, "clusterserviceversions", "--all", "--timeout", Patience.String())
}
