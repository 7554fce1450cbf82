package taint_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// reconcileCount returns how often this process has reconciled a node.
func reconcileCount() (total float64) {
	GinkgoHelper()
	families, err := metrics.Registry.Gather()
	Expect(err).NotTo(HaveOccurred())
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if family.GetName() == "controller_runtime_reconcile_total" && metric.GetLabel()[0].GetValue() == "taintpolicy-target" {
				total += metric.GetCounter().GetValue()
			}
		}
	}
	return total
}

var _ = Describe("Cost", func() {
	It("is one patch per node for 1,000 nodes, and no write for a restart", func(ctx context.Context) {
		const size, clients = 1000, 10
		DeferCleanup(func(ctx context.Context) error { return server.Client.DeleteAllOf(ctx, &corev1.Node{}) })
		operator := start()
		var group sync.WaitGroup
		failures := make([]error, size)
		for first := range clients {
			group.Go(func() {
				for i := first; i < size; i += clients {
					failures[i] = server.Client.Create(ctx, newNode(fmt.Sprint("node-", i), "gpu"))
				}
			})
		}
		group.Wait()
		Expect(errors.Join(failures...)).To(Succeed())
		last := join("last", "cpu")

		p := newPolicy("gpu", inPool, dedicates, "maxTaintedNodes: 100%")
		server.Create(p)
		Eventually(server.Condition, 5*apiserver.Patience).WithArguments(p, v1alpha1.ConditionReady).
			Should(HaveField("Message", "1000 matched: 1000 Tainted"))
		Expect(nodeWrites(operator)).To(HaveLen(size))

		operator.Stop()
		waitPastCreation(last)
		before := reconcileCount()
		restarted := start()
		Eventually(reconcileCount).Should(BeNumerically(">=", before+size))
		Consistently(restarted.Writes).Should(BeEmpty())
	})

	It("is no reconciliation for a heartbeat, and no pod cache without a DaemonSet", func(ctx context.Context) {
		const beats = 50
		node := join("node", "gpu")
		report(node, corev1.ConditionTrue, time.Now())
		var podReads atomic.Int32
		start(intercept(http.MethodGet, "/pods", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			podReads.Add(1)
			return next.RoundTrip(request)
		}))
		apply("broken", inPool, gates, whenBroken)

		before, beating := reconcileCount(), fresh(node)
		for range beats {
			beat := &beating.Status.Conditions[0].LastHeartbeatTime
			beat.Time = beat.Add(10 * time.Second)
			Expect(server.Client.Status().Update(ctx, beating)).To(Succeed())
		}
		// Events come in order, so the operator has seen the heartbeats once it answers this.
		relabel(node, "cpu")
		awaitTaints(node)
		Expect(reconcileCount() - before).To(BeNumerically("<", beats/5))
		Expect(podReads.Load()).To(BeZero())
	})
})
