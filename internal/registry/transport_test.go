package registry_test

import (
	"context"
	"encoding/pem"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

// The dialer of registrytest.Options reaches the spec's own servers and nothing else, whatever the guard does.
var _ = Describe("Where requests go", func() {
	var (
		server, other *registrytest.Server
		options       registry.Options
		dev           registry.Request
		digest        string
	)
	redirect := func(to string) {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if _, _, ok := r.BasicAuth(); !ok {
				w.Header().Set("WWW-Authenticate", "Basic")
				w.WriteHeader(http.StatusUnauthorized)
			} else {
				http.Redirect(w, r, to+r.URL.Path, http.StatusTemporaryRedirect)
			}
			return true
		})
	}
	check := func(r registry.Request) imageinfo.Answer {
		GinkgoHelper()
		w := start(options)
		w.login("shop/pull", server.Host(), "secret")
		return w.tag(r)
	}
	BeforeEach(func() {
		server, other = newServer(), newServer()
		digest, dev = server.Push("shop/api", "dev", "1"), request(server.Host()+"/shop/api:dev", "pull")
		other.Push("shop/api", "dev", "1")
		options = registrytest.Options(server, other)
		resolve := options.Resolve
		options.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			if host == "local.example" {
				return []netip.Addr{netip.MustParseAddr("169.254.7.7")}, nil
			}
			return resolve(ctx, host)
		}
	})

	It("refuses a local address in an image's name, even as an insecure registry", func() {
		options.Insecure = "local.example"
		Expect(check(request("local.example/api"))).To(failWith(imageinfo.Refused, "link-local"))
	})

	It("refuses a local address in a redirect", func() {
		redirect("https://local.example")
		Expect(check(dev)).To(failWith(imageinfo.Refused, "link-local"))
	})

	It("refuses a local address in a token realm", func() {
		requireToken(server, "https://local.example/token", func() string { return "token" })
		Expect(check(dev)).To(failWith(imageinfo.Refused, "link-local"))
	})

	It("uses plain HTTP only for insecure registries, in redirects and token realms too", func() {
		options.Insecure = server.Host()
		Expect(check(request(other.Host() + "/shop/api:dev"))).To(failWith(imageinfo.Unreachable, "--insecure-registries"))
		redirect("http://" + other.Host())
		Expect(check(dev)).To(failWith(imageinfo.Refused, "plain HTTP"))
		requireToken(server, "http://"+other.Host(), func() string { return "token" })
		Expect(check(dev)).To(failWith(imageinfo.Refused, "plain HTTP"))
		Expect(other.Requests()).To(BeEmpty())
	})

	It("follows a redirect without the password, and not for ever", func() {
		var authorization atomic.Value
		other.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
			authorization.Store(r.Header.Get("Authorization"))
			return false
		})
		options = alias(options, "cdn."+server.Host(), other)
		redirect("http://cdn." + server.Host())
		Expect(check(dev)).To(haveDigest(digest))
		Expect(authorization.Load()).To(Equal(""))
		redirect("")
		Expect(check(dev)).To(failWith(imageinfo.Refused, "redirects too often"))
	})

	DescribeTable("logs in anonymously where a redirect's target says, and keeps that token", func(private bool) {
		service := newServer()
		credentials := grantScope(service)
		redirect("http://" + other.Host())
		if !private {
			server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				http.Redirect(w, r, "http://"+other.Host()+r.URL.Path, http.StatusTemporaryRedirect)
				return true
			})
		}
		other.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if _, _, sent := r.BasicAuth(); sent {
				credentials.Add(1)
			}
			return challenge(w, r, service, "repository:copies/shop/api:pull")
		})
		options = registrytest.Options(server, other, service)
		Expect(check(every(often, dev))).To(haveDigest(digest))
		Eventually(func() int { return count(other, "HEAD") }).Should(BeNumerically(">", 5))
		Expect(service.Requests()).To(HaveLen(1))
		Expect(credentials.Load()).To(BeZero())
	}, Entry("from a public registry", false), Entry("from one that wants a password", true))

	It("gives no password to a redirect's target that asks for one", func() {
		redirect("http://" + other.Host())
		requirePassword(other, "secret", http.StatusUnauthorized)
		Expect(check(dev)).To(failWith(imageinfo.Unauthorized, "HTTP 401"))
	})

	Describe("with a private address", func() {
		const private = "10.1.2.3"
		BeforeEach(func() { options = alias(options, private, other) })

		It("follows a redirect to it", func() {
			redirect("http://" + private)
			Expect(check(dev)).To(haveDigest(digest))
		})

		It("uses a token service at it", func() {
			grantScope(other)
			requireToken(server, "http://"+private+":8080/token", func() string { return "repository:shop/api:pull" })
			Expect(check(dev)).To(haveDigest(digest))
		})

		It("uses plain HTTP to it only if told to", func() {
			r := request(private + ":5000/shop/api:dev")
			Expect(check(r)).To(haveDigest(digest))
			options.Insecure = ""
			Expect(check(r)).To(failWith(imageinfo.Unreachable, "--insecure-registries"))
			Expect(other.Requests()).To(HaveLen(1))
		})
	})

	It("reaches a name under localhost that resolves elsewhere, but not through a proxy", func() {
		options = alias(alias(options, "k3d-registry.localhost", server), "proxy.example", other)
		r := request("k3d-registry.localhost:5000/shop/api:dev")
		Expect(check(r)).To(haveDigest(digest))
		options.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.example:3128"})
		Expect(check(r)).To(failWith(imageinfo.Refused, "loopback"))
		Expect(other.Requests()).To(BeEmpty())
	})

	It("leaves outside names to a proxy, but not local ones", func() {
		// The stand-in for the proxy refuses to tunnel, and answers a plain request itself.
		options = alias(options, "proxy.example", other)
		options.Insecure += ",outside.example,local.example"
		options.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.example:3128"})
		Expect(check(request("local.example/shop/api:dev"))).To(failWith(imageinfo.Refused, "link-local"))
		Expect(other.Requests()).To(BeEmpty())
		Expect(check(request("outside.example/shop/api:dev"))).To(haveDigest(digest))
	})

	DescribeTable("trusts a private authority only when told to", func(port string, insecure bool) {
		private := registrytest.NewTLS()
		DeferCleanup(private.Close)
		private.Push("shop/api", "dev", "1")
		options = registrytest.Options(private)
		if insecure {
			options.Insecure = private.Host()
		}
		r := request(private.Host() + port + "/shop/api:dev")
		Expect(check(r)).To(failWith(imageinfo.Unreachable, "unknown authority: add that to --registry-ca-file"))

		options.CAFile = filepath.Join(GinkgoT().TempDir(), "ca.crt")
		Expect(os.WriteFile(options.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate()}), 0o600)).To(Succeed())
		Expect(check(r)).To(haveDigest(digest))
	},
		Entry("by default", "", false),
		Entry("for an insecure registry too", "", true),
		Entry("for an insecure registry with a port too", ":5000", true),
	)

	It("checks only allowed registries", func() {
		options.Allowed = server.Host() + "/shop"
		Expect(check(dev)).To(haveDigest(digest))
		Expect(check(request(server.Host() + ":5000/shop/api:dev"))).To(haveDigest(digest))
		Expect(check(request(server.Host() + "/shopping/api"))).To(failWith(imageinfo.Refused, "--allowed-registries"))
		Expect(check(request(other.Host() + "/shop/api:dev"))).To(failWith(imageinfo.Refused, "--allowed-registries"))
		Expect(other.Requests()).To(BeEmpty())
	})

	It("checks the most specific mirror instead, and hears of a push to it", func() {
		options.Mirrors = "docker.io=" + other.Host() + "/hub, docker.io/bank=" + other.Host() + "/shop"
		options.Allowed = "docker.io"
		w, redis := start(options), other.Push("hub/library/redis", "7", "redis 1")
		Expect(w.tag(request("redis:7"))).To(haveDigest(redis))
		Expect(w.tag(request("bank/api:dev"))).To(haveDigest(digest))
		redis = other.Push("hub/library/redis", "7", "redis 2")
		w.Pushed("hub/library/redis")
		Eventually(w.followTag(request("redis:7"))).Should(haveDigest(redis))
	})

	It("gives a mirror its own credential, never the origin's", func() {
		options.Mirrors = server.Host() + "=" + other.Host()
		requirePassword(other, "secret", http.StatusUnauthorized)
		Expect(check(dev)).To(failWith(imageinfo.Unauthorized, "no pull secret"))
		w := start(options)
		w.login("shop/pull", other.Host(), "secret")
		Expect(w.tag(dev)).To(haveDigest(digest))
		Expect(server.Requests()).To(BeEmpty())
	})
})
