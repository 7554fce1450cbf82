package faults_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// registryHost is reserved for documentation. It is never dialled: the operator reaches it through a proxy.
const registryHost = "192.0.2.1:5000"

// trap stands between the real binary and the API server. It kills the binary at one of its writes, or refuses each at first.
type trap struct {
	binary, namespace, registryProxy string
	// at counts the writes of an action from 1. The write is made if after is set, and lost if not.
	at    int
	after bool
	// refuse has every write meet a conflict and a 429 before it gets through.
	refuse bool

	kubeconfig string
	mutex      sync.Mutex
	process    *exec.Cmd
	seen       int
	refusals   refusals
	// made lists the writes that the API server accepted, without those that only change who owns a field.
	made []string
}

func (t *trap) set() (remove func()) {
	config := rest.CopyConfig(server.Config)
	config.Impersonate.UserName = apiserver.OperatorUser
	next, err := rest.TransportFor(config)
	Expect(err).NotTo(HaveOccurred())
	target, err := url.Parse(config.Host)
	Expect(err).NotTo(HaveOccurred())
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: apiserver.RoundTripFunc(func(r *http.Request) (*http.Response, error) { return t.pass(r, next) }),
		ErrorLog:  log.New(io.Discard, "", 0),
	})
	t.kubeconfig = filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(t.kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c,
  clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}`, proxy.URL), 0o600)).To(Succeed())
	return func() {
		t.mutex.Lock()
		t.kill()
		t.mutex.Unlock()
		proxy.Close()
	}
}

func (t *trap) pass(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	path := request.URL.Path
	if t.refuse {
		if response, err := t.refusals.next(request); response != nil || err != nil {
			return response, err
		}
	}
	if request.Method == http.MethodGet || strings.HasSuffix(path, "/events") || strings.HasSuffix(path, "/status") || request.URL.Query().Has("dryRun") {
		return next.RoundTrip(request)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.seen++; t.seen == t.at {
		defer t.kill()
		if !t.after {
			return nil, io.EOF
		}
	}
	var body bytes.Buffer
	if request.Body != nil {
		if _, err := body.ReadFrom(request.Body); err != nil {
			return nil, err
		}
		request.Body = io.NopCloser(bytes.NewReader(body.Bytes()))
	}
	response, err := next.RoundTrip(request)
	if err == nil && response.StatusCode < http.StatusMultipleChoices && !strings.Contains(body.String(), `"managedFields"`) {
		t.made = append(t.made, path)
	}
	return response, err
}

func (t *trap) start() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.process = exec.CommandContext(context.Background(), t.binary, "--kubeconfig", t.kubeconfig, "--namespace", t.namespace,
		"--watch-namespace", t.namespace, "--admin-namespaces", t.namespace, "--insecure-registries", registryHost, "--leader-elect=false",
		"--metrics-bind-address=0", "--health-probe-bind-address=0", "--webhook-bind-address=0", "--log-level=error")
	t.process.Env, t.process.Stderr = []string{"HTTP_PROXY=" + t.registryProxy, "HTTPS_PROXY=" + t.registryProxy}, GinkgoWriter
	Expect(t.process.Start()).To(Succeed())
}

func (t *trap) kill() {
	if t.process != nil {
		_ = t.process.Process.Kill()
		_ = t.process.Wait()
		t.process = nil
	}
}

// revive starts the operator again if the trap has sprung.
func (t *trap) revive() {
	t.mutex.Lock()
	dead := t.process == nil
	t.mutex.Unlock()
	if dead {
		t.start()
	}
}

func (t *trap) sprung() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.seen >= t.at
}

func (t *trap) writesTo(suffix string) (n int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, path := range t.made {
		if strings.HasSuffix(path, suffix) {
			n++
		}
	}
	return n
}
