package registry

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

const maxRedirects = 5

// transport applies the address guard to every request: redirects and token realms pass through it too.
type transport struct {
	guard    addressGuard
	insecure patterns
	proxy    func(*http.Request) (*url.URL, error)

	direct, proxied *http.Transport
}

func newTransport(o Options, s settings) *transport {
	t := &transport{guard: addressGuard{resolve: o.Resolve, dial: o.Dial}, insecure: s.insecure, proxy: o.Proxy}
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
		TLSClientConfig:        &tls.Config{RootCAs: s.roots, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout:    30 * time.Second,
		MaxIdleConns:           100,
		MaxIdleConnsPerHost:    sessionSlots,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	// The administrator chose the proxy, and it may well be on loopback.
	t.proxied = t.direct.Clone()
	t.proxied.Proxy, t.proxied.DialContext = t.proxy, t.guard.dial
	return t
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != "https" && !t.insecure.match(splitLocation(req.URL.Host)) {
		return nil, errPlainHTTP
	}
	proxy, err := t.proxy(req)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return t.direct.RoundTrip(req)
	}
	if underLocalhost.MatchString(req.URL.Hostname()) {
		// The proxy may resolve such a name to its own loopback address.
		return nil, errLocalAddress
	}
	// Behind a proxy, external names often do not resolve in this pod. They are left to the proxy to allow or refuse.
	ctx, cancel := context.WithTimeout(req.Context(), 2*time.Second)
	defer cancel()
	if _, err := t.guard.addresses(ctx, req.URL.Hostname()); errors.Is(err, errLocalAddress) {
		return nil, err
	}
	return t.proxied.RoundTrip(req)
}

// unguarded is for cloud identity services: some are link-local, and no tenant chooses their address.
func (t *transport) unguarded() *http.Transport { return t.proxied }

func (t *transport) close() {
	t.direct.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || via[0].Method == http.MethodPost {
		return errRedirects
	}
	// The standard client would pass credentials on to a subdomain or another port.
	if !sameOrigin(req.URL, via[0].URL) {
		req.Header.Del("Authorization")
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }
