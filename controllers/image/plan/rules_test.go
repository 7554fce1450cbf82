package plan

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var _ = Describe("a spec", func() {
	type spec = v1alpha1.ImageWatchSpec
	during := func(schedule string, duration v1alpha1.Duration, zone string) spec {
		return spec{Windows: []v1alpha1.Window{{Schedule: schedule, Duration: duration, TimeZone: zone}}}
	}

	DescribeTable("is invalid, with the field and what to write, for", func(given spec, message string) {
		_, err := Compile(&v1alpha1.ImageWatch{Spec: given})
		Expect(err).To(MatchError(MatchRegexp(message)))
	},
		Entry("a bad range", spec{Images: []v1alpha1.ImageRule{{}, {Semver: "newest"}}}, `^spec.images\[1\].semver: .*~7.4`),
		Entry("a bad pattern", spec{Images: []v1alpha1.ImageRule{{Pattern: `main-(\d+`}}}, `^spec.images\[0\].pattern: .*missing closing \)`),
		Entry("a pattern with tags", spec{Images: []v1alpha1.ImageRule{{Pattern: `(\d+)`, Tags: v1alpha1.Patterns{"*"}}}}, `pattern: give one of`),
		Entry("a bad key", spec{Images: []v1alpha1.ImageRule{{Verify: &v1alpha1.Verification{Keys: []string{"secret"}}}}}, `^spec.images\[0\].verify: .*PEM`),
		Entry("a bad cron line", during("nightly", "1h", ""), `^spec.windows\[0\]: .*five fields`),
		Entry("a cron line with seconds", during("0 0 2 * * *", "1h", ""), "five fields"),
		Entry("a cron line with a time zone", during("TZ=UTC", "1h", ""), "five fields"),
		Entry("an interval for a cron line", during("@every 1h", "1h", ""), "five fields"),
		Entry("a date that never comes", during("0 0 30 2 *", "1h", ""), "never comes"),
		Entry("a window of no length", during("0 2 * * *", "0s", ""), "such as 2h"),
		Entry("an unknown time zone", during("0 2 * * *", "1h", "Berlin"), "Europe/Berlin"),
		Entry("days", spec{Interval: "1d"}, "^spec.interval: .*24h"),
		Entry("no time to get ready", spec{Rollback: v1alpha1.Rollback{Timeout: "0s"}}, "^spec.rollback.timeout: "),
		Entry("the pin as restart annotation", spec{RestartAnnotation: v1alpha1.ImagesAnnotation}, "^spec.restartAnnotation: "),
	)

	DescribeTable("gives an image the first rule that matches", func(name string, want int) {
		rules := following(
			v1alpha1.ImageRule{Repository: "redis", Semver: "~7.4"},
			v1alpha1.ImageRule{Repository: "registry.example/shop/*", Tags: v1alpha1.Patterns{"dev*"}},
			v1alpha1.ImageRule{Tags: v1alpha1.Patterns{"latest"}},
		)[0].Rules
		image, err := imageinfo.ParseImage(name)
		Expect(err).NotTo(HaveOccurred())
		if want < 0 {
			Expect(rules.ruleFor(image)).To(BeNil())
		} else {
			Expect(rules.ruleFor(image)).To(BeIdenticalTo(&rules.images[want]))
		}
	},
		Entry(nil, "docker.io/library/redis:7.4.1-alpine", 0),
		Entry(nil, "redis", 2),
		Entry(nil, "registry.example/shop/team/api:dev-42", 1),
		Entry(nil, "registry.example/shop/api:1.0", -1),
	)
})
