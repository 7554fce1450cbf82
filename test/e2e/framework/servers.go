package framework

import (
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Listen serves HTTP where pods, nodes and the operator can reach it, and returns the host:port. All three accept it as a
// plain-HTTP registry, so it can be used as a proxy for one.
func Listen(handler http.Handler) string {
	GinkgoHelper()
	listener, err := Cluster.Listen(background, false)
	Expect(err).NotTo(HaveOccurred())
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	// httptest.Server.Close is not used, because it would wait for a handler that hangs on purpose.
	DeferCleanup(server.Config.Close)
	server.Start()
	return listener.Addr().String()
}
