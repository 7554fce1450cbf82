package main

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

func TestRelease(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Release")
}

// newProject copies what the bundle is made from to a temporary directory, and makes that the working directory.
func newProject() {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	project, err := os.ReadFile(root + "PROJECT")
	Expect(err).NotTo(HaveOccurred())
	Expect(tree.Files{"PROJECT": project}.Write(dir)).To(Succeed())
	Expect(os.CopyFS(filepath.Join(dir, configDir), os.DirFS(root+configDir))).To(Succeed())
	GinkgoT().Chdir(dir)
}

// generateBundle writes bundle/ as `make bundle` does, and returns the settings that it used.
func generateBundle(ctx context.Context, version string, channels source.Channels) settings {
	GinkgoHelper()
	s := settings{
		version: semver.MustParse(version), lastRelease: semver.MustParse("0.1.0"), channels: channels,
		imageTagBase: source.ImageTagBase, image: source.ImageTagBase + ":v" + version, bundleImage: source.ImageTagBase + "-bundle:v" + version,
		catalogDir: "catalog", kustomize: "kustomize", operatorSDK: "operator-sdk", opm: "opm",
	}
	Expect(writeBundle(ctx, s)).To(Succeed())
	return s
}

func readTree(elements ...string) tree.Files {
	GinkgoHelper()
	files, err := tree.Read(filepath.Join(elements...))
	Expect(err).NotTo(HaveOccurred())
	return files
}

func entryFiles(files tree.Files) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return !strings.HasPrefix(name, "v") })
}

var _ = Describe("Generating the bundle and the catalog", func() {
	BeforeEach(newProject)

	It("keeps the recorded releases in the catalog, and drops a version that was never released", func(ctx SpecContext) {
		generate := func(version string) tree.Files {
			Expect(writeCatalog(ctx, generateBundle(ctx, version, stable))).To(Succeed())
			return readTree("catalog", source.Package)
		}
		first := generate("0.1.0")
		Expect(entryFiles(first)).To(ConsistOf("v0.1.0.yaml"))
		Expect(entryFiles(generate("0.2.0"))).To(ConsistOf("v0.1.0.yaml", "v0.2.0.yaml"))
		last := generate("0.3.0")
		Expect(entryFiles(last)).To(ConsistOf("v0.1.0.yaml", "v0.3.0.yaml"), "0.2.0 was never released")
		Expect(last["channel.yaml"]).To(ContainSubstring("replaces: shipkeeper.v0.1.0"))
		Expect(last["v0.1.0.yaml"]).To(Equal(first["v0.1.0.yaml"]))
	})

	It("puts published releases in their own channels of the catalog image", func(ctx SpecContext) {
		first := generateBundle(ctx, "0.1.0", stable)
		Expect(writeCatalog(ctx, first)).To(Succeed())
		second := generateBundle(ctx, "0.2.0", stable)
		second.bundleImage = "mirror.example/bundle@sha256:" + strings.Repeat("a", 64)
		Expect(writeCatalog(ctx, second)).To(Succeed())

		third := generateBundle(ctx, "0.3.0", source.Channels{Names: []string{"fast"}, Default: "stable"})
		Expect(writeImageCatalog(ctx, third)).To(Succeed())
		files := readTree(imageCatalogDir, source.Package)
		Expect(entryFiles(files)).To(ConsistOf("v0.2.0.yaml", "v0.3.0.yaml"), "the image of 0.1.0 is a placeholder")
		Expect(files["package.yaml"]).To(ContainSubstring("defaultChannel: stable"))
		Expect(strings.Split(string(files["channel.yaml"]), "---\n")).To(ConsistOf(
			MatchYAML(`{schema: olm.channel, package: shipkeeper, name: stable, entries: [{name: shipkeeper.v0.2.0, skipRange: "<0.2.0"}]}`),
			MatchYAML(`{schema: olm.channel, package: shipkeeper, name: fast, entries: [{name: shipkeeper.v0.3.0, skipRange: "<0.3.0"}]}`),
		))
	})

	It("writes the same bundle twice", func(ctx SpecContext) {
		generateBundle(ctx, "0.2.0", stable)
		first := readTree(bundle.Dir)
		generateBundle(ctx, "0.2.0", stable)
		Expect(readTree(bundle.Dir)).To(BeComparableTo(first))
		Expect(bundle.CSV(first)).To(HaveField("Annotations", HaveKeyWithValue("createdAt", "2026-12-25T00:00:00Z")))
	})

	It("keeps the old bundle if the new one is invalid", func(ctx SpecContext) {
		s := generateBundle(ctx, "0.2.0", stable)
		valid := readTree(bundle.Dir)
		const base = "config/manifests/bases/shipkeeper.clusterserviceversion.yaml"
		text, err := os.ReadFile(base)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(base, []byte(strings.Replace(string(text), "Seamless Upgrades", "Everything", 1)), 0o600)).To(Succeed())

		Expect(writeBundle(ctx, s)).To(MatchError(And(ContainSubstring("operator-sdk bundle validate"), ContainSubstring("Everything"))))
		Expect(readTree(bundle.Dir)).To(BeComparableTo(valid))
	})
})
