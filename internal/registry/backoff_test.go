package registry

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/netguard"
)

var _ = Describe("Back-off", func() {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	down := &checkError{Reason: imageinfo.Unreachable}

	It("doubles up to five minutes, and starts over after a success", func() {
		var b backoff
		now := start
		for _, seconds := range []float64{2, 4, 8, 16, 32, 64, 128, 256, 300, 300} {
			Expect(b.pausedBy(now, time.Time{})).To(Succeed())
			retryAt := b.record(now, down).retryAt
			Expect(retryAt.Sub(now).Seconds()).To(Equal(seconds))
			Expect(b.record(now, down).retryAt).To(Equal(retryAt), "requests that fail together count once")
			Expect(b.pausedBy(retryAt.Add(-1), time.Time{})).To(HaveOccurred())
			now = retryAt
		}
		Expect(b.record(now, nil)).To(Succeed())
		Expect(b.record(now, down).retryAt.Sub(now)).To(Equal(firstBackoff))
	})

	It("lets a requested check through, unless the registry asked for the pause", func() {
		var b backoff
		later := start.Add(time.Second)
		Expect(b.record(start, down)).To(HaveOccurred())
		Expect(b.pausedBy(later, later)).To(Succeed())
		Expect(b.record(start, &checkError{Reason: imageinfo.RateLimited})).To(HaveOccurred())
		Expect(b.record(start, nil)).To(Succeed())
		Expect(b.pausedBy(later, later)).To(HaveField("Reason", imageinfo.RateLimited))
	})

	DescribeTable("reads Retry-After", func(header string, want time.Time) {
		Expect(netguard.RetryAfter(header, start, maxRetryAfter)).To(Equal(want))
	},
		Entry("in seconds", "120", start.Add(2*time.Minute)),
		Entry("as a date", start.Add(time.Hour).Format(http.TimeFormat), start.Add(time.Hour)),
		Entry("up to six hours", "18446744073709551615", start.Add(6*time.Hour)),
		Entry("up to six hours as a date", start.AddDate(500, 0, 0).Format(http.TimeFormat), start.Add(6*time.Hour)),
		Entry("not when negative", "-5", time.Time{}),
		Entry("not when missing", "", time.Time{}),
	)
})

var _ = Describe("Sweeping", func() {
	It("frees the watches and sessions that nobody uses, and no others", func() {
		c, err := New(Options{}, nil, "operator")
		Expect(err).NotTo(HaveOccurred())
		// A stopped Checker makes no requests.
		c.stop()
		for _, name := range []string{"kept", "gone"} {
			pass := c.Begin(name, func() {})
			pass.Tag(Request{Image: imageinfo.Image{Registry: "registry.example", Path: name}})
			pass.End()
		}
		c.Forget("gone")
		session := c.session("registry.example", credential{})

		c.sweep(time.Now())
		Expect(c.watches).To(HaveLen(2))
		c.sweep(time.Now().Add(maxRetryAfter))
		Expect(c.watches).To(HaveLen(1))
		Expect(c.asked).To(And(HaveLen(1), HaveKey("kept")))
		Expect(c.session("registry.example", credential{})).To(BeIdenticalTo(session))
		c.sweep(time.Now().Add(24 * time.Hour))
		Expect(c.sessions.entries).To(BeEmpty())
	})

	It("keeps a result for the whole of a long interval", func() {
		var m resultCache[string, int]
		Expect(getFresh(&check{interval: 24 * time.Hour, budget: newNamespaceBudget("shop", maxNamespaceBytes)}, &m, "tag", func() (int, *checkError) { return 1, nil })).To(Equal(1))
		Expect(m.sweep(time.Now().Add(23 * time.Hour))).To(ConsistOf(1))
		Expect(m.sweep(time.Now().Add(25 * time.Hour))).To(BeEmpty())
	})
})
