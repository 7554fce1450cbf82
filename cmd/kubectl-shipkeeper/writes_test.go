package main_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/access"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// recordRequests runs the plugin through a proxy to the API server. It returns the number of reads,
// and each other request as "PATCH /api/v1/nodes/a". run gets the flags that select the proxy.
func recordRequests(run func(flags string)) (reads int, writes []string) {
	GinkgoHelper()
	transport, err := rest.TransportFor(server.Config)
	Expect(err).NotTo(HaveOccurred())
	target, err := url.Parse(server.Config.Host)
	Expect(err).NotTo(HaveOccurred())
	var mutex sync.Mutex
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Transport: transport, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			mutex.Lock()
			defer mutex.Unlock()
			if r.In.Method == http.MethodGet {
				reads++
			} else {
				writes = append(writes, r.In.Method+" "+r.In.URL.Path)
			}
		},
	})
	defer proxy.Close()
	run(" --kubeconfig " + os.DevNull + " --server " + proxy.URL)
	mutex.Lock()
	defer mutex.Unlock()
	return reads, slices.Clone(writes)
}

var _ = Describe("The plugin's requests", Ordered, ContinueOnFailure, func() {
	var (
		ns       string
		node     *corev1.Node
		operator *apiserver.Operator
	)
	writesOf := func(command, arguments string, want OmegaMatcher, stdin ...string) []string {
		GinkgoHelper()
		reads, writes := recordRequests(func(flags string) {
			Expect(shipkeeper(command+flags+" -n "+ns+" "+arguments, stdin...)).To(And(want, Not(haveStderr("allows only"))))
		})
		Expect(reads).NotTo(BeZero(), "the plugin did not use the proxy")
		return writes
	}
	BeforeAll(func() {
		operator, ns, node = startOperator(), server.NewNamespace(), newNode()
		api := deployment(ns, "api")
		server.Create(api)
		createPod(api, "api-1", nil)
		apply(defaultsPolicy(ns, "cpu", ""), taintPolicy(apiserver.Namespace, "ours", node, ""))
		Eventually(taintsOf).WithArguments(node).Should(ConsistOf("ours"))
	})

	It("are one patch of the named object for check and retry", func() {
		for _, command := range []string{"check", "retry"} {
			Expect(writesOf(command, "deploy/api", exit(0))).To(ConsistOf("PATCH /apis/apps/v1/namespaces/" + ns + "/deployments/api"))
			Expect(writesOf(command, "rdp/cpu", exit(0))).To(
				ConsistOf("PATCH /apis/shipkeeper.dev/v1alpha1/namespaces/" + ns + "/resourcedefaultpolicies/cpu"))
		}
	})

	It("are only reads for status, why, preview and completion, even when a policy has work to do", func() {
		operator.Stop()
		pending := []string{taintPolicy(apiserver.Namespace, "pending", node, ""), defaultsPolicy(ns, "template", "priority: 1, writeTo: Template")}
		Expect(writesOf("preview", "-f - --namespace=", exit(0, `Node \S+ +WouldChange`, `Deployment \S+ +WouldChange`), pending...)).To(BeEmpty())
		apply(pending...)
		Expect(writesOf("status", "", exit(0, `\S+ \S+/cpu`))).To(BeEmpty())
		Expect(writesOf("why", "pod/api-1", exit(0, `\S+ \S+/template +Applies +WouldChange`))).To(BeEmpty())
		Expect(writesOf("why", "node/"+node.Name, exit(0, `\S+ \S+/pending +Applies +WouldChange`))).To(BeEmpty())
		Expect(writesOf("__complete why", "deploy/", exit(0, `deploy/api`))).To(BeEmpty())
	})

	It("are only reads for cleanup until it is confirmed, and then one patch of each node", func() {
		operator.Stop()
		Expect(writesOf("cleanup", "--dry-run --yes", exit(0, node.Name))).To(BeEmpty())
		Expect(writesOf("cleanup", "", exit(2, node.Name), "n\n")).To(BeEmpty())
		Expect(writesOf("cleanup", "--yes", exit(0, node.Name))).To(ConsistOf("PATCH /api/v1/nodes/" + node.Name))
	})
})

var _ = It("A Writer does not overwrite a taint that was added after the node was read", func(ctx SpecContext) {
	flags := access.NewFlags()
	*flags.KubeConfig = server.Kubeconfig
	reader, err := access.NewReader(server.Config)
	Expect(err).NotTo(HaveOccurred())
	writer, err := access.NewWriter(flags, reader)
	Expect(err).NotTo(HaveOccurred())

	node := newNode(corev1.Taint{Key: "example.com/first", Effect: corev1.TaintEffectNoSchedule})
	stale := node.DeepCopy()
	server.Change(node, func() {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "example.com/second", Effect: corev1.TaintEffectNoSchedule})
	})
	Expect(writer.Edit(ctx, stale, func() error {
		stale.Spec.Taints = nil
		return nil
	})).To(MatchError(apierrors.IsConflict, "a conflict"))
	Expect(taintsOf(node)).To(ConsistOf("first", "second"))
})
