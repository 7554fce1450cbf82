package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

type rules []authorizationv1.ResourceRule

// permissionsOf asks the API server for all that a user may do in a namespace, by whichever role.
func permissionsOf(user, namespace string) rules {
	GinkgoHelper()
	config := rest.CopyConfig(RESTConfig)
	config.Impersonate.UserName = user
	review, err := kubernetes.NewForConfigOrDie(config).AuthorizationV1().SelfSubjectRulesReviews().Create(GinkgoT().Context(),
		&authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}, metav1.CreateOptions{})
	Expect(err).NotTo(HaveOccurred())
	Expect(review.Status.Incomplete).To(BeFalse())
	return review.Status.ResourceRules
}

// verbs lists the verbs that are allowed on a resource, including those allowed only on a named object.
func (r rules) verbs(resource string) (verbs []string) {
	for _, rule := range r {
		if slices.Contains(rule.Resources, resource) || slices.Contains(rule.Resources, "*") {
			verbs = append(verbs, rule.Verbs...)
		}
	}
	return verbs
}

func expectTenantConfined() {
	own, other := NewNamespace(), NewNamespace()
	Kubectl("create", "rolebinding", "tenant", "--namespace", own, "--clusterrole=edit", "--user=tenant")
	create := func(namespace, kind, name, spec string) error {
		file := filepath.Join(GinkgoT().TempDir(), "policy.yaml")
		Expect(os.WriteFile(file, []byte(policyYAML(kind, name, spec)), 0o600)).To(Succeed())
		_, err := TryKubectl("apply", "--as=tenant", "--namespace", namespace, "--filename", file)
		return err
	}

	for kind, spec := range map[string]string{
		"ResourceDefaultPolicy": defaultsSpec, "ImageWatch": fmt.Sprintf(imagesSpec, "Pods"), "CrashLoopPolicy": crashLoopSpec,
	} {
		Eventually(create).WithArguments(own, kind, "own", spec).Should(Succeed())
		Policy(kind, own, "own").WaitForReady()
		Expect(create(other, kind, "foreign", spec)).To(MatchError(ContainSubstring("forbidden")))
		Expect(create(own, kind, "everywhere", strings.Replace(spec, "{", "{namespaceSelector: {}, ", 1))).To(Succeed())
		Expect(Policy(kind, own, "everywhere").WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue).Reason).
			To(Equal(v1alpha1.ReasonNotAdminNamespace))
	}
	Eventually(admittedCPU(own)).Should(Equal("7m"))
	Expect(admittedCPU(other)()).To(Equal("0"))

	everyNode := `{nodes: {selector: {}}, taints: [{key: example.com/tenant, effect: NoSchedule}]}`
	Expect(create(OperatorNamespace, "TaintPolicy", "tenant", everyNode)).To(MatchError(ContainSubstring("forbidden")))
	Expect(create(own, "TaintPolicy", "tenant", everyNode)).To(Succeed())
	Expect(Policy("TaintPolicy", own, "tenant").WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue).Reason).
		To(Equal(v1alpha1.ReasonNotAdminNamespace))
	Expect(Kubectl("get", "nodes", "--output=jsonpath={..taints}")).NotTo(ContainSubstring("example.com/tenant"))
}
