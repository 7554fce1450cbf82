package engine_test

import (
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = It("judges a shared outage for each policy, and does not end one for a workload that cannot be read", func() {
	server.StartOperator(new(labelKind).setup)
	crashing := func(workloads int) (*testPolicy, *appsv1.Deployment) {
		p := newPolicy(server.NewNamespace(), "recover")
		var last *appsv1.Deployment
		for i := range workloads {
			last = newDeployment(p.Namespace, "app-"+strconv.Itoa(i), "crashing")
			server.Create(last)
		}
		server.Create(p)
		Eventually(server.Status).WithArguments(p).Should(HaveField("Counts", HaveKeyWithValue(v1alpha1.StateLooping, int32(workloads))))
		return p, last
	}
	outage := func(p *testPolicy) metav1.ConditionStatus {
		return server.Condition(p, v1alpha1.ConditionSharedOutage).Status
	}
	five, last := crashing(5)
	four, _ := crashing(4)
	Expect([]metav1.ConditionStatus{outage(five), outage(four)}).To(HaveExactElements(metav1.ConditionTrue, metav1.ConditionFalse))

	setState(last, "broken")
	Eventually(server.Target).WithArguments(five, last.Name).Should(HaveField("State", v1alpha1.StateFailed))
	Expect(outage(five)).To(Equal(metav1.ConditionTrue))
	setState(last, "healthy")
	Eventually(outage).WithArguments(five).Should(Equal(metav1.ConditionFalse))
})
