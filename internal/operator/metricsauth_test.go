package operator

import (
	"context"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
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

var _ = It("lets a known reader scrape the metrics during a flood of made-up tokens", func(ctx SpecContext) {
	limiter, server := newReviewLimiter(), reviewer{token: "prometheus"}
	Expect(limiter.review(ctx, server, "prometheus", "/metrics")).To(Equal(http.StatusOK))
	Eventually(limiter.review).WithContext(ctx).WithArguments(server, "made-up", "/metrics").WithPolling(0).WithTimeout(time.Minute).
		Should(Equal(http.StatusTooManyRequests))

	// The flood continues, and uses up the limit for unknown tokens.
	limiter.unknown = flowcontrol.NewFakeNeverRateLimiter()
	Expect(limiter.review(ctx, server, "prometheus", "/metrics")).To(Equal(http.StatusOK))

	server.token = "rotated"
	Expect(limiter.review(ctx, server, "prometheus", "/metrics")).To(Equal(http.StatusUnauthorized))
	Expect(limiter.review(ctx, server, "prometheus", "/metrics")).To(Equal(http.StatusTooManyRequests))
})
