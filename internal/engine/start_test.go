package engine_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

var _ = Describe("A workload that exists before the caches start", func() {
	var (
		namespace string
		reader    *workloadclient.Reader
		reported  chan string
	)

	BeforeEach(func() {
		// The listener can outlive its spec, so it has a channel of its own.
		names := make(chan string, 10)
		namespace, reported = server.NewNamespace(), names
		server.Create(newDeployment(namespace, "existing", ""))
		reader = workloadclient.NewReader(server.Connect(namespace))
		reader.OnChange(workloadclient.PodHealth, func(ref kube.Ref) { names <- ref.Name })
	})

	It("is listed, and is not reported as a change", func(ctx context.Context) {
		Expect(reader.List(ctx, namespace)).To(ConsistOf(HaveField("Name", "existing")))
		server.Create(newDeployment(namespace, "later", ""))
		var first string
		Eventually(reported).Should(Receive(&first))
		Expect(first).To(Equal("later"))
	})

	It("is reported once it can be read, if the first list was refused", func(ctx context.Context) {
		restore := server.Withhold("deployments")
		Expect(reader.List(ctx, namespace)).Error().To(MatchError(ContainSubstring("forbidden")))
		restore()
		Eventually(reported).Should(Receive(Equal("existing")))
	})
})
