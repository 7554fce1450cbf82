package main_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const (
	// awkward has line breaks, terminal escapes in 7 and 8 bits, a bidirectional override and an invisible tag.
	awkward        = "é\nSECOND\r\x1b[2J\u009b\x7f\u202e\u2028\U000e0041"
	awkwardEscaped = `é\nSECOND\r\x1b[2J\u009b\x7f\u202e\u2028\U000e0041`
)

// beText matches a result that has only visible characters, and no line that awkward has started.
func beText() OmegaMatcher {
	return WithTransform(func(r result) string { return r.Out + r.Errors }, And(
		Not(MatchRegexp(`(?m)^\s*SECOND`)),
		Satisfy(func(text string) bool {
			return !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) })
		})))
}

var _ = Describe("Text that others wrote", func() {
	var ns string
	BeforeEach(func() { ns = server.NewNamespace() })

	It("stays on its line in why, and keeps its value in JSON and YAML", func() {
		api := deployment(ns, "api")
		server.Create(api)
		podOf(api, "api-1", map[string]string{"shipkeeper.dev/avoided-nodes": awkward})
		server.Create(&corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "api.1"}, Source: corev1.EventSource{Component: "shipkeeper"},
			InvolvedObject: corev1.ObjectReference{Kind: "Deployment", Namespace: ns, Name: "api"}, Reason: awkward, Message: awkward,
		})
		Expect(shipkeeper("why pod/api-1 -n " + ns)).To(And(exit(0), beText(),
			HaveField("Out", ContainSubstring("avoided-nodes: "+awkwardEscaped+"\n")),
			HaveField("Out", HaveSuffix(awkwardEscaped+"   "+awkwardEscaped+"\n"))))

		var fromJSON, fromYAML struct{ Facts []string }
		asJSON, asYAML := shipkeeper("why pod/api-1 -o json -n "+ns), shipkeeper("why pod/api-1 -o yaml -n "+ns)
		Expect([]result{asJSON, asYAML}).To(HaveEach(And(exit(0), beText())))
		Expect(json.Unmarshal([]byte(asJSON.Out), &fromJSON)).To(Succeed())
		Expect(yaml.Unmarshal([]byte(asYAML.Out), &fromYAML)).To(Succeed())
		Expect([][]string{fromJSON.Facts, fromYAML.Facts}).To(HaveEach(ConsistOf(HaveSuffix(awkward))))
	})

	It("stays in its cell in status", func(ctx SpecContext) {
		p := &v1alpha1.CrashLoopPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "loops"}}
		server.Create(p)
		p.Status = v1alpha1.PolicyStatus{ObservedGeneration: p.Generation, Conditions: []metav1.Condition{{
			Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: "Evaluated", Message: awkward, LastTransitionTime: metav1.Now(),
		}}}
		Expect(server.Client.Status().Update(ctx, p)).To(Succeed())
		Expect(shipkeeper("status -n " + ns)).To(And(exit(0), beText(), HaveField("Out", ContainSubstring(awkwardEscaped))))
	})

	It("is not offered as a completion", func() {
		for _, name := range []string{"plain", awkward} {
			server.Create(&rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}})
		}
		Expect(shipkeeper("__complete why -n " + ns + " role/")).To(And(exit(0, `role/plain$`), beText()))
	})

	It("stays on its line in notes and errors about files, which still have a line for each fault", func() {
		quoted := `"` + awkwardEscaped + `"`
		Expect(shipkeeper("preview -f -", "kind: "+quoted)).To(And(failWith("skipped "+awkwardEscaped), beText()))
		Expect(shipkeeper("preview -f -", defaults(ns, "a", "mode: "+quoted+", priority: high"), defaults(ns, "b", "typo: 1"))).To(And(
			exit(2), beText(), HaveField("Errors", MatchRegexp(`invalid:\n  spec.mode.*\n  spec.priority.*\nstdin:\d+: .* "b" is invalid:\n  unknown`))))
		Expect(shipkeeper("migrate -f -", "{kind: NodeTainterConfig, metadata: {name: a}, spec: {labelRules: {"+quoted+": a}}}")).To(
			And(failWith(awkwardEscaped), beText()))

		folder := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(folder, awkward+".yaml"), []byte("a: 1\na: 2"), 0o600)).To(Succeed())
		Expect(shipkeeper("preview -f " + folder)).To(And(failWith(awkwardEscaped+`.yaml: yaml: unmarshal errors: line 2: key "a"`), beText()))
	})

	It("leaves the suggestion for a misspelt command readable", func() {
		Expect(shipkeeper("staus")).To(And(failWith("Did you mean this?\n"), complain("status\n")))
	})
})
