// Package docs_test checks the manual against the code. It reads the repository, and dry-runs the examples on a local API server.
package docs_test

import (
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

	It("explains every reason that the API declares", func() {
		sources, err := filepath.Glob(apiserver.RepoPath("api", "v1alpha1", "*.go"))
		Expect(err).NotTo(HaveOccurred())
		var reasons []string
		for _, source := range sources {
			reasons = append(reasons, matches(`\sReason\w+ += "(\w+)"`, read("api", "v1alpha1", filepath.Base(source)))...)
		}
		Expect(reasons).NotTo(BeEmpty())
		var explained []string
		for _, text := range pages() {
			explained = append(explained, matches("`(\\w+)`", text)...)
		}
		Expect(slices.DeleteFunc(reasons, func(reason string) bool { return slices.Contains(explained, reason) })).To(BeEmpty())
	})
})
