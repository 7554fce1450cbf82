package main_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metrics "k8s.io/metrics/pkg/apis/metrics/v1beta1"

	"shipkeeper.dev/shipkeeper/test/metricsapi"
)

var _ = Describe("sizes", func() {
	var ns string
	running := func(name, cpu, memory string) *corev1.Pod {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}, Spec: deployment(ns, name).Spec.Template.Spec}
		pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse(cpu), "memory": resource.MustParse(memory)}
		pod.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"memory": resource.MustParse(memory)}
		server.Create(pod)
		server.ChangeStatus(pod, func() { pod.Status.Phase = corev1.PodRunning })
		return pod
	}
	BeforeEach(func() { ns = server.NewNamespace() })

	It("weighs CPU against memory, advises no request above a limit, and lists an unknown use last", func(ctx SpecContext) {
		running("absent", "9", "9Gi")
		items := []metrics.PodMetrics{
			metricsapi.Of(running("full", "1m", "100Mi"), "1m", "99Mi"),
			metricsapi.Of(running("memory", "1m", "1Gi"), "1m", "100Mi"),
			metricsapi.Of(running("processor", "1", "115Mi"), "0", "100Mi"),
		}
		api, err := metricsapi.Start(ctx, server.Client, func(context.Context, string) ([]metrics.PodMetrics, error) { return items, nil })
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(api.Stop)
		Expect(shipkeeper("sizes -n " + ns)).To(And(haveStderr("One reading misses every peak"), exit(0,
			`WORKLOAD.*\n`+
				`Pod \S+/processor +app +1 +1 +1m +115Mi +100Mi +one reading +requests: \{cpu: 1m, memory: 115Mi\}\n`+
				`Pod \S+/memory .*\n`+
				`Pod \S+/full .*memory: 100Mi\}\n`+
				`Pod \S+/absent +app +1 +9 +\? +9Gi +\? +none +-\n`)))
		Expect(shipkeeper("sizes -o json -n " + ns)).To(exit(0, ` +"historySeconds": 0`, ` +"fitting": \{`))
	})

	It("fails without a metrics API, and does not show the use as zero", func() {
		running("api", "1", "1Gi")
		Eventually(shipkeeper).WithArguments("sizes -n " + ns).Should(And(failWith("install metrics-server"), exit(2, `Pod \S+/api +app +1 +1 +\?`)))
	})
})
