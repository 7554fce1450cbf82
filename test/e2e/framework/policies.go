package framework

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// PolicyRef names a policy. Each of its methods reads the policy again.
type PolicyRef struct{ Kind, Namespace, Name string }

// Policy names a policy by its kind, such as "ImageWatch".
func Policy(kind, namespace, name string) PolicyRef { return PolicyRef{kind, namespace, name} }

// PolicyOf returns the reference to a policy object.
func PolicyOf(policy v1alpha1.Policy) PolicyRef {
	return PolicyRef{policy.PolicyKind(), policy.GetNamespace(), policy.GetName()}
}

// Get reads the policy.
func (p PolicyRef) Get() v1alpha1.Policy {
	GinkgoHelper()
	object, err := K8s.Scheme().New(v1alpha1.GroupVersion.WithKind(p.Kind))
	Expect(err).NotTo(HaveOccurred())
	policy := object.(v1alpha1.Policy)
	Expect(K8s.Get(background, client.ObjectKey{Namespace: p.Namespace, Name: p.Name}, policy)).To(Succeed())
	return policy
}

// Status reads the policy's status.
func (p PolicyRef) Status() v1alpha1.PolicyStatus {
	GinkgoHelper()
	return *p.Get().CommonStatus()
}

// Condition reads a condition. It is empty if the policy lacks it, or if the status is of an earlier generation.
func (p PolicyRef) Condition(conditionType string) metav1.Condition {
	GinkgoHelper()
	policy := p.Get()
	status := policy.CommonStatus()
	condition := meta.FindStatusCondition(status.Conditions, conditionType)
	if condition == nil || status.ObservedGeneration != policy.GetGeneration() {
		return metav1.Condition{}
	}
	return *condition
}

// Target reads the entry of a node or workload, given as "name" or "namespace/name". It is empty if there is none.
func (p PolicyRef) Target(name string) v1alpha1.TargetStatus {
	GinkgoHelper()
	for _, target := range p.Status().Targets {
		if name == target.Name || name == target.Namespace+"/"+target.Name {
			return target
		}
	}
	return v1alpha1.TargetStatus{}
}

// State reads a Target's state.
func (p PolicyRef) State(name string) v1alpha1.State {
	GinkgoHelper()
	return p.Target(name).State
}

// WaitForCondition waits until a Condition has a status, and returns it.
func (p PolicyRef) WaitForCondition(conditionType string, status metav1.ConditionStatus) (condition metav1.Condition) {
	GinkgoHelper()
	Eventually(func() metav1.Condition {
		condition = p.Condition(conditionType)
		return condition
	}).Should(HaveField("Status", status), "condition %s of %v", conditionType, p)
	return condition
}

// WaitForReady waits until this generation is Ready.
func (p PolicyRef) WaitForReady() {
	GinkgoHelper()
	p.WaitForCondition(v1alpha1.ConditionReady, metav1.ConditionTrue)
}

// WaitForState waits until a Target is in a state, and returns it.
func (p PolicyRef) WaitForState(name string, state v1alpha1.State) (target v1alpha1.TargetStatus) {
	GinkgoHelper()
	Eventually(func() v1alpha1.TargetStatus {
		target = p.Target(name)
		return target
	}).Should(HaveField("State", state), "target %s of %v", name, p)
	return target
}

// Check sets the policy's check annotation, and waits until the operator has handled it.
func (p PolicyRef) Check() {
	GinkgoHelper()
	token := rand.String(8)
	policy := p.Get()
	Change(policy, func() {
		annotations := policy.GetAnnotations()
		if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[v1alpha1.CheckAnnotation] = token
		policy.SetAnnotations(annotations)
	})
	Eventually(p.Status).Should(HaveField("LastHandledCheck", token))
}
