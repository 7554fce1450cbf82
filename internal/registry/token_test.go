package registry_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

// requireToken makes a registry accept only the token that valid returns, and send other requests to realm.
func requireToken(server *registrytest.Server, realm string, valid func() string) *atomic.Int32 {
	var denials atomic.Int32
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer "+valid() {
			return false
		}
		denials.Add(1)
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+realm+`",service="the registry",scope="repository:other:pull,push"`)
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	return &denials
}

// challenge refuses a request unless its token is from grantScope, for that scope.
func challenge(w http.ResponseWriter, r *http.Request, service *registrytest.Server, scope string) bool {
	if r.Header.Get("Authorization") == "Bearer "+scope {
		return false
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+service.Host()+`/token",scope="`+scope+`"`)
	w.WriteHeader(http.StatusUnauthorized)
	return true
}

// grantScope makes a token service give anyone the first scope that they ask for. It counts the credentials that it is sent.
func grantScope(service *registrytest.Server) *atomic.Int32 {
	var credentials atomic.Int32
	service.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" {
			credentials.Add(1)
		}
		fmt.Fprintf(w, `{"token":%q,"expires_in":3600}`, r.FormValue("scope"))
		return true
	})
	return &credentials
}

var _ = Describe("Token authentication", func() {
	var (
		server, service *registrytest.Server
		w               *fixture
		dev             registry.Request
		digest          string
		epoch, denials  *atomic.Int32
	)
	valid := func() string { return fmt.Sprint("token-", epoch.Load()) }
	// issue answers a correct login with the document, in which TOKEN is replaced by the token.
	issue := func(document string) {
		service.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			_, password, _ := r.BasicAuth()
			known := password == "secret" || r.PostFormValue("grant_type") == "refresh_token" && r.PostFormValue("refresh_token") == "refresh"
			if !known || r.FormValue("scope") != "repository:shop/api:pull" || r.FormValue("service") != "the registry" {
				w.WriteHeader(http.StatusUnauthorized)
			} else {
				_, _ = io.WriteString(w, strings.Replace(document, "TOKEN", valid(), 1))
			}
			return true
		})
	}
	BeforeEach(func() {
		server, service, epoch = newServer(), newServer(), &atomic.Int32{}
		digest, dev = server.Push("shop/api", "dev", "1"), request(server.Host()+"/shop/api:dev", "pull")
		denials = requireToken(server, "http://"+service.Host()+"/token", valid)
		issue(`{"token":"TOKEN","expires_in":3600}`)
		options := registrytest.Options(server, service)
		options.DefaultPullSecret = "nodes"
		w = start(options)
		w.login("shop/pull", server.Host(), "secret")
	})

	It("asks for pull rights on the one repository, and keeps the token", func() {
		Expect(w.tag(every(often, dev))).To(haveDigest(digest))
		Eventually(func() int { return count(server, "HEAD") }).Should(BeNumerically(">", 5))
		Expect(service.Requests()).To(HaveLen(1))
	})

	It("renews a token by its lifetime, without being turned down first", func() {
		issue(`{"access_token":"TOKEN","expires_in":1}`)
		Expect(w.tag(every(often, dev))).To(haveDigest(digest))
		Eventually(func() int { return len(service.Requests()) }).Should(BeNumerically(">=", 2))
		Expect(denials.Load()).To(BeEquivalentTo(1))
	})

	It("renews a token that expires early, within the same check", func() {
		Expect(w.tag(dev)).To(haveDigest(digest))
		epoch.Add(1)
		second := server.Push("shop/api", "dev", "2")
		Expect(w.tag(now(dev))).To(haveDigest(second))
		Expect(service.Requests()).To(HaveLen(2))
	})

	It("trades an identity token of the default pull secret", func() {
		w.store("operator/nodes", server.Host(), map[string]string{"identitytoken": "refresh"})
		Expect(w.tag(in("other", dev))).To(haveDigest(digest))
		Expect(service.Requests()).To(Equal([]string{"POST /token"}))
	})

	It("uses a registry token of the default pull secret as it is", func() {
		w.store("operator/nodes", server.Host(), map[string]string{"registrytoken": valid()})
		Expect(w.tag(in("other", dev))).To(haveDigest(digest))
		Expect(service.Requests()).To(BeEmpty())
	})

	It("ignores the tokens in a pod's pull secret, as the kubelet does", func() {
		w.store("shop/pull", server.Host(), map[string]string{"username": "user", "password": "secret", "identitytoken": "expired"})
		Expect(w.tag(dev)).To(haveDigest(digest))
		w.store("other/pull", server.Host(), map[string]string{"identitytoken": "refresh", "registrytoken": valid()})
		Expect(w.tag(in("other", dev))).To(failWith(imageinfo.Unauthorized, "token service"))
	})

	It("asks for the scope that the challenge names, as ACR has another for the tag list", func() {
		newer := server.Push("shop/api", "1.1", "2")
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			scope := "repository:shop/api:pull"
			if strings.HasSuffix(r.URL.Path, "/tags/list") {
				scope = "repository:shop/api:metadata_read"
			}
			return challenge(w, r, service, scope)
		})
		grantScope(service)
		r := every(often, request(server.Host()+"/shop/api:1.0", "pull"))
		Expect(w.await(func(p *registry.Pass) imageinfo.Answer { return p.Highest(r, mustRange("^1")) })).To(haveDigest(newer))
		Eventually(func() int { return count(server, "HEAD") }).Should(BeNumerically(">", 5))
		Expect(service.Requests()).To(HaveLen(2))
	})

	DescribeTable("prefers a token to a password", func(offers ...string) {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") == "Bearer "+valid() {
				return false
			}
			for _, offer := range offers {
				w.Header().Add("WWW-Authenticate", strings.Replace(offer, "TOKEN", `Bearer realm="http://`+service.Host()+`",service="the registry"`, 1))
			}
			w.WriteHeader(http.StatusUnauthorized)
			return true
		})
		Expect(w.tag(dev)).To(haveDigest(digest))
	}, Entry("in two headers", `Basic realm="a"`, "TOKEN"), Entry("in one", `Basic realm="a", TOKEN`))

	It("does not share a token with another credential", func() {
		Expect(w.tag(dev)).To(haveDigest(digest))
		w.login("other/pull", server.Host(), "guess")
		Expect(w.tag(in("other", dev))).To(failWith(imageinfo.Unauthorized, "HTTP 401 from its token service"))
	})

	DescribeTable("reports a token service that fails", func(breakIt func(), reason imageinfo.Reason, message string) {
		breakIt()
		Expect(w.tag(dev)).To(failWith(reason, message))
	},
		Entry("with a 404, and not as a lost image", func() { service.Fail(http.StatusNotFound) }, imageinfo.Unauthorized, "token service"),
		Entry("with a 500", func() { service.Fail(http.StatusInternalServerError) }, imageinfo.Unreachable, "token service"),
		Entry("with a 429", func() { service.Fail(http.StatusTooManyRequests) }, imageinfo.RateLimited, "429"),
		Entry("with no token", func() { issue(`{}`) }, imageinfo.BadResponse, "sent no token"),
		Entry("with a body past the size limit", func() { issue(`{"token":"TOKEN"}` + strings.Repeat(" ", 64<<10)) }, imageinfo.BadResponse, "64 KiB"),
		Entry("to be a URL", func() { requireToken(server, "/token", valid) }, imageinfo.BadResponse, "not a URL"),
	)
})
