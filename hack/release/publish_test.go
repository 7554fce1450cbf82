package main

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/oci"
	"shipkeeper.dev/shipkeeper/hack/release/publish"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// fakePrograms returns programs that hold only their own name and platform. The install suite publishes real ones.
type fakePrograms struct{}

func (fakePrograms) Compile(_ context.Context, goPackage string, platform v1.Platform) ([]byte, error) {
	return []byte(goPackage + " " + platform.String()), nil
}

func (f fakePrograms) Tool(ctx context.Context, program string, platform v1.Platform) ([]byte, error) {
	return f.Compile(ctx, program, platform)
}

// newPublisher starts an empty registry. The function that it returns publishes with the publisher's current fields.
func newPublisher(t *testing.T, refuse ...func(*http.Request) bool) (*publish.Publisher, func(version string) error) {
	t.Helper()
	g := NewWithT(t)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if len(refuse) > 0 && refuse[0](request) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	base, err := publish.ParseImageTagBase(strings.TrimPrefix(server.URL, "http://") + "/team/shipkeeper")
	g.Expect(err).NotTo(HaveOccurred())
	platforms, err := publish.ParsePlatforms("linux/amd64,linux/arm64")
	g.Expect(err).NotTo(HaveOccurred())
	publisher := &publish.Publisher{
		ImageTagBase: base, Platforms: platforms, CatalogPlatforms: platforms,
		Channels: stable, Bundle: generator, OPM: "opm", CatalogDir: t.TempDir(), Programs: fakePrograms{}, Log: io.Discard,
		WriteAssets: func(source.Release, tree.Files, string) error { return nil },
	}
	return publisher, func(version string) error {
		run := *publisher
		run.Version = semver.MustParse(version)
		return run.Run(t.Context())
	}
}

func pull(g Gomega, reference, architecture string) tree.Files {
	parsed, err := name.ParseReference(reference)
	g.Expect(err).NotTo(HaveOccurred())
	image, err := remote.Image(parsed, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
	g.Expect(err).NotTo(HaveOccurred())
	files, err := oci.Extract(image)
	g.Expect(err).NotTo(HaveOccurred())
	return files
}

func TestPublishExtendsTheGraphByDigest(t *testing.T) {
	g := NewWithT(t)
	publisher, run := newPublisher(t)
	base := publisher.ImageTagBase.Name()
	g.Expect(run("0.9.0")).To(Succeed())
	g.Expect(run("0.10.0")).To(Succeed())

	csv, err := bundle.CSV(pull(g, base+"-bundle:v0.10.0", "amd64"))
	g.Expect(err).NotTo(HaveOccurred())
	operator := csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Containers[0].Image
	g.Expect(operator).To(HavePrefix(base + "@sha256:"))
	saved, err := tree.Read(publisher.CatalogDir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(saved["shipkeeper/v0.10.0.yaml"])).To(HavePrefix("---\nimage: " + base + "-bundle@sha256:"))
	g.Expect(saved["shipkeeper/channel.yaml"]).To(MatchYAML(`{schema: olm.channel, package: shipkeeper, name: stable, entries: [
  {name: shipkeeper.v0.9.0, skipRange: "<0.9.0"}, {name: shipkeeper.v0.10.0, replaces: shipkeeper.v0.9.0, skipRange: "<0.10.0"}]}`))

	for _, architecture := range []string{"amd64", "arm64"} {
		files := pull(g, operator, architecture)
		g.Expect(string(files["manager"])).To(Equal(". linux/" + architecture))
		g.Expect(files["etc/ssl/certs/ca-certificates.crt"]).To(HavePrefix("-----BEGIN CERTIFICATE"))
		served := pull(g, base+"-catalog:latest", architecture)
		g.Expect(string(served["bin/opm"])).To(Equal("opm linux/" + architecture))
		for file, content := range saved {
			g.Expect(served["configs/"+file]).To(Equal(content), file)
		}
	}
}

func TestPublishRefusesToOverwrite(t *testing.T) {
	g := NewWithT(t)
	publisher, run := newPublisher(t)
	g.Expect(run("0.2.0")).To(Succeed())
	g.Expect(run("0.2.0")).To(MatchError(ContainSubstring("already published")))
	g.Expect(run("0.1.9")).To(MatchError(ContainSubstring("below the last release")))
	g.Expect(run("0.3.0-rc.1")).To(MatchError(ContainSubstring("not MAJOR.MINOR.PATCH")))

	// This imitates a checkout whose catalog does not list that release.
	publisher.CatalogDir = t.TempDir()
	g.Expect(run("0.2.0")).To(MatchError(ContainSubstring("already published")))
	g.Expect(run("0.3.0")).To(MatchError(ContainSubstring("commit that release's catalog first")))
}

func TestPublishSetsNoTagThatItCouldNotCheck(t *testing.T) {
	g := NewWithT(t)
	publisher, run := newPublisher(t, func(request *http.Request) bool { return strings.HasSuffix(request.URL.Path, "/tags/list") })
	g.Expect(run("0.2.0")).To(MatchError(ContainSubstring("listing the tags")))
	g.Expect(remote.Head(publisher.ImageTagBase.Tag("v0.2.0"))).Error().To(MatchError(ContainSubstring("404")))
}

func TestFailedPublishCanBeRepeated(t *testing.T) {
	g := NewWithT(t)
	publisher, run := newPublisher(t)
	publisher.Channels.Default = "missing"
	g.Expect(run("0.1.0")).To(MatchError(And(ContainSubstring("opm validate"), ContainSubstring("missing"))))
	g.Expect(os.ReadDir(publisher.CatalogDir)).To(BeEmpty())
	publisher.Channels = stable
	g.Expect(run("0.1.0")).To(Succeed())
}

func TestCommunityOperatorLayout(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	publisher, run := newPublisher(t)
	layOut := func(maintainer string) error {
		credits, err := source.ParseCredits(maintainer, "")
		g.Expect(err).NotTo(HaveOccurred())
		return publish.Community(t.Context(), publisher.CatalogDir, semver.MustParse("0.1.0"), credits, dir)
	}
	g.Expect(layOut("Ada <ada@example.com>")).To(MatchError(ContainSubstring("not published")))
	g.Expect(run("0.1.0")).To(Succeed())
	g.Expect(layOut("")).To(MatchError(ContainSubstring("set MAINTAINER")))
	g.Expect(layOut("Ada <ada@example.com>")).To(Succeed())
	g.Expect(filepath.Join(dir, "operators/shipkeeper/ci.yaml")).To(BeARegularFile())
	expectValidBundle(t, filepath.Join(dir, "operators/shipkeeper/0.1.0"))
}

func TestBadSettingsAreNamed(t *testing.T) {
	g := NewWithT(t)
	for variable, value := range map[string]string{
		"VERSION": "v1.0.0", "MAINTAINER": "ada", "REPOSITORY": "example.com/x", "PLATFORMS": "arm64",
		"IMG": "mirror.example/a b", "BUNDLE_IMG": "{{.Name}}", "CHANNELS": "stable,,fast", "DEFAULT_CHANNEL": "stable,fast",
	} {
		variables := map[string]string{"VERSION": "1.0.0", "CHANNELS": "stable", "PLATFORMS": "linux/amd64", "CATALOG_PLATFORMS": "linux/amd64"}
		variables[variable] = value
		_, err := readSettings(func(name string) string { return variables[name] })
		g.Expect(err).To(MatchError(ContainSubstring(`"` + value + `" is not`)))
	}
	for _, base := range []string{source.ImageTagBase, "shipkeeper", "mirror.example/shipkeeper:v1"} {
		_, err := publish.ParseImageTagBase(base)
		g.Expect(err).To(MatchError(ContainSubstring("IMAGE_TAG_BASE")))
	}
}
