package receiver

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	testToken = "0123456789abcdef"
	plainPush = `{"repository":"registry.example/shop/api"}`
)

func signature(body string) string {
	mac := hmac.New(sha256.New, []byte(testToken))
	mac.Write([]byte(body))
	return hex.EncodeToString(mac.Sum(nil))
}

// recordingHandler is a handler that records what it has delivered.
type recordingHandler struct {
	http.Handler
	delivered            []string
	tokenErr, deliverErr error
}

func newRecordingHandler() *recordingHandler {
	d := &recordingHandler{}
	d.Handler = newHandler(func() (string, error) { return testToken, d.tokenErr }, func(_ context.Context, paths []string) error {
		d.delivered = append(d.delivered, paths...)
		return d.deliverErr
	}, logr.Discard())
	return d
}

func (d *recordingHandler) post(path, header, value, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(context.Background(), http.MethodPost, path, strings.NewReader(body))
	request.Header.Set(header, value)
	response := httptest.NewRecorder()
	d.ServeHTTP(response, request)
	return response
}

var _ = Describe("The handler", func() {
	var d *recordingHandler
	BeforeEach(func() { d = newRecordingHandler() })
	post := func(body string) *httptest.ResponseRecorder { return d.post("/push", "Authorization", testToken, body) }

	DescribeTable("accepts the token", func(path, header, value string) {
		Expect(d.post(path, header, value, plainPush)).To(HaveHTTPStatus(http.StatusAccepted))
		Expect(d.delivered).To(ConsistOf("shop/api"))
	},
		Entry("in the path", "/push/"+testToken, "Accept", "*/*"),
		Entry("as a bearer token", "/push", "Authorization", "Bearer "+testToken),
		Entry("as Harbor's bare header", "/push/", "Authorization", testToken),
		Entry("as a password", "/push", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("any:"+testToken))),
		Entry("as GitHub's signature", "/push", "X-Hub-Signature-256", "sha256="+signature(plainPush)),
		Entry("as JFrog's secret", "/push", "X-JFrog-Event-Auth", testToken),
		Entry("as JFrog's signature", "/push", "X-JFrog-Event-Auth", signature(plainPush)),
	)

	DescribeTable("rejects", func(path, header, value string) {
		Expect(d.post(path, header, value, plainPush)).To(HaveHTTPStatus(http.StatusUnauthorized))
		Expect(d.delivered).To(BeEmpty())
	},
		Entry("no token", "/push", "Accept", "*/*"),
		Entry("an empty token", "/push", "Authorization", "Bearer "),
		Entry("part of the token", "/push/"+testToken[:15], "Accept", "*/*"),
		Entry("the signature of another body", "/push", "X-Hub-Signature-256", "sha256="+signature(`{}`)),
	)

	It("answers a ping with success, and an unknown form with what to send", func() {
		Expect(post(`{"zen":"Hello"}`)).To(HaveHTTPStatus(http.StatusOK))
		Expect(post(`{}`)).To(And(HaveHTTPStatus(http.StatusBadRequest), HaveHTTPBody(ContainSubstring(`{"repository": `))))
		Expect(d.delivered).To(BeEmpty())
	})

	It("limits the size", func() {
		full := plainPush + strings.Repeat(" ", 256<<10-len(plainPush))
		Expect(post(full + " ")).To(HaveHTTPStatus(http.StatusRequestEntityTooLarge))
		Expect(d.delivered).To(BeEmpty())
		Expect(post(full)).To(HaveHTTPStatus(http.StatusAccepted))
	})

	It("limits the rate, and a sender without the token uses none of it", func() {
		began := time.Now()
		for range 2 * requestBurst {
			Expect(d.post("/push", "Authorization", "wrong", plainPush)).To(HaveHTTPStatus(http.StatusUnauthorized))
		}
		for range requestBurst {
			Expect(post(plainPush)).To(HaveHTTPStatus(http.StatusAccepted))
		}
		Eventually(post).WithArguments(plainPush).WithPolling(time.Microsecond).
			Should(And(HaveHTTPStatus(http.StatusTooManyRequests), HaveHTTPHeaderWithValue("Retry-After", "1")))
		Expect(len(d.delivered)).To(BeNumerically("<=", requestBurst+1+int(time.Since(began).Seconds()*requestsPerSecond)))
	})

	It("asks the sender to try again after an internal failure, without saying why", func() {
		unavailable := And(HaveHTTPStatus(http.StatusServiceUnavailable), HaveHTTPBody(Not(ContainSubstring("private"))))
		d.deliverErr = errors.New("private")
		Expect(post(plainPush)).To(unavailable)
		d.deliverErr, d.tokenErr = nil, errors.New("private")
		Expect(post(plainPush)).To(unavailable)
	})
})

// FuzzHandler checks that nothing gets through without the token, and that with it no body is a server error.
func FuzzHandler(f *testing.F) {
	f.Add("Authorization", "Basic Og==", plainPush)
	f.Add("X-Hub-Signature-256", "sha256=", `{"zen":"Hello"}`)
	f.Add("X-JFrog-Event-Auth", "", "payload=%")
	f.Fuzz(func(t *testing.T, header, value, body string) {
		if strings.Contains(value, testToken) || len(body) > maxBodyBytes {
			return
		}
		d := newRecordingHandler()
		if code := d.post("/push", header, value, body).Code; code != http.StatusUnauthorized || d.delivered != nil {
			t.Fatalf("without the token: HTTP %d, and %q passed on", code, d.delivered)
		}
		code := d.post("/push/"+testToken, header, value, body).Code
		if code > http.StatusBadRequest || (code == http.StatusAccepted) != (d.delivered != nil) {
			t.Fatalf("with the token: HTTP %d, and %q passed on", code, d.delivered)
		}
	})
}
