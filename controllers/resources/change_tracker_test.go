package resources

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
)

var _ = It("The change tracker remembers a namespace's last change for as long as an older pod could be reported", func() {
	var tracker changeTracker
	changed := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	Expect(tracker.lastChange("shop")).To(BeZero())

	tracker.noteChange("shop", changed)
	tracker.noteChange("other", changed.Add(plan.MissedAdmissionTTL))
	Expect(tracker.lastChange("shop")).To(Equal(changed))

	tracker.noteChange("other", changed.Add(plan.MissedAdmissionTTL+time.Second))
	Expect(tracker.lastChange("shop")).To(BeZero())
})
