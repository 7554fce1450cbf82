// Package faults_test checks how all four kinds behave when the API server fails, a permission is missing or the operator
// is killed, and what the operator logs. It uses only a local API server and a local registry.
package faults_test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestFaults(t *testing.T) { apiserver.RunSuite(t, "Faults that affect all kinds") }

var server *apiserver.Server

var _ = BeforeSuite(func() {
	binary = filepath.Join(GinkgoT().TempDir(), "manager")
	// The API server keeps its certificate across a restart only in a directory that it did not create itself.
	server = apiserver.Start(func(env *envtest.Environment) { env.ControlPlane.GetAPIServer().CertDir = GinkgoT().TempDir() })
})

func allKinds(env *engine.Env) error {
	_, err := controllers.Setup(env, controllers.Options{})
	return err
}

func newNode(name string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// newTaintPolicy returns a policy that taints the nodes whose names start with the policy's name.
func newTaintPolicy(name string) *v1alpha1.TaintPolicy {
	return &v1alpha1.TaintPolicy{
		ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace, Name: name},
		Spec: v1alpha1.TaintPolicySpec{
			Nodes:  v1alpha1.NodeSelector{Names: v1alpha1.Patterns{name + "*"}},
			Taints: []v1alpha1.Taint{{Key: "example.com/fault", Effect: corev1.TaintEffectNoSchedule}},
		},
	}
}

func newCrashLoopPolicy(namespace string) *v1alpha1.CrashLoopPolicy {
	return &v1alpha1.CrashLoopPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "crash-loops"}}
}

func newPod(namespace, name string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}
}

func awaitMatched(p v1alpha1.Policy, n int) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		g.Expect(server.Condition(p, v1alpha1.ConditionReady)).To(HaveField("Status", metav1.ConditionTrue))
		g.Expect(p.CommonStatus().Matched).To(BeEquivalentTo(n))
	}).Should(Succeed())
}
