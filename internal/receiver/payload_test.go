package receiver

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func sample(name string) string {
	GinkgoHelper()
	body, err := os.ReadFile(filepath.Join("testdata", "payloads", name+".json"))
	Expect(err).NotTo(HaveOccurred())
	return string(body)
}

func pushes(repositories int) string {
	events := make([]string, repositories)
	for i := range events {
		events[i] = fmt.Sprintf(`{"action":"push","target":{"repository":"r%d"}}`, i)
	}
	return `{"events":[` + strings.Join(events, ",") + `]}`
}

var _ = Describe("A payload", func() {
	DescribeTable("names the repository", func(name string, more ...string) {
		Expect(parse([]byte(sample(name)))).To(ConsistOf(append(more, "shop/api")))
	},
		Entry(nil, "plain"), Entry(nil, "docker-hub"), Entry(nil, "quay"), Entry(nil, "harbor"), Entry(nil, "harbor-cloudevent"),
		Entry(nil, "github-package"), Entry(nil, "github-registry-package"), Entry(nil, "azure"), Entry(nil, "jfrog", "api"),
		Entry(nil, "distribution"),
	)

	DescribeTable("from Artifactory names the whole path", func(imageName, path, want string) {
		body := fmt.Sprintf(`{"domain":"docker","event_type":"pushed","data":{"repo_key":"local","image_name":%q,"path":%q}}`, imageName, path)
		Expect(parse([]byte(body))).To(ConsistOf(want, "local/"+want))
	},
		Entry("of a nested image", "web", "team/web/1.0/manifest.json", "team/web"),
		Entry("of an index", "web", "org/team/web/1.0/list.manifest.json", "org/team/web"),
		Entry("of one platform", "web", "team/web/sha256:6b86b273/manifest.json", "team/web"),
		Entry("with a tag named as the image", "web", "team/web/web/manifest.json", "team/web"),
		Entry("of a tag's folder", "web", "team/web/1.0", "team/web"),
		Entry("that image_name has already", "team/web", "team/web/1.0/manifest.json", "team/web"),
		Entry("or image_name, if the path is of something else", "web", "sample_dir/sample.txt", "web"),
	)

	It("names the whole path of a nested repository", func() {
		for _, body := range []string{
			`{"type":"PUSH_ARTIFACT","event_data":{"repository":{"name":"team/web","namespace":"shop","repo_full_name":"shop/team/web"}}}`,
			`{"action":"published","package":{"name":"team/web","namespace":"Shop"}}`,
			`{"name":"team/web","repository":"shop/team/web","docker_url":"quay.example:8443/shop/team/web"}`,
			`{"action":"push","target":{"repository":"shop/team/web"}}`,
		} {
			Expect(parse([]byte(body))).To(ConsistOf("shop/team/web"), body)
		}
	})

	It("may be GitHub's form, or start with a byte order mark", func() {
		Expect(parse([]byte("payload=" + url.QueryEscape(sample("github-package"))))).To(ConsistOf("shop/api"))
		Expect(parse([]byte("\ufeff" + `{"repository":"redis"}` + "\r\n"))).To(ConsistOf("library/redis"))
	})

	DescribeTable("names none", func(body string) {
		Expect(parse([]byte(body))).To(BeEmpty())
	},
		Entry("for GitHub's ping", `{"zen":"Hello","hook_id":1,"repository":{"name":"source"}}`),
		Entry("for Azure's ping", `{"id":"1","action":"ping"}`),
		Entry("for a pull from Harbor", `{"type":"PULL_ARTIFACT","event_data":{"repository":{"repo_full_name":"shop/api"}}}`),
		Entry("for a pull from distribution", `{"events":[{"action":"pull","target":{"repository":"shop/api"}}]}`),
		Entry("for another kind of JFrog artifact", `{"domain":"artifact","event_type":"deployed","data":{"repo_key":"jars"}}`),
	)

	DescribeTable("is refused", func(body string, want error) {
		Expect(parse([]byte(body))).Error().To(MatchError(want))
	},
		Entry("when empty", ``, errUnknownForm),
		Entry("when a list", `[]`, errUnknownForm),
		Entry("when of no known form", `{"image":"shop/api"}`, errUnknownForm),
		Entry("with a number for a name", `{"repository":1}`, errUnknownForm),
		Entry("with no name", `{"repository":null}`, errBadName),
		Entry("with a URL for a name", `{"repository":"https://registry.example/api"}`, errBadName),
		Entry("with .. in its name", `{"action":"push","target":{"repository":"a/../b"}}`, errBadName),
		Entry("with too long a name", `{"action":"push","target":{"repository":"`+strings.Repeat("a", 256)+`"}}`, errBadName),
		Entry("with too many names", pushes(maxPaths+1), errTooMany),
	)
})

// FuzzParse checks that whatever is sent, only a few well-formed paths come out, and no error quotes it.
func FuzzParse(f *testing.F) {
	g := NewWithT(f)
	files, err := filepath.Glob(filepath.Join("testdata", "payloads", "*.json"))
	g.Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		body, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		f.Add(body)
		f.Add([]byte("payload=" + url.QueryEscape(string(body))))
	}
	f.Add([]byte(pushes(maxPaths)))
	f.Add([]byte(`{"package":{"namespace":"\u212a","name":"a\n"},"events":[null],"repository":null}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		paths, err := parse(body)
		if err != nil && (paths != nil || !slices.Contains([]error{errUnknownForm, errBadName, errTooMany}, err)) {
			t.Fatalf("got %q with the error %v", paths, err)
		}
		if len(paths) > maxPaths || len(slices.Compact(slices.Sorted(slices.Values(paths)))) != len(paths) {
			t.Fatalf("too many paths, or one twice: %q", paths)
		}
		for _, path := range paths {
			if len(path) > maxPathLength || !filepath.IsLocal(path) || filepath.Clean(path) != path ||
				strings.Trim(path, "abcdefghijklmnopqrstuvwxyz0123456789._-/") != "" {
				t.Fatalf("%q is no repository's path", path)
			}
		}
	})
}
