package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// newProject copies what the bundle is made from to a temporary directory, and makes that the working directory.
func newProject(t *testing.T) {
	t.Helper()
	g, dir := NewWithT(t), t.TempDir()
	project, err := os.ReadFile(root + "PROJECT")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(tree.Files{"PROJECT": project}.Write(dir)).To(Succeed())
	g.Expect(os.CopyFS(filepath.Join(dir, configDir), os.DirFS(root+configDir))).To(Succeed())
	t.Chdir(dir)
}

// generateBundle writes bundle/ as `make bundle` does, and returns the settings that it used.
func generateBundle(t *testing.T, version string, channels source.Channels) settings {
	t.Helper()
	s := settings{
		version: semver.MustParse(version), lastRelease: semver.MustParse("0.1.0"), channels: channels,
		imageTagBase: source.ImageTagBase, image: source.ImageTagBase + ":v" + version, bundleImage: source.ImageTagBase + "-bundle:v" + version,
		catalogDir: "catalog", kustomize: "kustomize", operatorSDK: "operator-sdk", opm: "opm",
	}
	NewWithT(t).Expect(writeBundle(t.Context(), s)).To(Succeed())
	return s
}

func readTree(g Gomega, elements ...string) tree.Files {
	files, err := tree.Read(filepath.Join(elements...))
	g.Expect(err).NotTo(HaveOccurred())
	return files
}

func entryFiles(files tree.Files) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return !strings.HasPrefix(name, "v") })
}

func TestUnpublishedCatalogKeepsRecordedReleases(t *testing.T) {
	g := NewWithT(t)
	newProject(t)
	generate := func(version string) tree.Files {
		g.Expect(writeCatalog(t.Context(), generateBundle(t, version, stable))).To(Succeed())
		return readTree(g, "catalog", source.Package)
	}
	first := generate("0.1.0")
	g.Expect(entryFiles(first)).To(ConsistOf("v0.1.0.yaml"))
	g.Expect(entryFiles(generate("0.2.0"))).To(ConsistOf("v0.1.0.yaml", "v0.2.0.yaml"))
	last := generate("0.3.0")
	g.Expect(entryFiles(last)).To(ConsistOf("v0.1.0.yaml", "v0.3.0.yaml"), "0.2.0 was never released")
	g.Expect(last["channel.yaml"]).To(ContainSubstring("replaces: shipkeeper.v0.1.0"))
	g.Expect(last["v0.1.0.yaml"]).To(Equal(first["v0.1.0.yaml"]))
}

func TestImageCatalogHasPublishedReleasesInTheirOwnChannels(t *testing.T) {
	g := NewWithT(t)
	newProject(t)
	first := generateBundle(t, "0.1.0", stable)
	g.Expect(writeCatalog(t.Context(), first)).To(Succeed())
	second := generateBundle(t, "0.2.0", stable)
	second.bundleImage = "mirror.example/bundle@sha256:" + strings.Repeat("a", 64)
	g.Expect(writeCatalog(t.Context(), second)).To(Succeed())

	third := generateBundle(t, "0.3.0", source.Channels{Names: []string{"fast"}, Default: "stable"})
	g.Expect(writeImageCatalog(t.Context(), third)).To(Succeed())
	files := readTree(g, imageCatalogDir, source.Package)
	g.Expect(entryFiles(files)).To(ConsistOf("v0.2.0.yaml", "v0.3.0.yaml"), "the image of 0.1.0 is a placeholder")
	g.Expect(files["package.yaml"]).To(ContainSubstring("defaultChannel: stable"))
	g.Expect(strings.Split(string(files["channel.yaml"]), "---\n")).To(ConsistOf(
		MatchYAML(`{schema: olm.channel, package: shipkeeper, name: stable, entries: [{name: shipkeeper.v0.2.0, skipRange: "<0.2.0"}]}`),
		MatchYAML(`{schema: olm.channel, package: shipkeeper, name: fast, entries: [{name: shipkeeper.v0.3.0, skipRange: "<0.3.0"}]}`),
	))
}

func TestBundleIsReproducible(t *testing.T) {
	g := NewWithT(t)
	newProject(t)
	generateBundle(t, "0.2.0", stable)
	first := readTree(g, bundle.Dir)
	generateBundle(t, "0.2.0", stable)
	g.Expect(readTree(g, bundle.Dir)).To(BeComparableTo(first))
	g.Expect(bundle.CSV(first)).To(HaveField("Annotations", HaveKeyWithValue("createdAt", "2026-12-25T00:00:00Z")))
}

func TestInvalidBundleIsNotWritten(t *testing.T) {
	g := NewWithT(t)
	newProject(t)
	s := generateBundle(t, "0.2.0", stable)
	valid := readTree(g, bundle.Dir)
	const base = "config/manifests/bases/shipkeeper.clusterserviceversion.yaml"
	text, err := os.ReadFile(base)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(base, []byte(strings.Replace(string(text), "Seamless Upgrades", "Everything", 1)), 0o600)).To(Succeed())

	g.Expect(writeBundle(t.Context(), s)).To(MatchError(And(ContainSubstring("operator-sdk bundle validate"), ContainSubstring("Everything"))))
	g.Expect(readTree(g, bundle.Dir)).To(BeComparableTo(valid))
}
