// Package docs_test checks the manual against the code. It reads the repository, and dry-runs the examples on a local API server.
package docs_test

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/operator"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestDocs(t *testing.T) { apiserver.RunSuite(t, "The manual") }

func read(path ...string) string {
	GinkgoHelper()
	text, err := os.ReadFile(apiserver.RepoPath(path...))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// pages maps each page's path in the repository to its text.
func pages() map[string]string {
	found := map[string]string{"README.md": read("README.md")}
	entries, err := os.ReadDir(apiserver.RepoPath("docs"))
	Expect(err).NotTo(HaveOccurred())
	for _, entry := range entries {
		found["docs/"+entry.Name()] = read("docs", entry.Name())
	}
	return found
}

func matches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// declared returns what a pattern's group matches in the API's source.
func declared(pattern string) (found []string) {
	GinkgoHelper()
	sources, err := filepath.Glob(apiserver.RepoPath("api", "v1alpha1", "*.go"))
	Expect(err).NotTo(HaveOccurred())
	for _, source := range sources {
		found = append(found, matches(pattern, read("api", "v1alpha1", filepath.Base(source)))...)
	}
	Expect(found).NotTo(BeEmpty())
	return found
}

var _ = Describe("The manual", func() {
	It("links only to files that exist, and the README to every page", func() {
		for page, text := range pages() {
			for _, link := range matches(`\]\(([^):#]+)[)#]`, text) {
				Expect(apiserver.RepoPath(filepath.Dir(page), link)).To(BeAnExistingFile(), "a link in %s", page)
			}
			if page != "README.md" {
				Expect(read("README.md")).To(ContainSubstring("(" + page + ")"))
			}
		}
	})

	It("links only to headings that exist", func() {
		all := pages()
		for page, text := range all {
			for _, link := range matches(`\]\(([^):#]*#[^)]+)\)`, text) {
				file, anchor, _ := strings.Cut(link, "#")
				var anchors []string
				for _, heading := range matches(`(?m)^#+ (.*)`, all[filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page)))]) {
					anchors = append(anchors, regexp.MustCompile(`[^\w-]`).ReplaceAllString(strings.ToLower(strings.ReplaceAll(heading, " ", "-")), ""))
				}
				Expect(anchors).To(ContainElement(anchor), "the link %s in %s", link, page)
			}
		}
	})

	It("has a dashboard that shows every condition but Reconciling", func() {
		conditions := declared(`\sCondition\w+ += "(\w+)"`)
		shown := matches(`(\w+)`, read("config", "components", "monitoring", "shipkeeper.json"))
		Expect(slices.DeleteFunc(conditions, func(condition string) bool { return slices.Contains(shown, condition) })).To(ConsistOf("Reconciling"))
	})

	It("describes every flag", func() {
		flags := flag.NewFlagSet("manager", flag.ContinueOnError)
		new(operator.Options).Bind(flags)
		new(controllers.Options).Bind(flags)
		described := matches("`--([a-z-]+)", read("docs", "configuration.md")+read("docs", "registries.md"))
		flags.VisitAll(func(f *flag.Flag) { Expect(described).To(ContainElement(f.Name)) })
	})

	It("gives a reason for every permission", func() {
		var role rbacv1.ClusterRole
		Expect(yaml.Unmarshal([]byte(read("config", "rbac", "role.yaml")), &role)).To(Succeed())
		Expect(role.Rules).NotTo(BeEmpty())
		explained := matches("`([a-z]+)`", read("docs", "security.md"))
		for _, rule := range role.Rules {
			for _, resource := range rule.Resources {
				Expect(explained).To(ContainElements(strings.Split(resource, "/")))
			}
		}
	})

	It("explains every reason, state and cause that the API declares", func() {
		reasons := slices.Concat(declared(`\sReason\w+ += "(\w+)"`), declared(` State += "(\w+)"`), declared(` Cause += "(\w+)"`))
		var explained []string
		for _, text := range pages() {
			explained = append(explained, matches("`(\\w+)`", text)...)
		}
		Expect(slices.DeleteFunc(reasons, func(reason string) bool { return slices.Contains(explained, reason) })).To(BeEmpty())
	})
})
