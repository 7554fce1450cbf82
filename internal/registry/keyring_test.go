package registry

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var _ = Describe("A pull secret", func() {
	secret := func(auths string) *corev1.Secret {
		return &corev1.Secret{Type: corev1.SecretTypeDockerConfigJson, Data: map[string][]byte{corev1.DockerConfigJsonKey: []byte(`{"auths":` + auths + `}`)}}
	}
	lookup := func(s *corev1.Secret, ref string) []credential {
		GinkgoHelper()
		ring, ok := parseKeyring(s)
		Expect(ok).To(BeTrue())
		image, err := imageinfo.ParseImage(ref)
		Expect(err).NotTo(HaveOccurred())
		return ring.lookup(imageLocation(image))
	}

	DescribeTable("matches as the kubelet does", func(key, ref string, matches bool) {
		found := lookup(secret(`{"`+key+`":{"password":"p"}}`), ref)
		Expect(slices.Contains(found, credential{password: "p"})).To(Equal(matches))
	},
		Entry(nil, "registry.example", "registry.example/shop/api", true),
		Entry(nil, "https://registry.example/v2/", "registry.example/shop/api", true),
		Entry(nil, "http://registry.example/", "registry.example/shop/api", true),
		Entry(nil, "registry.example", "registry.example.other.example/api", false),
		Entry(nil, "registry.example:5000", "registry.example:5000/api", true),
		Entry(nil, "registry.example:5000", "registry.example/api", false),
		Entry(nil, "registry.example", "registry.example:5000/api", false),
		Entry(nil, "[2001:db8::1]:5000", "[2001:db8::1]:5000/api", true),
		Entry(nil, "*.example", "registry.example/api", true),
		Entry(nil, "reg*.example", "registry.example/api", true),
		Entry(nil, "*.example", "eu.registry.example/api", false),
		Entry(nil, "registry.example/shop", "registry.example/shop/api", true),
		Entry(nil, "registry.example/shop", "registry.example/shopping/api", true),
		Entry(nil, "registry.example/shop/", "registry.example/shopping/api", false),
		Entry(nil, "registry.example/shop", "registry.example/bank/api", false),
		Entry(nil, "https://index.docker.io/v1/", "redis", true),
		Entry(nil, "https://index.docker.io/v1/", "registry.example/redis", false),
		Entry(nil, "index.docker.io", "redis", true),
		Entry(nil, "docker.io", "redis", true),
		Entry(nil, "docker.io/library", "redis", true),
		Entry(nil, "index.docker.io/library", "redis", false),
		Entry(nil, "https://index.docker.io/v1", "redis", false),
		Entry(nil, "registry-1.docker.io", "redis", false),
	)

	It("gives every match, the most specific first", func() {
		Expect(lookup(secret(`{"*.example":{"password":"3"},"a.example":{"password":"2"},"a.example/shop":{"password":"1"}}`), "a.example/shop/api")).
			To(Equal([]credential{{password: "1"}, {password: "2"}, {password: "3"}}))
	})

	It("gives Docker Hub's usual key only if no other matches", func() {
		both := secret(`{"https://index.docker.io/v1/":{"password":"usual"},"docker.io/shop":{"password":"shop"}}`)
		Expect(lookup(both, "shop/api")).To(Equal([]credential{{password: "shop"}}))
		Expect(lookup(both, "bank/api")).To(Equal([]credential{{password: "usual"}}))
	})

	It("prefers auth, padded or not, and takes an empty entry as anonymous", func() {
		for _, auth := range []string{"dTpwOng=", "dTpwOng"} {
			Expect(lookup(secret(`{"a.example":{"username":"other","auth":"`+auth+`"},"a.*":{}}`), "a.example/api")).
				To(Equal([]credential{{username: "u", password: "p:x"}, {}}))
		}
	})

	It("may be an old .dockercfg", func() {
		old := &corev1.Secret{Type: corev1.SecretTypeDockercfg, Data: map[string][]byte{corev1.DockerConfigKey: []byte(`{"a.example":{"password":"p"}}`)}}
		Expect(lookup(old, "a.example/api")).To(Equal([]credential{{password: "p"}}))
	})

	It("must be JSON", func() {
		_, ok := parseKeyring(secret(`{`))
		Expect(ok).To(BeFalse())
	})
})
