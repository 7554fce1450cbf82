package olm_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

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
