package image

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const histories = 40

// disturb does one random thing to a scene, and says what.
func disturb(s *scene, random *rand.Rand, tags []string) string {
	builds := []string{"A", "B", "C", "bad", "hangs", "unpullable"}
	tag, build := tags[random.IntN(len(tags))], builds[random.IntN(len(builds))]
	switch random.IntN(15) {
	case 0:
		s.undo()
		return "undo"
	case 1:
		s.restart()
		return "restart"
	case 2:
		s.scale(random.Int32N(4))
		return fmt.Sprint("scale to ", *s.deployment.Spec.Replicas)
	case 3:
		s.webhookDown = !s.webhookDown
		return fmt.Sprint("webhook down: ", s.webhookDown)
	case 4:
		s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = !spec.Paused })
		return fmt.Sprint("paused: ", s.deployment.Spec.Paused)
	case 5:
		if s.watch.Spec.Windows != nil {
			s.watch.Spec.Windows = nil
			return "open the window"
		}
		s.closeWindow()
		return "close the window"
	case 6:
		s.pruned[build] = !slices.ContainsFunc(tags, func(tag string) bool { return s.tags[tag] == build })
		return "prune " + build
	case 7:
		s.save(decide(s.situation()))
		return "die between the record and the patch"
	case 8:
		s.brokenBuild = build
		return "break " + build
	case 9:
		s.applyEmptyAnnotations()
		return "apply with empty annotations"
	case 10:
		s.controllerAway = !s.controllerAway
		return fmt.Sprint("controller away: ", s.controllerAway)
	}
	s.push(tag, build)
	return "push " + build + " to " + tag
}

var _ = Describe("the decision, over random histories", func() {
	for seed := range uint64(histories) {
		It(fmt.Sprint("stays bounded, comes to rest, and delivers the next good push: seed ", seed), func() {
			random := rand.New(rand.NewPCG(seed, 0))
			tags := []string{"web", "worker"}[:1+seed%2]
			s := newScene(tags...)
			s.watch.Spec.Rollback.Timeout = "1m"
			s.watch.Spec.WriteTo = []v1alpha1.WriteTo{v1alpha1.WriteToPods, v1alpha1.WriteToTemplate}[seed/2%2]
			const steps = 20
			for range steps {
				GinkgoWriter.Println(clock(s.now), disturb(s, random, tags), "|", s.running(), s.outcome.State, s.outcome.Message)
				patches := len(s.edits)
				s.pass(time.Duration(random.IntN(10)) * tick)
				if s.deployment.Spec.Paused {
					Expect(s.edits).To(HaveLen(patches), "a paused workload is not patched")
				}
			}

			By("coming to rest")
			s.controllerAway = false
			s.change(func(spec *appsv1.DeploymentSpec) { spec.Paused = false })
			s.settle()
			Expect(s.record.Probation).To(BeNil())
			patches, saves, removed, outcome := len(s.edits), s.saves, len(s.removed), s.outcome
			s.pass(2 * time.Minute)
			Expect([]int{len(s.edits), s.saves, len(s.removed)}).To(Equal([]int{patches, saves, removed}), "patches, saves and removals")
			Expect(s.outcome).To(Equal(outcome))
			Expect(s.record.Rollout).To(BeNil())
			if outcome.State == v1alpha1.StateCurrent {
				for _, pod := range s.pods {
					for _, status := range pod.Status.ContainerStatuses {
						Expect(status.ImageID).To(BeElementOf("", repository+"@"+digestFor(s.tags[status.Name])), "Current is true of pod %s", pod.Name)
					}
				}
			}

			By("delivering no digest more than twice for one push")
			deliveries := where(s.events, func(reason string) bool { return reason == v1alpha1.ReasonDelivering })
			Expect(len(deliveries)).To(BeNumerically("<=", 2*s.pushes))

			By("delivering a good push")
			s.webhookDown, s.watch.Spec.Windows = false, nil
			s.scale(2)
			s.pass(time.Minute)
			for _, tag := range tags {
				s.push(tag, "Z")
			}
			s.pass(2 * time.Minute)
			Expect(s.outcome).To(HaveField("State", v1alpha1.StateCurrent))
			Expect(s.running()).To(HaveEach(BeElementOf("Z", "Z+Z")))
		})
	}
})
