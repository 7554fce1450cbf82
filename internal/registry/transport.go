package registry

import (
	"net/http"
	"net/url"

	"shipkeeper.dev/shipkeeper/internal/netguard"
)

const maxRedirects = 5

const (
	errPlainHTTP netguard.RefusalError = "it leads to plain HTTP on a host that is not in --insecure-registries"
	errRedirects netguard.RefusalError = "it redirects too often, or redirects a login"
)

// transport carries every request: redirects and token realms pass through it too.
type transport struct {
	*netguard.Transport
	insecure patterns
}

func newTransport(o Options, s settings) *transport {
	return &transport{netguard.NewTransport(netguard.Network{Resolve: o.Resolve, Dial: o.Dial, Proxy: o.Proxy}, s.roots), s.insecure}
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != "https" && !t.insecure.match(splitLocation(req.URL.Host)) {
		return nil, errPlainHTTP
	}
	return t.Transport.RoundTrip(req)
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
