// Package framework holds the helpers for end-to-end specs, and is meant to be dot-imported. It acts as an administrator of the
// test cluster, and touches nothing outside it.
//
// A suite runs inside the test cluster's network, so it reaches pod and Service addresses directly. A helper fails the spec on an
// error, unless its name starts with Try. What a helper creates or changes is undone when the spec ends, or when the Ginkgo
// container ends if the helper ran in BeforeAll.
package framework

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/test/cluster"
)

// Patience is the default timeout of Eventually. It allows for a busy machine.
const Patience = 3 * time.Minute

// These are set just before the first spec runs, so the body of a Describe cannot use them.
var (
	// K8s is an uncached administrator's client. It knows the built-in kinds and Shipkeeper's.
	K8s client.Client
	// Clientset is for logs, evictions and other subresources.
	Clientset *kubernetes.Clientset
	// RESTConfig is the administrator's connection.
	RESTConfig *rest.Config
	// Cluster controls the test cluster's nodes, network and registries.
	Cluster *cluster.Cluster
	// Registry serves plain HTTP, asks for no password, and is shared by all specs.
	Registry ImageRegistry
)

// Nodes names the cluster's real kubelets.
var Nodes = []string{cluster.NodeName(1), cluster.NodeName(2), cluster.NodeName(3)}

// RunSuite runs a package's specs. Each setUp function, such as InstallOperator, runs once in one process, before any spec. A
// suite must not have a BeforeSuite of its own.
func RunSuite(t *testing.T, description string, setUp ...func()) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(Patience)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	SetDefaultConsistentlyDuration(5 * time.Second)
	SetDefaultConsistentlyPollingInterval(500 * time.Millisecond)

	SynchronizedBeforeSuite(func() {
		connect()
		// A failure panics before it appears in the spec report, so it is detected through finished.
		start, finished := time.Now(), false
		defer func() {
			if !finished {
				dump(start)
			}
		}()
		for _, step := range setUp {
			step()
		}
		finished = true
	}, connect)
	JustAfterEach(dumpIfFailed)
	RunSpecs(t, description)
}

func connect() {
	log.SetLogger(logr.Discard())
	var err error
	Cluster, err = cluster.Current()
	Expect(err).NotTo(HaveOccurred())
	Registry = ImageRegistry{Cluster.Registry()}

	RESTConfig, err = clientcmd.BuildConfigFromFlags("", Cluster.Kubeconfig())
	Expect(err).NotTo(HaveOccurred())
	RESTConfig.QPS = -1
	Clientset, err = kubernetes.NewForConfig(RESTConfig)
	Expect(err).NotTo(HaveOccurred())

	scheme := runtime.NewScheme()
	Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())
	Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	K8s, err = client.New(RESTConfig, client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())
}

// RepoPath is the absolute path of a file in the repository.
func RepoPath(elem ...string) string {
	GinkgoHelper()
	dir, err := os.Getwd()
	Expect(err).NotTo(HaveOccurred())
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, elem...)...)
		}
	}
	Fail("the suite does not run inside the repository")
	return ""
}

// background is the helpers' context. They take none from the caller, because each ends within Patience.
var background = context.Background()
