package plan

import (
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/test/property"
)

// simulatedEvents returns what can happen to a workload and its registry. Some time passes after each.
func simulatedEvents(s *simulator, tags []string) map[string]func(*rapid.T) {
	builds := rapid.SampledFrom([]string{"A", "B", "C", "bad", "hangs"})
	push := func(t *rapid.T) { s.push(rapid.SampledFrom(tags).Draw(t, "tag"), builds.Draw(t, "build")) }
	return map[string]func(*rapid.T){
		"a push":                               push,
		"another push":                         push,
		"one more push":                        push,
		"rollout undo":                         func(*rapid.T) { s.undo() },
		"rollout restart":                      func(*rapid.T) { s.restart() },
		"rollout pause or resume":              func(*rapid.T) { s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = !spec.Paused }) },
		"scaling":                              func(t *rapid.T) { s.scale(rapid.Int32Range(0, 3).Draw(t, "replicas")) },
		"the webhook goes down or comes up":    func(*rapid.T) { s.webhookDown = !s.webhookDown },
		"the controller goes down or comes up": func(*rapid.T) { s.controllerDown = !s.controllerDown },
		"a freeze begins or ends":              func(*rapid.T) { s.frozen = !s.frozen },
		"a build starts to crash":              func(t *rapid.T) { s.brokenBuild = builds.Draw(t, "build") },
		"an apply removes the annotations":     func(*rapid.T) { s.applyEmptyAnnotations() },
		"the operator is killed after a save":  func(*rapid.T) { s.save(s.nextPlan()) },
		"the window opens or closes": func(*rapid.T) {
			if s.watch.Spec.Windows != nil {
				s.watch.Spec.Windows = nil
			} else {
				s.closeWindow()
			}
		},
		"the registry prunes a build": func(t *rapid.T) {
			build := builds.Draw(t, "build")
			s.pruned[build] = !slices.ContainsFunc(tags, func(tag string) bool { return s.tags[tag] == build })
		},
		"": func(t *rapid.T) {
			patches := len(s.edits)
			s.runFor(time.Duration(rapid.IntRange(0, 9).Draw(t, "ticks")) * tick)
			t.Log(text.Time(s.now), s.running(), s.outcome.State, s.outcome.Message)
			if s.deployment.Spec.Paused {
				s.g.Expect(s.edits).To(HaveLen(patches), "a paused workload is not patched")
			}
		},
	}
}

func expectNoMoreWrites(s *simulator) {
	s.controllerDown = false
	s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = false })
	s.settle()
	s.g.Expect(s.record.Probation).To(BeNil())
	patches, saves, removed, outcome := len(s.edits), s.saves, len(s.removed), s.outcome
	s.runFor(2 * time.Minute)
	s.g.Expect([]int{len(s.edits), s.saves, len(s.removed)}).To(Equal([]int{patches, saves, removed}), "patches, saves and removals")
	// The simulator keeps no State, which is where the time of the first crash is.
	outcome.Failure = s.outcome.Failure
	s.g.Expect(s.outcome).To(Equal(outcome))
	s.g.Expect(s.record.Rollout).To(BeNil())
}

func expectCurrentToBeTrue(s *simulator) {
	if s.outcome.State != v1alpha1.StateCurrent {
		return
	}
	for _, pod := range s.pods {
		for _, status := range pod.Status.ContainerStatuses {
			s.g.Expect(status.ImageID).To(BeElementOf("", repository+"@"+digestFor(s.tags[status.Name])), "pod %s is reported as Current", pod.Name)
		}
	}
}

func expectNextPushToArrive(s *simulator, tags []string) {
	s.frozen = false
	s.webhookDown, s.watch.Spec.Windows = false, nil
	s.scale(2)
	s.runFor(time.Minute)
	for _, tag := range tags {
		s.push(tag, "Z")
	}
	s.runFor(2 * time.Minute)
	s.g.Expect(s.outcome).To(HaveField("State", v1alpha1.StateCurrent))
	s.g.Expect(s.running()).To(HaveEach(BeElementOf("Z", "Z+Z")))
}

var _ = Describe("a simulation of pushes, edits and outages", func() {
	It("delivers a push at most twice, stops writing, and delivers the next good push", func() {
		var events []string
		property.Check(60, func(t *rapid.T, g Gomega) {
			tags := []string{"web", "worker"}[:rapid.IntRange(1, 2).Draw(t, "images")]
			s := newSimulator(tags...)
			s.g, s.watch.Spec.Rollback.Timeout = g, "1m"
			s.watch.Spec.WriteTo = rapid.SampledFrom([]v1alpha1.WriteTo{v1alpha1.WriteToPods, v1alpha1.WriteToTemplate}).Draw(t, "writeTo")
			t.Repeat(simulatedEvents(s, tags))

			expectNoMoreWrites(s)
			expectCurrentToBeTrue(s)
			g.Expect(s.deliveries()).To(BeNumerically("<=", 2*s.pushes))
			events = append(events, s.events...)
			expectNextPushToArrive(s, tags)
		})
		Expect(events).To(ContainElements(v1alpha1.ReasonDelivered, v1alpha1.ReasonRolledBack, v1alpha1.ReasonReverted))
	})

	It("blocks a digest only on evidence against it, whatever obstacles come and go", func() {
		causes := map[v1alpha1.Cause]bool{}
		property.Check(60, func(t *rapid.T, g Gomega) {
			s := newSimulator("web")
			s.g, s.watch.Spec.Rollback.Timeout = g, "1m"
			s.settle()
			t.Repeat(map[string]func(*rapid.T){
				"a push": func(t *rapid.T) {
					s.push("web", rapid.SampledFrom([]string{"A", "B", "C", "bad", "unpullable"}).Draw(t, "build"))
				},
				"an obstacle comes": func(t *rapid.T) {
					if s.obstacle == "" {
						s.obstruct(rapid.SampledFrom(obstacles).Draw(t, "obstacle"))
					}
				},
				"the obstacle goes":     func(*rapid.T) { s.obstacle = "" },
				"the operator restarts": func(*rapid.T) { s.watchingSince = s.now },
				"": func(t *rapid.T) {
					for range rapid.IntRange(0, 30).Draw(t, "ticks") {
						deliveries, inOutage := s.deliveries(), s.obstacle == v1alpha1.CauseSharedOutage
						s.runFor(tick)
						causes[s.outcome.Cause] = true
						g.Expect(inOutage && s.deliveries() > deliveries).To(BeFalseBecause("no delivery starts during a shared outage"))
						for key := range s.blocks() {
							g.Expect(s.builds[key.Digest]).To(Equal("bad"), s.outcome.Message)
						}
					}
				},
			})
			g.Expect(s.deliveries()).To(BeNumerically("<=", (1+maxRetries)*s.pushes))
			s.obstacle = ""
			expectNextPushToArrive(s, []string{"web"})
		})
		Expect(slices.Collect(maps.Keys(causes))).To(And(ContainElements(obstacles), ContainElements(v1alpha1.CauseCannotPull, v1alpha1.CauseCrashing)))
	})
})
