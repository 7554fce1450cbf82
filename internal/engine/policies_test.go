package engine

import (
	"time"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

var _ = ginkgo.DescribeTable("A status that was summed up two seconds ago, an hour into an evaluation", func(pending, answered int, delayed bool) {
	entry := &policy.Entry[*v1alpha1.CrashLoopPolicy, struct{}]{Policy: &v1alpha1.CrashLoopPolicy{}}
	now := time.Now()
	_, delay := delayStatus(entry, progress{began: now.Add(-time.Hour), summed: now.Add(-2 * time.Second), pending: pending, answered: answered})
	Expect(delay).To(Equal(delayed))
},
	ginkgo.Entry("waits while a very large policy has targets left", 1, 150000, true),
	ginkgo.Entry("does not wait once the last target has answered", 0, 150000, false),
	ginkgo.Entry("does not wait for the slow target of a small policy", 1, 100, false),
)
