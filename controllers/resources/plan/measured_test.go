package plan

import (
	"errors"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/usage"
)

var _ = Describe("Measured defaults", func() {
	const followed = "app: requests cpu=579m memory=230Mi, limits memory=920Mi"
	measured := func(fields string) *measuring {
		m := newMeasuring(fields, 2)
		m.use(61*time.Minute, 0.5, 200)
		return m
	}

	It("apply after an hour, in one write, and raise the limit in proportion", func() {
		m := newMeasuring(measuredRules, 2)
		Expect(m.outcome.Pending).To(BeTrue())
		m.use(time.Hour, 0.5, 200)
		Expect(m.newValues()).To(Equal(fixture.Values))
		Expect(m.outcome).To(And(HaveField("Pending", false), HaveField("Message", HaveSuffix("is fixed, because it has not been measured for 60m yet"))))
		m.use(time.Minute, 0.5, 200)
		Expect(m.newValues()).To(Equal(followed))
		Expect(m.outcome.Message).To(HaveSuffix(followed + ". For app, the default for cpu and memory follows its use"))
		Expect(m.writes).To(HaveLen(1))
	})

	DescribeTable("stay within the rule", func(rule string, cores float64, mebibytes int64, want string) {
		m := newMeasuring("containers: [{"+rule+"}]", 1)
		m.use(61*time.Minute, cores, mebibytes)
		Expect(m.newValues()).To(Equal("app: " + want))
	},
		Entry("min, and a limit never falls", `requests: {memory: 128Mi}, limits: {memory: 512Mi}, measured: {min: {cpu: 10m, memory: 32Mi}, max: {cpu: 1, memory: 1Gi}}`,
			0.0, int64(1), "requests cpu=10m memory=32Mi, limits memory=512Mi"),
		Entry("max", `measured: {max: {cpu: 1, memory: 1Gi}}`, 8.0, int64(9000), "requests cpu=1 memory=1Gi"),
		Entry("only what max names", `requests: {cpu: 100m}, measured: {max: {memory: 1Gi}}`, 1.0, int64(100), "requests cpu=100m memory=115Mi"),
		Entry("a limit with no fixed request", `limits: {cpu: 100m}, measured: {max: {cpu: 2}}`, 0.5, int64(1), "requests cpu=579m, limits cpu=579m"),
		Entry("a use above what max lets the limit reach", `requests: {memory: 64Mi}, limits: {memory: 128Mi}, measured: {max: {memory: 100Mi}}`,
			0.0, int64(300), "requests memory=100Mi"),
	)

	It("never change what the author set", func() {
		m := measured(measuredRules)
		m.Workload.Template.Spec.Containers[0].Resources = fixture.Requirements("cpu=7m", "memory=300Mi")
		Expect(m.newValues()).To(Equal("app: requests cpu=7m, limits memory=300Mi"))
	})

	It("are first saved when a shorter measured.after has passed, and then once an hour, also across restarts", func() {
		m := newMeasuring(`containers: [{measured: {max: {cpu: 2}, after: 5m}}]`, 1)
		m.use(6*time.Minute, 0.5, 1)
		Expect(m.newValues()).To(Equal("app: requests cpu=579m"))
		for range 20 {
			m.restart()
			Expect(m.newValues()).To(Equal("app: requests cpu=579m"))
			m.use(25*time.Minute, 0.5, 1)
		}
		Expect(len(m.writes)).To(BeNumerically(">", 5))
		for i := range m.writes[1:] {
			Expect(m.writes[i+1].Sub(m.writes[i])).To(BeNumerically(">=", time.Hour))
		}
	})

	It("keep the readings of pods that have ended, and are removed a week after the last one", func() {
		m := newMeasuring(`containers: [{measured: {max: {cpu: 2}, after: 75m}}]`, 1)
		m.use(80*time.Minute, 0.5, 1)
		m.Workload.Pods = nil
		m.reconcile()
		Expect(m.newValues()).To(BeEmpty())
		m.use(7*24*time.Hour, 0, 0)
		Expect(m.newValues()).To(Equal("app: requests cpu=579m"))
		m.Policies = nil
		m.use(24*time.Hour, 0, 0)
		Expect(m.Record.Usage).To(BeNil())
	})

	It("count no time in which the metrics API failed, and keep what was measured before", func() {
		m := newMeasuring(measuredRules, 1)
		fail := func() {
			for i := range 180 {
				m.answer(Answer{Failure: policy.Finding{Reason: v1alpha1.ReasonMetricsAPIFailed, Message: fmt.Sprint("attempt ", i)}})
			}
			Expect(m.outcome.Findings).To(ConsistOf(And(HaveField("Condition", v1alpha1.ConditionMetricsUnavailable), HaveField("Message", HavePrefix("attempt 0.")))))
		}
		m.use(10*time.Minute, 0.5, 200)
		fail()
		Expect(m.newValues()).To(Equal(fixture.Values))
		m.use(2*time.Hour, 0.5, 200)
		Expect(m.outcome.Findings).To(BeEmpty())
		fail()
		Expect(m.newValues()).To(Equal(followed))
	})

	It("do not take an empty answer for no use", func() {
		m := newMeasuring(measuredRules, 1)
		for range 180 {
			m.answer(Answer{Pods: usage.Pods{"another": {{Container: "app"}}}})
		}
		Expect(m.writes).To(BeEmpty())
		Expect(m.outcome.Findings).To(ConsistOf(HaveField("Reason", v1alpha1.ReasonNoPodMetrics)))
	})

	scaledOn := func(metric autoscalingv2.MetricSpec) func(*measuring) {
		return func(m *measuring) {
			m.HorizontalAutoscalers = []*autoscalingv2.HorizontalPodAutoscaler{{
				ObjectMeta: metav1.ObjectMeta{Name: "api"}, Spec: autoscalingv2.HorizontalPodAutoscalerSpec{Metrics: []autoscalingv2.MetricSpec{metric}},
			}}
		}
	}
	DescribeTable("give way to the fixed ones", func(change func(*measuring), want, why string) {
		m := measured(measuredRules)
		change(m)
		m.reconcile()
		Expect(m.newValues()).To(Equal(want))
		Expect(m.outcome.Message).To(ContainSubstring(why))
	},
		Entry("for the resource that an HPA scales on", scaledOn(autoscalingv2.MetricSpec{Resource: &autoscalingv2.ResourceMetricSource{Name: "cpu"}}),
			"app: requests cpu=100m memory=230Mi, limits memory=920Mi", "cpu is fixed, because HorizontalPodAutoscaler api scales on it"),
		Entry("but not for an HPA on another container",
			scaledOn(autoscalingv2.MetricSpec{ContainerResource: &autoscalingv2.ContainerResourceMetricSource{Name: "cpu", Container: "proxy"}}), followed, "follows its use"),
		Entry("under a VPA", func(m *measuring) { m.Autoscaler = &Autoscaler{ObjectMeta: metav1.ObjectMeta{Name: "api"}} }, fixture.Values, "VerticalPodAutoscaler api"),
		Entry("if the autoscalers are not known", func(m *measuring) { m.HorizontalErr = errors.New("forbidden") }, fixture.Values, "cannot be read: forbidden"),
		Entry("if a LimitRange would refuse the pod", func(m *measuring) {
			m.LimitRanges = []*corev1.LimitRange{fixture.PerPod(corev1.LimitRangeItem{Max: fixture.List("memory=600Mi")})}
		}, "app: requests cpu=579m memory=128Mi, limits memory=512Mi", "a LimitRange keeps it from getting the measured memory=230Mi"),
		Entry("if the record holds nonsense", func(m *measuring) {
			m.Record.Usage.Containers[0].CPURequest, m.Record.Usage.Containers[0].MemoryRequest = -1, 0
		}, fixture.Values, "not been measured"),
	)

	It("do not blame the webhook for a pod from before they applied", func() {
		m := newMeasuring(`containers: [{measured: {max: {cpu: 2}}}]`, 1)
		m.use(50*time.Minute, 0.5, 1)
		addPod(m.Input, 0)
		m.use(15*time.Minute, 0.5, 1)
		m.restart()
		Expect(m.outcome).To(And(HaveField("State", v1alpha1.StateAwaitingRestart), HaveField("Findings", BeEmpty())))
	})

	It("are kept for a bounded number of containers", func() {
		m, pods := newMeasuring(measuredRules, 1), usage.Pods{}
		for round := range 3 {
			pod := m.Workload.Pods[0]
			pod.Spec.Containers = nil
			for i := range 15 {
				name := fmt.Sprint("c-", round, "-", i)
				pod.Spec.Containers, pods[pod.Name] = append(pod.Spec.Containers, fixture.Container(name, "", "")), append(pods[pod.Name], usage.Reading{Container: name})
			}
			m.reconcile()
			for range 62 {
				m.answer(Answer{Pods: pods})
			}
		}
		Expect(m.Record.Usage.Containers).To(And(HaveLen(v1alpha1.MaxUsageContainers), ContainElement(HaveField("Name", "c-2-0"))))
	})

	DescribeTable("stall a policy", func(fields, message string) {
		Expect(onePolicy(fields)[0].Stall).To(HaveField("Message", ContainSubstring(message)))
	},
		Entry("that writes templates", "writeTo: Template, "+measuredRules, "spec.containers[0]: measured needs writeTo: Pods"),
		Entry("with min above max", `containers: [{measured: {min: {cpu: 2}, max: {cpu: 1}}}]`, "lower min or raise max"),
		Entry("with a min that has no max", `containers: [{measured: {min: {cpu: 2}, max: {memory: 1Gi}}}]`, "only if measured.max has it too"),
	)
})
