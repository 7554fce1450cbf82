package faults_test

import (
	"context"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = It("limits an endlessly repeated request to 100 a second, after a burst of 5,000", func(ctx context.Context) {
	connection := &faultyConnection{}
	connection.set(func(request *http.Request) (*http.Response, error) {
		if !strings.HasSuffix(request.URL.Path, "/nodes/busy") {
			return nil, nil
		}
		return errorResponse(http.StatusConflict, metav1.StatusReasonConflict)
	})
	operator := server.StartOperator(allKinds, connection.install, apiserver.NoWebhook)
	began := time.Now()
	for range 5300 {
		Expect(operator.Env.Cluster.Client.Update(ctx, newNode("busy"))).To(MatchError(apierrors.IsConflict, "a conflict"))
	}
	// A slow machine can only make this longer.
	Expect(time.Since(began)).To(BeNumerically(">", 2900*time.Millisecond))
})
