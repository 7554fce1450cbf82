package apiserver

import (
	"context"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Create creates objects, and deletes them when the calling Ginkgo node is cleaned up.
func (s *Server) Create(objects ...client.Object) {
	GinkgoHelper()
	for _, object := range objects {
		Expect(s.Client.Create(context.Background(), object)).To(Succeed())
		DeferCleanup(func(ctx context.Context) error {
			return client.IgnoreNotFound(s.Client.Delete(ctx, object, client.GracePeriodSeconds(0), client.PropagationPolicy(metav1.DeletePropagationBackground)))
		})
	}
}

// Reload reads an object again, in place.
func (s *Server) Reload(object client.Object) {
	GinkgoHelper()
	Expect(s.Client.Get(context.Background(), client.ObjectKeyFromObject(object), object)).To(Succeed())
}

// Change reloads an object, lets edit change it, and writes it. It tries again after a conflict.
func (s *Server) Change(object client.Object, edit func()) {
	GinkgoHelper()
	Eventually(func() error {
		s.Reload(object)
		edit()
		return s.Client.Update(context.Background(), object)
	}).Should(Succeed())
}

// ChangeStatus is Change for the status subresource. Use it for an object that the operator writes too.
func (s *Server) ChangeStatus(object client.Object, edit func()) {
	GinkgoHelper()
	Eventually(func() error {
		s.Reload(object)
		edit()
		return s.Client.Status().Update(context.Background(), object)
	}).Should(Succeed())
}

// Status reads a policy's status. It is empty until it describes the present generation.
func (s *Server) Status(policy v1alpha1.Policy) v1alpha1.PolicyStatus {
	GinkgoHelper()
	s.Reload(policy)
	if policy.CommonStatus().ObservedGeneration != policy.GetGeneration() {
		return v1alpha1.PolicyStatus{}
	}
	return *policy.CommonStatus().DeepCopy()
}

// Condition reads one condition of Status. It is empty if there is none.
func (s *Server) Condition(policy v1alpha1.Policy, conditionType string) metav1.Condition {
	GinkgoHelper()
	if condition := meta.FindStatusCondition(s.Status(policy).Conditions, conditionType); condition != nil {
		return *condition
	}
	return metav1.Condition{}
}

// Target reads one target of Status, by name. It is empty if there is none.
func (s *Server) Target(policy v1alpha1.Policy, name string) v1alpha1.TargetStatus {
	GinkgoHelper()
	for _, target := range s.Status(policy).Targets {
		if target.Name == name {
			return target
		}
	}
	return v1alpha1.TargetStatus{}
}

// Check sets a policy's check annotation, and returns the status once the operator has handled it.
func (s *Server) Check(policy v1alpha1.Policy) v1alpha1.PolicyStatus {
	GinkgoHelper()
	token := rand.String(8)
	patch := `{"metadata": {"annotations": {"` + v1alpha1.CheckAnnotation + `": "` + token + `"}}}`
	Expect(s.Client.Patch(context.Background(), policy, client.RawPatch(client.Merge.Type(), []byte(patch)))).To(Succeed())
	Eventually(s.Status).WithArguments(policy).Should(HaveField("LastHandledCheck", token))
	return s.Status(policy)
}

// Events lists the Events on an object, each as "Reason: message".
func (s *Server) Events(object client.Object) []string {
	GinkgoHelper()
	var events corev1.EventList
	Expect(s.Client.List(context.Background(), &events, client.MatchingFields{"involvedObject.uid": string(object.GetUID())})).To(Succeed())
	lines := make([]string, len(events.Items))
	for i, event := range events.Items {
		lines[i] = event.Reason + ": " + event.Message
	}
	return lines
}

// Withhold removes a resource from the operator's role, until restore is called or the spec ends.
func (s *Server) Withhold(resource string) (restore func()) {
	GinkgoHelper()
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "shipkeeper-manager"}}
	s.Reload(role)
	granted := role.DeepCopy()
	restore = func() { s.Change(role, func() { role.Rules = granted.DeepCopy().Rules }) }
	DeferCleanup(restore)
	s.Change(role, func() {
		for i, rule := range role.Rules {
			role.Rules[i].Resources = slices.DeleteFunc(slices.Clone(rule.Resources), func(name string) bool { return name == resource })
		}
		role.Rules = slices.DeleteFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return len(rule.Resources)+len(rule.NonResourceURLs) == 0 })
	})
	Eventually(func() string {
		answer, _ := s.Kubectl("", "auth", "can-i", "list", resource, "--all-namespaces", "--as", OperatorUser)
		return answer
	}).Should(HavePrefix("no"))
	return restore
}
