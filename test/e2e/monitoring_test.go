package e2e_test

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	"shipkeeper.dev/shipkeeper/test/monitoring"
)

const monitoringNoTaints = "{nodes: {names: [none]}, taints: [{key: example.com/unused, effect: PreferNoSchedule}]}"

type monitoringDashboard struct {
	Panels []struct {
		Title   string
		Targets []struct{ Expr string }
	}
}

var _ = Describe("The monitoring component", Label("monitoring"), func() {
	It("gives a real Prometheus data for each alert and panel, and removes a deleted policy's series", func() {
		crds := monitoring.Tool(RepoPath(), "crds.yaml")
		Kubectl("apply", "--server-side", "--filename", crds)
		Kubectl("wait", "--for=condition=Established", "--timeout", Patience.String(), "--filename", crds)
		Apply("", Kubectl("kustomize", RepoPath("config", "components", "monitoring")))
		monitoringStartPrometheus()

		By("rolling out an image, and stalling a policy")
		namespace := NewNamespace()
		ref := Registry.Ref(namespace, "app:latest")
		Registry.Push(ref, App{Build: "1"})
		Create(Deployment(namespace, "app", ref, 1))
		Create(Deployment(namespace, "unknown", Registry.Ref(namespace, "unknown:latest"), 1))
		WaitForBuild(namespace, "app", "1")
		Apply(namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata: {name: latest}
spec: {interval: 5s, images: [{tags: [latest]}], notify: [{secretName: absent, format: Slack}]}
---
apiVersion: shipkeeper.dev/v1alpha1
kind: TaintPolicy
metadata: {name: misplaced}
spec: `+monitoringNoTaints)
		Apply(OperatorNamespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: TaintPolicy
metadata: {name: `+namespace+`}
spec: `+monitoringNoTaints)
		Policy(v1alpha1.KindImageWatch, namespace, "latest").WaitForState("app", v1alpha1.StateCurrent)
		Registry.Push(ref, App{Build: "2"})
		WaitForBuild(namespace, "app", "2")

		ours := `policy_namespace="` + namespace + `"`
		for _, query := range []string{
			`shipkeeper_targets{kind="ImageWatch", policy="latest", state="Current", ` + ours + `} == 1`,
			`shipkeeper_image_delivery_duration_seconds_count > 0`,
			`ALERTS{alertname="ShipkeeperTargetNeedsAttention", target_kind="Deployment", target="unknown", ` + ours + `}`,
			`ALERTS{alertname="ShipkeeperPolicyStalled", kind="TaintPolicy", policy="misplaced", ` + ours + `}`,
		} {
			Eventually(monitoringQuery).WithArguments(query).ShouldNot(BeEmpty(), query)
		}

		By("finding the series that the alerts select")
		rules := Kubectl("get", "prometheusrule", "shipkeeper", "--namespace", OperatorNamespace, "--output=jsonpath={..expr}")
		selectors := regexp.MustCompile(`\w+(\{[^}]*\}|\[\w+\])`).FindAllString(rules, -1)
		Expect(selectors).NotTo(BeEmpty())
		for _, selector := range selectors {
			Eventually(monitoringQuery).WithArguments(selector).ShouldNot(BeEmpty(), selector)
		}

		By("running the dashboard's queries")
		panels := monitoring.Read[monitoringDashboard](RepoPath(), "shipkeeper.json").Panels
		Expect(panels).NotTo(BeEmpty())
		for _, panel := range panels {
			Expect(panel.Targets).NotTo(BeEmpty(), panel.Title)
			for _, target := range panel.Targets {
				// The fallback for a cluster without policies would hide a misspelt name.
				query := strings.NewReplacer("$__rate_interval", "2m", " or vector(0)", "").Replace(target.Expr)
				Eventually(monitoringQuery).WithArguments(query).ShouldNot(BeEmpty(), "%s: %s", panel.Title, query)
			}
		}

		By("deleting the policies")
		Kubectl("delete", "imagewatch/latest", "taintpolicy/misplaced", "--namespace", namespace)
		Eventually(monitoringQuery).WithArguments("{" + ours + "}").Should(BeEmpty())
		Eventually(monitoringQuery).WithArguments("up == 1").Should(HaveLen(DefaultReplicas))
	})
})
