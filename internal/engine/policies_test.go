package engine

import (
	"time"

	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

var _ = ginkgo.DescribeTable("A status, an hour into an evaluation", func(pending int, sinceNewRow time.Duration, delayed bool) {
	entry := &policy.Entry[*v1alpha1.CrashLoopPolicy, struct{}]{Policy: &v1alpha1.CrashLoopPolicy{}}
	now := time.Now()
	_, delay := delayStatus(entry, progress{began: now.Add(-time.Hour), lastNewRow: now.Add(-sinceNewRow), pending: pending})
	Expect(delay).To(Equal(delayed))
},
	ginkgo.Entry("waits while targets are still being looked at for the first time", 1, time.Second, true),
	ginkgo.Entry("does not wait once the last target has answered", 0, time.Second, false),
	ginkgo.Entry("does not wait for a slow target", 1, time.Minute, false),
)
