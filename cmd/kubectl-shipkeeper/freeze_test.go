package main_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func hasDefaults(d *appsv1.Deployment) bool {
	GinkgoHelper()
	server.Reload(d)
	return len(d.Spec.Template.Spec.Containers[0].Resources.Requests) > 0
}

var _ = Describe("A freeze", func() {
	var (
		ns       string
		api      *appsv1.Deployment
		operator *apiserver.Operator
	)
	BeforeEach(func() {
		ns = server.NewNamespace()
		api = deployment(ns, "api")
		server.Create(api)
		DeferCleanup(func() {
			kubectl("delete configmap --ignore-not-found " + v1alpha1.FreezeName + " -n " + apiserver.Namespace)
		})
		operator = startOperator()
	})

	It("of the cluster holds back new taints and those that were removed, but not gates or lifting", func() {
		node, other := newNode(), newNode()
		apply(taintPolicy(apiserver.Namespace, "lifted", node, ""), taintPolicy(apiserver.Namespace, "removed", other, ""))
		Eventually(taintsOf).WithArguments(node).Should(ConsistOf("lifted"))
		Eventually(taintsOf).WithArguments(other).Should(ConsistOf("removed"))
		Expect(shipkeeper("freeze -A --for 1h --reason incident")).To(exit(0, `Froze the cluster by \S+ until \S+: incident`, "Policies that show it: 2"))

		joining := &corev1.Node{}
		joining.Name = node.Name + "-joining"
		apply(taintPolicy(apiserver.Namespace, "new", node, ""), taintPolicy(apiserver.Namespace, "gate", joining, "lifecycle: Startup, when: [{condition: {type: Ready, statuses: [Unknown]}}]"))
		Expect(kubectl("taint node " + other.Name + " example.com/removed-")).To(exit(0))
		Expect(kubectl("delete taintpolicy lifted -n " + apiserver.Namespace)).To(exit(0))
		server.Create(joining)
		Eventually(taintsOf).WithArguments(joining).Should(ConsistOf("gate"))
		Eventually(taintsOf).WithArguments(node).Should(BeEmpty())
		for _, name := range []string{"new", "removed"} {
			Expect(shipkeeper("check tp/" + name + " -n " + apiserver.Namespace)).To(exit(0, ".* Warning .*The cluster is frozen by .*: incident", `Node \S+ +Waiting +It waits for the freeze`))
		}
		Expect(taintsOf(other)).To(BeEmpty())

		Expect(shipkeeper("unfreeze -A")).To(And(exit(0, "Ended the freeze of the cluster"), HaveField("Out", Not(ContainSubstring("still frozen")))))
		Eventually(taintsOf).WithArguments(node).Should(ConsistOf("new"))
		Eventually(taintsOf).WithArguments(other).Should(ConsistOf("removed"))
		Expect(shipkeeper("history node/" + node.Name)).To(exit(0,
			`\S+ +TaintPolicy \S+/lifted +AddTaint +NodeSelected +Succeeded .*\n\S+ +TaintPolicy \S+/lifted +LiftTaint .*\n\S+ +TaintPolicy \S+/new +AddTaint`))
		Expect(shipkeeper("history -A --since 1h")).To(exit(0, `\S+ +Node `+other.Name+` .* AddTaint +TaintRemoved`))
		Expect(shipkeeper("history -A --since 1ms -o json")).To(exit(0, `  "actions": \[\]`))
	})

	It("of a namespace is a tenant's to end, and the cluster's is not", func() {
		tenant := asTenant(ns)
		Expect(shipkeeper("freeze" + tenant)).To(exit(0, "Froze namespace "+ns+" by "+ns+" with no end"))
		Expect(shipkeeper("freeze -A")).To(exit(0))
		apply(defaultsPolicy(ns, "cpu", "writeTo: Template"))
		Expect(shipkeeper("check rdp/cpu" + tenant)).To(exit(0, `Deployment \S+ +Queued +It waits for the freeze`))
		Expect(shipkeeper("unfreeze -A" + tenant)).To(failWith("forbidden"))
		Expect(shipkeeper("freeze -A" + tenant)).To(failWith("forbidden"))
		Expect(shipkeeper("unfreeze" + tenant)).To(exit(0, "Ended the freeze of namespace", `\S+ \S+/cpu is still frozen. The cluster is frozen`))
		Expect(hasDefaults(api)).To(BeFalse())
		Expect(shipkeeper("unfreeze -A")).To(exit(0))
		Eventually(hasDefaults).WithArguments(api).Should(BeTrue())
		Eventually(shipkeeper).WithArguments("history" + tenant).Should(exit(0, `\S+ +Deployment \S+/api .* WriteDefaults +DefaultsMissing +Succeeded`))
		Expect(shipkeeper("unfreeze" + tenant)).To(exit(0, "There was no freeze"))
	})

	It("that kubectl wrote lasts if its end cannot be read, and otherwise ends by itself", func() {
		Expect(kubectl("create configmap " + v1alpha1.FreezeName + " --from-literal=until=tomorrow -n " + ns)).To(exit(0))
		apply(defaultsPolicy(ns, "cpu", "writeTo: Template, suspend: true"))
		Eventually(shipkeeper).WithArguments("status -n " + ns).Should(exit(0, `.* Warning .*with no end, as "tomorrow" is not a time`))
		Expect(kubectl(`patch rdp cpu --type=merge -p {"spec":{"suspend":false}} -n ` + ns)).To(exit(0))
		until := time.Now().Add(3 * time.Second).Truncate(time.Second)
		Expect(kubectl(fmt.Sprintf(`patch configmap %s -p {"data":{"until":%q}} -n %s`, v1alpha1.FreezeName, until.Format(time.RFC3339), ns))).To(exit(0))
		Eventually(hasDefaults).WithArguments(api).Should(BeTrue())
		Expect(time.Now()).To(BeTemporally(">=", until))
	})

	It("is assumed while the operator may not read freezes", func() {
		operator.Stop()
		restore := server.Withhold("configmaps")
		startOperator()
		apply(defaultsPolicy(ns, "cpu", "writeTo: Template"))
		Expect(shipkeeper("check rdp/cpu -n " + ns)).To(exit(0, ".*cannot see whether there is a freeze.*forbidden", `Deployment \S+ +Queued`))
		restore()
		Eventually(hasDefaults).WithArguments(api).Should(BeTrue())
	})

	It("says when no operator has seen it, and refuses a length that is not positive", func() {
		Expect(shipkeeper("freeze --for 0s -n " + ns)).To(failWith("--for: write a positive duration"))
		operator.Stop()
		apply(defaultsPolicy(ns, "cpu", ""))
		Expect(shipkeeper("freeze -n " + ns)).To(And(exit(1, "Froze namespace"), haveStderr("does not show the freeze yet")))
	})
})

var _ = It("A workload that waits for --max-disruptions says so, and goes on once the other's policy is suspended", func() {
	first, second := deployment(server.NewNamespace(), "api"), deployment(server.NewNamespace(), "api")
	server.Create(first, second)
	startOperator(func(s *apiserver.Settings) {
		s.MaxDisruptions, s.Watched = 1, []string{first.Namespace, second.Namespace}
	})
	// No controller runs, so the first rollout never ends.
	apply(defaultsPolicy(first.Namespace, "cpu", "writeTo: Template"))
	Eventually(hasDefaults).WithArguments(first).Should(BeTrue())
	apply(defaultsPolicy(second.Namespace, "cpu", "writeTo: Template"))
	Expect(shipkeeper("check rdp/cpu -n " + second.Namespace)).To(exit(0, `Deployment \S+ +Queued .*--max-disruptions`))
	Expect(kubectl(`patch rdp cpu --type=merge -p {"spec":{"suspend":true}} -n ` + first.Namespace)).To(exit(0))
	Eventually(hasDefaults).WithArguments(second).Should(BeTrue())
})
