package registry_test

import (
	"errors"
	"io"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

// requirePassword makes a registry answer a wrong password with a status.
func requirePassword(server *registrytest.Server, password string, status int) {
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		_, given, ok := r.BasicAuth()
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		if !ok {
			w.WriteHeader(http.StatusUnauthorized)
		} else if given != password {
			w.WriteHeader(status)
		}
		return given != password
	})
}

var _ = Describe("Credentials", func() {
	var (
		server      *registrytest.Server
		options     registry.Options
		ref, digest string
	)
	BeforeEach(func() {
		server = newServer()
		options, ref, digest = registrytest.Options(server), server.Host()+"/shop/api:dev", server.Push("shop/api", "dev", "1")
		requirePassword(server, "secret", http.StatusUnauthorized)
	})

	It("come from the pod, or from its ServiceAccount", func() {
		w := start(options)
		w.login("shop/pull", server.Host(), "secret")
		w.accounts.Store("shop/builder", "pull")
		ask := func(spec corev1.PodSpec) imageinfo.Answer {
			r := request(ref)
			r.Access = registry.AccessFor("shop", &spec, false)
			return w.tag(r)
		}
		Expect(ask(corev1.PodSpec{ImagePullSecrets: []corev1.LocalObjectReference{{}, {Name: "pull"}}})).To(haveDigest(digest))
		Expect(ask(corev1.PodSpec{ServiceAccountName: "builder"})).To(haveDigest(digest))
		Expect(ask(corev1.PodSpec{})).To(failWith(imageinfo.Unauthorized, "no pull secret of the pod or its ServiceAccount matches"))
	})

	DescribeTable("come from the ServiceAccount only if the pod lists none", func(own string) {
		w := start(options)
		w.login("shop/pull", server.Host(), "secret")
		w.login("shop/elsewhere", "other.example", "secret")
		w.accounts.Store("shop/default", "pull")
		r := request(ref)
		r.Access = registry.AccessFor("shop", &corev1.PodSpec{ImagePullSecrets: []corev1.LocalObjectReference{{Name: own}}}, false)
		Expect(w.tag(request(ref))).To(haveDigest(digest))
		Expect(w.tag(r)).To(failWith(imageinfo.Unauthorized, "gets none from its ServiceAccount"))
	}, Entry("a Secret for another registry", "elsewhere"), Entry("an entry with no name", ""))

	It("are not used if the pod also lists a Secret that the kubelet cannot decode", func() {
		options.DefaultPullSecret = "shop/broken"
		w := start(options)
		w.login("shop/pull", server.Host(), "secret")
		w.store("shop/broken", "other.example", map[string]string{"auth": "!"})
		Expect(w.tag(request(ref, "pull", "broken"))).To(failWith(imageinfo.Unauthorized, "Secret shop/broken has an entry that cannot be decoded"))
		Expect(w.tag(request(ref, "pull"))).To(haveDigest(digest))
	})

	DescribeTable("are all tried, when the first gets", func(status int) {
		requirePassword(server, "secret", status)
		w := start(options)
		w.login("shop/old", server.Host(), "expired")
		w.login("shop/new", server.Host(), "secret")
		Expect(w.tag(request(ref, "missing", "old", "new"))).To(haveDigest(digest))
	}, Entry(nil, 400), Entry(nil, 401), Entry(nil, 403), Entry(nil, 404), Entry(nil, 429))

	It("are read again after a rotation", func() {
		w := start(options)
		w.login("shop/pull", server.Host(), "secret")
		poll := w.followTag(every(often, request(ref, "pull")))
		Eventually(poll).Should(haveDigest(digest))
		requirePassword(server, "rotated", http.StatusUnauthorized)
		Eventually(poll).Should(failWith(imageinfo.Unauthorized, "renew the pull secret"))
		w.login("shop/pull", server.Host(), "rotated")
		Eventually(poll).Should(haveDigest(digest))
	})

	It("keep one namespace's results from a namespace that lacks them", func() {
		w := start(options)
		w.login("shop/pull", server.Host(), "secret")
		rng, err := imageinfo.ParseRange("*")
		Expect(err).NotTo(HaveOccurred())
		older := server.Push("shop/api", "1.0", "0")
		r := request(ref, "pull")
		for _, ask := range []func(*registry.Pass, registry.Request) imageinfo.Answer{
			(*registry.Pass).Tag,
			func(p *registry.Pass, r registry.Request) imageinfo.Answer { return p.Highest(r, rng) },
			func(p *registry.Pass, r registry.Request) imageinfo.Answer { return p.Exists(r, digest) },
			func(p *registry.Pass, r registry.Request) imageinfo.Answer { return p.Compare(r, older, digest, amd64) },
		} {
			Expect(w.await(func(p *registry.Pass) imageinfo.Answer { return ask(p, r) })).To(HaveField("Err", BeNil()))
			Expect(w.await(func(p *registry.Pass) imageinfo.Answer { return ask(p, in("other", r)) })).
				To(And(failWith(imageinfo.Unauthorized, "Secret other/pull does not exist"), HaveField("Tag", ""), HaveField("Verdict", imageinfo.Unknown)))
		}
	})

	It("never come from a Secret of another type", func() {
		w := start(options)
		w.login("shop/pull", server.Host(), "secret")
		stored, _ := w.secrets.Load("shop/pull")
		stored.(*corev1.Secret).Type = corev1.SecretTypeOpaque
		Expect(w.tag(request(ref, "pull"))).To(failWith(imageinfo.Unauthorized, "shop/pull is not a valid kubernetes.io/dockerconfigjson Secret"))
	})

	It("do not make an image look pruned while they cannot be read", func() {
		server.Fail(http.StatusNotFound)
		w := start(options)
		w.secrets.Store("shop/pull", errors.New("the API server is away"))
		Expect(w.tag(request(ref, "pull"))).To(failWith(imageinfo.Unauthorized, "Secret shop/pull could not be read"))
		w.secrets.Store("shop/hidden", apierrors.NewForbidden(corev1.Resource("secrets"), "hidden", errors.New("no role")))
		Expect(w.tag(request(ref, "hidden"))).To(failWith(imageinfo.Unauthorized, "reading Secret shop/hidden is forbidden"))
		Expect(w.tag(request(ref, "missing"))).To(failWith(imageinfo.NotFound, "404"))
	})

	DescribeTable("end with the default pull secret", func(setting, secret string) {
		options.DefaultPullSecret = setting
		w := start(options)
		w.login(secret, server.Host(), "secret")
		w.login("shop/pull", server.Host(), "expired")
		Expect(w.tag(request(ref))).To(haveDigest(digest))
		Expect(w.tag(request(ref, "pull"))).To(haveDigest(digest))
	},
		Entry("in the operator's namespace", "nodes", "operator/nodes"),
		Entry("in another", "openshift-config/pull-secret", "openshift-config/pull-secret"),
	)

	DescribeTable("reach Docker Hub under each of its names", func(ref, key string) {
		options = alias(options, "registry-1.docker.io", server)
		w := start(options)
		w.login("shop/pull", key, "secret")
		Expect(w.tag(request(ref, "pull"))).To(haveDigest(digest))
	},
		Entry(nil, "shop/api:dev", "https://index.docker.io/v1/"),
		Entry(nil, "index.docker.io/shop/api:dev", "docker.io"),
		Entry(nil, "registry-1.docker.io/shop/api:dev", "registry-1.docker.io"),
	)

	DescribeTable("under a name of Docker Hub that the kubelet does not match count only in the default pull secret", func(ref, key string) {
		options = alias(options, "registry-1.docker.io", server)
		options.DefaultPullSecret = "nodes"
		w := start(options)
		w.login("shop/pull", key, "secret")
		Expect(w.tag(request(ref, "pull"))).To(failWith(imageinfo.Unauthorized, "no pull secret"))
		w.login("operator/nodes", key, "secret")
		Expect(w.tag(now(request(ref)))).To(haveDigest(digest))
	},
		Entry(nil, "shop/api:dev", "registry-1.docker.io"),
		Entry(nil, "shop/api:dev", "index.docker.io/shop"),
		Entry(nil, "registry-1.docker.io/shop/api:dev", "https://index.docker.io/v1/"),
	)

	DescribeTable("include the cloud identity only by opt-in, for admin namespaces and for the cloud's registries", func(optIn, admin, clouds bool) {
		identity := newServer()
		identity.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			_, _ = io.WriteString(w, `{"access_token":"secret","expires_in":3600}`)
			return true
		})
		GinkgoT().Setenv("GCE_METADATA_HOST", identity.Host())
		options = alias(alias(registrytest.Options(server, identity), "test-docker.pkg.dev", server), identity.Host(), identity)
		options.CloudCredentials = optIn
		w := start(options)
		if clouds {
			ref = "test-docker.pkg.dev/shop/api:dev"
		}
		r := request(ref)
		r.Access.CloudIdentity = admin
		if !optIn || !admin || !clouds {
			Expect(w.tag(r)).To(failWith(imageinfo.Unauthorized, "no pull secret"))
			Expect(identity.Requests()).To(BeEmpty())
			return
		}
		Expect(w.tag(r)).To(haveDigest(digest))
		Expect(w.tag(in("other", r))).To(haveDigest(digest))
		Expect(identity.Requests()).To(HaveLen(1))
		Expect(w.tag(request(ref))).To(failWith(imageinfo.Unauthorized, "no pull secret"))
	}, Entry(nil, true, true, true), Entry(nil, false, true, true), Entry(nil, true, false, true), Entry(nil, true, true, false))
})
