// Package apiserver is for tests that need no running pod. It starts a real etcd and API server on localhost, with no kubelets and
// no controllers, and runs the operator inside the test's process, under the shipped roles.
package apiserver

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

// Namespace is the operator's own namespace, and therefore the admin namespace.
const Namespace = "shipkeeper-system"

// Patience is the default timeout of Eventually. It allows for a busy machine and the race detector.
const Patience = time.Minute

// Server is a running API server, with config/default applied.
type Server struct {
	// Client and Config have an administrator's permissions. The client is uncached.
	Client client.WithWatch
	Config *rest.Config
	Env    *envtest.Environment
	// Kubeconfig is the path of an administrator's kubeconfig.
	Kubeconfig string

	// finished lists the namespaces whose specs have ended, and that have not been emptied yet.
	finished []string
}

// RunSuite runs a package's specs, with timeouts that suit an API server.
func RunSuite(t *testing.T, description string) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(Patience)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	SetDefaultConsistentlyDuration(time.Second)
	SetDefaultConsistentlyPollingInterval(100 * time.Millisecond)
	log.SetLogger(logr.FromSlogHandler(newLogHandler()))
	RunSpecs(t, description)
}

// Start starts a server, which stops when the calling Ginkgo node is cleaned up. Call it in BeforeSuite or BeforeAll. Each option
// may change the environment first, for example to add CRDs.
func Start(options ...func(*envtest.Environment)) *Server {
	GinkgoHelper()
	Expect(os.Getenv("KUBEBUILDER_ASSETS")).NotTo(BeEmpty(), "these specs need etcd and kube-apiserver: run them with `make test-unit`")
	s := &Server{Env: &envtest.Environment{
		CRDDirectoryPaths:        []string{RepoPath("config", "crd", "bases")},
		ErrorIfCRDPathMissing:    true,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: Patience},
		ControlPlaneStartTimeout: 2 * Patience,
		ControlPlaneStopTimeout:  Patience,
		WebhookInstallOptions:    envtest.WebhookInstallOptions{Paths: []string{RepoPath("config", "webhook", "manifests.yaml")}},
	}}
	s.Env.ControlPlane.GetAPIServer().Configure().Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	for _, option := range options {
		option(s.Env)
	}
	var err error
	s.Config, err = s.Env.Start()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(s.Env.Stop)
	s.Config.QPS = -1
	s.Client, err = client.NewWithWatch(s.Config, client.Options{Scheme: kubeclient.NewScheme()})
	Expect(err).NotTo(HaveOccurred())

	s.Kubeconfig = filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(s.Kubeconfig, s.Env.KubeConfig, 0o600)).To(Succeed())
	s.applyRoles()
	return s
}

func (s *Server) applyRoles() {
	GinkgoHelper()
	manifests, err := s.Kubectl("", "kustomize", RepoPath("config", "default"))
	Expect(err).NotTo(HaveOccurred(), manifests)
	var wanted []string
	for document := range strings.SplitSeq(manifests, "\n---\n") {
		if strings.HasPrefix(document, "apiVersion: rbac.") || strings.HasPrefix(document, "apiVersion: v1\n") {
			wanted = append(wanted, document)
		}
	}
	output, err := s.Kubectl(strings.Join(wanted, "\n---\n"), "apply", "--validate=false", "--filename=-")
	Expect(err).NotTo(HaveOccurred(), output)
}

// Kubectl runs kubectl as an administrator, and returns all that it printed.
func (s *Server) Kubectl(stdin string, args ...string) (string, error) {
	command := exec.CommandContext(context.Background(), filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"), args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+s.Kubeconfig, "KUBECACHEDIR="+filepath.Dir(s.Kubeconfig))
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	return string(output), err
}

// RepoPath is the absolute path of a file in the repository.
func RepoPath(elem ...string) string {
	GinkgoHelper()
	dir, err := os.Getwd()
	Expect(err).NotTo(HaveOccurred())
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "PROJECT")); err == nil {
			return filepath.Join(append([]string{dir}, elem...)...)
		}
	}
	Fail("the suite does not run inside the repository")
	return ""
}
