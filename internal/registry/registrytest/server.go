// Package registrytest is an in-memory image registry for tests. It listens on loopback, and its Options let a Checker reach
// nothing else.
package registrytest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

var (
	servers atomic.Int32
	route   = regexp.MustCompile(`^/v2/(.+)/(?:(?:manifests|blobs)/([^/]+)|tags/list)$`)
)

// Server is a registry that holds manifests, small blobs and tags.
type Server struct {
	server *httptest.Server
	host   string

	mu        sync.Mutex
	manifests map[string]string            // by path@digest
	blobs     map[string]string            // by path@digest
	tags      map[string]map[string]string // by path, then tag
	requests  []string
	intercept func(http.ResponseWriter, *http.Request) bool
}

// New starts a registry on plain HTTP.
func New() *Server {
	s := unstarted()
	s.server.Start()
	return s
}

// NewTLS starts a registry on HTTPS. Its authority is not trusted: see Certificate.
func NewTLS() *Server {
	s := unstarted()
	s.server.StartTLS()
	return s
}

func unstarted() *Server {
	s := &Server{
		// The certificate of httptest is good for these names.
		host:      fmt.Sprintf("registry%d.example.com", servers.Add(1)),
		manifests: map[string]string{},
		blobs:     map[string]string{},
		tags:      map[string]map[string]string{},
	}
	s.server = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	s.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	return s
}

// Close stops the registry.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Host is the registry's name in image references. It resolves only through Options.
func (s *Server) Host() string { return s.host }

// Certificate returns the certificate of a server from NewTLS, in DER.
func (s *Server) Certificate() []byte { return s.server.Certificate().Raw }

// ConfigDigest returns the digest of a build's config.
func ConfigDigest(build string) string { return digestOf(configOf(build, "")) }

// configOf returns a config for a platform, written os/architecture. With none, any node runs the image.
func configOf(build, platform string) string {
	os, architecture, _ := strings.Cut(platform, "/")
	return fmt.Sprintf(`{"os":%q,"architecture":%q,"author":%q}`, os, architecture, build)
}

// Push stores an image, and returns its digest. The same build always has the same digest. tag may be empty.
func (s *Server) Push(path, tag, build string) string { return s.PushFor(path, tag, build, "") }

// PushFor is Push for an image whose config names a platform, written os/architecture.
func (s *Server) PushFor(path, tag, build, platform string) string {
	config := s.PushBlob(path, configOf(build, platform))
	return s.PushManifest(path, tag, fmt.Sprintf(
		`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","config":{"digest":%q},"layers":[]}`, config))
}

// PushBlob stores any text as a blob, and returns its digest.
func (s *Server) PushBlob(path, content string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blobs[path+"@"+digestOf(content)] = content
	return digestOf(content)
}

// PushIndex stores an index with a build for each platform, written os/architecture[/variant], and returns its digest.
func (s *Server) PushIndex(path, tag string, builds map[string]string) string {
	var entries []string
	for _, platform := range slices.Sorted(maps.Keys(builds)) {
		parts := append(strings.Split(platform, "/"), "", "")
		entries = append(entries, fmt.Sprintf(`{"digest":%q,"platform":{"os":%q,"architecture":%q,"variant":%q}}`,
			s.Push(path, "", builds[platform]), parts[0], parts[1], parts[2]))
	}
	return s.PushManifest(path, tag,
		`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.index.v1+json","manifests":[`+strings.Join(entries, ",")+`]}`)
}

// PushManifest stores any text as a manifest, and returns its digest.
func (s *Server) PushManifest(path, tag, manifest string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	digest := digestOf(manifest)
	s.manifests[path+"@"+digest] = manifest
	if s.tags[path] == nil {
		s.tags[path] = map[string]string{}
	}
	if tag != "" {
		s.tags[path][tag] = digest
	}
	return digest
}

// Delete removes a tag or a digest.
func (s *Server) Delete(path, reference string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.manifests, path+"@"+reference)
	maps.DeleteFunc(s.tags[path], func(tag, digest string) bool { return tag == reference || digest == reference })
}

// Intercept passes each request to handle first, which returns true if it has answered. nil removes the handler.
func (s *Server) Intercept(handle func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = handle
}

// Fail answers every request with a status. 0 restores normal answers.
func (s *Server) Fail(status int) {
	s.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		if status != 0 {
			w.WriteHeader(status)
		}
		return status != 0
	})
}

// Requests returns the requests so far, each as "HEAD /v2/shop/api/manifests/dev".
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	intercept := s.intercept
	s.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if r.URL.Path == "/v2/" {
		return
	}
	parts := route.FindStringSubmatch(r.URL.Path)
	if parts == nil || s.tags[parts[1]] == nil {
		notFound(w, "NAME_UNKNOWN")
		return
	}
	path, digest := parts[1], parts[2]
	if digest == "" {
		_ = json.NewEncoder(w).Encode(map[string][]string{"tags": slices.Sorted(maps.Keys(s.tags[path]))})
		return
	}
	if strings.HasSuffix(r.URL.Path, "/blobs/"+digest) {
		if blob, ok := s.blobs[path+"@"+digest]; ok {
			_, _ = io.WriteString(w, blob)
		} else {
			notFound(w, "BLOB_UNKNOWN")
		}
		return
	}
	if tagged, ok := s.tags[path][digest]; ok {
		digest = tagged
	}
	manifest, ok := s.manifests[path+"@"+digest]
	if !ok {
		notFound(w, "MANIFEST_UNKNOWN")
		return
	}
	var document struct{ MediaType string }
	_ = json.Unmarshal([]byte(manifest), &document)
	w.Header().Set("Content-Type", document.MediaType)
	w.Header().Set("Docker-Content-Digest", digest)
	_, _ = io.WriteString(w, manifest)
}

func notFound(w http.ResponseWriter, code string) {
	http.Error(w, `{"errors":[{"code":"`+code+`"}]}`, http.StatusNotFound)
}

func digestOf(content string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))) }
