package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/hack/release/publish"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// sdkSpecs follows the tutorial of an operator-sdk project. It works in a copy of the checkout, because `make bundle` changes files.
func sdkSpecs() {
	const version = "9.8.7-rc.1"
	var checkout, image string
	makeArguments := func(arguments ...string) []string {
		return append([]string{"-C", checkout, "VERSION=" + version, "IMG=" + image, "CONTAINER_TOOL=buildah"}, arguments...)
	}
	runMake := func(arguments ...string) {
		GinkgoHelper()
		run("make", makeArguments(arguments...)...)
	}
	installed := func(kinds string) string {
		return Kubectl("get", kinds, "--selector=app.kubernetes.io/name=shipkeeper", "--output=name")
	}

	BeforeAll(func() {
		checkout, image = copyCheckout(), Registry.Ref("sdk", "manager:dev")
		configureBuildah()
		// The namespace of an earlier install may still be terminating.
		Eventually(field("", "namespaces", ".items[*].metadata.name")).ShouldNot(ContainSubstring(OperatorNamespace))
	})

	It("installs the CRDs, runs the operator outside the cluster, and uninstalls the CRDs", func() {
		DeferCleanup(removeCRDs)
		runMake("install")
		Expect(strings.Fields(installed("customresourcedefinitions"))).To(HaveLen(5))
		Kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all", "--timeout", Patience.String())

		adminNamespace := NewNamespace()
		operator := exec.CommandContext(GinkgoT().Context(), "make", makeArguments("run", "ARGS=--namespace="+adminNamespace)...)
		operator.Stdout, operator.Stderr = GinkgoWriter, GinkgoWriter
		// make starts go, which starts the operator, so the whole process group has to be stopped.
		operator.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		operator.Cancel = func() error { return syscall.Kill(-operator.Process.Pid, syscall.SIGKILL) }
		Expect(operator.Start()).To(Succeed())
		taintNode(adminNamespace)
		removeTaints()
		Expect(operator.Cancel()).To(Succeed())
		Expect(operator.Wait()).To(MatchError(ContainSubstring("killed")))

		runMake("uninstall")
		Expect(installed("customresourcedefinitions")).To(BeEmpty())
		runMake("uninstall", "ignore-not-found=true")
	})

	It("builds the Dockerfile, deploys the image without changing a file, and undeploys it", func() {
		runMake(append(goImageVariables(), "docker-build", "docker-push")...)
		DeferCleanup(func() { runMake("undeploy", "ignore-not-found=true") })
		runMake("deploy")
		expectVersion(Operator, version)
		Expect(Operator.Pods()).To(HaveEach(HaveField("Spec.Containers", ConsistOf(HaveField("Image", image)))))
		defaultRequests(NewNamespace())

		runMake("undeploy")
		Expect(installed("namespaces,customresourcedefinitions,clusterroles,clusterrolebindings,mutatingwebhookconfigurations")).To(BeEmpty())
		Expect(run("git", "-C", checkout, "ls-files", "--modified", "--others", "--exclude-standard")).To(BeEmpty())
	})

	It("builds a bundle and a catalog, from which OLM installs that image", func() {
		opmImage, catalogImage := Registry.Ref("sdk", "opm:test"), Registry.Ref("sdk", "catalog:dev")
		Registry.PushImage(opmImage, ImageSpec{
			User: "1001", Copy: map[string]string{"/bin/opm": tool("opm"), "/bin/grpc_health_probe": tool("grpc_health_probe")},
		})
		runMake("bundle", "bundle-build", "catalog-build", "bundle-push", "catalog-push", "CHANNELS=stable,fast", "DEFAULT_CHANNEL=fast",
			"BUNDLE_IMG="+Registry.Ref("sdk", "bundle:dev"), "CATALOG_IMG="+catalogImage, "OPM_IMG="+opmImage)

		DeferCleanup(removeOLMInstall)
		DeferCleanup(dumpOLM)
		Expect(TryApply("", string(publish.Subscription(catalogImage, "fast")))).To(Succeed())
		Eventually(csvField(release{version: version}, ".status.phase")).Should(Equal("Succeeded"))
		expectVersion(Operator, version)
		defaultRequests(NewNamespace())
	})
}

// copyCheckout copies the files that Git does not ignore, and stages them in a new repository.
func copyCheckout() string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	run("bash", "-euo", "pipefail", "-c", `cd "$1"
git ls-files -z --cached --others --exclude-standard | tar --create --null --ignore-failed-read --files-from - | tar --extract --directory "$2"
cd "$2" && make manifests && git init --quiet && git add --all`, "bash", RepoPath(), dir)
	return dir
}

// configureBuildah gives buildah a temporary image store, and lets it use the cluster's registry over plain HTTP.
func configureBuildah() {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	for variable, content := range map[string]string{
		"CONTAINERS_STORAGE_CONF":    "[storage]\ndriver = 'vfs'\ngraphroot = '" + dir + "/images'\nrunroot = '" + dir + "/run'\n",
		"CONTAINERS_REGISTRIES_CONF": "[[registry]]\nlocation = '" + Registry.Host + "'\ninsecure = true\n",
	} {
		file := filepath.Join(dir, variable)
		Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
		GinkgoT().Setenv(variable, file)
	}
	GinkgoT().Setenv("BUILDAH_ISOLATION", "chroot")
}

// goImageVariables pushes a stand-in for the golang image, and returns the make variables that build with it.
// The cluster has no network, so this machine's toolchain, modules and build cache are mounted into the build.
func goImageVariables() []string {
	GinkgoHelper()
	env := []string{"GOPROXY=off", "GOTOOLCHAIN=local"}
	flags := []string{"--volume=" + filepath.Join(run("go", "env", "GOROOT"), "bin", "go") + ":/bin/go:ro"}
	for name, access := range map[string]string{"GOROOT": "ro", "GOMODCACHE": "rw", "GOCACHE": "rw"} {
		dir := run("go", "env", name)
		env, flags = append(env, name+"="+dir), append(flags, "--volume="+dir+":"+dir+":"+access)
	}
	image := Registry.Ref("sdk", "golang:test")
	Registry.PushImage(image, ImageSpec{
		Busybox: true, User: "0:0", Env: env, Files: map[string]string{"/etc/ssl/certs/ca-certificates.crt": RegistryCA()},
	})
	return []string{"GO_IMG=" + image, "CONTAINER_BUILD_FLAGS=" + strings.Join(flags, " ")}
}
