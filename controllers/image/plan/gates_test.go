package plan

import (
	"fmt"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/signature/signaturetest"
	"shipkeeper.dev/shipkeeper/test/property"
)

func (s *simulator) approve(build string) {
	metav1.SetMetaDataAnnotation(&s.watch.ObjectMeta, v1alpha1.ApprovedAnnotation, s.watch.Annotations[v1alpha1.ApprovedAnnotation]+"\n"+digestFor(build))
}

func (s *simulator) requireSignatures() {
	s.watch.Spec.Images[0].Verify = &v1alpha1.Verification{Keys: []string{signaturetest.NewKey().PublicPEM()}}
}

// hold sets the annotation to a build's digest, or to a value that names none.
func (s *simulator) hold(value string) {
	if s.builds[digestFor(value)] != "" {
		value = digestFor(value)
	}
	metav1.SetMetaDataAnnotation(&s.deployment.ObjectMeta, v1alpha1.HoldAnnotation, value)
}

var _ = Describe("the gates", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
	})

	It("apply in order, and the message names the one that holds", func() {
		spec := &s.watch.Spec
		s.requireSignatures()
		s.closeWindow()
		spec.After, spec.MinAge, spec.Approval = []v1alpha1.Upstream{{Name: "staging", HealthyFor: "1m"}}, "20m", v1alpha1.ApprovalRequired
		s.frozen, s.atMaxConcurrent, s.upstream.Problem = true, true, "does not exist"
		s.push("dev", "B")
		for _, step := range []struct {
			state   v1alpha1.State
			message string
			open    func()
		}{
			{v1alpha1.StateWaiting, "shop/staging, which does not exist", func() { s.upstream = s.provenUpstream("dev", "B") }},
			{v1alpha1.StateUnverified, "has no signature", func() { s.signed["B"] = true }},
			{v1alpha1.StateWaiting, "for minAge", func() { s.runFor(20 * time.Minute) }},
			{v1alpha1.StateAwaitingApproval, "approve imagewatch/follow " + digestFor("B")[:19] + " -n shop", func() { s.approve("B") }},
			{v1alpha1.StateWaiting, "for the window", func() { spec.Windows = nil }},
			{v1alpha1.StateWaiting, "for the freeze", func() { s.frozen = false }},
			{v1alpha1.StateWaiting, "maxConcurrent", func() { s.atMaxConcurrent = false }},
		} {
			s.runFor(tick)
			s.expect(step.state, "A", 0)
			Expect(s.outcome.Message).To(ContainSubstring(step.message))
			step.open()
		}
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 1)
	})

	DescribeTable("deliver from a tag that moves faster than minAge", func(minAge time.Duration) {
		s.watch.Spec.MinAge = v1alpha1.Duration(minAge.String())
		pushedAt := map[string]time.Time{"A": {}, "": {}}
		for end := s.now.Add(minAge + minAge/4 + time.Minute); s.now.Before(end); s.runFor(2 * tick) {
			build := strconv.Itoa(len(pushedAt))
			s.push("dev", build)
			pushedAt[build] = s.now
			for _, running := range s.running() {
				Expect(s.now.Sub(pushedAt[running])).To(BeNumerically(">=", minAge))
			}
			Expect(len(s.record.Images[0].Candidates)).To(BeNumerically("<=", maxCandidates))
		}
		Expect(s.running()).NotTo(ContainElement("A"))
	},
		Entry("by a little", 20*time.Second),
		Entry("by more than the list of candidates can hold", 30*time.Minute),
	)

	It("wait only so long for two tags that never rest", func() {
		s = newSimulator("web", "worker")
		s.settle()
		for i := range 10 {
			s.push("web", fmt.Sprint("web", i))
			s.push("worker", fmt.Sprint("worker", i))
			s.runFor(tick)
		}
		Expect(s.edits).NotTo(BeEmpty())
	})

	It("forget a build that the tag has moved back from", func() {
		s.watch.Spec.MinAge = "8m"
		s.pushAndSettle("dev", "B")
		s.pushAndSettle("dev", "A")
		s.settle()
		s.expect(v1alpha1.StateCurrent, "A", 0)
	})

	It("leave a workload on a young build that its author has restarted it onto", func() {
		s.watch.Spec.MinAge = "8m"
		s.push("dev", "B")
		s.runFor(tick)
		s.restart()
		s.settle()
		s.expect(v1alpha1.StateCurrent, "B", 0)
	})

	Context("with approval", func() {
		BeforeEach(func() { s.watch.Spec.Approval = v1alpha1.ApprovalRequired })

		It("say once that a build waits, and keep a new revision off it", func() {
			s.pushAndSettle("dev", "B")
			s.restart()
			s.settle()
			s.expect(v1alpha1.StateAwaitingApproval, "A", 0)
			Expect(s.events).To(HaveExactElements(v1alpha1.ReasonAwaitingApproval))
		})

		It("keep a new revision off it after an undo of the only build that the workload has run", func() {
			for _, step := range []func(){s.restart, s.undo, func() { s.push("dev", "B") }, s.restart} {
				step()
				s.settle()
			}
			s.expect(v1alpha1.StateAwaitingApproval, "A", 0)
		})

		It("never move to an older build, and do not try a failed one again for a newer push", func() {
			for _, build := range []string{"B", "C", "bad"} {
				s.pushAndSettle("dev", build)
			}
			s.approve("C")
			s.settle()
			s.approve("B")
			s.settle()
			s.expect(v1alpha1.StateAwaitingApproval, "C", 1)
			s.approve("bad")
			s.settle()
			s.pushAndSettle("dev", "D")
			s.expect(v1alpha1.StateAwaitingApproval, "C", 3)
			Expect(s.blocks()).To(HaveLen(1))
		})

		It("deliver nothing that the registry has pruned, and start no pod from the tag", func() {
			s.pushAndSettle("dev", "B")
			s.pushAndSettle("dev", "C")
			s.pruned["A"], s.pruned["B"] = true, true
			s.approve("B")
			s.settle()
			s.scale(3)
			s.settle()
			s.expect(v1alpha1.StateAwaitingApproval, "A", 0)
		})

		It("find an approved tag that was never the highest at a check", func() {
			s = newSimulator("1")
			s.watch.Spec.Images, s.watch.Spec.Approval = []v1alpha1.ImageRule{{Pattern: `(\d+)`}}, v1alpha1.ApprovalRequired
			s.push("2", "B")
			s.push("3", "C")
			s.approve("B")
			s.settle()
			s.expect(v1alpha1.StateAwaitingApproval, "B", 1)
		})
	})

	It("raise the alarm for an unsigned build only after CI has had time to sign it, and not for a registry that fails", func() {
		s.requireSignatures()
		s.pushAndSettle("dev", "B")
		Expect(s.outcome).To(And(HaveField("State", v1alpha1.StateUnverified), HaveField("NeedsAttention", false)))
		s.runFor(signingGrace)
		Expect(s.outcome.NeedsAttention).To(BeTrue())
		Expect(s.events).To(HaveExactElements(v1alpha1.ReasonUnverified))
		s.signatureOutage = &imageinfo.Error{Reason: imageinfo.Timeout, Message: "no answer"}
		s.settle()
		s.expect(v1alpha1.StateRegistryError, "A", 0)
	})

	It("never let a pod run a build that was not both signed and approved, and deliver the next that is", func() {
		delivered := 0
		property.Check(40, func(t *rapid.T, g Gomega) {
			s := newSimulator("dev")
			s.g, s.watch.Spec.Approval, s.watch.Spec.Rollback.Timeout = g, v1alpha1.ApprovalRequired, "1m"
			s.requireSignatures()
			s.runFor(tick)
			builds, approved := rapid.SampledFrom([]string{"B", "C", "D", "bad"}), map[string]bool{}
			t.Repeat(map[string]func(*rapid.T){
				"a push":      func(t *rapid.T) { s.push("dev", builds.Draw(t, "build")) },
				"a signature": func(t *rapid.T) { s.signed[builds.Draw(t, "build")] = true },
				"an approval": func(t *rapid.T) {
					build := builds.Draw(t, "build")
					s.approve(build)
					approved[build] = true
				},
				"a hold begins or ends":               func(t *rapid.T) { s.hold(rapid.SampledFrom([]string{"", "", "true", "A", "B"}).Draw(t, "hold")) },
				"rollout restart":                     func(*rapid.T) { s.restart() },
				"rollout undo":                        func(*rapid.T) { s.undo() },
				"scaling":                             func(t *rapid.T) { s.scale(rapid.Int32Range(0, 3).Draw(t, "replicas")) },
				"the operator is killed after a save": func(*rapid.T) { s.save(s.nextPlan()) },
				"": func(t *rapid.T) {
					for range rapid.IntRange(0, 9).Draw(t, "ticks") {
						s.runFor(tick)
						for _, build := range s.running() {
							g.Expect(build == "" || build == "A" || approved[build] && s.signed[build]).To(BeTrueBecause("%s must not run: %s", build, s.outcome.Message))
						}
					}
				},
			})
			s.runFor(tick)
			s.now = s.now.Add(signingGrace)
			expectNoMoreWrites(s)
			delivered += s.deliveries()
			s.hold("")
			s.approve("Z")
			s.signed["Z"] = true
			expectNextPushToArrive(s, []string{"dev"})
		})
		Expect(delivered).To(BeNumerically(">", 10))
	})
})

var _ = Describe("the hold annotation", func() {
	var s *simulator
	BeforeEach(func() {
		s = newSimulator("dev")
		s.settle()
		s.pushAndSettle("dev", "B")
	})

	It("keeps a workload where it is until it is removed", func() {
		s.hold("true")
		s.pushAndSettle("dev", "C")
		s.expect(v1alpha1.StateHeld, "B", 1)
		s.hold("")
		s.settle()
		s.expect(v1alpha1.StateCurrent, "C", 2)
	})

	It("goes back past every gate and window, but not through a freeze", func() {
		s.requireSignatures()
		s.closeWindow()
		s.watch.Spec.Approval, s.watch.Spec.MinAge, s.frozen = v1alpha1.ApprovalRequired, "1h", true
		s.hold("A")
		s.settle()
		s.expect(v1alpha1.StateWaiting, "B", 1)
		s.frozen = false
		s.runFor(6 * tick)
		s.expect(v1alpha1.StateHeld, "A", 2)
	})

	It("neither unblocks nor delivers again a build that has failed", func() {
		s.pushAndSettle("dev", "bad")
		s.hold("A")
		s.settle()
		s.expect(v1alpha1.StateHeld, "A", 4)
		Expect(s.blocks()).To(HaveLen(1))
		s.hold("")
		s.settle()
		s.expect(v1alpha1.StateRolledBack, "A", 4)
	})

	DescribeTable("holds, and asks for attention", func(value, message string) {
		s.push("dev", "never run")
		s.pruned["A"] = true
		s.hold(value)
		s.settle()
		s.expect(v1alpha1.StateHeld, "B", 1)
		Expect(s.outcome).To(And(HaveField("NeedsAttention", true), HaveField("Message", ContainSubstring(message))))
	},
		Entry("for a mistyped value", "yes", `"yes" in shipkeeper.dev/hold is not the digest`),
		Entry("for a build that it has not run", "never run", "is not the digest of a build that it has run"),
		Entry("for a build that is gone", "A", "no longer serves it"),
	)
})
