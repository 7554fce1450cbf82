package registry_test

import (
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
	"shipkeeper.dev/shipkeeper/internal/signature"
	"shipkeeper.dev/shipkeeper/internal/signature/signaturetest"
)

var _ = Describe("verifying a signature", func() {
	var (
		server    *registrytest.Server
		checker   *fixture
		key       signaturetest.Key
		trust     *imageinfo.Trust
		digest    string
		referrers []string
	)
	BeforeEach(func() {
		server, key, referrers = newServer(), signaturetest.NewKey(), nil
		checker, digest = start(registrytest.Options(server)), server.Push("app", "dev", "A")
		var err error
		trust, err = imageinfo.ParseTrust("shop", &v1alpha1.Verification{Keys: []string{key.PublicPEM()}})
		Expect(err).NotTo(HaveOccurred())
	})
	// attach adds a bundle under the referrers' fallback tag. claimedSize is what its manifest says.
	attach := func(bundle []byte, claimedSize int) {
		manifest := server.PushManifest("app", "", fmt.Sprintf(
			`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","config":{"digest":%[1]q},"subject":{"digest":%[1]q},`+
				`"layers":[{"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","digest":%[2]q,"size":%[3]d}]}`,
			digest, server.PushBlob("app", string(bundle)), claimedSize))
		referrers = append(referrers, fmt.Sprintf(`{"digest":%q,"artifactType":"application/vnd.dev.sigstore.bundle.v0.3+json"}`, manifest))
		server.PushManifest("app", strings.Replace(digest, ":", "-", 1),
			`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.index.v1+json","manifests":[`+strings.Join(referrers, ",")+`]}`)
	}
	signedBy := func(key signaturetest.Key) []byte {
		return key.Bundle(signaturetest.Statement(digest, signature.SignPredicate), nil)
	}
	follow := func(namespace string) func() imageinfo.Answer {
		return checker.follow(func(p *registry.Pass) imageinfo.Answer {
			return p.Verify(in(namespace, every(often, request(server.Host()+"/app:dev"))), digest, trust)
		})
	}

	It("asks again until one verifies, downloads each only once, and then asks no more", func() {
		attach(signedBy(signaturetest.NewKey()), 1)
		answer := follow("shop")
		Eventually(answer).Should(failWith(imageinfo.Unverified, "not by any of the policy's keys"))
		Eventually(count).WithArguments(server, "GET /v2/app/referrers/").Should(BeNumerically(">", 3))
		attach(signedBy(key), 1)
		Eventually(answer).Should(haveDigest(digest))
		Consistently(server.Requests).Should(HaveLen(len(server.Requests())))

		Eventually(follow("another")).Should(haveDigest(digest))
		Expect(count(server, "GET /v2/app/blobs/")).To(Equal(2))
	})

	It("reads only the last signatures, and says so", func() {
		attach(signedBy(key), 1)
		for range 40 {
			attach(signedBy(signaturetest.NewKey()), 1)
		}
		Eventually(follow("shop")).Should(failWith(imageinfo.Unverified, "Only its last 16 signatures are read"))
		Expect(count(server, "GET /v2/app/blobs/")).To(Equal(16))
	})

	DescribeTable("refuses a valid one that is too large", func(size, claimedSize, downloads int, want OmegaMatcher) {
		attach(append(signedBy(key), strings.Repeat(" ", size)...), claimedSize)
		Expect(checker.await(func(p *registry.Pass) imageinfo.Answer {
			return p.Verify(request(server.Host()+"/app:dev"), digest, trust)
		})).To(want)
		Expect(count(server, "GET /v2/app/blobs/")).To(Equal(downloads))
	},
		Entry("without a download", 200<<10, 200<<10, 0, failWith(imageinfo.Unverified, "past the size limit")),
		Entry("if its manifest lies", 200<<10, 1, 1, failWith(imageinfo.Unverified, "past the size limit")),
		Entry("and stops reading", 4<<20, 1, 1, failWith(imageinfo.BadResponse, "512 KiB for a signature")),
	)

	It("does not call an image unsigned while the registry fails, and needs only one of the two formats to answer", func() {
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if strings.HasSuffix(r.URL.Path, ".sig") {
				w.WriteHeader(http.StatusTeapot)
			}
			return strings.HasSuffix(r.URL.Path, ".sig")
		})
		answer := follow("shop")
		Eventually(answer).Should(failWith(imageinfo.BadResponse, "HTTP 418"))
		attach(signedBy(key), 1)
		Eventually(answer).Should(haveDigest(digest))
	})

	It("names a trusted root that is absent", func() {
		var err error
		trust, err = imageinfo.ParseTrust("shop", &v1alpha1.Verification{
			Identities: []v1alpha1.Identity{{Issuer: "a", Subject: "b"}}, TrustedRoot: &v1alpha1.TrustedRoot{ConfigMapName: "sigstore"},
		})
		Expect(err).NotTo(HaveOccurred())
		Eventually(follow("shop")).Should(failWith(imageinfo.Unverified, "ConfigMap shop/sigstore does not exist"))
	})
})

var _ = It("An image's version comes from its index before its config, which it may have from a base image", func() {
	server := newServer()
	config := server.PushBlob("app", `{"config":{"Labels":{"org.opencontainers.image.version":"24.04","org.opencontainers.image.revision":"abc"}}}`)
	image := server.PushManifest("app", "", fmt.Sprintf(`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","config":{"digest":%q}}`, config))
	index := server.PushManifest("app", "", fmt.Sprintf(`{"schemaVersion":2,"mediaType":"application/vnd.oci.image.index.v1+json",`+
		`"annotations":{"org.opencontainers.image.version":"1.2.3"},"manifests":[{"digest":%q}]}`, image))
	answer := start(registrytest.Options(server)).await(func(p *registry.Pass) imageinfo.Answer { return p.Labels(request(server.Host()+"/app:dev"), index) })
	Expect(answer).To(And(HaveField("Err", BeNil()), HaveField("Version", "1.2.3"), HaveField("Revision", "abc")))
})
