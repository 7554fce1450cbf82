package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// acrossRestarts holds the scenarios that need the operator to be restarted or stopped. Each is in the file of its subject.
var acrossRestarts RestartGroup

var _ = Describe("Across a restart and an outage of the operator", Serial, func() {
	It("every scenario holds", acrossRestarts.Labels(), func() {
		acrossRestarts.Run(map[string]string{"SHIPKEEPER_MAX_DISRUPTIONS": "2"})
	})
})
