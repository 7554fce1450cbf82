package registry_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

func hang(_ http.ResponseWriter, r *http.Request) bool {
	<-r.Context().Done()
	return true
}

// answerWith makes a registry answer with a status to every request whose path has that ending.
func answerWith(server *registrytest.Server, ending string, status int) {
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		matches := strings.HasSuffix(r.URL.Path, ending)
		if matches {
			w.WriteHeader(status)
		}
		return matches
	})
}

var _ = Describe("A failing registry", func() {
	var (
		server *registrytest.Server
		dev    registry.Request
		digest string
	)
	BeforeEach(func() {
		server = newServer()
		digest, dev = server.Push("shop/api", "dev", "1"), request(server.Host()+"/shop/api:dev")
	})

	DescribeTable("is named with the cause, and never quoted or retried", func(status int, reason imageinfo.Reason) {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Retry-After", "3600")
			http.Error(w, "the server's own words", status)
			return true
		})
		answer := start(registrytest.Options(server)).tag(dev)
		Expect(answer).To(failWith(reason, fmt.Sprint("HTTP ", status)))
		Expect(answer.Err.Message).To(And(ContainSubstring(server.Host()), Not(ContainSubstring("own words"))))
		Expect(count(server, "HEAD")).To(Equal(1))
		gets := map[int]int{http.StatusNotFound: 1}
		Expect(count(server, "GET")).To(Equal(gets[status]), "only a 404 is confirmed by a GET")
	},
		Entry(nil, http.StatusUnauthorized, imageinfo.Unauthorized),
		Entry(nil, http.StatusForbidden, imageinfo.Unauthorized),
		Entry(nil, http.StatusNotFound, imageinfo.NotFound),
		Entry(nil, http.StatusPreconditionFailed, imageinfo.Withheld),
		Entry(nil, http.StatusTeapot, imageinfo.BadResponse),
		Entry(nil, http.StatusTooManyRequests, imageinfo.RateLimited),
		Entry(nil, http.StatusInternalServerError, imageinfo.Unreachable),
		Entry(nil, http.StatusServiceUnavailable, imageinfo.Unreachable),
	)

	DescribeTable("makes a digest unpullable only by saying so", func(status int, unpullable bool) {
		answerWith(server, digest, status)
		err := start(registrytest.Options(server)).await(func(p *registry.Pass) imageinfo.Answer { return p.Exists(dev, digest) }).Err
		Expect(err).To(MatchError(ContainSubstring(fmt.Sprint("HTTP ", status))))
		Expect(err.Unpullable()).To(Equal(unpullable))
	},
		Entry(nil, http.StatusNotFound, true),
		Entry(nil, http.StatusPreconditionFailed, true),
		Entry(nil, http.StatusUnauthorized, false),
		Entry(nil, http.StatusForbidden, false),
		Entry(nil, http.StatusTooManyRequests, false),
		Entry(nil, http.StatusBadGateway, false),
	)

	It("does not report a digest as deleted while a proxy answers 404 in its place", func() {
		server.Fail(http.StatusNotFound)
		exists := start(registrytest.Options(server)).follow(func(p *registry.Pass) imageinfo.Answer { return p.Exists(every(often, dev), digest) })
		Eventually(exists).Should(HaveField("Pending", false))
		Expect(exists()).To(failWith(imageinfo.Unreachable, "404 even for /v2/"))
		server.Fail(0)
		Eventually(exists).Should(haveDigest(digest))
		Expect(exists().Err.Unpullable()).To(BeFalse())
	})

	It("does not report a digest as deleted when it comes back right after a proxy's 404", func() {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				server.Intercept(nil)
			}
			w.WriteHeader(http.StatusNotFound)
			return true
		})
		Expect(start(registrytest.Options(server)).await(func(p *registry.Pass) imageinfo.Answer { return p.Exists(dev, digest) })).To(haveDigest(digest))
	})

	It("does not report that a digest exists just because a web page answers for it", func() {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			_, _ = io.WriteString(w, "<html>")
			return true
		})
		Expect(start(registrytest.Options(server)).await(func(p *registry.Pass) imageinfo.Answer { return p.Exists(dev, digest) })).
			To(failWith(imageinfo.BadResponse, "something else"))
	})

	It("is named by its status when the error's body has no end", func() {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodHead {
				return true
			}
			w.WriteHeader(http.StatusForbidden)
			for r.Context().Err() == nil {
				_, _ = io.WriteString(w, strings.Repeat("own words ", 1000))
			}
			return true
		})
		Expect(start(registrytest.Options(server)).tag(dev)).To(failWith(imageinfo.Unauthorized, "HTTP 403"))
	})

	It("is named when it is down or unknown", func() {
		o := registrytest.Options(server)
		o.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, syscall.ECONNREFUSED }
		w := start(o)
		Expect(w.tag(dev)).To(failWith(imageinfo.Unreachable, "connection refused"))
		Expect(w.tag(request("unknown.example/api"))).To(failWith(imageinfo.Unreachable, "does not resolve"))
	})

	It("is named when it is slow", func() {
		server.Intercept(hang)
		o := registrytest.Options(server)
		o.Timeout = 100 * time.Millisecond
		Expect(start(o).tag(every(often, dev))).To(failWith(imageinfo.Timeout, "did not answer in time"))
	})

	It("delays no other registry while it hangs", func() {
		healthy := newServer()
		server.Intercept(hang)
		o := registrytest.Options(server, healthy)
		o.Timeout = time.Hour
		w := start(o)
		for i := range 100 {
			w.followTag(request(fmt.Sprint(server.Host(), "/shop/api:", i)))()
		}
		Eventually(server.Requests).Should(HaveLen(8))
		pushed := healthy.Push("shop/api", "dev", "2")
		Expect(w.tag(request(healthy.Host() + "/shop/api:dev"))).To(haveDigest(pushed))
		Expect(server.Requests()).To(HaveLen(8))
	})

	limit := func(retryAfter string) {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		})
	}

	It("is left alone until its Retry-After, whoever asks", func() {
		limit("3600")
		w := start(registrytest.Options(server))
		Expect(w.tag(every(often, dev))).To(failWith(imageinfo.RateLimited, "429"))
		server.Intercept(nil)
		w.Pushed("shop/api")
		Expect(w.tag(now(every(often, dev)))).To(failWith(imageinfo.RateLimited, "429"))
		Expect(w.tag(request(server.Host() + "/shop/web"))).To(failWith(imageinfo.RateLimited, "429"))
		Consistently(server.Requests).Should(HaveLen(1))
	})

	It("is asked again after its Retry-After, however long the interval", func() {
		limit("1")
		poll := start(registrytest.Options(server)).followTag(dev)
		Eventually(poll).Should(failWith(imageinfo.RateLimited, "429"))
		server.Intercept(nil)
		Eventually(poll).Should(haveDigest(digest))
	})

	It("pauses only the credential that it limited, and a new one is noticed", func() {
		limit("3600")
		w := start(registrytest.Options(server))
		poll := w.followTag(every(often, dev))
		Eventually(poll).Should(failWith(imageinfo.RateLimited, "429"))
		server.Intercept(nil)
		w.login("shop/pull", server.Host(), "paid")
		w.accounts.Store("shop/default", "pull")
		Eventually(poll).Should(haveDigest(digest))
		Expect(w.tag(in("other", dev))).To(failWith(imageinfo.RateLimited, "429"))
	})

	DescribeTable("is reported when its manifest is", func(body func() string, message string) {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			_, _ = io.WriteString(w, body())
			return true
		})
		Expect(start(registrytest.Options(server)).tag(dev)).To(failWith(imageinfo.BadResponse, message))
	},
		Entry("a body past the size limit", func() string { return strings.Repeat(" ", 4<<20+1) }, "size limit of 4 MiB"),
		Entry("a web page", func() string { return "<html>" }, "no OCI or Docker v2 manifest"),
		Entry("an index that names a path", func() string { return `{"manifests":[{"digest":"../x"}]}` }, "no OCI or Docker v2 manifest"),
		Entry("a manifest of too many values", func() string { return `{"layers":[` + strings.Repeat("{},", 100_001) + `{}]}` }, "more than 100000 values"),
		Entry("an index of too many images", func() string {
			entry := `{"digest":"` + digest + `"}`
			return `{"manifests":[` + strings.Repeat(entry+",", 1000) + entry + `]}`
		}, "more than 1000 images"),
	)
})
