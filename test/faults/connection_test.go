package faults_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// faultyConnection wraps the operator's connection to the API server, so that a spec can inject faults.
type faultyConnection struct {
	mutex sync.Mutex
	// fault returns a response or an error instead of the API server's. To let a request through, it returns nil and nil.
	fault   func(*http.Request) (*http.Response, error)
	watches []context.CancelFunc
}

func (c *faultyConnection) install(settings *apiserver.Settings) {
	settings.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
			request, response, err := c.intercept(request)
			if response != nil || err != nil {
				return response, err
			}
			return next.RoundTrip(request)
		})
	})
}

func (c *faultyConnection) intercept(request *http.Request) (*http.Request, *http.Response, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if isWatch(request) {
		ctx, cancel := context.WithCancel(request.Context())
		request, c.watches = request.WithContext(ctx), append(c.watches, cancel)
	}
	if c.fault == nil {
		return request, nil, nil
	}
	response, err := c.fault(request)
	return request, response, err
}

// set closes the open watches, and applies the fault to all later requests.
func (c *faultyConnection) set(fault func(*http.Request) (*http.Response, error)) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, cancel := range c.watches {
		cancel()
	}
	c.fault, c.watches = fault, nil
}

func isWatch(request *http.Request) bool { return request.URL.Query().Get("watch") == "true" }

func unreachable(*http.Request) (*http.Response, error) { return nil, syscall.ECONNREFUSED }

// writeRejecter rejects two of every three writes to a path: the first with a conflict, and the second with a 429.
type writeRejecter struct {
	mutex sync.Mutex
	tries map[string]int
}

func (r *writeRejecter) next(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet {
		return nil, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.tries == nil {
		r.tries = map[string]int{}
	}
	switch r.tries[request.URL.Path]++; r.tries[request.URL.Path] % 3 {
	case 1:
		return errorResponse(http.StatusConflict, metav1.StatusReasonConflict)
	case 2:
		return errorResponse(http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests)
	}
	return nil, nil
}

func errorResponse(code int32, reason metav1.StatusReason) (*http.Response, error) {
	body, err := json.Marshal(metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure, Code: code, Reason: reason,
	})
	return &http.Response{
		StatusCode: int(code), Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(string(body))),
	}, err
}
