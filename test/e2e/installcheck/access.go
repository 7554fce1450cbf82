package installcheck

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// ExpectTenantConfined shows that a user with edit can create policies for workloads in that namespace, and reach nothing else.
func ExpectTenantConfined(adminNamespace string) {
	own, other := NewNamespace(), NewNamespace()
	Kubectl("create", "rolebinding", "tenant", "--namespace", own, "--clusterrole=edit", "--user=tenant")
	create := func(namespace, kind, name, spec string) error {
		file := filepath.Join(GinkgoT().TempDir(), "policy.yaml")
		Expect(os.WriteFile(file, []byte(PolicyYAML(kind, name, spec)), 0o600)).To(Succeed())
		_, err := TryKubectl("apply", "--as=tenant", "--namespace", namespace, "--filename", file)
		return err
	}

	for kind, spec := range map[string]string{
		"ResourceDefaultPolicy": DefaultsSpec, "ImageWatch": fmt.Sprintf(imagesSpec, "Pods"), "CrashLoopPolicy": CrashLoopSpec,
	} {
		Eventually(create).WithArguments(own, kind, "own", spec).Should(Succeed())
		Policy(kind, own, "own").WaitForReady()
		Expect(create(other, kind, "foreign", spec)).To(MatchError(ContainSubstring("forbidden")))
		Expect(create(own, kind, "everywhere", strings.Replace(spec, "{", "{namespaceSelector: {}, ", 1))).To(Succeed())
		Expect(Policy(kind, own, "everywhere").WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue).Reason).
			To(Equal(v1alpha1.ReasonNotAdminNamespace))
	}
	Eventually(AdmittedCPU(own)).Should(Equal("7m"))
	Expect(AdmittedCPU(other)()).To(Equal("0"))

	everyNode := `{nodes: {selector: {}}, taints: [{key: example.com/tenant, effect: NoSchedule}]}`
	Expect(create(adminNamespace, "TaintPolicy", "tenant", everyNode)).To(MatchError(ContainSubstring("forbidden")))
	Expect(create(own, "TaintPolicy", "tenant", everyNode)).To(Succeed())
	Expect(Policy("TaintPolicy", own, "tenant").WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue).Reason).
		To(Equal(v1alpha1.ReasonNotAdminNamespace))
	Expect(Kubectl("get", "nodes", "--output=jsonpath={..taints}")).NotTo(ContainSubstring("example.com/tenant"))
}
