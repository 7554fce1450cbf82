package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
)

func TestManifest(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Manifests")
}

const (
	yamlA, yamlB = "kind: A\nmetadata:\n  name: a\n", "kind: B\nmetadata:\n  name: b\n"
	jsonA, jsonB = `{"kind": "A", "metadata": {"name": "a"}}`, `{"kind": "B", "metadata": {"name": "b"}}`
	both         = yamlA + "---\n" + yamlB
)

func names(documents []manifest.Document, err error) string {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	var found []string
	for _, d := range documents {
		found = append(found, d.GetKind()+"/"+d.GetName())
	}
	return strings.Join(found, " ")
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var _ = DescribeTable("Parse reads", func(content string) {
	Expect(names(manifest.Parse("file", []byte(content)))).To(Equal("A/a B/b"))
},
	Entry("several documents", both),
	Entry("comments and empty documents", "# top\n---\n---\n"+yamlA+"--- # next\n# none\n---\n"+yamlB+"---"),
	Entry("directives and end marks", "%YAML 1.2\n---\n"+yamlA+"...\n--- "+jsonB),
	Entry("CRLF", strings.ReplaceAll(both, "\n", "\r\n")),
	Entry("byte-order marks", "\ufeff"+yamlA+"---\n\ufeff"+yamlB),
	Entry("UTF-16", utf16(both)),
	Entry("a List", "kind: List\nitems:\n- "+jsonA+"\n- "+jsonB),
	Entry("a JSON List with a byte-order mark and tabs", "\ufeff{\n\t\"kind\": \"List\",\n\t\"items\": ["+jsonA+","+jsonB+"]}"),
	Entry("a JSON stream", jsonA+"\n"+jsonB),
	Entry("a JSON array", "["+jsonA+","+jsonB+"]"),
	Entry("merge keys", "kind: List\nitems:\n- &a "+jsonA+"\n- <<: *a\n  kind: B\n  metadata: {name: b}"),
)

var _ = DescribeTable("Parse refuses", func(content, message string) {
	Expect(manifest.Parse("file", []byte(content))).Error().To(MatchError(ContainSubstring(message)))
},
	Entry("bad YAML, by its line in the file", both+"\tx: 1\n", "line 8"),
	Entry("two documents with no --- between them", yamlA+yamlB, `"kind" already set`),
	Entry("a key twice in JSON", `{"kind": "A", "kind": "B"}`, `duplicate field "kind"`),
	Entry("no kind", yamlA+"---\nKind: B", "file:4: the field kind is missing"),
	Entry("a List with misspelt items", "kind: List\nitem: []", "items is missing"),
	Entry("tabs for indentation", "metadata:\n\tname: a", "not tabs"),
	Entry("a no-break space", yamlA+"spec:\n\u00a0 mode: Preview", "line 5 has a no-break space"),
	Entry("a Markdown fence", "```yaml\n"+yamlA+"```", "line 1 is a Markdown code fence"),
	Entry("UTF-16 with no byte-order mark", utf16(yamlA)[2:], "not UTF-8"),
	Entry("a comment in JSON", "// policy\n{\n\"kind\": \"A\"\n}", "// comments"),
	Entry("plain text", "hello", "not a Kubernetes object"),
)

var _ = It("Read enters subfolders only if asked, and skips hidden files", func() {
	folder := GinkgoT().TempDir()
	Expect(os.Mkdir(filepath.Join(folder, "sub"), 0o700)).To(Succeed())
	for name, content := range map[string]string{"A.YAML": yamlA, "sub/b.json": jsonB, "._A.yaml": "\x00"} {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600)).To(Succeed())
	}
	Expect(names(manifest.Read([]string{folder}, false, nil))).To(Equal("A/a"))
	Expect(names(manifest.Read([]string{folder}, true, nil))).To(Equal("A/a B/b"))
})

var _ = Describe("Policy", func() {
	policy := func(ctx SpecContext, replacements ...string) (v1alpha1.Policy, error) {
		documents, err := manifest.Parse("file", []byte(strings.NewReplacer(replacements...).Replace(`
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata: {name: follow, namespace: shop}
spec: {images: [{tags: [latest]}], minAge: 1h}
status: {anything: 1}`)))
		Expect(err).NotTo(HaveOccurred())
		Expect(documents[0].IsPolicy()).To(BeTrue())
		return documents[0].Policy(ctx)
	}

	It("fills in the CRD's defaults", func(ctx SpecContext) {
		Expect(policy(ctx)).To(And(HaveField("Spec.Interval", v1alpha1.Duration("5m")), HaveField("Spec.Mode", v1alpha1.ModeEnforce)))
	})

	DescribeTable("refuses", func(ctx SpecContext, from, to, message string) {
		Expect(policy(ctx, from, to)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "tags", "tag", `unknown field "spec.images[0].tag"`),
		Entry(nil, "minAge", "minage", `unknown field "spec.minage"`),
		Entry(nil, "name: follow", "name: follow, lables: {}", `unknown field "metadata.lables"`),
		Entry(nil, "metadata: {name: follow, namespace: shop}", "", "metadata.name: Required"),
		Entry(nil, "1h", "1d", "24h for a day"),
		Entry(nil, "[latest]", "[1.10]", "must be of type string"),
		Entry(nil, "ImageWatch", "Imagewatch", "write one of TaintPolicy"),
		Entry(nil, "v1alpha1", "v1", "write shipkeeper.dev/v1alpha1"),
	)
})
