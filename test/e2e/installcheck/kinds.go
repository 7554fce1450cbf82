package installcheck

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// These helpers make each kind act once, which shows that an install gives it the permissions and the webhook that it needs.

const taintKey = "example.com/dedicated"

// The specs of the policies.
const (
	DefaultsSpec  = `{containers: [{requests: {cpu: 7m}}]}`
	CrashLoopSpec = `{restartThreshold: 1, maxAttempts: 1}`
	imagesSpec    = `{workloads: {names: [web]}, images: [{tags: [dev]}], interval: 5s, writeTo: %s}`
	taintSpec     = `{nodes: {names: [node3]}, taints: [{key: ` + taintKey + `, effect: PreferNoSchedule}]}`
)

// PolicyYAML returns the manifest of a policy.
func PolicyYAML(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: shipkeeper.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec)
}

// ApplyPolicy creates or updates the policy named test.
func ApplyPolicy(kind, namespace, spec string) PolicyRef {
	GinkgoHelper()
	Expect(TryApply(namespace, PolicyYAML(kind, "test", spec))).To(Succeed())
	return Policy(kind, namespace, "test")
}

func isTainted(node *corev1.Node) bool {
	for _, taint := range node.Spec.Taints {
		if taint.Key == taintKey {
			return true
		}
	}
	return false
}

func nodeIsTainted() bool {
	GinkgoHelper()
	return isTainted(Reload(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node3"}}))
}

// TaintNode waits until a new TaintPolicy has tainted node3.
func TaintNode(adminNamespace string) PolicyRef {
	GinkgoHelper()
	policy := ApplyPolicy("TaintPolicy", adminNamespace, taintSpec)
	policy.WaitForState("node3", v1alpha1.StateTainted)
	Expect(nodeIsTainted()).To(BeTrue())
	return policy
}

// RemoveTaints does what docs/install.md says to do before an uninstall.
func RemoveTaints() {
	GinkgoHelper()
	Kubectl("delete", "taintpolicies", "--all", "--all-namespaces")
	Eventually(nodeIsTainted).Should(BeFalse())
	Eventually(Field("", "nodes", ".items[*].metadata.annotations")).ShouldNot(ContainSubstring(v1alpha1.TaintsAnnotation))
}

// ExpectJoiningNodeTainted shows that the node webhook is in place.
func ExpectJoiningNodeTainted(adminNamespace string) {
	GinkgoHelper()
	Expect(TryApply(adminNamespace, PolicyYAML("TaintPolicy", "joining", strings.Replace(taintSpec, "node3", "joining", 1)))).To(Succeed())
	Eventually(func() bool {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "joining"}}
		Expect(K8s.Create(GinkgoT().Context(), node, client.DryRunAll)).To(Succeed())
		return isTainted(node)
	}).Should(BeTrue())
}

// AdmittedCPU is the request that a new pod without one would get.
func AdmittedCPU(namespace string) func() (string, error) {
	return func() (string, error) {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "probe"}, Spec: PodTemplate("probe", "probe").Spec}
		err := K8s.Create(GinkgoT().Context(), pod, client.DryRunAll)
		return pod.Spec.Containers[0].Resources.Requests.Cpu().String(), err
	}
}

// DefaultRequests waits until a new ResourceDefaultPolicy gives new pods a request.
func DefaultRequests(namespace string) PolicyRef {
	GinkgoHelper()
	policy := ApplyPolicy("ResourceDefaultPolicy", namespace, DefaultsSpec)
	policy.WaitForReady()
	Eventually(AdmittedCPU(namespace)).Should(Equal("7m"))
	return policy
}

// startWeb starts the Deployment web on build 1 of a tag, which it returns.
func startWeb(registry ImageRegistry, namespace string) string {
	GinkgoHelper()
	ref := registry.Ref(namespace, "web:dev")
	registry.Push(ref, App{Build: "1"})
	Create(Deployment(namespace, "web", ref, 1))
	WaitForBuild(namespace, "web", "1")
	return ref
}

// FollowTag pushes a new build of a tag, and waits until an ImageWatch has rolled it out.
func FollowTag(registry ImageRegistry, namespace, writeTo string) PolicyRef {
	GinkgoHelper()
	ref := startWeb(registry, namespace)
	policy := ApplyPolicy("ImageWatch", namespace, fmt.Sprintf(imagesSpec, writeTo))
	policy.WaitForState("web", v1alpha1.StateCurrent)
	registry.Push(ref, App{Build: "2"})
	WaitForBuild(namespace, "web", "2")
	policy.WaitForState("web", v1alpha1.StateCurrent)
	return policy
}

// CrashingImage pushes an image that crashes, and returns its reference.
func CrashingImage(namespace string) string {
	GinkgoHelper()
	ref := Registry.Ref(namespace, "broken:1")
	Registry.Push(ref, App{Script: CrashScript})
	return ref
}

// StartCrashLoop starts the Deployment broken, and returns its first pod once that has a node.
func StartCrashLoop(namespace string) corev1.Pod {
	GinkgoHelper()
	Create(Deployment(namespace, "broken", CrashingImage(namespace), 1))
	Eventually(func() []corev1.Pod { return Pods(namespace, "broken") }).Should(ConsistOf(HaveField("Spec.NodeName", Not(BeEmpty()))))
	return Pods(namespace, "broken")[0]
}

// ReplacementOf waits until the policy's one attempt has failed, and returns the replacement pod.
func ReplacementOf(first corev1.Pod, policy PolicyRef) corev1.Pod {
	GinkgoHelper()
	policy.WaitForState("broken", v1alpha1.StateGaveUp)
	pods := Pods(first.Namespace, "broken")
	Expect(pods).To(ConsistOf(HaveField("UID", Not(Equal(first.UID)))))
	return pods[0]
}
