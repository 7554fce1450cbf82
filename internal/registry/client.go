package registry

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	remotetransport "github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/netguard"
)

const (
	maxErrorBytes = 64 << 10
	// maxManifestValues bounds the memory for decoding a manifest, in which each value may become a whole descriptor.
	maxManifestValues = 100_000
)

// sizeLimits is the most that one call reads. The limit for a token is also go-containerregistry's own.
var sizeLimits = map[operation]struct {
	bytes int
	text  string
}{
	opHead:      {maxErrorBytes, "64 KiB"},
	opPing:      {maxErrorBytes, "64 KiB"},
	opToken:     {64 << 10, "64 KiB for a token"},
	opManifest:  {4 << 20, "4 MiB for a manifest"},
	opConfig:    {4 << 20, "4 MiB for an image's config"},
	opSignature: {512 << 10, "512 KiB for a signature or a list of them"},
	opTags:      {16 << 20, "16 MiB for a tag list"},
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// call is the HTTP transport for one use of go-containerregistry, such as a HEAD or all the pages of a tag list. It chooses
// the scheme, follows redirects and logs in. Every error that it returns is a *checkError.
type call struct {
	repository
	op   operation
	read int // bytes so far
}

// puller returns a client that makes no pings or retries, so that a check is one request.
func (c *call) puller(options ...remote.Option) (*remote.Puller, name.Repository, error) {
	registry, err := name.NewRegistry(c.apiHost())
	if err != nil {
		return nil, name.Repository{}, err
	}
	// The library adds nothing of its own to a transport that FromToken has wrapped.
	wrapped, err := remotetransport.FromToken(registry, authn.Anonymous, c, &remotetransport.Challenge{}, nil)
	if err != nil {
		return nil, name.Repository{}, err
	}
	puller, err := remote.NewPuller(append(options, remote.WithTransport(wrapped))...)
	return puller, registry.Repo(c.path), err
}

// RoundTrip tries HTTPS, and for an insecure registry then HTTP, starting with the one that last worked.
// It ignores the request's scheme, as the library chooses plain HTTP for every private address.
func (c *call) RoundTrip(req *http.Request) (*http.Response, error) {
	plain := c.plainHTTP.Load()
	resp, err := c.follow(req, plain)
	if c.insecure && c.wrongScheme(plain, resp, err) {
		other, otherErr := c.follow(req, !plain)
		if errors.Is(err, http.ErrSchemeMismatch) || answered(other, otherErr) {
			c.plainHTTP.Store(!plain)
			resp, err = other, otherErr
		}
	}
	if err != nil {
		return nil, c.failure(err)
	}
	resp.Request = req
	keepNextLink(resp.Header)
	return resp, nil
}

// answered reports whether the server understood the scheme.
func answered(resp *http.Response, err error) bool {
	if _, fromServer := errors.AsType[*checkError](err); fromServer {
		return true
	}
	return err == nil && resp.StatusCode != http.StatusBadRequest
}

// wrongScheme reports whether the other scheme is worth a try.
func (c *call) wrongScheme(plain bool, resp *http.Response, err error) bool {
	if answered(resp, err) {
		return false
	}
	if err == nil {
		return plain
	}
	if _, port := splitPort(c.host); port != "" && !plain {
		// Both schemes reach the same server. If that speaks TLS, however badly, a password must not go to it in the clear.
		return errors.Is(err, http.ErrSchemeMismatch)
	}
	_, refused := errors.AsType[netguard.RefusalError](err)
	failed, ok := errors.AsType[*url.Error](err)
	return ok && !failed.Timeout() && !refused
}

// follow sends a request and follows its redirects. The library has no limit on redirects, and refuses those to a private
// address, where a registry's storage often is.
func (c *call) follow(req *http.Request, plain bool) (*http.Response, error) {
	first := req.Clone(req.Context())
	first.URL.Scheme = "https"
	if plain {
		first.URL.Scheme = "http"
	}
	client := http.Client{CheckRedirect: checkRedirect, Transport: roundTripFunc(func(hop *http.Request) (*http.Response, error) {
		return c.sendAuthorized(hop, sameOrigin(hop.URL, first.URL))
	})}
	return client.Do(first)
}

// send makes one request and reads its response into memory. A response that no caller could use becomes a *checkError.
func (c *call) send(req *http.Request, authorization string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(req.Context(), c.checker.timeout)
	defer cancel()
	req = req.Clone(ctx)
	req.Header.Set("User-Agent", "shipkeeper")
	if authorization != "" {
		req.Header.Set("Authorization", authorization)
	}
	resp, err := c.checker.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	limit := maxErrorBytes
	if resp.StatusCode == http.StatusOK {
		// Reading one extra byte shows whether the response is too large.
		limit = sizeLimits[c.op].bytes - c.read + 1
	}
	body, err := readBody(ctx, io.LimitReader(resp.Body, int64(limit)), c.check.budget.largeResponses, c.checker.hugeResponses)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode/100 != 3 {
		countRequest(c.host, c.op, resp.StatusCode)
	}
	if failure := c.validateResponse(resp, body); failure != nil {
		return nil, failure
	}
	// The length is set for a HEAD too: the library demands one, and not every registry sends it.
	resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return resp, nil
}

// validateResponse returns the failures that apply to every kind of request: rate limiting and responses that are too large.
func (c *call) validateResponse(resp *http.Response, body []byte) *checkError {
	retryAt := netguard.RetryAfter(resp.Header.Get("Retry-After"), time.Now(), maxRetryAfter)
	switch {
	case resp.StatusCode == http.StatusTooManyRequests:
		failure := failf(imageinfo.RateLimited, "registry %s is rate limiting (HTTP 429): checks resume when it allows; a longer interval may help", c.host)
		failure.retryAt = retryAt
		return failure
	case resp.StatusCode == http.StatusServiceUnavailable && !retryAt.IsZero():
		failure := failf(imageinfo.Unreachable, "registry %s is unavailable (HTTP 503): checks resume when it allows", c.host)
		failure.retryAt = retryAt
		return failure
	case resp.StatusCode != http.StatusOK:
		return nil
	}
	if c.read += len(body); c.read > sizeLimits[c.op].bytes {
		return failf(imageinfo.BadResponse, "registry %s sent an answer past the size limit of %s", c.host, sizeLimits[c.op].text)
	}
	if (c.op == opManifest || c.op == opSignature) && bytes.Count(body, []byte(",")) > maxManifestValues {
		return failf(imageinfo.BadResponse, "registry %s sent a manifest of more than %d values", c.host, maxManifestValues)
	}
	return nil
}

// failure converts an error of the HTTP client, and counts the request if it got no response.
func (c *call) failure(err error) *checkError {
	if checkErr, ok := errors.AsType[*checkError](err); ok {
		return checkErr
	}
	countRequest(c.host, c.op, 0)
	return transportFailure(c.host, err)
}
