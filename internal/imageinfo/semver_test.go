package imageinfo_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/test/property"
)

func mustRange(text string) imageinfo.Range {
	GinkgoHelper()
	rng, err := imageinfo.ParseRange(text)
	Expect(err).NotTo(HaveOccurred())
	return rng
}

// versionTag is a tag such as v1.2.3-rc1-alpine, in its parts.
type versionTag struct {
	Prefix, PreRelease, Flavour string
	Numbers                     []int
}

func (v versionTag) String() string {
	return fmt.Sprintf("%s%d.%d.%d%s%s", v.Prefix, v.Numbers[0], v.Numbers[1], v.Numbers[2], v.PreRelease, v.Flavour)
}

var versionTags = rapid.Custom(func(t *rapid.T) versionTag {
	return versionTag{
		Prefix:     rapid.SampledFrom([]string{"", "v"}).Draw(t, "prefix"),
		PreRelease: rapid.SampledFrom([]string{"", "", "-rc1"}).Draw(t, "pre-release"),
		Flavour:    rapid.SampledFrom([]string{"", "-alpine"}).Draw(t, "flavour"),
		Numbers:    []int{rapid.IntRange(0, 3).Draw(t, "major"), rapid.IntRange(0, 11).Draw(t, "minor"), rapid.IntRange(0, 11).Draw(t, "patch")},
	}
})

var _ = Describe("Semver", func() {
	DescribeTable("picks a tag", func(rng, current, tags, want string) {
		Expect(mustRange(rng).Highest(current, strings.Fields(tags))).To(Equal(want))
	},
		Entry("of the same flavour", "~7.4", "7.4.1-alpine", "7.4.2 7.4.2-alpine 7.4.3 7.4.3-bookworm 7.5.0-alpine", "7.4.2-alpine"),
		Entry("of no flavour", "~7.4", "7.4.1", "7.4.2 7.4.3-alpine", "7.4.2"),
		Entry("that is not a release candidate", "~7.4", "7.4.1-alpine", "7.4.2-rc1 7.4.2-rc1-alpine 7.4.2-rc.1-alpine 7.4.2-alpine-rc1", "7.4.1-alpine"),
		Entry("that releases a candidate", "^1", "1.1.0-rc.1", "1.0.9 1.1.0-rc.2 1.1.0", "1.1.0"),
		Entry("with the v", "^1", "v1.2.3", "v1.2.4 1.2.5", "v1.2.4"),
		Entry("without a v", "^1", "1.2.3", "1.2.4 v1.2.5", "1.2.4"),
		Entry("by number", "^1", "1.2.0", "1.10.0 1.9.0", "1.10.0"),
		Entry("of as many parts", "^7", "7.2", "7.4 7.4.1 7", "7.4"),
		Entry("with a leading zero", ">=22", "22.04", "24.04", "24.04"),
		Entry("never lower, though the current one is gone", "~7.4", "7.4.5", "7.4.1 7.4.4", "7.4.5"),
		Entry("never lower, though the current one is past the range", "~7.4", "8.0.0", "7.4.9 8.0.1", "8.0.0"),
		Entry("from below the range", "~7.4", "6.0.0", "7.4.9", "7.4.9"),
		Entry("unchanged, if it is not a version", "*", "latest", "1.0.0", "latest"),
		Entry("past a number too large to read", "*", "1.0.0", "99999999999999999999999.0.0 1.0.1", "1.0.1"),
	)

	It("keeps the flavour, stays in range and never moves down, in whatever order tags come", func() {
		rng := mustRange(">=1.1 <3")
		property.Check(200, func(t *rapid.T, g Gomega) {
			current := versionTags.Draw(t, "current")
			current.PreRelease = ""
			want := current
			var tags []string
			for _, tag := range rapid.SliceOfN(versionTags, 20, 20).Draw(t, "tags") {
				tags = append(tags, tag.String())
				inRange := slices.Compare(tag.Numbers, []int{1, 1, 0}) >= 0 && tag.Numbers[0] < 3
				sameShape := tag.Prefix == want.Prefix && tag.Flavour == want.Flavour
				if inRange && sameShape && tag.PreRelease == "" && slices.Compare(tag.Numbers, want.Numbers) > 0 {
					want = tag
				}
			}
			g.Expect(rng.Highest(current.String(), tags)).To(Equal(want.String()), "from %s among %v", current, tags)
			g.Expect(imageinfo.Newer(current.String(), want.String())).To(BeFalse())
		})
	})

	It("says what to write for a bad range", func() {
		Expect(imageinfo.ParseRange("newest")).Error().To(MatchError(ContainSubstring(`such as "~7.4"`)))
	})
})
