package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

var _ = Describe("A signal's history", func() {
	const yes, no, unknown = corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown
	// Times are in seconds. A lastTransitionTime of 0 is none.
	type observation struct {
		at                 int64
		status             corev1.ConditionStatus
		lastTransitionTime int64
	}

	DescribeTable("says since when a condition has been False or Unknown",
		func(observations []observation, since int) {
			var history signalHistory
			for _, o := range observations {
				current := signal{name: "condition Ready", status: o.status}
				if o.lastTransitionTime != 0 {
					current.transitionTime = time.Unix(o.lastTransitionTime, 0)
				}
				history = history.with(current, time.Unix(o.at, 0))
			}
			Expect(history["condition Ready"].stableSince([]corev1.ConditionStatus{no, unknown}).Unix()).To(BeEquivalentTo(since))
		},
		Entry("after a restart, from lastTransitionTime, rounded up", []observation{{100, no, 40}}, 41),
		Entry("with no lastTransitionTime, from the first observation", []observation{{100, unknown, 0}, {200, unknown, 0}}, 100),
		Entry("if the node's clock is ahead", []observation{{100, no, 900}, {200, no, 900}}, 100),
		Entry("if the node's clock is behind", []observation{{100, yes, 10}, {200, no, 20}}, 200),
		Entry("if the writer never updates lastTransitionTime", []observation{{100, no, 10}, {110, yes, 10}, {120, no, 10}}, 120),
		Entry("if it changed and changed back between two observations", []observation{{100, no, 10}, {200, no, 190}}, 200),
		Entry("if it changed from False to Unknown", []observation{{100, yes, 10}, {110, no, 110}, {120, unknown, 120}}, 110),
	)
})
