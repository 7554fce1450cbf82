package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func onNode(name string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.Spec.NodeName == name }
}

func waitingFor(reason string, affects func(*corev1.Pod) bool) func(*corev1.Pod) string {
	return func(pod *corev1.Pod) string {
		if affects(pod) {
			return reason
		}
		return ""
	}
}

// withSiblingOn gives a cluster a first pod that runs well on a node.
func withSiblingOn(node string, c *fakeCluster) *fakeCluster {
	c.crashes = never
	c.createPod()
	c.pods[0].Spec.NodeName = node
	return c
}

var _ = Describe("a pod that cannot start", func() {
	DescribeTable("is reported with its cause, and never removed", func(obstruct func(*fakeCluster), cause v1alpha1.Cause, message string) {
		c := newCluster(1, spec{MoveStuckAfter: "1m"})
		obstruct(c)
		c.runFor(time.Minute)
		Expect(c.outcome).To(And(HaveField("State", v1alpha1.StateNotStarting), HaveField("Cause", cause), HaveField("NeedsAttention", false)))
		Expect(c.outcome.Message).To(MatchRegexp(message))
		c.runFor(time.Hour)
		Expect(c.outcome.NeedsAttention).To(BeTrue())
		Expect(c.saves).To(BeZero())
	},
		Entry("with no room", func(c *fakeCluster) { c.fullNodes = c.nodes }, v1alpha1.CauseNoRoom, "is unschedulable.*Next step: add a node"),
		Entry("with no image", func(c *fakeCluster) { c.waits = waitingFor(cannotPull, always) }, v1alpha1.CauseCannotPull, "could not pull.*pull secret"),
		Entry("with no key", func(c *fakeCluster) { c.waits = waitingFor(missingKey, always) }, v1alpha1.CauseMissingConfig, "create key url of Secret db"),
		Entry("with no network on any node", func(c *fakeCluster) { c.waits = waitingFor(settingUp, always) }, v1alpha1.Cause(""), "no IP addresses"),
	)

	It("is not removed for a crash loop either, once a missing key keeps it down", func() {
		c := newCluster(1, spec{RestartThreshold: 2})
		c.atMaxConcurrent = true
		c.runUntil(v1alpha1.StateLooping)
		c.waits, c.atMaxConcurrent = waitingFor(missingKey, always), false
		c.runFor(time.Hour)
		Expect(c.outcome).To(And(HaveField("State", v1alpha1.StateNotStarting), HaveField("Cause", v1alpha1.CauseMissingConfig)))
		Expect(c.removals).To(BeEmpty())
	})

	DescribeTable("while its revision runs on another node", func(moveStuckAfter v1alpha1.Duration, reason string, removedFrom []string) {
		c := withSiblingOn("c", newCluster(2, spec{MoveStuckAfter: moveStuckAfter}))
		c.waits = waitingFor(reason, onNode("a"))
		c.runFor(4 * time.Minute)
		Expect(c.outcome.State).To(Equal(v1alpha1.StateNotStarting))
		Expect(c.removals).To(BeEmpty())
		c.runFor(time.Hour)
		Expect(c.removedFrom()).To(Equal(removedFrom))
	},
		Entry("is moved after moveStuckAfter", v1alpha1.Duration("5m"), settingUp, []string{"a"}),
		Entry("is moved if only this node cannot pull", v1alpha1.Duration("5m"), cannotPull, []string{"a"}),
		Entry("stays without moveStuckAfter", v1alpha1.Duration(""), settingUp, []string(nil)),
		Entry("stays if it lacks a key", v1alpha1.Duration("5m"), missingKey, []string(nil)),
	)

	It("gets all of moveStuckAfter again after the operator could not see the cluster", func() {
		c := withSiblingOn("c", newCluster(2, spec{MoveStuckAfter: "5m"}))
		c.waits, c.watchingSince = waitingFor(settingUp, onNode("a")), epoch.Add(4*time.Minute)
		c.runUntil(v1alpha1.StateRemediating)
		Expect(c.removals[0].at).To(Equal(epoch.Add(9 * time.Minute)))
	})
})

var _ = Describe("a bad node", func() {
	It("loses its other pods as each replacement is ready, and is named", func() {
		c := newCluster(5, spec{})
		c.crashes = onNode("a")
		c.runUntil(v1alpha1.StateRecovered)
		Expect(c.removedFrom()).To(Equal([]string{"a", "a", "a", "a", "a"}))
		Expect(c.removals[4].at.Sub(c.removals[0].at)).To(BeNumerically("<=", 10*tick))
		Expect(c.outcome).To(And(HaveField("Cause", v1alpha1.CauseBadNode), HaveField("Message", ContainSubstring("healthy on node b"))))
		Expect(c.record.BadNodes).To(ConsistOf(HaveField("Name", "a")))
	})

	It("is not blamed if the replacement only takes longer to crash", func() {
		c := newCluster(1, spec{MaxAttempts: 1})
		c.crashes = func(pod *corev1.Pod) bool {
			return pod.Spec.NodeName == "a" || c.now.Sub(pod.CreationTimestamp.Time) > time.Minute
		}
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.record.BadNodes).To(BeEmpty())
	})

	It("is not blamed if fresh Secrets may have been the cure", func() {
		c := newCluster(1, spec{Secrets: refreshing})
		c.crashes = onNode("a")
		c.runUntil(v1alpha1.StateRecovered)
		Expect(c.record.BadNodes).To(BeEmpty())
	})
})

var _ = Describe("the evidence", func() {
	DescribeTable("is saved in the record, and kept out of the message", func(logLines *int32, logs []string) {
		c := newCluster(1, spec{LogLines: logLines})
		c.runUntil(v1alpha1.StateGaveUp)
		Expect(c.record.Evidence).To(And(HaveField("Pod", "api-3"), HaveField("ExitCode", HaveValue(BeEquivalentTo(7))), HaveField("Logs", logs)))
		Expect(c.outcome.Message).NotTo(ContainSubstring("DB_URL"))
	},
		Entry("with the log by default", nil, []string{"starting", "FATAL: missing DB_URL"}),
		Entry("without it under logLines: 0", new(int32(0)), []string(nil)),
	)
})
