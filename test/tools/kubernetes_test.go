package tools_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestTools(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "The scripts that provide tools")
}

func archive(member, content string) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipper)
	Expect(files.WriteHeader(&tar.Header{Name: member, Mode: 0o755, Size: int64(len(content))})).To(Succeed())
	Expect(files.Write([]byte(content))).To(Equal(len(content)))
	Expect(files.Close()).To(Succeed())
	Expect(zipper.Close()).To(Succeed())
	return packed.Bytes()
}

var _ = Describe("hack/kubernetes.sh", func() {
	var (
		dir      string
		upstream *httptest.Server
	)
	sum := func(content []byte) []byte { return fmt.Appendf(nil, "%x", sha256.Sum256(content)) }
	// serve offers content at every URL that ends in name.
	serve := func(name string, content []byte) {
		Expect(os.WriteFile(filepath.Join(dir, "served", name), content, 0o600)).To(Succeed())
	}
	provided := func(name string) string { return filepath.Join(dir, "bin", "kubernetes", name) }
	provide := func(ctx context.Context, name string) (string, error) {
		script, err := filepath.Abs("../../hack/kubernetes.sh")
		Expect(err).NotTo(HaveOccurred())
		command := exec.CommandContext(ctx, script, name)
		command.Dir = dir
		command.Env = []string{"PATH=" + filepath.Join(dir, "path"), "HOME=" + dir, "KUBERNETES_MIRROR=" + upstream.URL, "GITHUB_MIRROR=" + upstream.URL}
		output, err := command.CombinedOutput()
		return string(output), err
	}

	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		served := filepath.Join(dir, "served")
		Expect(os.Mkdir(served, 0o755)).To(Succeed())
		upstream = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.ServeFile(w, r, filepath.Join(served, path.Base(r.URL.Path)))
		}))
		DeferCleanup(upstream.Close)

		// This PATH has neither Kubernetes nor micromamba on it.
		Expect(os.Mkdir(filepath.Join(dir, "path"), 0o755)).To(Succeed())
		for name := range strings.FieldsSeq("bash curl awk cut tar gzip mkdir mktemp chmod mv rm ln sha256sum shasum") {
			if found, err := exec.LookPath(name); err == nil {
				Expect(os.Symlink(found, filepath.Join(dir, "path", name))).To(Succeed())
			}
		}
		platform := "#!/bin/sh\ncase $2 in GOHOSTOS) echo linux ;; *) echo " + runtime.GOARCH + " ;; esac\n"
		Expect(os.WriteFile(filepath.Join(dir, "path", "go"), []byte(platform), 0o755)).To(Succeed())
	})

	It("prefers the program on PATH", func(ctx context.Context) {
		Expect(os.WriteFile(filepath.Join(dir, "path", "kubectl"), []byte("mine"), 0o755)).To(Succeed())
		Expect(provide(ctx, "kubectl")).To(BeEmpty())
		Expect(os.ReadFile(provided("kubectl"))).To(BeEquivalentTo("mine"))
	})

	It("downloads a program once", func(ctx context.Context) {
		serve("kubelet", []byte("upstream"))
		serve("kubelet.sha256", sum([]byte("upstream")))
		Expect(provide(ctx, "kubelet")).To(ContainSubstring("/release/v1.34.3/bin/linux/" + runtime.GOARCH + "/kubelet"))
		Expect(os.ReadFile(provided("kubelet"))).To(BeEquivalentTo("upstream"))
		Expect(provide(ctx, "kubelet")).To(BeEmpty())
	})

	It("unpacks an archive that a list of checksums names", func(ctx context.Context) {
		release := "etcd-v3.6.5-linux-" + runtime.GOARCH
		packed := archive(release+"/etcd", "upstream")
		serve(release+".tar.gz", packed)
		serve("SHA256SUMS", fmt.Appendf(nil, "%s  other.zip\n%s  %s.tar.gz\n", sum(nil), sum(packed), release))
		Expect(provide(ctx, "etcd")).To(ContainSubstring("Downloading"))
		Expect(os.ReadFile(provided("etcd"))).To(BeEquivalentTo("upstream"))
	})

	DescribeTable("installs nothing", func(ctx context.Context, checksum []byte, message string) {
		serve("kubelet", []byte("tampered"))
		if checksum != nil {
			serve("kubelet.sha256", checksum)
		}
		output, err := provide(ctx, "kubelet")
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring(message))
		Expect(provided("kubelet")).NotTo(BeAnExistingFile())
	},
		Entry("with the wrong checksum", sum([]byte("upstream")), "Nothing was installed"),
		Entry("with no checksum", nil, "Cannot download"),
	)
})
