package taint_test

import (
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("Without the operator", func() {
	It("previews a proposed policy in place of the stored one, and writes nothing", func(ctx context.Context) {
		join("gpu", "gpu")
		join("cpu", "cpu")
		operator := start()
		apply("pool", inPool, dedicates)
		operator.Stop()

		config := rest.CopyConfig(server.Config)
		config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
				if request.Method != http.MethodGet {
					return refuse(request, http.StatusMethodNotAllowed)
				}
				return next.RoundTrip(request)
			})
		})
		cluster, err := kubeclient.NewCluster(ctx, config, nil)
		Expect(err).NotTo(HaveOccurred())
		edited := newPolicy("pool", "nodes: {names: [cpu]}", dedicates)
		mistake := newPolicy("mistake", "nodes: {selector: {}}", "taints: [{key: evict, effect: NoExecute}]")
		evaluator, err := taint.Setup(engine.NewEnv(cluster, &policy.Scope{
			AdminNamespaces: []string{apiserver.Namespace}, ReadOnly: true, Proposed: []v1alpha1.Policy{edited, mistake},
		}, clock.RealClock{}))
		Expect(err).NotTo(HaveOccurred())

		Expect(evaluator.DryRun(ctx, client.ObjectKeyFromObject(edited))).To(HaveField("Targets", ConsistOf(
			And(HaveField("Name", "cpu"), HaveField("Message", "Would add "+dedicated)),
			And(HaveField("Name", "gpu"), HaveField("Message", HavePrefix("Would lift "+dedicated))))))
		Expect(evaluator.DryRun(ctx, client.ObjectKeyFromObject(mistake))).To(HaveField("Summary", "2 matched: 2 Limited"))
		Expect(evaluator.Explain(ctx, kube.NodeRef("gpu"))).To(ContainElement(HaveField("Why", "its name is not in nodes.names")))
	})

	It("lifts what the chosen policies left, but not what they share or asked to keep", func() {
		node := join("node", "gpu", manual)
		server.Create(
			newPolicy("gone", inPool, "taints: [{key: dedicated, value: gpu, effect: NoSchedule}, {key: gate, effect: NoSchedule}]"),
			newPolicy("keeps", inPool, "taints: [{key: kept, effect: NoSchedule}]", "deletionPolicy: Keep"),
			newPolicy("stays", inPool, gates))
		operator := start()
		awaitTaints(node, manual, dedicated, gate, "kept:NoSchedule")
		operator.Stop()

		node = fresh(node)
		lifted, err := plan.Release(node, func(claim plan.Claim) bool { return claim.Name != "stays" })
		Expect(err).NotTo(HaveOccurred())
		Expect(lifted).To(ConsistOf(parseTaint(dedicated)))
		Expect(taintsIn(node)).To(ConsistOf(manual, gate, "kept:NoSchedule"))
		Expect(plan.ReadRecord(node)).To(ConsistOf(HaveField("Name", "stays")))
	})
})
