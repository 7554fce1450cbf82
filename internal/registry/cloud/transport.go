package cloud

import (
	"fmt"
	"net/http"
	"net/url"
)

// maxBodyBytes is far more than any token response, which has a few kilobytes.
const maxBodyBytes = 256 << 10

// strictTransport limits the size of a response, and turns every status but 200 into an error. So no SDK follows a
// redirect with a token, or quotes an error's body, which may repeat the token, in the operator's log.
type strictTransport struct{ next http.RoundTripper }

func newStrictTransport(transport *http.Transport) strictTransport {
	transport = transport.Clone()
	if proxy := transport.Proxy; proxy != nil {
		// Only services on the node use plain HTTP. Through a proxy, the answer would be the identity of the proxy's machine.
		transport.Proxy = func(req *http.Request) (*url.URL, error) {
			if req.URL.Scheme == "http" {
				return nil, nil
			}
			return proxy(req)
		}
	}
	return strictTransport{next: transport}
}

func (t strictTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, fmt.Errorf("%s answered HTTP %d", req.URL.Host, resp.StatusCode)
	}
	resp.Body = http.MaxBytesReader(nil, resp.Body, maxBodyBytes)
	return resp, nil
}
