package imageinfo_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var _ = Describe("Semver tags", func() {
	moves := func(rng, current, others, want string) {
		tags := append(strings.Fields(others), current, want)
		Expect(mustRange(rng).Highest(current, tags)).To(Equal(want))
		slices.Reverse(tags)
		Expect(mustRange(rng).Highest(current, tags)).To(Equal(want), "in reverse order")
		Expect(imageinfo.IsVersion(current)).To(BeTrue())
		Expect(imageinfo.Newer(current, want)).To(BeFalse())
	}

	DescribeTable("let build numbers rise", func(rng, current, others, want string) {
		moves(rng, current, others, want)
		Expect(imageinfo.Newer(want, current)).To(BeTrue())
	},
		Entry("Bitnami, to a new version", "~7.4", "7.4.1-debian-12-r3", "7.4.1-debian-12-r9 7.4.3-debian-13-r0 7.4.3-debian-12 7.4.3", "7.4.2-debian-12-r0"),
		Entry("Bitnami, within a version", "~7.4", "7.4.1-debian-12-r3", "7.4.1-debian-12-r9", "7.4.1-debian-12-r10"),
		Entry("Temurin", "^21", "21.0.4_7-jre", "21.0.5_9-jre 21.0.6_7-jdk 21.0.6_7-jre-alpine 21-jre 22.0.1_8-jre", "21.0.5_11-jre"),
		Entry("Temurin on a versioned base", "^21", "21.0.4_12-jre-alpine-3.20", "21.0.6_7-jre-alpine-3.21", "21.0.5_11-jre-alpine-3.20"),
		Entry("Temurin 8", "^8", "8u92-b14-jre", "8u442-b06-jdk 8-jre 11.0.25_9-jre", "8u432-b06-jre"),
		Entry("Corretto 8, with the update as the third number", "<8.0.440", "8u422", "8u442", "8u432"),
		Entry("linuxserver", "^4", "4.0.9.2244-ls257", "4.0.9.2244-ls258 4.0.11.2680 5.14-2.0.0.5344-ls15", "4.0.10.2544-ls259"),
		Entry("linuxserver, past a commit", "^1", "1.40.2.8395-c67dce28e-ls218", "1.40.2.8395-c67dce28e-ls219", "1.40.4.8679-424562606-ls227"),
		Entry("four parts", "~6.2", "6.2.0.3", "6.2.0.9 6.2.1 6.3.0.1", "6.2.0.10"),
		Entry("a date as a part", "^2023", "2023.5.20240903.0", "2023 2023.6.20241111.0-minimal", "2023.6.20241010.0"),
		Entry("a bare number", "~3.5", "3.5.12-0", "3.5.15-0 3.5.16", "3.5.15-1"),
		Entry("a bare number before a flavour", "^16", "16.4-12-bookworm", "16.4-13-bookworm 16.6-1-bullseye", "16.5-1-bookworm"),
		Entry("Red Hat", "~9.4", "9.4-1194", "9.4-1214 9.4-1214.1726694543-source", "9.4-1214.1726694543"),
		Entry("a date after the flavour", "^1", "1.2.3-alpine-20240101", "1.2.3-alpine-3", "1.2.3-alpine-20240301"),
		Entry("a date with hyphens", ">=2024", "2024-09-15", "2024-09-30", "2024-10-02"),
		Entry("k3s", "~1.31", "v1.31.1-k3s1", "v1.31.2-k3s1 v1.31.3-rc1-k3s1", "v1.31.2-k3s2"),
		Entry("SQL Server", "2022", "2022-CU9-ubuntu-22.04", "2022-CU16-ubuntu-24.04", "2022-CU15-ubuntu-22.04"),
		Entry("git describe", "^1", "v1.2.3-5-g1a2b3c4", "v1.2.3-9-gffe0a11", "v1.2.3-12-g0c0ffee"),
	)

	DescribeTable("keep the flavour", moves,
		Entry("a base image's version", "~3.12", "3.12.6-alpine3.20", "3.12.8-alpine3.21 3.12.8-alpine", "3.12.7-alpine3.20"),
		Entry("a base image's name", "^22", "22.9.0-bookworm-slim", "22.12.0-bookworm 22.12.0-trixie-slim", "22.11.0-bookworm-slim"),
		Entry("a JDK", "^3", "3.9.8-eclipse-temurin-17", "3.9.9-eclipse-temurin-21", "3.9.9-eclipse-temurin-17"),
		Entry("a runtime's major version", "^1", "1.0.1-18-alpine3.19", "1.0.2-20-alpine3.19", "1.0.2-18-alpine3.19"),
		Entry("a second version", "*", "16-3.4", "16-3.5 17-3.5", "17-3.4"),
		Entry("a Windows release", "^1", "1.23.1-nanoserver-1809", "1.23.2-nanoserver-1903", "1.23.2-nanoserver-1809"),
		Entry("CUDA", "^2", "2.1.0-cu118", "2.2.0-cu121", "2.2.0-cu118"),
		Entry("-dev", "^1", "1.2.3-dev", "1.2.5", "1.2.4-dev"),
		Entry("-nightly after a flavour", "^1", "1.2.3-alpine-nightly", "1.2.5-alpine", "1.2.4-alpine-nightly"),
		Entry("the number of parts, also with a build number", "^21", "21_35-jre", "21.0.5_11-jre", "21_35-jre"),
	)

	DescribeTable("keep the numbering scheme", moves,
		Entry("not from a version to a date", ">=3", "3", "3.20 20220715", "3"),
		Entry("nor from below the range", ">=4", "3", "20220715", "3"),
		Entry("nor to a year", ">=9", "9.9.1", "2025.1.0", "10.7.0"),
		Entry("nor to a commit of digits", "*", "7", "6081116", "8"),
		Entry("nor in a later part", "^9", "9.3.0", "9.3.20231119", "9.3.1"),
		Entry("nor in a build number", "^1", "1.2.3-4", "1.2.3-20240101", "1.2.3-5"),
		Entry("unless the range starts there", ">=2023", "2", "20230101", "2023"),
		Entry("from date to date", "*", "20220715", "3 202401011200", "20240329"),
		Entry("from a count to a longer one", "*", "998", "999", "1002"),
	)

	DescribeTable("take pre-releases where the range admits them", moves,
		Entry("the next candidate", ">=2.0.0-0", "2.0.0-rc.1", "2.0.0-beta.3", "2.0.0-rc.2"),
		Entry("the release over its candidates", ">=2.0.0-0", "2.0.0-rc.1", "2.0.0-rc.2", "2.0.0"),
		Entry("from a release", ">=1.0.0-0", "1.0.0", "1.1.0-beta", "1.1.0-rc.1"),
		Entry("by number, however the range spells it", ">=2.0.0-RC2", "2.0.0-rc2", "2.0.0-rc9", "2.0.0-rc10"),
		Entry("up to a candidate", ">=2.0.0-rc.1 <=2.0.0-rc.3", "2.0.0-rc.1", "2.0.0-rc.4 2.0.0", "2.0.0-rc.3"),
		Entry("Python", "~3.13.0-0", "3.13.0a6-slim", "3.13.0b4-slim 3.13.0rc3", "3.13.0rc2-slim"),
		Entry("PostgreSQL", "^18.0.0-0", "18beta1-alpine", "18beta3-alpine 19beta1-alpine", "18rc1-alpine"),
		Entry("Tomcat", "^11.0.0-0", "11.0.0-M9-jdk21", "11.0.0-M26-jdk17", "11.0.0-M24-jdk21"),
		Entry("OpenJDK", "^25.0.0-0", "25-ea-9-jdk", "25-ea-11-slim", "25-ea-10-jdk"),
		Entry("MariaDB, to the release", "^11", "11.4.1-ubi-rc", "11.5.1-ubi-rc", "11.4.2-ubi"),
		Entry("PHP, not under a plain range", "~8.3", "8.3.12-fpm", "8.3.14RC1-fpm", "8.3.13-fpm"),
		Entry("not the next candidate under a plain range", "^2", "2.0.0-rc.1", "2.0.0-rc.2", "2.0.0-rc.1"),
		Entry("not for a flavour in the range", "~7.4.1-alpine", "7.4.1-alpine", "7.4.3-rc1-alpine", "7.4.2-alpine"),
		Entry("not of the version that ends the range", ">=2.0.0-0 <3", "2.0.0", "3.0.0-rc.1", "2.1.0-rc.1"),
		Entry("not a nightly build", ">=2.0.0-0", "2.0.0-rc.1", "2.1.0-nightly.20240101 2.1.0-SNAPSHOT 2.1.0-dev5", "2.0.0-rc.2"),
		Entry("except from another", ">=2.0.0-0", "2.1.0-nightly.20240101", "2.2.0-SNAPSHOT", "2.1.0-nightly.20240102"),
	)

	DescribeTable("cannot order", func(tag string) {
		Expect(imageinfo.IsVersion(tag)).To(BeFalse())
		Expect(mustRange("*").Contains(tag)).To(BeFalse())
		Expect(mustRange("*").Highest(tag, []string{"9", "9.9.9", "9.9.9-fedcba9", "999a999"})).To(Equal(tag))
	},
		Entry(nil, "latest"),
		Entry(nil, "bookworm-20241016"),
		Entry(nil, "RELEASE.2024-10-13T13-34-11Z"),
		Entry(nil, "open-21.0.5_11-jre"),
		Entry(nil, "32bit"),
		Entry(nil, "123a456"),
		Entry(nil, "1.2.3-1a2b3c4"),
		Entry(nil, "1.2.3-sha-1234567"),
	)

	It("does not take a date for a later version", func() {
		Expect(imageinfo.Newer("20220715", "3")).To(BeFalse())
	})
})

func FuzzHighest(f *testing.F) {
	f.Add(">=2.0.0-rc1 <3", "2.0.0-rc-1-debian-12-r3", "2.0.0rc2-debian-12-r0")
	f.Add("*", "8u92-b14--", "1.40.4.8679-424562606-ls227")
	f.Fuzz(func(t *testing.T, text, current, other string) {
		rng, err := imageinfo.ParseRange(text)
		if err != nil || other == current || rng.Highest(current, []string{other}) == current {
			return
		}
		g := NewWithT(t)
		g.Expect(rng.Contains(other)).To(BeTrue())
		g.Expect(rng.Highest(other, []string{current})).To(Equal(other), "it moves back")
	})
}
