package engine_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	testingclock "k8s.io/utils/clock/testing"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("A check of a workload", func() {
	var (
		kind *labelKind
		d    *appsv1.Deployment
	)
	BeforeEach(func() {
		kind, d = &labelKind{}, newDeployment(server.NewNamespace(), "a", "")
		server.Create(d)
	})
	request := func(annotation, token string) {
		server.Change(d, func() { d.Annotations = map[string]string{annotation: token} })
	}
	addPolicy := func(name string) *testPolicy {
		p := newPolicy(d.Namespace, name)
		server.Create(p)
		return p
	}
	events := func() []string { return server.Events(d) }
	answer := func(policy, state string) OmegaMatcher {
		return HavePrefix("Checked: CrashLoopPolicy " + d.Namespace + "/" + policy + ": " + state)
	}

	DescribeTable("is answered once if it was made before the operator started", func(annotation string) {
		addPolicy("p")
		request(annotation, "1")
		server.StartOperator(kind.setup)
		Eventually(events).Should(ConsistOf(answer("p", "Healthy")))

		setState(d, "failing")
		Consistently(events).Should(HaveLen(1))
	}, Entry("check", v1alpha1.CheckAnnotation), Entry("retry", v1alpha1.RetryAnnotation))

	It("is answered by each policy that the operator learns of after the request", func() {
		server.StartOperator(kind.setup)
		request(v1alpha1.CheckAnnotation, "1")
		addPolicy("p")
		Eventually(events).Should(ConsistOf(answer("p", "Healthy")))
		addPolicy("q")
		Eventually(events).Should(ConsistOf(answer("p", "Healthy"), answer("q", "Superseded")))
	})

	It("is answered when a first, slow evaluation ends", func() {
		setState(d, "slow")
		addPolicy("p")
		request(v1alpha1.CheckAnnotation, "1")
		server.StartOperator(kind.setup)
		Eventually(kind.reconciliationsOf).WithArguments(d).ShouldNot(BeZero())
		Consistently(events).Should(BeEmpty())

		setState(d, "failing")
		Eventually(events).Should(ConsistOf(answer("p", "GaveUp")))
	})

	It("is not answered at a start long after it, while a new value is answered whatever the clocks say", func() {
		p := addPolicy("p")
		request(v1alpha1.CheckAnnotation, "1")
		server.StartOperator(kind.setup, func(s *apiserver.Settings) { s.Clock = testingclock.NewFakePassiveClock(time.Now().Add(time.Hour)) })
		Eventually(server.Status).WithArguments(p).Should(HaveField("Matched", BeEquivalentTo(1)))
		Consistently(events).Should(BeEmpty())

		request(v1alpha1.CheckAnnotation, "2")
		Eventually(events).Should(ConsistOf(answer("p", "Healthy")))
	})
})
