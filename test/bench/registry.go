package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	memory "github.com/google/go-containerregistry/pkg/registry"

	"shipkeeper.dev/shipkeeper/test/cluster/image"
)

// hostIP is the address that `make bench` gives its network namespace, because the operator refuses loopback registries.
const (
	hostIP       = "10.77.0.1"
	registryHost = hostIP + ":5000"
)

// registry asks for a token, as the public ones do, and counts its requests.
type registry struct {
	server  *http.Server
	digests []string

	mutex sync.Mutex
	seen  traffic
}

type traffic struct {
	heads, gets, tokens int
	tags                map[string]bool
}

func repository(i int) string { return fmt.Sprintf("%s/shop/service-%03d", registryHost, i) }

func startRegistry(ctx context.Context, tags int) (*registry, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", registryHost)
	if err != nil {
		return nil, fmt.Errorf("run this through `make bench`: %w", err)
	}
	r, store := &registry{seen: traffic{tags: map[string]bool{}}}, memory.New(memory.Logger(log.New(io.Discard, "", 0)))
	r.server = &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.URL.Path == "/token":
			r.count(request)
			fmt.Fprint(w, `{"token": "bench", "expires_in": 3600}`)
		case request.Header.Get("Authorization") != "Bearer bench":
			w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+registryHost+`/token",service="bench"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			r.count(request)
			store.ServeHTTP(w, request)
		}
	})}
	go r.server.Serve(listener) //nolint:errcheck // It returns when the server is closed.
	for i := range tags {
		digest, err := image.Push(repository(i)+":latest", image.Spec{Files: map[string]string{"/build": repository(i)}})
		if err != nil {
			return r, err
		}
		r.digests = append(r.digests, digest)
	}
	return r, nil
}

func (r *registry) count(request *http.Request) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case request.URL.Path == "/token":
		r.seen.tokens++
	case request.Method == http.MethodHead && strings.HasSuffix(request.URL.Path, "/latest"):
		r.seen.heads++
		r.seen.tags[request.URL.Path] = true
	default:
		r.seen.gets++
	}
}

// reset returns the traffic since the last reset.
func (r *registry) reset() traffic {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	seen := r.seen
	r.seen = traffic{tags: map[string]bool{}}
	return seen
}

func (r *registry) allChecked() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return len(r.seen.tags) == len(r.digests)
}

func (r *registry) stop() {
	if r != nil {
		r.server.Close()
	}
}
