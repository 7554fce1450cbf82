package registry_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

var _ = Describe("Following a tag", func() {
	var (
		server *registrytest.Server
		w      *fixture
		dev    registry.Request
		first  string
	)
	heads := func() int { return count(server, "HEAD") }
	BeforeEach(func() {
		server = newServer()
		first = server.Push("shop/api", "dev", "1")
		w, dev = start(registrytest.Options(server)), request(server.Host()+"/shop/api:dev")
	})

	It("sends one HEAD for each tag and credential, however many ask", func() {
		latest := server.Push("shop/api", "latest", "2")
		var polls []func() imageinfo.Answer
		for i := range 60 {
			namespace := fmt.Sprint("team-", i)
			w.login(namespace+"/pull", server.Host(), fmt.Sprint("password-", i%3))
			polls = append(polls, w.followTag(in(namespace, request(server.Host()+"/shop/api:dev", "pull"))))
			polls[i]()
		}
		for _, poll := range polls {
			Eventually(poll).Should(haveDigest(first))
		}
		Expect(w.tag(in("team-0", request(server.Host()+"/shop/api", "pull")))).To(haveDigest(latest))
		Consistently(server.Requests).Should(ConsistOf(
			"HEAD /v2/shop/api/manifests/dev", "HEAD /v2/shop/api/manifests/dev", "HEAD /v2/shop/api/manifests/dev",
			"HEAD /v2/shop/api/manifests/latest"))
	})

	It("sends no more than one HEAD an interval for those who joined at different times", func() {
		const interval = 100 * time.Millisecond
		began := time.Now()
		for i := range 10 {
			Expect(w.tag(every(interval, in(fmt.Sprint("team-", i), dev)))).To(haveDigest(first))
		}
		Eventually(heads).Should(BeNumerically(">=", 6))
		sent := heads()
		Expect(sent).To(BeNumerically("<=", 1+int(time.Since(began)/interval)))
	})

	It("notifies a subscriber only of the first answer and of changes", func() {
		var told atomic.Int32
		ask := func() imageinfo.Answer { return w.Begin("workload", func() { told.Add(1) }).Tag(every(often, dev)) }
		Expect(ask().Pending).To(BeTrue())
		Eventually(heads).Should(BeNumerically(">", 3))
		Eventually(told.Load).Should(BeEquivalentTo(1))
		before := ask()

		second := server.Push("shop/api", "dev", "2")
		Eventually(told.Load).Should(BeEquivalentTo(2))
		Expect(ask()).To(And(haveDigest(second), HaveField("Since", BeTemporally(">", before.Since))))
		Consistently(told.Load).Should(BeEquivalentTo(2))
	})

	It("keeps a digest's age through an outage", func() {
		poll := w.followTag(every(often, dev))
		Eventually(poll).Should(haveDigest(first))
		since := poll().Since
		server.Fail(http.StatusBadGateway)
		Eventually(poll).Should(failWith(imageinfo.Unreachable, "HTTP 502"))
		server.Fail(0)
		Eventually(poll).Should(And(haveDigest(first), HaveField("Since", since)))
	})

	It("checks at the shortest interval that anyone wants", func() {
		follower := w.followTag(dev)
		Eventually(follower).Should(haveDigest(first))
		w.followTag(every(often, dev))()
		Eventually(follower).Should(haveDigest(server.Push("shop/api", "dev", "2")))
	})

	It("stops checking when nobody asks any more", func() {
		pass := w.Begin("workload", func() {})
		pass.Tag(every(often, dev))
		pass.End()
		Eventually(heads).Should(BeNumerically(">", 2))
		w.Forget("workload")
		// One check may be under way.
		Consistently(heads).Should(BeNumerically("<=", heads()+1))
	})

	It("gives nothing older than NotBefore", func() {
		Expect(w.tag(dev)).To(haveDigest(first))
		second := server.Push("shop/api", "dev", "2")
		Expect(w.tag(dev)).To(haveDigest(first))
		asked := now(dev)
		Expect(w.tag(asked)).To(And(haveDigest(second), HaveField("CheckedAt", BeTemporally(">=", asked.NotBefore))))
		Expect(heads()).To(Equal(2))
	})

	It("checks a pushed repository at once, and no other", func() {
		web := server.Push("shop/web", "dev", "1")
		Expect(w.tag(request(server.Host() + "/shop/web:dev"))).To(haveDigest(web))
		Expect(w.tag(dev)).To(haveDigest(first))
		second := server.Push("shop/api", "dev", "2")
		w.Pushed("shop/api")
		Eventually(w.followTag(dev)).Should(haveDigest(second))
		Expect(count(server, "HEAD /v2/shop/web/")).To(Equal(1))
	})

	It("checks a pushed repository that is followed under a virtual repository's key", func() {
		poll := w.followTag(request(server.Host() + "/virtual/shop/api:dev"))
		server.Push("virtual/shop/api", "dev", "1")
		Eventually(poll).Should(haveDigest(first))
		second := server.Push("virtual/shop/api", "dev", "2")
		w.Pushed("shop/api")
		Eventually(poll).Should(haveDigest(second))
	})

	It("checks again after a notification that came before the tag had moved", func() {
		poll := w.followTag(dev)
		Eventually(poll).Should(haveDigest(first))
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Docker-Content-Digest", first)
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			server.Intercept(nil)
			return true
		})
		second := server.Push("shop/api", "dev", "2")
		w.Pushed("shop/api")
		Eventually(poll).Should(haveDigest(second))
		Consistently(heads).Should(BeNumerically("<=", 4))
	})

	It("tells whether a digest is still there", func() {
		exists := w.follow(func(p *registry.Pass) imageinfo.Answer { return p.Exists(every(often, dev), first) })
		Eventually(exists).Should(haveDigest(first))
		server.Delete("shop/api", first)
		Eventually(exists).Should(failWith(imageinfo.NotFound, "shop/api@"+first))
		Expect(w.await(func(p *registry.Pass) imageinfo.Answer { return p.Exists(dev, "../other") })).To(failWith(imageinfo.NotFound, "not a digest"))
	})

	It("accepts OCI and Docker types, and tells an index from an image", func() {
		index := server.PushIndex("shop/api", "multi", map[string]string{"linux/amd64": "1"})
		var accept atomic.Value
		server.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
			accept.Store(r.Header.Get("Accept"))
			return false
		})
		Expect(w.tag(request(server.Host() + "/shop/api:multi"))).To(And(haveDigest(index), HaveField("Index", true)))
		Expect(w.tag(dev).Index).To(BeFalse())
		for _, kind := range []string{"oci.image.index.v1", "oci.image.manifest.v1", "docker.distribution.manifest.list.v2", "docker.distribution.manifest.v2"} {
			Expect(accept.Load()).To(ContainSubstring("application/vnd." + kind + "+json"))
		}
	})

	DescribeTable("falls back to GET", func(status int, header string) {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodHead {
				w.Header().Set("Docker-Content-Digest", header)
				w.WriteHeader(status)
			}
			return r.Method == http.MethodHead
		})
		Expect(w.tag(dev)).To(haveDigest(first))
		Expect(server.Requests()).To(Equal([]string{"HEAD /v2/shop/api/manifests/dev", "GET /v2/shop/api/manifests/dev"}))
	},
		Entry("after a HEAD with no digest header", http.StatusOK, ""),
		Entry("after a HEAD with a malformed digest", http.StatusOK, "sha256:<script>"),
		Entry("after a HEAD with no media type", http.StatusOK, registrytest.ConfigDigest("any")),
		Entry("after a 404, as from Nexus", http.StatusNotFound, ""),
		Entry("after a 405", http.StatusMethodNotAllowed, ""),
	)

	It("needs no GET after a HEAD with no length, and with a parameter on its media type", func() {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Docker-Content-Digest", first)
			w.Header().Set("Content-Type", "application/vnd.oci.image.index.v1+json; charset=utf-8")
			return true
		})
		Expect(w.tag(dev)).To(And(haveDigest(first), HaveField("Index", true)))
		Expect(server.Requests()).To(HaveLen(1))
	})
})
