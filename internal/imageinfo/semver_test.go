package imageinfo_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

func mustRange(text string) imageinfo.Range {
	GinkgoHelper()
	rng, err := imageinfo.ParseRange(text)
	Expect(err).NotTo(HaveOccurred())
	return rng
}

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
		random := rand.New(rand.NewPCG(4, 4))
		rng := mustRange(">=1.1 <3")
		type tag struct {
			prefix, early, suffix string
			number                []int
		}
		draw := func() tag {
			pick := func(from ...string) string { return from[random.IntN(len(from))] }
			return tag{pick("", "v"), pick("", "", "-rc1"), pick("", "-alpine"), []int{random.IntN(4), random.IntN(12), random.IntN(12)}}
		}
		text := func(t tag) string {
			return fmt.Sprintf("%s%d.%d.%d%s%s", t.prefix, t.number[0], t.number[1], t.number[2], t.early, t.suffix)
		}
		for range 200 {
			current := draw()
			current.early = ""
			want := current
			var tags []string
			for range 20 {
				t := draw()
				tags = append(tags, text(t))
				inRange := slices.Compare(t.number, []int{1, 1, 0}) >= 0 && t.number[0] < 3
				if inRange && t.early == "" && t.prefix == want.prefix && t.suffix == want.suffix && slices.Compare(t.number, want.number) > 0 {
					want = t
				}
			}
			Expect(rng.Highest(text(current), tags)).To(Equal(text(want)), "from %s among %v", text(current), tags)
			Expect(imageinfo.Newer(text(current), text(want))).To(BeFalse())
		}
	})

	It("says what to write for a bad range", func() {
		Expect(imageinfo.ParseRange("newest")).Error().To(MatchError(ContainSubstring(`such as "~7.4"`)))
	})
})
