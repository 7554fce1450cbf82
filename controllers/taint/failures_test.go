package taint_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	clocktesting "k8s.io/utils/clock/testing"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/record"
)

var _ = Describe("podsFailing", func() {
	var (
		clock                  *clocktesting.FakeClock
		namespace, whenFailing string
	)
	BeforeEach(func() {
		clock, namespace = startWithClock(), server.NewNamespace()
		whenFailing = "when: [{podsFailing: {workloads: 2, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: " + namespace + "}}}}]"
	})
	// moved stores what a CrashLoopPolicy does once it has moved a workload's pod off a bad node.
	moved := func(namespace, name string, bad v1alpha1.BadNode) {
		owner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: "Deployment", Name: name, UID: uuid.NewUUID(), Controller: new(true)}
		server.Create(&v1alpha1.WorkloadRecord{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: record.Name(owner.Kind, name, owner.UID), OwnerReferences: []metav1.OwnerReference{owner}},
			Spec:       v1alpha1.WorkloadRecordSpec{Format: v1alpha1.RecordFormat, CrashLoop: &v1alpha1.CrashLoopRecord{BadNodes: []v1alpha1.BadNode{bad}}},
		})
	}
	failOn := func(node *corev1.Node, workloads ...string) {
		clock.Step(2 * time.Second)
		for _, name := range workloads {
			moved(namespace, name, v1alpha1.BadNode{Name: node.Name, Time: metav1.NewTime(clock.Now())})
		}
	}

	It("taints a node, lifts the taint for a retest, and doubles the wait when it comes back", func() {
		node := join("node", "gpu")
		p := apply("failing", inPool, gates, whenFailing)
		failOn(node, "api")
		awaitState(p, node, v1alpha1.StateClear, "/api failed here, but podsFailing needs 2")
		for _, wait := range []time.Duration{30 * time.Minute, time.Hour} {
			failOn(node, "api", "web")
			awaitState(p, node, v1alpha1.StateTainted, "/web failed here and ran well on other nodes")
			Expect(server.Target(p, node.Name).Cause).To(Equal(v1alpha1.CauseBadNode))
			clock.Step(wait - time.Minute)
			server.Check(p)
			Expect(taintsOf(node)).To(ConsistOf(gate))
			clock.Step(2 * time.Minute)
			server.Check(p)
			awaitState(p, node, v1alpha1.StateClear, "being retested")
		}
		clock.Step(25 * time.Hour)
		server.Check(p)
		Expect(recordOf(node)).To(BeEmpty())
	})

	It("counts no old failure, none in the future, none of a pod that chose its node, and none in another namespace", func() {
		node, now := join("node", "gpu"), metav1.NewTime(clock.Now())
		moved(namespace, "old", v1alpha1.BadNode{Name: node.Name, Time: metav1.NewTime(now.Add(-16 * time.Minute))})
		moved(namespace, "future", v1alpha1.BadNode{Name: node.Name, Time: metav1.NewTime(now.Add(time.Hour))})
		moved(namespace, "pinned", v1alpha1.BadNode{Name: node.Name, Time: now, Chosen: true})
		moved(server.NewNamespace(), "stranger", v1alpha1.BadNode{Name: node.Name, Time: now})
		failOn(node, "api")
		awaitState(apply("failing", inPool, gates, whenFailing), node, v1alpha1.StateClear, "/api failed here, but podsFailing needs 2")
	})

	It("taints at most a fifth of the selected nodes", func() {
		first, second := join("first", "gpu"), join("second", "gpu")
		p := apply("failing", inPool, gates, whenFailing)
		failOn(first, "api", "web")
		awaitTaints(first, gate)
		failOn(second, "api", "web")
		awaitState(p, second, v1alpha1.StateLimited, "maxTaintedNodes (20%)")
	})

	DescribeTable("stalls its policy", func(message string, spec ...string) {
		awaitCondition(apply("failing", append(spec, inPool, whenFailing)...), v1alpha1.ConditionStalled, beTrueFor(v1alpha1.ReasonInvalidSpec, message))
	},
		Entry("with NoExecute", "never sets NoExecute", "taints: [{key: gate, effect: NoExecute}]"),
		Entry("as a Startup gate", "need lifecycle Continuous", gates, "lifecycle: Startup"),
	)
})
