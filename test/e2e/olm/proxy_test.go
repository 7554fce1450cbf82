package olm_test

import (
	"io"
	"net"
	"net/http"
	"sync/atomic"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// proxy is an HTTPS proxy that connects to one host only.
type proxy struct {
	address, host string
	tunnels       atomic.Int32
}

func startProxy(host string) *proxy {
	p := &proxy{host: host}
	p.address = Listen(p)
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodConnect || request.Host != p.host {
		http.Error(w, "this proxy connects to "+p.host+" only", http.StatusForbidden)
		return
	}
	server, err := new(net.Dialer).DialContext(request.Context(), "tcp", p.host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	p.tunnels.Add(1)
	// The tunnel ends when either side closes its connection, so the errors are ignored.
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}
