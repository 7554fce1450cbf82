package faults_test

import (
	"bytes"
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

// registryHost is in a range that is reserved for documentation. It is never dialled, because the operator uses a local HTTP proxy.
const registryHost = "192.0.2.1:5000"

// faultProxy is a proxy between the real binary and the API server. It either kills the binary at one of its writes, or rejects
// each write twice before it lets it through.
type faultProxy struct {
	namespace, registryProxy string
	// killAt is the number of the write at which the binary is killed, counted from 1. If afterWrite is true, that write reaches
	// the API server first. Otherwise it is lost.
	killAt     int
	afterWrite bool
	// reject answers each write with a conflict and then a 429 before it lets the write through.
	reject bool

	kubeconfig string
	mutex      sync.Mutex
	process    *exec.Cmd
	seen       int
	rejecter   writeRejecter
	// accepted lists the paths of the writes that the API server accepted, except those that only change who owns a field.
	accepted []string
}

func (p *faultProxy) listen() (stop func()) {
	config := rest.CopyConfig(server.Config)
	config.Impersonate.UserName = apiserver.OperatorUser
	next, err := rest.TransportFor(config)
	Expect(err).NotTo(HaveOccurred())
	target, err := url.Parse(config.Host)
	Expect(err).NotTo(HaveOccurred())
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: apiserver.RoundTripFunc(func(r *http.Request) (*http.Response, error) { return p.forward(r, next) }),
		ErrorLog:  log.New(io.Discard, "", 0),
	})
	p.kubeconfig = filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(p.kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c,
  clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}`, proxy.URL), 0o600)).To(Succeed())
	return func() {
		p.mutex.Lock()
		p.kill()
		p.mutex.Unlock()
		proxy.Close()
	}
}

func (p *faultProxy) forward(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	path := request.URL.Path
	if p.reject {
		if response, err := p.rejecter.next(request); response != nil || err != nil {
			return response, err
		}
	}
	if request.Method == http.MethodGet || strings.HasSuffix(path, "/events") || strings.HasSuffix(path, "/status") || request.URL.Query().Has("dryRun") {
		return next.RoundTrip(request)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.seen++; p.seen == p.killAt {
		defer p.kill()
		if !p.afterWrite {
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
		p.accepted = append(p.accepted, path)
	}
	return response, err
}

func (p *faultProxy) start() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.process = operatorCommand(p.kubeconfig, p.namespace, "--insecure-registries", registryHost, "--log-level=error")
	p.process.Env, p.process.Stderr = []string{"HTTP_PROXY=" + p.registryProxy, "HTTPS_PROXY=" + p.registryProxy}, GinkgoWriter
	Expect(p.process.Start()).To(Succeed())
}

func (p *faultProxy) kill() {
	if p.process != nil {
		_ = p.process.Process.Kill()
		_ = p.process.Wait()
		p.process = nil
	}
}

// restartIfKilled starts the operator if it is not running.
func (p *faultProxy) restartIfKilled() {
	p.mutex.Lock()
	dead := p.process == nil
	p.mutex.Unlock()
	if dead {
		p.start()
	}
}

func (p *faultProxy) triggered() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.seen >= p.killAt
}

func (p *faultProxy) writesTo(suffix string) (n int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, path := range p.accepted {
		if strings.HasSuffix(path, suffix) {
			n++
		}
	}
	return n
}
