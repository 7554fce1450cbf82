package imageinfo_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

func TestImageInfo(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Image info")
}

func mustImage(field string) imageinfo.Image {
	GinkgoHelper()
	image, err := imageinfo.ParseImage(field)
	Expect(err).NotTo(HaveOccurred())
	return image
}

var _ = Describe("An image field", func() {
	digest := "sha256:" + strings.Repeat("a", 64)

	DescribeTable("is read as the kubelet reads it, and keeps its spelling", func(field, repository, tag, pinned, moved string) {
		image := mustImage(field)
		Expect([]string{image.Repository(), image.Tag, image.Digest}).To(Equal([]string{repository, tag, pinned}))
		Expect(image.With("2", digest)).To(Equal(moved + ":2@" + digest))
	},
		Entry(nil, "redis", "docker.io/library/redis", "latest", "", "redis"),
		Entry(nil, "index.docker.io/shop/api:dev", "docker.io/shop/api", "dev", "", "index.docker.io/shop/api"),
		Entry(nil, "registry.example:5000/api", "registry.example:5000/api", "latest", "", "registry.example:5000/api"),
		Entry(nil, "registry.example:5000/api:5000@"+digest, "registry.example:5000/api", "5000", digest, "registry.example:5000/api"),
		Entry(nil, "redis@"+digest, "docker.io/library/redis", "", digest, "redis"),
	)

	DescribeTable("is refused", func(field string) {
		Expect(imageinfo.ParseImage(field)).Error().To(MatchError(ContainSubstring("is not an image reference")))
	}, Entry(nil, ""), Entry(nil, "shop/API"), Entry(nil, "a.example/../b"), Entry(nil, "redis@sha256:12"), Entry(nil, "redis:a?b"))

	DescribeTable("matches a pattern in any spelling", func(field, pattern string, matches bool) {
		Expect(mustImage(field).Matches(pattern)).To(Equal(matches))
	},
		Entry(nil, "redis", "", true),
		Entry(nil, "redis", "docker.io/library/redis", true),
		Entry(nil, "redis", "index.docker.io/*", true),
		Entry(nil, "docker.io/library/redis:7", "redis", true),
		Entry(nil, "redis", "i*", false),
		Entry(nil, "registry.example/redis", "redis", false),
		Entry(nil, "registry.example/shop/eu/api", "registry.example/shop/*", true),
	)
})
