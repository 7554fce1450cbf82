package operator

import (
	"context"
	"crypto/sha256"
	"net/http"
	"strings"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// Reviews are rate limited, because anyone can send a token and each one costs the API server a request.
const (
	reviewsPerSecond = 10
	reviewBurst      = 50
	// maxReaders bounds the number of tokens that are remembered as authorized.
	maxReaders = 64
)

// reviewLimiter limits the rate of reviews. Tokens that were authorized before have a limit of their own, so that a flood of
// invalid tokens does not lock Prometheus out.
type reviewLimiter struct {
	readers        *lru.Cache
	known, unknown flowcontrol.RateLimiter
}

func newReviewLimiter() reviewLimiter {
	return reviewLimiter{
		readers: lru.New(maxReaders),
		known:   flowcontrol.NewTokenBucketRateLimiter(reviewsPerSecond, reviewBurst),
		unknown: flowcontrol.NewTokenBucketRateLimiter(reviewsPerSecond, reviewBurst),
	}
}

// review returns the HTTP status for a request. A token is reviewed every time, even if it was authorized before.
func (l reviewLimiter) review(ctx context.Context, c client.Client, token, path string) (int, error) {
	key, limit := sha256.Sum256([]byte(token)), l.unknown
	if _, authorized := l.readers.Get(key); authorized {
		limit = l.known
	}
	if !limit.TryAccept() {
		return http.StatusTooManyRequests, nil
	}
	status, err := review(ctx, c, token, path)
	if status == http.StatusOK {
		l.readers.Add(key, struct{}{})
	} else if err == nil {
		l.readers.Remove(key)
	}
	return status, err
}

// metricsAuthFilter returns a filter that allows callers who may get the path as a non-resource URL. controller-runtime's filter
// does the same, but links the API server's libraries, which would make the binary 50% larger.
func metricsAuthFilter(c client.Client) func(*rest.Config, *http.Client) (metricsserver.Filter, error) {
	limiter := newReviewLimiter()
	filter := func(logger logr.Logger, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var status int
			var err error
			switch scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); {
			case !strings.EqualFold(scheme, "Bearer") || token == "":
				status = http.StatusUnauthorized
			default:
				status, err = limiter.review(r.Context(), c, token, r.URL.Path)
			}
			if err != nil {
				logger.Error(err, "Cannot authorize a request for metrics")
			}
			if status != http.StatusOK {
				http.Error(w, http.StatusText(status), status)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	return func(*rest.Config, *http.Client) (metricsserver.Filter, error) {
		return func(logger logr.Logger, next http.Handler) (http.Handler, error) { return filter(logger, next), nil }, nil
	}
}

func review(ctx context.Context, c client.Client, token, path string) (int, error) {
	tokenReview := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	if err := c.Create(ctx, tokenReview); err != nil {
		return http.StatusInternalServerError, err
	}
	if !tokenReview.Status.Authenticated {
		return http.StatusUnauthorized, nil
	}
	user := tokenReview.Status.User
	accessReview := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: path},
	}}
	for key, values := range user.Extra {
		accessReview.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	if err := c.Create(ctx, accessReview); err != nil {
		return http.StatusInternalServerError, err
	}
	if !accessReview.Status.Allowed {
		return http.StatusForbidden, nil
	}
	return http.StatusOK, nil
}
