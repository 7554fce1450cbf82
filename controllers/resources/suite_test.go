package resources

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestResources(t *testing.T) { apiserver.RunSuite(t, "ResourceDefaultPolicy") }

var server *apiserver.Server

var _ = BeforeSuite(func() {
	server = apiserver.Start(func(env *envtest.Environment) { env.CRDs = append(env.CRDs, autoscalerCRD()) })
})

// patchesBeforeGivingUp is how often a policy writes the same defaults into a template that keeps losing them.
const patchesBeforeGivingUp = 2

const usageInterval = time.Second

func startOperator(changes ...func(*apiserver.Settings)) *apiserver.Operator {
	GinkgoHelper()
	return server.StartOperator(func(env *engine.Env) error {
		_, err := Setup(env, usageInterval)
		return err
	}, changes...)
}

// apply creates a policy and waits until it is evaluated.
func apply(namespace, name, fields string) *v1alpha1.ResourceDefaultPolicy {
	GinkgoHelper()
	p := fixture.Policy(namespace, name, fields)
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

// admitted returns a pod as the API server would store it.
func admitted(ctx SpecContext, pod *corev1.Pod) *corev1.Pod {
	GinkgoHelper()
	return dryRunCreate(ctx, Default, pod)
}

// dryRunCreate does the same as admitted, but asserts through g, as a property must.
func dryRunCreate(ctx context.Context, g Gomega, pod *corev1.Pod) *corev1.Pod {
	GinkgoHelper()
	pod = pod.DeepCopy()
	g.Expect(server.Client.Create(ctx, pod, client.DryRunAll)).To(Succeed())
	return pod
}
