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

// Each request with a token costs the API server a review, and anyone can send one.
const (
	reviewsPerSecond = 10
	reviewBurst      = 50
	// maxReaders bounds the tokens that are remembered as having been admitted.
	maxReaders = 64
)

// reviewLimiter limits the reviews. Tokens that were admitted before have a limit of their own,
// so that a flood of made-up tokens does not lock Prometheus out.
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

// review returns the HTTP status for a request. A token is reviewed every time, also one that was admitted before.
func (l reviewLimiter) review(ctx context.Context, c client.Client, token, path string) (int, error) {
	key, limit := sha256.Sum256([]byte(token)), l.unknown
	if _, admitted := l.readers.Get(key); admitted {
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

// guardMetrics admits whoever may get the path as a non-resource URL. controller-runtime's filter does the same,
// but links the API server's libraries, which would make the binary half as large again.
func guardMetrics(c client.Client) func(*rest.Config, *http.Client) (metricsserver.Filter, error) {
	limiter := newReviewLimiter()
	guard := func(logger logr.Logger, next http.Handler) http.Handler {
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
				logger.Error(err, "Cannot check who asks for the metrics")
			}
			if status != http.StatusOK {
				http.Error(w, http.StatusText(status), status)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	return func(*rest.Config, *http.Client) (metricsserver.Filter, error) {
		return func(logger logr.Logger, next http.Handler) (http.Handler, error) { return guard(logger, next), nil }, nil
	}
}

func review(ctx context.Context, c client.Client, token, path string) (int, error) {
	who := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	if err := c.Create(ctx, who); err != nil {
		return http.StatusInternalServerError, err
	}
	if !who.Status.Authenticated {
		return http.StatusUnauthorized, nil
	}
	user := who.Status.User
	may := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: path},
	}}
	for key, values := range user.Extra {
		may.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	if err := c.Create(ctx, may); err != nil {
		return http.StatusInternalServerError, err
	}
	if !may.Status.Allowed {
		return http.StatusForbidden, nil
	}
	return http.StatusOK, nil
}
