package main_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = It("cleanup lifts only Shipkeeper's taints, only after an uninstall, and only on confirmation", func(ctx SpecContext) {
	operator := startOperator()
	node := newNode(corev1.Taint{Key: "example.com/manual", Effect: corev1.TaintEffectNoSchedule})
	apply(taintPolicy(apiserver.Namespace, "ours", node, ""), taintPolicy(apiserver.Namespace, "kept", node, "deletionPolicy: Keep"))
	Eventually(taintsOf).WithArguments(node).Should(HaveLen(3))
	operator.Stop()

	installed := deployment(apiserver.Namespace, "manager")
	installed.Labels = map[string]string{"app.kubernetes.io/name": "shipkeeper"}
	server.Create(installed)
	Expect(shipkeeper("cleanup --yes")).To(And(exit(0), haveStderr("is still installed")))
	Expect(server.Client.Delete(ctx, installed)).To(Succeed())

	listed := node.Name + ` +example.com/ours:NoSchedule +shipkeeper-system/kept,shipkeeper-system/ours`
	Expect(shipkeeper("cleanup --dry-run --yes")).To(exit(0, listed))
	Expect(shipkeeper("cleanup --yes --admin-namespaces other")).To(haveStderr("nothing to lift"))
	Expect(shipkeeper("cleanup")).To(And(exit(2, listed), haveStderr("nothing was lifted")))
	Expect(shipkeeper("cleanup", "n\n")).To(exit(2))
	Expect(taintsOf(node)).To(HaveLen(3))

	damaged := newNode()
	server.Change(damaged, func() { damaged.Annotations = map[string]string{v1alpha1.TaintsAnnotation: "{"} })
	Expect(shipkeeper("cleanup", "y\n")).To(And(exit(2, listed), haveStderr("node "+damaged.Name+" is left as it is")))
	Expect(taintsOf(node)).To(ConsistOf("manual", "kept"))
	Expect(server.Client.Delete(ctx, damaged)).To(Succeed())
	Expect(shipkeeper("cleanup -o json")).To(And(exit(0), HaveField("Out", MatchJSON(`{"nodes": []}`))))
})
