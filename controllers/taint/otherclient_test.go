package taint_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = Describe("Another client", func() {
	const adopts = "existingTaints: Adopt"
	dropRecord := func(node *corev1.Node) { delete(node.Annotations, v1alpha1.TaintsAnnotation) }

	DescribeTable("is answered ten times, and then every ten seconds", func(undo func(*corev1.Node), spec ...string) {
		node := join("node", "gpu", dedicated)
		join("bystander", "gpu")
		reportOnly(node, conditions{"Broken": "False"})
		clock := startWithClock()
		p := apply("gpu", append(spec, inPool, dedicates, adopts)...)
		state := func() []string { return append(taintsOf(node), recordOf(node)) }
		wanted := state()
		for range 10 {
			server.Change(node, func() { undo(node) })
			Eventually(state).Should(Equal(wanted))
		}
		server.Change(node, func() { undo(node) })
		awaitState(p, node, v1alpha1.StateConflict, "Something keeps")
		awaitCondition(p, v1alpha1.ConditionConflicting, beTrueFor(v1alpha1.ReasonForeignTaint, "Node node"))
		Expect(server.Check(p).Counts).To(HaveKeyWithValue(v1alpha1.StateConflict, int32(1)))
		Expect(state()).NotTo(Equal(wanted))

		clock.Step(10 * time.Second)
		Expect(server.Check(p).Counts).To(HaveKey(v1alpha1.StateConflict))
		Expect(state()).To(Equal(wanted))

		By("ending the conflict once the client has stopped")
		clock.Step(10 * time.Second)
		Expect(server.Check(p).Counts).NotTo(HaveKey(v1alpha1.StateConflict))
	},
		Entry("if it removes the taint", func(node *corev1.Node) { node.Spec.Taints = nil }),
		Entry("if it removes the taint and the record", func(node *corev1.Node) { node.Spec.Taints = nil; dropRecord(node) }),
		Entry("if it removes the record", dropRecord),
		Entry("if it puts back a lifted taint", func(node *corev1.Node) { node.Spec.Taints = []corev1.Taint{parseTaint(dedicated)} }, whenBroken),
	)

	It("is reported if it changes the taints within the operator's own write", func() {
		node := join("node", "gpu")
		start(intercept(http.MethodPatch, "/nodes/", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			body, err := io.ReadAll(request.Body)
			if err != nil {
				return nil, err
			}
			request.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte(`"value":"gpu"`), []byte(`"value":"cpu"`), 1)))
			return next.RoundTrip(request)
		}))
		awaitState(apply("gpu", inPool, dedicates), node, v1alpha1.StateFailed, "admission webhook")
	})

	It("takes no room under a cap with a node that is admitted and never stored", func(ctx context.Context) {
		start()
		p := apply("gpu", inPool, dedicates, "maxTaintedNodes: 1")
		// The API server validates after it has called the webhook.
		Expect(server.Client.Create(ctx, newNode("Not_A_Name", "gpu"))).To(MatchError(ContainSubstring("metadata.name")))
		node := join("node", "gpu")
		Expect(taintsIn(node)).To(ConsistOf(dedicated))
		awaitState(p, node, v1alpha1.StateTainted, dedicated)
	})
})
