package netguard

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

const (
	maxHeaderBytes = 64 << 10
	// maxIdlePerHost is as many calls as are made to one registry at a time.
	maxIdlePerHost = 32
)

// Network replaces the system's resolver, dialer and proxy variables. The zero value replaces none.
type Network struct {
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	Proxy   func(*http.Request) (*url.URL, error)
}

// Transport applies the address guard to every request.
type Transport struct {
	guard addressGuard
	proxy func(*http.Request) (*url.URL, error)

	direct, proxied *http.Transport
}

// NewTransport returns a Transport that trusts roots, or the system's authorities if roots is nil.
func NewTransport(network Network, roots *x509.CertPool) *Transport {
	t := &Transport{guard: addressGuard{resolve: network.Resolve, dial: network.Dial}, proxy: network.Proxy}
	if t.guard.resolve == nil {
		t.guard.resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if t.guard.dial == nil {
		t.guard.dial = (&net.Dialer{Timeout: 30 * time.Second}).DialContext
	}
	if t.proxy == nil {
		t.proxy = http.ProxyFromEnvironment
	}
	t.direct = &http.Transport{
		DialContext:            t.guard.dialContext,
		TLSClientConfig:        &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout:    30 * time.Second,
		MaxIdleConns:           100,
		MaxIdleConnsPerHost:    maxIdlePerHost,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	// The administrator chose the proxy, and it may well be on loopback.
	t.proxied = t.direct.Clone()
	t.proxied.Proxy, t.proxied.DialContext = t.proxy, t.guard.dial
	return t
}

// RoundTrip implements http.RoundTripper. It fails with ErrLocalAddress if the guard refuses the host.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	proxy, err := t.proxy(req)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return t.direct.RoundTrip(req)
	}
	if underLocalhost.MatchString(req.URL.Hostname()) {
		// The proxy may resolve such a name to its own loopback address.
		return nil, ErrLocalAddress
	}
	// Behind a proxy, external names often do not resolve in this pod. They are left to the proxy to allow or refuse.
	ctx, cancel := context.WithTimeout(req.Context(), 2*time.Second)
	defer cancel()
	if _, err := t.guard.addresses(ctx, req.URL.Hostname()); errors.Is(err, ErrLocalAddress) {
		return nil, err
	}
	return t.proxied.RoundTrip(req)
}

// Unguarded is for cloud identity services: some are link-local, and no tenant chooses their address.
func (t *Transport) Unguarded() *http.Transport { return t.proxied }

// Close closes the idle connections.
func (t *Transport) Close() {
	t.direct.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}
