package imageinfo_test

import (
	"math/big"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/test/property"
)

func pattern(text string) *imageinfo.Pattern {
	GinkgoHelper()
	parsed, err := imageinfo.ParsePattern(text)
	Expect(err).NotTo(HaveOccurred())
	return parsed
}

var _ = Describe("a pattern", func() {
	DescribeTable("moves to the highest tag", func(text, current string, tags []string, want string) {
		Expect(pattern(text).Highest(current, tags)).To(Equal(want))
		slices.Reverse(tags)
		Expect(pattern(text).Highest(current, tags)).To(Equal(want))
	},
		Entry("of a CI's", `main-[0-9a-f]+-(\d+)`, "main-fff-9", []string{"main-000-10", "pr-aaa-11", "main-aaa-2"}, "main-000-10"),
		Entry("of dates, with or without leading zeros", `(\d+)-(\d+)-(\d+)`, "2026-9-30", []string{"2026-10-01", "2026-9-31"}, "2026-10-01"),
		Entry("with several numbers in one group", `v([\d.]+)`, "v1.9", []string{"v1.10", "v1.9.1"}, "v1.10"),
		Entry("that matches as a whole", `(\d+)|latest-(\d+)`, "1", []string{"9-debug", "x9", "2"}, "2"),
		Entry("with a group that is optional", `(\d+)(?:-r(\d+))?`, "5", []string{"5-r1", "4-r9"}, "5-r1"),
		Entry("and by name among equals", `[a-z]-(\d+)`, "z-1", []string{"a-2", "b-2"}, "b-2"),
		Entry("but not to its equal", `[a-z]-(\d+)`, "a-2", []string{"b-2", "c-02"}, "a-2"),
		Entry("and not down, if its own tag is gone", `(\d+)`, "10", []string{"9"}, "10"),
		Entry("and not from a tag that it cannot order", `(\d+)`, "latest", []string{"9"}, "latest"),
	)

	It("orders numbers of any length by their value", func() {
		numbers := pattern(`b(\d+)`)
		property.Check(300, func(t *rapid.T, g Gomega) {
			digits := rapid.StringMatching(`[0-9]{1,60}`)
			a, b := digits.Draw(t, "a"), digits.Draw(t, "b")
			first, _ := new(big.Int).SetString(a, 10)
			second, _ := new(big.Int).SetString(b, 10)
			g.Expect(numbers.Newer("b"+a, "b"+b)).To(Equal(first.Cmp(second) > 0))
		})
	})

	It("lists the next few tags too, and none at or below the current one", func() {
		highest, lower := imageinfo.HighestFew(pattern(`(\d+)`), "3", []string{"1", "3", "4", "6", "5"})
		Expect(append([]string{highest}, lower...)).To(Equal([]string{"6", "5", "4"}))
	})

	DescribeTable("is refused", func(text, cause string) {
		Expect(imageinfo.ParsePattern(text)).Error().To(MatchError(ContainSubstring(cause)))
	},
		Entry("if it is a glob", `*-(\d+)`, "missing argument to repetition operator"),
		Entry("if it would escape the anchors", `a)|(b`, "unexpected )"),
		Entry("if it would swallow them", `(\d+)\Qx`, "cannot match a whole tag"),
		Entry("without a group", `main-\d+`, "has no group"),
	)

	DescribeTable("is suggested", func(tag, want string) {
		Expect(imageinfo.SuggestPattern(tag)).To(Equal(want))
		Expect(pattern(want).Orders(tag)).To(BeTrue())
	},
		Entry(nil, "main-a1b2c3d-1700000000", `main-[0-9a-f]+-(\d+)`),
		Entry(nil, "v2.41-3-gdeadbee", `v(\d+)\.(\d+)-(\d+)-g[0-9a-f]+`),
		Entry(nil, "nightly_20261230T0400", `nightly_(\d+)T(\d+)`),
	)
})
