package e2e_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("ImageWatch", Label("image", "releases"), func() {
	var namespace string
	BeforeEach(func() { namespace = NewNamespace() })

	It("follows a pattern upwards only, after why has suggested it, and then lists each repository once an interval", func() {
		registry := startReferrersRegistry()
		app, nightly := registry.host+"/app:", registry.host+"/nightly:"
		Registry.Push(app+"main-f1b2c3d-999", App{Build: "A"})
		Registry.Push(app+"main-0a0b0c0-1700000000", App{Build: "B"})
		Registry.Push(nightly+"2026.9.30", App{Build: "september"})
		Create(Deployment(namespace, "app", app+"main-f1b2c3d-999", 1))
		Create(Deployment(namespace, "nightly", nightly+"2026.9.30", 1))
		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) { spec.Images[0].Tags = v1alpha1.Patterns{"main-*"} })
		imageWaitForCurrent(watch, "app", "A")
		Expect(registry.takeRequests()).NotTo(ContainElement(HaveSuffix("/tags/list")))
		const pattern = `main-[0-9a-f]+-(\d+)`
		hint := ContainSubstring("newer tag main-0a0b0c0-1700000000, but a tags rule follows only the digest of main-f1b2c3d-999. To move to newer tags, write pattern: '%s'", pattern)
		Expect(Plugin(namespace, "", "why", "deploy/app", "--insecure-registries", InsecureRegistries)).To(hint)
		policy := Kubectl("get", "imagewatch/follow", "--namespace", namespace, "--output=yaml")
		Expect(Plugin(namespace, policy, "preview", "--filename=-", "--insecure-registries", InsecureRegistries)).To(hint)

		changeWatch(watch, func(spec *v1alpha1.ImageWatchSpec) { spec.Images = []v1alpha1.ImageRule{{Pattern: `main-(\d+`}} })
		Expect(watch.WaitForCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue).Message).To(MatchRegexp(`^spec.images\[0\].pattern: .*missing closing \)`))

		Registry.Push(nightly+"2026.10.1", App{Build: "october"})
		changeWatch(watch, func(spec *v1alpha1.ImageWatchSpec) {
			spec.Images = []v1alpha1.ImageRule{{Pattern: pattern}, {Pattern: `(\d{4})\.(\d+)\.(\d+)`}}
		})
		WaitForBuild(namespace, "app", "B")
		Registry.Push(app+"main-1234abc-100000000000000000000000", App{Build: "C"})
		imageWaitForCurrent(watch, "app", "C")
		imageWaitForCurrent(watch, "nightly", "october")

		Registry.Push(app+"main-fffffff-99999999999999999999999", App{Build: "older"})
		watch.Check()
		registry.takeRequests()
		Consistently(imageRevisions, "10s").WithArguments(namespace, "app").Should(Equal(3))
		counts := map[string]int{}
		for _, request := range registry.takeRequests() {
			counts[request]++
		}
		Expect(counts).To(HaveEach(BeNumerically("<=", 3)), "requests in two intervals")
		Expect(counts).To(And(HaveLen(4), HaveKey("GET /v2/app/tags/list"), HaveKey("GET /v2/nightly/tags/list"),
			HaveKey("HEAD /v2/app/manifests/main-1234abc-100000000000000000000000"), HaveKey("HEAD /v2/nightly/manifests/2026.10.1")))
	})

	It("delivers the digest that was approved, although the tag has moved on", func() {
		ref := imagePushed(namespace, "app:dev")
		Create(imagePullAlways(Deployment(namespace, "app", ref, 1)))
		watch := imageWatch(namespace, imageClosedWindow, func(spec *v1alpha1.ImageWatchSpec) { spec.Approval = v1alpha1.ApprovalRequired })
		imageWaitForCurrent(watch, "app", "A")

		approved := Registry.Push(ref, App{Build: "B"})
		awaitMessage(watch, v1alpha1.StateAwaitingApproval, "kubectl shipkeeper approve imagewatch/follow "+short(approved))
		Plugin(namespace, "", "approve", "imagewatch/follow", short(approved))
		awaitMessage(watch, v1alpha1.StateWaiting, short(approved), "for the window")
		later := Registry.Push(ref, App{Build: "C"})
		watch.Check()
		changeWatch(watch, func(spec *v1alpha1.ImageWatchSpec) { spec.Windows = nil })
		awaitMessage(watch, v1alpha1.StateAwaitingApproval, short(later))
		WaitForBuild(namespace, "app", "B")
		Expect(imageRevisions(namespace, "app")).To(Equal(2))

		Plugin(namespace, "", "approve", "deploy/app", later)
		WaitForBuild(namespace, "app", "C")
	})

	It("delivers builds that are old enough from two tags that never rest", func() {
		const minAge = 20 * time.Second
		app, sidecar := imagePushed(namespace, "app:dev"), imagePushed(namespace, "sidecar:dev")
		deployment := Deployment(namespace, "app", app, 1)
		second := *deployment.Spec.Template.Spec.Containers[0].DeepCopy()
		second.Name, second.Image = "sidecar", sidecar
		deployment.Spec.Template.Spec.Containers = append(deployment.Spec.Template.Spec.Containers, second)
		Create(deployment)
		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) { spec.MinAge = v1alpha1.Duration(minAge.String()) })
		imageWaitForCurrent(watch, "app", "A")

		pushedAt := map[string]time.Time{"A": {}, "": {}}
		Eventually(func() (builds []string) {
			build := fmt.Sprint("build-", len(pushedAt))
			pushedAt[build] = time.Now()
			Registry.Push(app, App{Build: build})
			Registry.Push(sidecar, App{Build: build})
			for _, pod := range Pods(namespace, "app") {
				builds = []string{BuildOf(pod), BuildOfContainer(pod, "sidecar")}
				for _, running := range builds {
					Expect(time.Since(pushedAt[running])).To(BeNumerically(">=", minAge), running)
				}
				if builds[0] != "A" {
					break
				}
			}
			return builds
		}).WithPolling(6 * time.Second).Should(HaveExactElements(HavePrefix("build-"), HavePrefix("build-")))
	})
})
