package resources

import (
	"context"
	"errors"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metrics "k8s.io/metrics/pkg/apis/metrics/v1beta1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/test/apiserver"
	"shipkeeper.dev/shipkeeper/test/metricsapi"
)

var _ = Describe("Reading the metrics API", Ordered, ContinueOnFailure, func() {
	const (
		measured = `containers: [{requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 512Mi}, measured: {max: {cpu: 2, memory: 4Gi}, after: 1s}}]`
		followed = "app: requests cpu=579m memory=230Mi, limits memory=920Mi"
	)
	var (
		operator *apiserver.Operator
		api      *metricsapi.Server
		ns       string
	)
	shopPod := func(name string) *corev1.Pod {
		return ownedBy(fixture.PlainPod(ns, name), "example.com/v1", "Shop", "shop")
	}
	newValues := func(ctx SpecContext) string { return fixture.ValuesIn(admitted(ctx, shopPod("next")).Spec) }
	inUse := func(_ context.Context, namespace string) ([]metrics.PodMetrics, error) {
		return []metrics.PodMetrics{metricsapi.Of(fixture.PlainPod(namespace, "running"), "500m", "200Mi")}, nil
	}
	unavailable := func(p v1alpha1.Policy) metav1.Condition {
		return server.Condition(p, v1alpha1.ConditionMetricsUnavailable)
	}

	BeforeAll(func(ctx SpecContext) {
		var err error
		api, err = metricsapi.Start(ctx, server.Client, inUse)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(api.Stop)
	})
	BeforeEach(func() {
		api.SetAnswer(inUse)
		ns = server.NewNamespace()
		pod := shopPod("running")
		server.Create(pod)
		server.ChangeStatus(pod, func() { pod.Status.Phase = corev1.PodRunning })
	})
	JustBeforeEach(func() { operator = startOperator() })

	It("saves once, and then writes nothing, also after a restart", func(ctx SpecContext) {
		p := apply(ns, "defaults", measured)
		expectTarget(p, "shop", v1alpha1.StateAwaitingRestart, followed)
		Expect(filter.Keep(operator.Writes(), func(write string) bool { return strings.Contains(write, "workloadrecords") })).To(HaveLen(1))
		operator.Stop()
		operator = startOperator()
		Eventually(newValues).WithArguments(ctx).Should(Equal(followed))
		Eventually(api.Requests).WithArguments(ns).Should(BeNumerically(">", api.Requests(ns)+2))
		Expect(operator.Writes()).To(BeEmpty())
	})

	It("follows a HorizontalPodAutoscaler that comes and goes", func(ctx SpecContext) {
		p := apply(ns, "defaults", measured)
		scaler := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "load"}, Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			MaxReplicas: 2, ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "example.com/v1", Kind: "Shop", Name: "shop"},
		}}
		expectTarget(p, "shop", v1alpha1.StateAwaitingRestart, followed)
		server.Create(scaler)
		expectTarget(p, "shop", v1alpha1.StateAwaitingRestart, "cpu is fixed, because HorizontalPodAutoscaler load scales on it")
		Expect(newValues(ctx)).To(Equal("app: requests cpu=100m memory=230Mi, limits memory=920Mi"))
		Expect(server.Client.Delete(ctx, scaler)).To(Succeed())
		expectTarget(p, "shop", v1alpha1.StateAwaitingRestart, followed)
	})

	It("does not happen without measured or a default memory limit", func() {
		p := apply(ns, "defaults", `containers: [{requests: {cpu: 100m, memory: 1Mi}, limits: {cpu: 1}}]`)
		expectTarget(p, "shop", v1alpha1.StateAwaitingRestart, "")
		Consistently(api.Requests, 2*usageInterval).WithArguments(ns).Should(BeZero())
	})

	It("ends with the policy, and so does the record of a limit that was left out", func(ctx SpecContext) {
		p := apply(ns, "defaults", `containers: [{limits: {memory: 32Mi}}]`)
		Expect(newValues(ctx)).To(BeEmpty())
		Expect(server.Client.Delete(ctx, p)).To(Succeed())
		Eventually(server.Kubectl).WithArguments("", "get", "workloadrecords", "--output=name", "--namespace", ns).Should(BeEmpty())
		Consistently(api.Requests, 3*usageInterval).WithArguments(ns).Should(BeNumerically("<=", api.Requests(ns)+1))
	})

	It("holds up no pod while it hangs, and is reported when it fails", func(ctx SpecContext) {
		failed := make(chan struct{})
		api.SetAnswer(func(ctx context.Context, _ string) ([]metrics.PodMetrics, error) {
			select {
			case <-failed:
			case <-ctx.Done():
			}
			return nil, errors.New("failed at " + time.Now().String())
		})
		p := fixture.Policy(ns, "defaults", measured)
		server.Create(p)
		Eventually(api.Requests).WithArguments(ns).Should(BeNumerically(">", 0))
		Expect(newValues(ctx)).To(Equal(fixture.Values))
		close(failed)

		Eventually(unavailable).WithArguments(p).Should(And(HaveField("Status", metav1.ConditionTrue), HaveField("Reason", v1alpha1.ReasonMetricsAPIFailed)))
		expectCondition(p, v1alpha1.ConditionReady, metav1.ConditionTrue)
		Consistently(operator.Writes, 2*usageInterval).Should(HaveLen(len(operator.Writes())))
		api.SetAnswer(inUse)
		expectTarget(p, "shop", v1alpha1.StateAwaitingRestart, followed)
		Expect(unavailable(p).Status).To(Equal(metav1.ConditionFalse))
	})

	When("the autoscalers may not be read", func() {
		BeforeEach(func() { server.Withhold("horizontalpodautoscalers") })
		It("gives the fixed defaults", func(ctx SpecContext) {
			p := apply(ns, "defaults", measured)
			Eventually(server.Kubectl).WithArguments("", "get", "workloadrecords", "--output=name", "--namespace", ns).ShouldNot(BeEmpty())
			expectTarget(p, "shop", v1alpha1.StateAwaitingRestart, "the autoscalers cannot be read")
			Expect(newValues(ctx)).To(Equal(fixture.Values))
		})
	})
})
