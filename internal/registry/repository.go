package registry

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	remotetransport "github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// repository reads one repository with one credential, for one check, through the session's caches.
type repository struct {
	*session
	checker *Checker
	check   *check
	queue   *namespaceQueue
	path    string
}

// descriptor is what a HEAD request returns about a manifest.
type descriptor struct {
	digest string
	index  bool
}

// do makes one call. It replaces the library's error text, which quotes the server, with a message of its own. subject is what
// is asked for, such as "shop/api:dev".
func (r repository) do(op operation, subject string, use func(*call) error) *checkError {
	return r.attempt(r.queue, r.check.notBefore, func() *checkError {
		err := use(&call{repository: r, op: op})
		if err == nil {
			return nil
		}
		if checkErr, ok := errors.AsType[*checkError](err); ok {
			return checkErr
		}
		if response, ok := errors.AsType[*remotetransport.Error](err); ok {
			failure := statusFailure(r.host, subject, response.StatusCode)
			failure.status, failure.hasErrorCode = response.StatusCode, len(response.Errors) > 0
			return failure
		}
		failure := failf(imageinfo.BadResponse, "registry %s sent something else for %s", r.host, subject)
		if op == opTags {
			failure = failf(imageinfo.BadResponse, "registry %s sent no list for %s", r.host, subject)
		}
		failure.status = http.StatusOK
		return failure
	})
}

// pull makes one call for a tag or digest.
func (r repository) pull(op operation, reference string, use func(*remote.Puller, name.Reference) error) *checkError {
	return r.do(op, r.subject(reference), func(c *call) error {
		puller, repo, err := c.puller()
		switch {
		case err != nil:
			return err
		case imageinfo.IsDigest(reference):
			return use(puller, repo.Digest(reference))
		default:
			return use(puller, repo.Tag(reference))
		}
	})
}

func (r repository) subject(reference string) string {
	if imageinfo.IsDigest(reference) {
		return r.path + "@" + reference
	}
	return r.path + ":" + reference
}

// describe returns what a tag or digest names now.
func (r repository) describe(ctx context.Context, reference string) (descriptor, *checkError) {
	return getFresh(r.check, &r.digests, object{r.path, reference}, func() (descriptor, *checkError) {
		var head *v1.Descriptor
		err := r.pull(opHead, reference, func(puller *remote.Puller, ref name.Reference) (err error) {
			head, err = puller.Head(ctx, ref)
			return err
		})
		if err == nil {
			mediaType, _, _ := strings.Cut(string(head.MediaType), ";")
			return descriptor{digest: head.Digest.String(), index: types.MediaType(mediaType).IsIndex()}, nil
		}
		// A 200 may lack the digest. Nexus answers 404 to a HEAD for an image that it has yet to fetch from upstream.
		if !err.hasStatus(http.StatusOK, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented) {
			return descriptor{}, err
		}
		m, err := r.download(ctx, reference)
		if err != nil {
			return descriptor{}, err
		}
		return descriptor{digest: m.digest, index: m.config == ""}, nil
	})
}

// manifest downloads a manifest once: it cannot change, and Docker Hub counts each download as a pull.
func (r repository) manifest(ctx context.Context, digest string) (*manifest, *checkError) {
	return getImmutable(r.check, &r.manifests, object{r.path, digest}, func() (*manifest, *checkError) { return r.download(ctx, digest) })
}

func (r repository) get(ctx context.Context, op operation, reference string) (got *remote.Descriptor, failure *checkError) {
	failure = r.pull(op, reference, func(puller *remote.Puller, ref name.Reference) (err error) {
		got, err = puller.Get(ctx, ref)
		return err
	})
	return got, failure
}

func (r repository) download(ctx context.Context, reference string) (*manifest, *checkError) {
	got, err := r.get(ctx, opManifest, reference)
	if err.hasStatus(http.StatusNotFound) && !err.hasErrorCode && imageinfo.IsDigest(reference) {
		// Pods drop their pin when a digest is deleted, so make sure that the 404 comes from the registry and not from a proxy.
		// The registry may have come back just before the ping, so ask again after it.
		if err = r.ping(ctx); err == nil {
			got, err = r.get(ctx, opManifest, reference)
		}
	}
	if err != nil {
		return nil, err
	}
	m, ok := parseManifest(got)
	if !ok {
		return nil, failf(imageinfo.BadResponse, "registry %s sent no OCI or Docker v2 manifest for %s", r.host, r.subject(reference))
	}
	if len(m.images) > maxIndexEntries {
		return nil, failf(imageinfo.BadResponse, "registry %s sent an index of more than %d images for %s", r.host, maxIndexEntries, r.subject(reference))
	}
	return m, nil
}

// ping fails if no registry is at the address. While a registry is down, a proxy in front of it may answer 404 to everything.
func (r repository) ping(ctx context.Context) *checkError {
	err := r.do(opPing, "its API", func(c *call) error {
		api := url.URL{Scheme: "https", Host: r.apiHost(), Path: "/v2/"}
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, api.String(), nil)
		if err != nil {
			return err
		}
		resp, err := c.RoundTrip(req)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		return remotetransport.CheckError(resp, http.StatusOK, http.StatusUnauthorized, http.StatusForbidden)
	})
	if err.hasStatus(http.StatusNotFound) {
		return failf(imageinfo.Unreachable, "registry %s is unreachable: its address answers HTTP 404 even for /v2/", r.host)
	}
	return err
}

// platform downloads an image's config once, and returns the platform that it names.
func (r repository) platform(ctx context.Context, config string) (v1.Platform, *checkError) {
	return getImmutable(r.check, &r.platforms, object{r.path, config}, func() (v1.Platform, *checkError) {
		var found v1.Platform
		err := r.decodeConfig(ctx, config, func(document []byte) error { return json.Unmarshal(document, &found) })
		return normalPlatform(&found), err
	})
}

func (r repository) decodeConfig(ctx context.Context, config string, decode func([]byte) error) *checkError {
	return r.do(opConfig, "the config "+r.subject(config), func(c *call) error {
		document, err := c.blob(ctx, config)
		if err != nil {
			return err
		}
		return decode(document)
	})
}

func (c *call) blob(ctx context.Context, digest string) ([]byte, error) {
	puller, repo, err := c.puller()
	if err != nil {
		return nil, err
	}
	blob, err := puller.Layer(ctx, repo.Digest(digest))
	if err != nil {
		return nil, err
	}
	body, err := blob.Compressed()
	if err != nil {
		return nil, err
	}
	defer body.Close()
	// The library verifies the digest at the end of the body.
	return io.ReadAll(body)
}
