package plan

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

func (s *simulator) provenUpstream(tag, build string) Upstream {
	return Upstream{Workloads: []WorkloadHealth{{Builds: []v1alpha1.BuildHealth{{
		Build: repository + ":" + tag + "@" + digestFor(build), LongestSeconds: 1 << 30, Ended: new(metav1.NewTime(s.now)), RanPods: true,
	}}}}}
}

var _ = Describe("proving a build", func() {
	var staging *simulator
	BeforeEach(func() {
		staging = newSimulator("dev")
		staging.tracksHealth = true
		staging.runFor(tick)
		staging.pushAndSettle("dev", "B")
	})
	// whyNot is "" if the workloads have been healthy on a build for a time by now.
	whyNot := func(build string, healthyFor time.Duration, others ...WorkloadHealth) string {
		at, why := Upstream{Workloads: append(others, staging.nextPlan().Health...)}.provenAt(digestFor(build), healthyFor)
		if why == "" && staging.now.Before(at) {
			return "too early"
		}
		return why
	}

	It("takes the time that was asked for, writes nothing meanwhile, and outlasts the next deliveries", func() {
		saves := staging.saves
		Expect(whyNot("B", time.Hour)).To(Equal("too early"))
		staging.runFor(time.Hour)
		Expect(whyNot("B", time.Hour)).To(BeEmpty())
		Expect(staging.saves).To(Equal(saves))
		for i := range 2 * maxHealthEntries {
			staging.push("dev", string(rune('a'+i)))
			staging.runFor(time.Minute)
		}
		Expect(whyNot("B", time.Hour)).To(BeEmpty())
		Expect(whyNot("B", 2*time.Hour)).To(ContainSubstring("no pod there has been healthy on it for that long"))
		Expect(staging.record.Images[0].Health).To(HaveLen(maxHealthEntries))
	})

	DescribeTable("counts health and not time", func(interrupt func()) {
		staging.runFor(10 * time.Minute)
		interrupt()
		staging.runFor(10 * time.Minute)
		Expect(whyNot("B", 20*time.Minute)).To(Equal("too early"))
		staging.runFor(11 * time.Minute)
		Expect(whyNot("B", 20*time.Minute)).To(BeEmpty())
	},
		Entry("if the pods crash", func() {
			staging.allCrash = true
			staging.runFor(time.Minute)
			Expect(whyNot("B", time.Second)).To(Equal("its pods fail there"))
			staging.allCrash = false
		}),
		Entry("if a container restarts while the operator is down", func() {
			staging.now = staging.now.Add(time.Hour)
			status := &staging.pods[0].Status.ContainerStatuses[0]
			status.RestartCount, status.State.Running.StartedAt = 1, metav1.NewTime(staging.now.Add(-time.Minute))
		}),
		Entry("if it is scaled to zero", func() {
			staging.scale(0)
			staging.runFor(time.Hour)
			staging.scale(2)
		}),
	)

	It("goes on through a scale-up", func() {
		staging.scale(4)
		staging.settle()
		Expect(whyNot("B", 9*time.Minute)).To(BeEmpty())
	})

	DescribeTable("is withdrawn", func(takeBack func()) {
		staging.watch.Spec.Rollback.WatchFor = "1h"
		staging.pushAndSettle("dev", "C")
		Expect(whyNot("C", time.Minute)).To(BeEmpty())
		takeBack()
		staging.settle()
		Expect(staging.running()).To(HaveEach("B"))
		Expect(whyNot("C", time.Minute)).To(Equal("it was taken back there"))
		Expect(whyNot("B", time.Minute)).To(BeEmpty())
	},
		Entry("by a rollback", func() { staging.brokenBuild = "C" }),
		Entry("by kubectl rollout undo", func() { staging.undo() }),
		Entry("by a hold on an earlier build", func() { staging.hold("B") }),
	)

	It("needs every workload that could have run it, and one pod", func() {
		const missing = "not every workload there has been healthy on it for that long"
		Expect(whyNot("B", time.Minute, WorkloadHealth{})).To(Equal(missing))
		Expect(whyNot("B", time.Minute, WorkloadHealth{Created: staging.now})).To(Equal(missing))
		Expect(whyNot("B", time.Minute, WorkloadHealth{Idle: true})).To(BeEmpty())
		staging.pushAndSettle("dev", "C")
		Expect(whyNot("B", time.Minute, WorkloadHealth{})).To(Equal(missing))
		Expect(whyNot("B", time.Minute, WorkloadHealth{Created: staging.now})).To(BeEmpty())

		cronJob := staging.provenUpstream("dev", "B")
		cronJob.Workloads[0].Builds[0].RanPods = false
		_, why := cronJob.provenAt(digestFor("B"), 0)
		Expect(why).To(HavePrefix("no pod"))
	})

	It("stops while the policy is suspended, because that would remember no break", func() {
		staging.watch.Spec.Suspend = true
		Expect(whyNot("B", time.Minute)).NotTo(BeEmpty())
	})

	It("is announced once, after watchFor", func() {
		staging.watch.Spec.Rollback.WatchFor = "20m"
		for i := range 6 {
			staging.upstream = Upstream{Workloads: staging.nextPlan().Health}
			staging.settle()
			if i < 3 {
				Expect(staging.events).NotTo(ContainElement(v1alpha1.ReasonProven))
			}
		}
		Expect(staging.events).To(HaveExactElements(v1alpha1.ReasonDelivering, v1alpha1.ReasonDelivered, v1alpha1.ReasonProven))
	})
})

var _ = Describe("a proof that staging's editors have forged", func() {
	DescribeTable("delivers only what prod's own rule and registry name", func(rule v1alpha1.ImageRule, tag, build, want string) {
		s := newSimulator("5")
		s.watch.Spec.Images, s.watch.Spec.After = []v1alpha1.ImageRule{rule}, []v1alpha1.Upstream{{Name: "staging", HealthyFor: "1h"}}
		s.settle()
		for _, tag := range []string{"4", "6", "7", "8", "9", "10", "11", "12", "debug"} {
			s.push(tag, "build "+tag)
		}
		s.upstream = s.provenUpstream(tag, build)
		s.settle()
		Expect(s.running()).To(HaveEach(want))
	},
		Entry("a true one arrives, however many tags came later", v1alpha1.ImageRule{Pattern: `(\d+)`}, "6", "build 6", "build 6"),
		Entry("a lower tag", v1alpha1.ImageRule{Pattern: `(\d+)`}, "4", "build 4", "A"),
		Entry("a tag outside the pattern", v1alpha1.ImageRule{Pattern: `(\d+)`}, "debug", "build debug", "A"),
		Entry("another digest under an allowed tag", v1alpha1.ImageRule{Pattern: `(\d+)`}, "6", "build debug", "A"),
		Entry("a tag outside the range", v1alpha1.ImageRule{Semver: "<7"}, "7", "build 7", "A"),
		Entry("a digest that prod's tag has never named", v1alpha1.ImageRule{}, "5", "build debug", "A"),
	)
})
