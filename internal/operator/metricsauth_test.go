package operator

import (
	"context"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/util/flowcontrol"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// reviewer is an API server that knows one token.
type reviewer struct {
	client.Client
	token string
}

func (r reviewer) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	switch review := object.(type) {
	case *authenticationv1.TokenReview:
		review.Status.Authenticated = review.Spec.Token == r.token
	case *authorizationv1.SubjectAccessReview:
		review.Status.Allowed = true
	}
	return nil
}

func TestMadeUpTokensDoNotLockOutAReader(t *testing.T) {
	g, limiter, server := NewWithT(t), newReviewLimiter(), reviewer{token: "prometheus"}
	g.Expect(limiter.review(t.Context(), server, "prometheus", "/metrics")).To(Equal(http.StatusOK))
	g.Eventually(limiter.review).WithArguments(t.Context(), server, "made-up", "/metrics").WithPolling(0).WithTimeout(time.Minute).
		Should(Equal(http.StatusTooManyRequests))

	// The flood continues, and uses up the limit for unknown tokens.
	limiter.unknown = flowcontrol.NewFakeNeverRateLimiter()
	g.Expect(limiter.review(t.Context(), server, "prometheus", "/metrics")).To(Equal(http.StatusOK))

	server.token = "rotated"
	g.Expect(limiter.review(t.Context(), server, "prometheus", "/metrics")).To(Equal(http.StatusUnauthorized))
	g.Expect(limiter.review(t.Context(), server, "prometheus", "/metrics")).To(Equal(http.StatusTooManyRequests))
}
