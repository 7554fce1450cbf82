package main_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

var _ = Describe("migrate", func() {
	read := func(name string) string {
		content, err := os.ReadFile("testdata/" + name)
		Expect(err).NotTo(HaveOccurred())
		return string(content)
	}
	migrate := func(flags string, replacements ...string) result {
		return shipkeeper("migrate --kubeconfig none -f - "+flags, strings.NewReplacer(replacements...).Replace(read("nodetainterconfig.yaml")))
	}

	It("needs no cluster, and says where behaviour differs", func() {
		Expect(migrate("")).To(Equal(result{Out: read("migrated.yaml")}))
	})

	It("prints policies that the API server accepts, and that would adopt the old operator's taints", func() {
		Expect(kubectl("apply --dry-run=server -f -", migrate("").Out)).To(exit(0, `crashlooppolicy`))
		node := newNode(corev1.Taint{Key: "example.org/accelerator", Value: "a100", Effect: corev1.TaintEffectNoSchedule})
		server.Change(node, func() { node.Labels = map[string]string{"accelerator": "a100"} })
		Expect(shipkeeper("preview -f -", migrate("-o json").Out)).To(exit(0, `Node `+node.Name+` +WouldChange +Would adopt example.org/accelerator=a100:NoSchedule`))
	})

	It("leaves out what is not enabled, and takes another admin namespace", func() {
		Expect(migrate("-n operators", "enabled: true", "enabled: false")).To(And(
			exit(0, `# imageUpdatePolicy is left out`, `# crashLoopPolicy is left out`, `  namespace: operators`),
			HaveField("Out", Not(MatchRegexp("ImageWatch|kind: CrashLoopPolicy|shipkeeper-system")))))
	})

	It("gives different names to labels that differ only in case", func() {
		Expect(migrate("", "example.org/lifecycle=spot", "accelerator=A100")).To(exit(0, `  name: cluster-accelerator-a100$`, `  name: cluster-accelerator-a100-\w{6}$`))
	})

	DescribeTable("refuses", func(from, to, message string) {
		Expect(migrate("", from, to)).To(And(failWith(message), HaveField("Out", BeEmpty())))
	},
		Entry(nil, "cpuRequest", "cpuRequests", `unknown field "spec.resourceDefaults.cpuRequests"`),
		Entry(nil, "[nightly, edge]", "nightly", "spec.imageUpdatePolicy.monitoredTags cannot be a string: write a list"),
		Entry(nil, "accelerator=a100: ", "accelerator: ", "write the label as key=value"),
		Entry(nil, ":NoExecute", "", "has no effect"),
		Entry(nil, "example.org/spot", "node.kubernetes.io/spot", "spec.labelRules[example.org/lifecycle=spot]: TaintPolicy"),
		Entry(nil, "64Mi", "64m", "write Mi"),
		Entry(nil, "default/web", "web", "write namespace/name"),
	)
})
