package registry_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

var _ = Describe("A namespace with a slow or failing repository", func() {
	var (
		server  *registrytest.Server
		options registry.Options
		dev     registry.Request
		digest  string
	)
	// interceptSlow lets handle answer for the repositories under "slow".
	interceptSlow := func(handle func(http.ResponseWriter, *http.Request) bool) {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			return strings.HasPrefix(r.URL.Path, "/v2/slow/") && handle(w, r)
		})
	}
	slow := func(namespace string, i int) registry.Request {
		return in(namespace, request(fmt.Sprint(server.Host(), "/slow/", namespace, i, ":1.0")))
	}
	slowRequests := func(method string) func() int {
		return func() int { return count(server, method+" /v2/slow/") }
	}
	BeforeEach(func() {
		server = newServer()
		digest, dev = server.Push("shop/api", "1.0", "1"), request(server.Host()+"/shop/api:1.0")
		options = registrytest.Options(server)
		// With this timeout, getting an answer shows that nothing waited for a slow repository.
		options.Timeout = time.Hour
	})

	DescribeTable("delays no other namespace while its repositories hang, even for a tag that both follow", func(namespaces int) {
		interceptSlow(hang)
		w := start(options)
		for n := range namespaces {
			for i := range 10 {
				w.followTag(slow(fmt.Sprint("noisy", n, "-"), i))()
			}
		}
		Eventually(slowRequests("HEAD")).Should(Equal(8 * namespaces))
		queued := w.followTag(in("noisy0-", dev))
		Consistently(queued).Should(HaveField("Pending", true))
		Expect(w.tag(dev)).To(haveDigest(digest))
	}, Entry("alone", 1), Entry("with enough others to take every shared slot", 5))

	It("does not put other namespaces into its back-off, even for a tag that both follow", func() {
		interceptSlow(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
		w := start(options)
		Expect(w.tag(slow("noisy", 0))).To(failWith(imageinfo.Unreachable, "the connection failed"))
		Eventually(w.followTag(in("noisy", dev))).Should(HaveField("Pending", false))
		Expect(w.tag(dev)).To(haveDigest(digest))
	})

	It("does not keep other namespaces from reading a large response", func() {
		large := strings.Repeat(" ", 2<<20)
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if strings.HasSuffix(r.URL.Path, "/tags/list") {
				_, _ = io.WriteString(w, large)
			}
			return strings.HasPrefix(r.URL.Path, "/v2/slow/") && hang(w, r)
		})
		w := start(options)
		highest := func(r registry.Request) func(*registry.Pass) imageinfo.Answer {
			return func(p *registry.Pass) imageinfo.Answer { return p.Highest(r, mustRange("^1")) }
		}
		for i := range 6 {
			w.follow(highest(slow("noisy", i)))()
		}
		Eventually(slowRequests("GET")).Should(Equal(6))
		Consistently(slowRequests("GET")).Should(Equal(6))
		Expect(w.await(highest(dev))).To(haveDigest(digest))
	})

	It("loses only its own cached results when it passes its memory limit", func() {
		tags := `{"tags":["1.0"` + strings.Repeat(`,"1.0-`+strings.Repeat("x", 120)+`"`, 15_000) + `]}`
		interceptSlow(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				_, _ = io.WriteString(w, tags)
			}
			return r.Method == http.MethodGet
		})
		w := start(options)
		// Each range is a new query, which is answered from the tag list if that is still cached.
		highest := func(r registry.Request, rng string) {
			GinkgoHelper()
			Expect(w.await(func(p *registry.Pass) imageinfo.Answer { return p.Highest(r, mustRange(rng)) })).To(HaveField("Err", BeNil()))
		}
		highest(dev, "^1")
		highest(in("noisy", dev), "^1")
		for i := range 9 {
			server.Push(fmt.Sprint("slow/noisy", i), "1.0", "1")
			highest(slow("noisy", i), "^1")
		}
		highest(slow("noisy", 8), "~1")
		Expect(slowRequests("GET")()).To(Equal(9))
		highest(slow("noisy", 0), "~1")
		Expect(slowRequests("GET")()).To(Equal(10))
		highest(dev, "~1")
		Expect(count(server, "GET /v2/shop/")).To(Equal(1))
	})
})
