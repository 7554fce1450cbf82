package receiver

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
)

const (
	maxBodyBytes      = 256 << 10
	requestsPerSecond = 10
	requestBurst      = 50
)

type handler struct {
	token   func() (string, error)
	deliver func(ctx context.Context, paths []string) error
	limiter *rate.Limiter
	log     logr.Logger
}

func newHandler(token func() (string, error), deliver func(context.Context, []string) error, log logr.Logger) http.Handler {
	h := &handler{token: token, deliver: deliver, limiter: rate.NewLimiter(requestsPerSecond, requestBurst), log: log}
	mux := http.NewServeMux()
	for _, path := range []string{"/push", "/push/{$}", "/push/{token}"} {
		mux.Handle("POST "+path, h)
	}
	return mux
}

// ServeHTTP answers the same whether or not a workload uses the repository, so a sender learns nothing about the cluster.
func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "the body is past the limit of 256 KiB", http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "the body could not be read", http.StatusBadRequest)
		return
	}
	token, err := h.token()
	if err != nil {
		h.log.Error(err, "Cannot read the token")
		http.Error(w, "the receiver has no token", http.StatusServiceUnavailable)
		return
	}
	if !isAuthenticated(r, body, token) {
		http.Error(w, "the token or signature is missing or wrong", http.StatusUnauthorized)
		return
	}
	paths, err := parse(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if len(paths) == 0 {
		// This is a ping or a pull. Some registries retry for ever unless they get a success.
		w.WriteHeader(http.StatusOK)
		return
	}
	// Only authenticated pushes count towards the limit, so a sender without the token cannot use it up.
	if !h.limiter.Allow() {
		w.Header().Set("Retry-After", "1")
		http.Error(w, "too many notifications", http.StatusTooManyRequests)
		return
	}
	if err := h.deliver(r.Context(), paths); err != nil {
		h.log.Error(err, "Cannot pass a notification to the leader")
		http.Error(w, "the notification could not be passed on; send it again", http.StatusServiceUnavailable)
		return
	}
	w.WriteHeader(http.StatusAccepted)
}

// isAuthenticated reports whether the request has the token, or a signature made with it, in any place that a known registry uses.
func isAuthenticated(r *http.Request, body []byte, token string) bool {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write(body)
	signature := hex.EncodeToString(mac.Sum(nil))
	_, password, _ := r.BasicAuth()
	jfrog := r.Header.Get("X-JFrog-Event-Auth")

	tokens := []string{r.PathValue("token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), password, jfrog}
	signatures := []string{strings.TrimPrefix(r.Header.Get("X-Hub-Signature-256"), "sha256="), jfrog}
	return slices.ContainsFunc(tokens, equals(token)) || slices.ContainsFunc(signatures, equals(signature))
}

// equals returns a constant-time comparison with a secret. It compares hashes, so that timing does not reveal even the length.
func equals(secret string) func(string) bool {
	want := sha256.Sum256([]byte(secret))
	return func(s string) bool {
		got := sha256.Sum256([]byte(s))
		return hmac.Equal(got[:], want[:])
	}
}
