package install_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

// refuseNodeWebhooks does what GKE Autopilot does: it refuses a whole configuration if one of its webhooks is on Nodes.
const refuseNodeWebhooks = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-node-webhooks}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [admissionregistration.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [mutatingwebhookconfigurations]}
  validations:
  - expression: object.webhooks.all(webhook, webhook.rules.all(rule, !('nodes' in rule.resources)))
    message: no webhook on nodes
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-node-webhooks}
spec: {policyName: no-node-webhooks, validationActions: [Deny]}
`

func plainSpecs() {
	var operatorNamespace, workloadNamespace string
	BeforeEach(func() {
		DeferCleanup(RemoveCRDs)
		operatorNamespace, workloadNamespace = NewNamespace(), NewNamespace()
	})

	It("installs from the single file, moved to another namespace, on one node and where webhooks on Nodes are refused", func() {
		Apply("", refuseNodeWebhooks)
		Eventually(func() error {
			_, err := TryKubectl("apply", "--dry-run=server", "--filename", RepoPath("config", "webhook", "manifests.yaml"))
			return err
		}).Should(MatchError(ContainSubstring("no webhook on nodes")))

		// Both replicas must also run where there is only one node for them.
		Kubectl("cordon", "node2", "node3")
		DeferCleanup(func() { Kubectl("uncordon", "node2", "node3") })

		text, err := os.ReadFile(Current.File("shipkeeper-vVERSION.yaml"))
		Expect(err).NotTo(HaveOccurred())
		file := filepath.Join(GinkgoT().TempDir(), "moved.yaml")
		Expect(os.WriteFile(file, []byte(strings.ReplaceAll(string(text), OperatorNamespace, operatorNamespace)), 0o600)).To(Succeed())
		DeferCleanup(func() { Kubectl("delete", "--filename", file, "--ignore-not-found", "--wait=false") })
		_, err = TryKubectl("apply", "--server-side", "--filename", file)
		Expect(err).To(MatchError(ContainSubstring("shipkeeper-webhooks-nodes")))
		ExpectRunning(OperatorDeployment{Namespace: operatorNamespace, Name: Operator.Name}, Current)

		TaintNode(operatorNamespace)
		DefaultRequests(workloadNamespace)
		RemoveTaints()
	})

	It("installs from the chart with no cluster-wide role, and takes the pod webhook later", func() {
		Expect(TryApply("", Run("helm", "template", Current.File("shipkeeper-VERSION.tgz"), "--show-only=templates/crds.yaml"))).To(Succeed())
		DeferCleanup(func() { Kubectl("delete", "clusterroles", "shipkeeper-edit", "shipkeeper-view") })
		DeferCleanup(helmUninstall, operatorNamespace)
		expectNoClusterRole := func() {
			Expect(Kubectl("get", "clusterrolebindings", "--output=jsonpath={..subjects}")).NotTo(ContainSubstring(operatorNamespace))
		}

		first := StartCrashLoop(workloadNamespace)
		helmUpgrade(Current, operatorNamespace, set("namespaced=true", "watchNamespaces={"+workloadNamespace+"}"))
		expectNoClusterRole()
		crashLoops := ApplyPolicy("CrashLoopPolicy", workloadNamespace, CrashLoopSpec)
		FollowTag(Registry, workloadNamespace, "Template")
		ReplacementOf(first, crashLoops)
		ExpectFreezeHolds(operatorNamespace, workloadNamespace)
		ApplyPolicy("ResourceDefaultPolicy", workloadNamespace, DefaultsSpec).WaitForCondition(v1alpha1.ConditionAdmissionReady, metav1.ConditionFalse)

		helmUpgrade(Current, operatorNamespace, "--reset-then-reuse-values", "--set=podWebhook=true")
		expectNoClusterRole()
		Eventually(AdmittedCPU(workloadNamespace)).Should(Equal("7m"))
	})
}
