package engine_test

import (
	"context"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var _ = It("names up to 20 targets of a policy that need a person, for as long as they do", func(ctx context.Context) {
	server.StartOperator(new(labelKind).setup)
	p := newPolicy(server.NewNamespace(), "recover")
	named := func() (targets []string) {
		families, err := metrics.Registry.Gather()
		Expect(err).NotTo(HaveOccurred())
		for _, family := range families {
			for _, series := range family.GetMetric() {
				labels := map[string]string{}
				for _, label := range series.GetLabel() {
					labels[label.GetName()] = label.GetValue()
				}
				if family.GetName() == "shipkeeper_target_needs_attention" && labels["policy_namespace"] == p.Namespace {
					targets = append(targets, labels["target"])
				}
			}
		}
		return targets
	}
	first := newDeployment(p.Namespace, "a", "failing")
	server.Create(p, first, newDeployment(p.Namespace, "a-healthy", "healthy"))
	Eventually(named).Should(ConsistOf("a"))
	for i := range 25 {
		server.Create(newDeployment(p.Namespace, "b-"+strconv.Itoa(i), "failing"))
	}
	server.Change(first, func() { first.Labels["state"] = "healthy" })
	Eventually(server.Status).WithArguments(p).Should(HaveField("Matched", BeEquivalentTo(27)))
	Eventually(named).Should(And(HaveLen(20), HaveEach(HavePrefix("b-"))))
	Expect(server.Client.Delete(ctx, p)).To(Succeed())
	Eventually(named).Should(BeEmpty())
})
