package main_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("With incomplete information", func() {
	var ns string
	BeforeEach(func() {
		ns = server.NewNamespace()
		server.Create(deployment(ns, "api"))
	})
	// reader returns the flags of a user who may read only these resources, in every namespace.
	reader := func(resources ...string) string {
		GinkgoHelper()
		server.Create(&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: ns}, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{"apps", "batch", v1alpha1.GroupVersion.Group}, Resources: []string{"*"}, Verbs: []string{"get", "list", "watch"}},
			{APIGroups: []string{""}, Resources: resources, Verbs: []string{"get", "list", "watch"}},
		}})
		Expect(kubectl("create clusterrolebinding " + ns + " --clusterrole " + ns + " --user " + ns)).To(exit(0))
		flags := " --as " + ns + " -n " + ns
		Eventually(kubectl).WithArguments("auth can-i list pods" + flags).Should(exit(0))
		return flags
	}

	It("why reports unreadable Events as unknown, and not as an empty history", func() {
		Expect(shipkeeper("why deploy/api" + reader("pods"))).To(And(
			exit(0, `Its recent events are unknown`), HaveField("Out", Not(ContainSubstring("No recent events")))))
		Expect(shipkeeper("why deploy/api -n " + ns)).To(exit(0, `No recent events`))
	})

	It("why reports a namespaceSelector as Unknown if namespaces cannot be read", func() {
		apply(defaultsPolicy(apiserver.Namespace, ns, "namespaceSelector: {}"))
		Expect(shipkeeper("why deploy/api" + reader("pods", "limitranges", "events"))).To(exit(0, `ResourceDefaultPolicy \S+/`+ns+` +Unknown .*namespaces`))
	})

	It("why reports a policy with an invalid selector as Stalled, and not as NoMatch", func() {
		apply(defaultsPolicy(ns, "typo", "workloads: {podSelector: {matchExpressions: [{key: app, operator: in, values: [api]}]}}"))
		Expect(shipkeeper("why deploy/api -n " + ns)).To(exit(0, `ResourceDefaultPolicy \S+/typo +Stalled .*podSelector`))
	})

	It("status reports a healthy policy as NotReady while the operator is down", func(ctx SpecContext) {
		operator := startOperator()
		apply(defaultsPolicy(ns, "cpu", ""))
		Expect(shipkeeper("check rdp/cpu -n " + ns)).To(exit(0, `.* Healthy`))
		operator.Stop()

		manager := deployment(apiserver.Namespace, "manager")
		manager.Labels = map[string]string{"app.kubernetes.io/name": "shipkeeper"}
		server.Create(manager)
		ready := func(replicas int32) {
			manager.Status = appsv1.DeploymentStatus{ObservedGeneration: manager.Generation, Replicas: 2, ReadyReplicas: replicas}
			Expect(server.Client.Status().Update(ctx, manager)).To(Succeed())
		}
		ready(0)
		Expect(shipkeeper("status -n " + ns)).To(exit(1, `.* NotReady .*shipkeeper-system/manager has no ready pod`))
		ready(1)
		Expect(shipkeeper("status -n " + ns)).To(exit(0, `.* Healthy`))
	})
})
