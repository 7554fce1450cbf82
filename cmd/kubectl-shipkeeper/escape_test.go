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
	// unprintable has line breaks, terminal escapes in 7 and 8 bits, a bidirectional override and an invisible tag.
	unprintable        = "é\nSECOND\r\x1b[2J\u009b\x7f\u202e\u2028\U000e0041"
	unprintableEscaped = `é\nSECOND\r\x1b[2J\u009b\x7f\u202e\u2028\U000e0041`
)

// beEscaped matches a result that has only visible characters, and no line that starts inside the unprintable string.
func beEscaped() OmegaMatcher {
	return WithTransform(func(r result) string { return r.Out + r.Errors }, And(
		Not(MatchRegexp(`(?m)^\s*SECOND`)),
		Satisfy(func(text string) bool {
			return !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) })
		})))
}

var _ = Describe("Text from the cluster or from a file", func() {
	var ns string
	BeforeEach(func() { ns = server.NewNamespace() })

	It("stays on its line in why, and keeps its value in JSON and YAML", func() {
		api := deployment(ns, "api")
		server.Create(api)
		createPod(api, "api-1", map[string]string{"shipkeeper.dev/avoided-nodes": unprintable})
		server.Create(&corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "api.1"}, Source: corev1.EventSource{Component: "shipkeeper"},
			InvolvedObject: corev1.ObjectReference{Kind: "Deployment", Namespace: ns, Name: "api"}, Reason: unprintable, Message: unprintable,
		})
		Expect(shipkeeper("why pod/api-1 -n " + ns)).To(And(exit(0), beEscaped(),
			HaveField("Out", ContainSubstring("avoided-nodes: "+unprintableEscaped+"\n")),
			HaveField("Out", HaveSuffix(unprintableEscaped+"   "+unprintableEscaped+"\n"))))

		var fromJSON, fromYAML struct{ Facts []string }
		asJSON, asYAML := shipkeeper("why pod/api-1 -o json -n "+ns), shipkeeper("why pod/api-1 -o yaml -n "+ns)
		Expect([]result{asJSON, asYAML}).To(HaveEach(And(exit(0), beEscaped())))
		Expect(json.Unmarshal([]byte(asJSON.Out), &fromJSON)).To(Succeed())
		Expect(yaml.Unmarshal([]byte(asYAML.Out), &fromYAML)).To(Succeed())
		Expect([][]string{fromJSON.Facts, fromYAML.Facts}).To(HaveEach(ConsistOf(HaveSuffix(unprintable))))
	})

	It("stays in its cell in status", func(ctx SpecContext) {
		p := &v1alpha1.CrashLoopPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "loops"}}
		server.Create(p)
		p.Status = v1alpha1.PolicyStatus{ObservedGeneration: p.Generation, Conditions: []metav1.Condition{{
			Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: "Evaluated", Message: unprintable, LastTransitionTime: metav1.Now(),
		}}}
		Expect(server.Client.Status().Update(ctx, p)).To(Succeed())
		Expect(shipkeeper("status -n " + ns)).To(And(exit(0), beEscaped(), HaveField("Out", ContainSubstring(unprintableEscaped))))
	})

	It("is not offered as a completion", func() {
		for _, name := range []string{"plain", unprintable} {
			server.Create(&rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}})
		}
		Expect(shipkeeper("__complete why -n " + ns + " role/")).To(And(exit(0, `role/plain$`), beEscaped()))
	})

	It("stays on its line in notes and errors about files, which still have a line for each error", func() {
		quoted := `"` + unprintableEscaped + `"`
		Expect(shipkeeper("preview -f -", "kind: "+quoted)).To(And(failWith("skipped "+unprintableEscaped), beEscaped()))
		Expect(shipkeeper("preview -f -", defaultsPolicy(ns, "a", "mode: "+quoted+", priority: high"), defaultsPolicy(ns, "b", "typo: 1"))).To(And(
			exit(2), beEscaped(), HaveField("Errors", MatchRegexp(`invalid:\n  spec.mode.*\n  spec.priority.*\nstdin:\d+: .* "b" is invalid:\n  unknown`))))
		Expect(shipkeeper("migrate -f -", "{kind: NodeTainterConfig, metadata: {name: a}, spec: {labelRules: {"+quoted+": a}}}")).To(
			And(failWith(unprintableEscaped), beEscaped()))

		folder := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(folder, unprintable+".yaml"), []byte("a: 1\na: 2"), 0o600)).To(Succeed())
		Expect(shipkeeper("preview -f " + folder)).To(And(failWith(unprintableEscaped+`.yaml: yaml: unmarshal errors: line 2: key "a"`), beEscaped()))
	})

	It("leaves the suggestion for a misspelt command readable", func() {
		Expect(shipkeeper("staus")).To(And(failWith("Did you mean this?\n"), haveStderr("status\n")))
	})
})
