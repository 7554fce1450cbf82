package main_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("A tenant", func() {
	var ns, other, tenant, platform string
	BeforeEach(func() {
		ns, other = server.NewNamespace(), server.NewNamespace()
		tenant = asTenant(ns)
		ignoring := deployment(ns, "api")
		ignoring.Annotations = map[string]string{v1alpha1.IgnoreKey: "true"}
		server.Create(ignoring, deployment(ns, "web"), deployment(other, "confidential"))
		platform = fmt.Sprintf("namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [%s, %s]}]}", ns, other)
	})
	reports := func() string { return kubectl("get workloadrecords -o yaml -n " + ns).Out }
	noNotes := HaveField("Errors", BeEmpty())

	It("sees what admin policies do to its own workloads, and loses to a mandatory one", func() {
		operator := startOperator()
		apply(defaultsPolicy(apiserver.Namespace, "platform", platform), defaultsPolicy(ns, "own", "priority: 100"))
		Eventually(shipkeeper).WithArguments("status" + tenant).Should(And(noNotes, exit(0, `\S+ shipkeeper-system/platform +Enforce +Healthy +1 +1 matched: 1 Superseded; 1 opted out`)))
		Expect(shipkeeper("why deploy/api" + tenant)).To(And(noNotes, exit(0, `\S+ shipkeeper-system/platform +OptedOut`)))

		Expect(kubectl(`patch rdp platform --type=merge -p {"spec":{"mandatory":true}} -n ` + apiserver.Namespace)).To(exit(0))
		Eventually(shipkeeper).WithArguments("why deploy/web" + tenant).Should(And(noNotes,
			exit(0, `\S+ \S+/own +Superseded .*shipkeeper-system/platform takes precedence`, `\S+ shipkeeper-system/platform +Applies +Defaulted`)))
		Eventually(shipkeeper).WithArguments("why deploy/api" + tenant).Should(exit(0, `\S+ shipkeeper-system/platform +Applies +Defaulted`))
		Expect(reports()).NotTo(Or(ContainSubstring("confidential"), ContainSubstring(other)))

		By("deleting the report, restarting the operator, and deleting the policy while it is down")
		Expect(kubectl("delete workloadrecords --all -n " + ns)).To(exit(0))
		Eventually(reports).Should(ContainSubstring("mandatory: true"))
		before := reports()
		operator.Stop()
		operator = startOperator()
		Expect(shipkeeper("check rdp/platform -n " + apiserver.Namespace)).To(exit(0))
		Consistently(reports).Should(Equal(before))
		operator.Stop()
		Expect(kubectl("delete rdp platform -n " + apiserver.Namespace)).To(exit(0))
		startOperator()
		Eventually(reports).ShouldNot(ContainSubstring("platform"))
	})

	It("cannot make its own policy mandatory", func() {
		startOperator()
		apply(defaultsPolicy(ns, "own", "mandatory: true"))
		Eventually(shipkeeper).WithArguments("status" + tenant).Should(exit(1, `\S+ \S+/own +Enforce +Stalled .*A mandatory policy counts only in an admin namespace`))
	})

	It("is told of a receiver that cannot be used, by preview and by status", func() {
		startOperator()
		notifying := defaultsPolicy(ns, "own", "notify: [{secretName: chat, format: Slack}]")
		Expect(shipkeeper("preview -f -"+tenant, notifying)).To(exit(0, `It would notify chat \(Slack, severity Warning\), but .*"chat" not found`))
		Expect(kubectl("create secret generic chat --from-literal=url=https://chat.example/hook -n " + ns)).To(exit(0))
		apply(notifying)
		Eventually(shipkeeper).WithArguments("status" + tenant).Should(exit(0, `.* Warning .*Receiver chat .*--allowed-notification-hosts`))
		Expect(kubectl(`patch rdp own --type=merge -p {"spec":{"notify":null}} -n ` + ns)).To(exit(0))
		Eventually(shipkeeper).WithArguments("status" + tenant).Should(exit(0, `.* Healthy`))
	})

	It("sees whether an operator holds the lease, also if that was killed", func() {
		operator := startOperator(func(s *apiserver.Settings) { s.LeaderElect, s.LeaderElectionID = true, "shipkeeper" })
		apply(defaultsPolicy(ns, "own", ""))
		Eventually(shipkeeper).WithArguments("status" + tenant).Should(And(noNotes, exit(0, ".* Healthy +1 ")))
		operator.Stop()
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace, Name: "shipkeeper"}}
		server.Change(lease, func() {
			lease.Spec.HolderIdentity, lease.Spec.RenewTime = new("killed"), new(metav1.NewMicroTime(time.Now().Add(-time.Minute)))
		})
		Expect(shipkeeper("status" + tenant)).To(exit(1, ".* NotReady .*No operator holds the lease shipkeeper-system/shipkeeper"))
		Expect(kubectl("delete lease shipkeeper -n " + apiserver.Namespace)).To(exit(0))
		Expect(shipkeeper("why deploy/web" + tenant)).To(exit(0, "No operator holds the lease"))
	})
})
