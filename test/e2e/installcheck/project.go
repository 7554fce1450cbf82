package installcheck

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// ProjectVersion is the version that a Project builds.
const ProjectVersion = "9.8.7-rc.1"

// Project is a copy of the checkout in which to run the operator-sdk targets, with buildah. It is a copy because `make bundle`
// changes files.
type Project struct {
	Dir string
	// Image is the value of IMG.
	Image string
}

// NewProject returns once the cluster is free for another install.
func NewProject() *Project {
	GinkgoHelper()
	project := &Project{Dir: copyCheckout(), Image: Registry.Ref("sdk", "manager:dev")}
	configureBuildah()
	// The namespace of an earlier install may still be terminating.
	Eventually(Field("", "namespaces", ".items[*].metadata.name")).ShouldNot(ContainSubstring(OperatorNamespace))
	return project
}

// MakeArguments adds the project's directory and variables to the arguments for make.
func (p *Project) MakeArguments(arguments ...string) []string {
	return append([]string{"-C", p.Dir, "VERSION=" + ProjectVersion, "IMG=" + p.Image, "CONTAINER_TOOL=buildah"}, arguments...)
}

// Make runs make in the project.
func (p *Project) Make(arguments ...string) {
	GinkgoHelper()
	Run("make", p.MakeArguments(arguments...)...)
}

// PushOperator builds the Dockerfile and pushes Image.
func (p *Project) PushOperator() {
	GinkgoHelper()
	p.Make(append(goImageVariables(), "docker-build", "docker-push")...)
}

// copyCheckout copies the files that Git does not ignore, and stages them in a new repository.
func copyCheckout() string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Run("bash", "-euo", "pipefail", "-c", `cd "$1"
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
	env := []string{"GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=" + os.Getenv("GOFLAGS")}
	flags := []string{"--volume=" + filepath.Join(Run("go", "env", "GOROOT"), "bin", "go") + ":/bin/go:ro"}
	for name, access := range map[string]string{"GOROOT": "ro", "GOMODCACHE": "rw", "GOCACHE": "rw"} {
		dir := Run("go", "env", name)
		env, flags = append(env, name+"="+dir), append(flags, "--volume="+dir+":"+dir+":"+access)
	}
	image := Registry.Ref("sdk", "golang:test")
	Registry.PushImage(image, ImageSpec{
		Busybox: true, User: "0:0", Env: env, Files: map[string]string{"/etc/ssl/certs/ca-certificates.crt": RegistryCA()},
	})
	return []string{"GO_IMG=" + image, "CONTAINER_BUILD_FLAGS=" + strings.Join(flags, " ")}
}
