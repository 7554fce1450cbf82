package registry_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

var amd64 = imageinfo.Platform{OS: "linux", Architecture: "amd64"}

var _ = Describe("Comparing a container with a digest", func() {
	var (
		server      *registrytest.Server
		w           *fixture
		name, index string
	)
	push := func(amd, arm string) string {
		return server.PushIndex("shop/api", "dev", map[string]string{"linux/amd64": amd, "linux/arm64/v8": arm, "unknown/unknown": "attestation " + arm})
	}
	compare := func(imageID, digest string, platform imageinfo.Platform) imageinfo.Answer {
		GinkgoHelper()
		return w.await(func(p *registry.Pass) imageinfo.Answer { return p.Compare(request(name), imageID, digest, platform) })
	}
	verdict := func(imageID, digest string, platform imageinfo.Platform) imageinfo.Verdict {
		GinkgoHelper()
		answer := compare(imageID, digest, platform)
		Expect(answer).To(HaveField("Err", BeNil()))
		return answer.Verdict
	}
	BeforeEach(func() {
		server = newServer()
		w, name, index = start(registrytest.Options(server)), server.Host()+"/shop/api", push("amd 1", "arm 1")
	})

	DescribeTable("sees a push for its platform, and none for another, with an imageID that is", func(form string) {
		config := registrytest.ConfigDigest("amd 1")
		imageID := strings.NewReplacer("NAME", name, "INDEX", index, "MANIFEST", server.Push("shop/api", "", "amd 1"),
			"CONFIG", config, "HEX", strings.TrimPrefix(config, "sha256:")).Replace(form)
		Expect(verdict(imageID, index, amd64)).To(Equal(imageinfo.Same))
		Expect(verdict(imageID, push("amd 1", "arm 2"), amd64)).To(Equal(imageinfo.Same))
		Expect(verdict(imageID, push("amd 2", "arm 1"), amd64)).To(Equal(imageinfo.Different))
	},
		Entry("the index's digest", "NAME@INDEX"),
		Entry("the platform manifest's digest", "NAME@MANIFEST"),
		Entry("a bare config digest", "CONFIG"),
		Entry("a config digest without its algorithm", "HEX"),
		Entry("a config digest after docker://", "docker://CONFIG"),
		Entry("a bare index digest", "INDEX"),
		Entry("prefixed with docker-pullable://", "docker-pullable://NAME@INDEX"),
		Entry("in another repository", "elsewhere.example/copy@INDEX"),
	)

	It("does not know without an imageID, a platform or the old index", func() {
		moved := push("amd 2", "arm 2")
		Expect(verdict("", moved, amd64)).To(Equal(imageinfo.Unknown))
		Expect(verdict(name+"@"+index, moved, imageinfo.Platform{})).To(Equal(imageinfo.Unknown))
		Expect(server.Requests()).To(BeEmpty())
		server.Delete("shop/api", index)
		Expect(verdict(name+"@"+index, moved, amd64)).To(Equal(imageinfo.Unknown))
	})

	It("does not know when only one of the variants that the node might run has changed", func() {
		arm := imageinfo.Platform{OS: "linux", Architecture: "arm"}
		variants := func(v6, v7 string) string {
			return server.PushIndex("shop/api", "", map[string]string{"linux/arm/v6": v6, "linux/arm/v7": v7})
		}
		Expect(verdict(name+"@"+variants("a", "b"), variants("a", "c"), arm)).To(Equal(imageinfo.Unknown))
		Expect(verdict(name+"@"+variants("a", "b"), variants("c", "d"), arm)).To(Equal(imageinfo.Different))
	})

	It("reports a push that lacks the node's platform", func() {
		armOnly := server.PushIndex("shop/api", "dev", map[string]string{"linux/arm64": "arm 2"})
		Expect(compare(name+"@"+index, armOnly, amd64)).To(failWith(imageinfo.NoPlatform, "no image for linux/amd64"))
	})

	DescribeTable("reports a single image for another platform", func(imageID func() string) {
		armOnly := server.PushFor("shop/api", "dev", "arm 2", "linux/arm64")
		Expect(compare(imageID(), armOnly, amd64)).To(failWith(imageinfo.NoPlatform, "no image for linux/amd64"))
	},
		Entry("after an index", func() string { return name + "@" + index }),
		Entry("after a single image", func() string { return name + "@" + server.PushFor("shop/api", "", "amd 1", "linux/amd64") }),
		Entry("after a bare config digest", func() string { return registrytest.ConfigDigest("unknown") }),
		Entry("when the running digest is gone", func() string {
			server.Delete("shop/api", index)
			return name + "@" + index
		}),
	)

	DescribeTable("goes by the config where no index names the platform", func(platform string, runs bool) {
		image := server.PushFor("shop/api", "", "2", platform)
		for _, digest := range []string{image, server.PushManifest("shop/api", "", `{"manifests":[{"digest":"`+image+`"}]}`)} {
			if runs {
				Expect(verdict(name+"@"+index, digest, amd64)).To(Equal(imageinfo.Different))
			} else {
				Expect(compare(name+"@"+index, digest, amd64)).To(failWith(imageinfo.NoPlatform, "linux/amd64"))
			}
		}
		Expect(count(server, "GET /v2/shop/api/blobs/")).To(Equal(1))
	}, Entry(nil, "linux/amd64", true), Entry(nil, "linux/x86_64", true), Entry(nil, "", true), Entry(nil, "windows/amd64", false))

	It("accepts another platform's image where the container already runs one, as under emulation", func() {
		running, next := server.PushFor("shop/api", "", "1", "linux/amd64"), server.PushFor("shop/api", "dev", "2", "linux/amd64")
		Expect(verdict(name+"@"+running, next, imageinfo.Platform{OS: "linux", Architecture: "arm64"})).To(Equal(imageinfo.Different))
	})

	It("gives no verdict while the config cannot be read", func() {
		answerWith(server, registrytest.ConfigDigest("2"), http.StatusBadGateway)
		Expect(compare(name+"@"+index, server.Push("shop/api", "dev", "2"), amd64)).To(failWith(imageinfo.Unreachable, "HTTP 502 for the config"))
	})

	It("is not blocked by a running digest that Harbor withholds", func() {
		answerWith(server, index, http.StatusPreconditionFailed)
		fix := push("amd 2", "arm 2")
		Expect(verdict(name+"@"+index, fix, amd64)).To(Equal(imageinfo.Unknown))
		Expect(verdict(index, fix, amd64)).To(Equal(imageinfo.Unknown))
		Expect(compare(name+"@"+fix, index, amd64)).To(failWith(imageinfo.Withheld, "HTTP 412"))
	})

	It("ignores a server error for a bare digest only if the digest is a config's", func() {
		answerWith(server, index, http.StatusInternalServerError)
		Expect(compare(index, push("amd 1", "arm 2"), amd64)).To(failWith(imageinfo.Unreachable, "HTTP 500"))

		const document = `{"os":"linux","architecture":"amd64","author":"old"}`
		config := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(document)))
		server.PushFor("shop/api", "", "old", "linux/amd64")
		answerWith(server, "/manifests/"+config, http.StatusInternalServerError)
		Expect(verdict(config, push("amd 2", "arm 2"), amd64)).To(Equal(imageinfo.Different))
	})

	It("downloads each manifest once, and none for a container that already runs the digest", func() {
		Expect(verdict(name+"@"+index, index, amd64)).To(Equal(imageinfo.Same))
		Expect(server.Requests()).To(BeEmpty())
		moved := push("amd 1", "arm 2")
		for _, namespace := range []string{"a", "b", "c"} {
			r := now(every(often, in(namespace, request(name))))
			Expect(w.await(func(p *registry.Pass) imageinfo.Answer { return p.Compare(r, name+"@"+index, moved, amd64) }).Verdict).To(Equal(imageinfo.Same))
		}
		Consistently(server.Requests).Should(HaveLen(3))
	})

	It("refuses a manifest that is not what its digest says", func() {
		server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			_, _ = io.WriteString(w, `{"config":{"digest":"`+registrytest.ConfigDigest("amd 1")+`"}}`)
			return true
		})
		Expect(compare(registrytest.ConfigDigest("amd 1"), index, amd64)).To(failWith(imageinfo.BadResponse, "something else"))
	})

	It("follows nested indexes up to a limit", func() {
		nested := index
		nest := func(times int) string {
			for range times {
				nested = server.PushManifest("shop/api", "", `{"manifests":[{"digest":"`+nested+`"}]}`)
			}
			return nested
		}
		Expect(verdict(name+"@"+index, nest(2), amd64)).To(Equal(imageinfo.Same))
		Expect(compare(name+"@"+index, nest(16), amd64)).To(failWith(imageinfo.BadResponse, "more than 16 manifests"))
	})
})
