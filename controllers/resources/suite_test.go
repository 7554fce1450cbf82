package resources

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestResources(t *testing.T) { apiserver.RunSuite(t, "ResourceDefaultPolicy") }

var server *apiserver.Server

var _ = BeforeSuite(func() {
	server = apiserver.Start(func(env *envtest.Environment) { env.CRDs = append(env.CRDs, autoscalerCRD()) })
})

const (
	usualRules  = `containers: [{requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 512Mi}}]`
	usualValues = "app: requests cpu=100m memory=128Mi, limits memory=512Mi"
)

func startOperator(changes ...func(*apiserver.Settings)) *apiserver.Operator {
	GinkgoHelper()
	return server.StartOperator(func(env *engine.Env) error {
		_, err := Setup(env)
		return err
	}, changes...)
}

// policyOf builds a policy from its spec's fields, in YAML's flow style.
func policyOf(namespace, name, fields string) *v1alpha1.ResourceDefaultPolicy {
	GinkgoHelper()
	p := &v1alpha1.ResourceDefaultPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	Expect(yaml.UnmarshalStrict([]byte("{"+fields+"}"), &p.Spec)).To(Succeed())
	return p
}

// apply creates a policy and waits until it is evaluated.
func apply(namespace, name, fields string) *v1alpha1.ResourceDefaultPolicy {
	GinkgoHelper()
	p := policyOf(namespace, name, fields)
	server.Create(p)
	expectCondition(p, v1alpha1.ConditionReady, metav1.ConditionTrue)
	return p
}

func expectCondition(p v1alpha1.Policy, conditionType string, status metav1.ConditionStatus) (condition metav1.Condition) {
	GinkgoHelper()
	Eventually(func() metav1.Condition {
		condition = server.Condition(p, conditionType)
		return condition
	}).Should(HaveField("Status", status))
	return condition
}

func expectTarget(p v1alpha1.Policy, name string, state v1alpha1.State, message string) {
	GinkgoHelper()
	Eventually(server.Target).WithArguments(p, name).Should(And(HaveField("State", state), HaveField("Message", ContainSubstring(message))))
}

func named(namespace, name string, pod *corev1.Pod) *corev1.Pod {
	pod.Namespace, pod.Name = namespace, name
	return pod
}

func plainPod(namespace, name string) *corev1.Pod {
	return named(namespace, name, podOf(container("app", "", "")))
}

// admitted returns a pod as the API server would store it.
func admitted(ctx SpecContext, pod *corev1.Pod) *corev1.Pod {
	GinkgoHelper()
	pod = pod.DeepCopy()
	Expect(server.Client.Create(ctx, pod, client.DryRunAll)).To(Succeed())
	return pod
}

func deploymentOf(namespace, name string, replicas int32, containers ...corev1.Container) *appsv1.Deployment {
	if len(containers) == 0 {
		containers = []corev1.Container{container("app", "", "")}
	}
	labels := map[string]string{"app": name}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: appsv1.DeploymentSpec{
			Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: containers}},
		},
	}
}
