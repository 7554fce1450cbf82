package neighbours_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

const manualCanary = "{canary: {steps: [{setWeight: 50}, {pause: {}}]}}"

var _ = Describe("ImageWatch with Argo Rollouts", Label("argo"), func() {
	var a *app
	// healthy is what healthURL says, to an analysis or to a pod.
	var healthy atomic.Bool
	var healthURL string

	BeforeEach(func() {
		a = newApp()
		healthy.Store(true)
		healthURL = "http://" + Listen(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"healthy": %t}`, healthy.Load())
		}))
	})

	createRollout := func(strategy, source string) {
		GinkgoHelper()
		Apply(a.namespace, `
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: app}
spec: {replicas: 2, minReadySeconds: 3, selector: {matchLabels: {app: app}}, strategy: `+strategy+`, `+source+`}`)
		Eventually(a.field("rollout/app", ".status.phase")).Should(Equal("Healthy"))
	}
	createAnalysedCanary := func() {
		GinkgoHelper()
		Apply(a.namespace, `
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: health}
spec:
  metrics:
  - {name: health, interval: 5s, count: 11, successCondition: result == true, provider: {web: {url: "`+healthURL+`", jsonPath: "{$.healthy}"}}}`)
		createRollout("{canary: {steps: [{setWeight: 50}, {analysis: {templates: [{templateName: health}]}}]}}", "template: "+a.template())
	}
	// patchStatus does what kubectl argo rollouts promote and abort do.
	patchStatus := func(status string) {
		GinkgoHelper()
		a.kubectl("patch", "rollout/app", "--subresource=status", "--type=merge", `--patch={"status": `+status+`}`)
	}
	promote := func() {
		GinkgoHelper()
		a.watch.WaitForState("app", v1alpha1.StatePaused)
		patchStatus(`{"pauseConditions": null}`)
	}
	builds := func() (all []string) {
		for _, pod := range Pods(a.namespace, "app") {
			all = append(all, BuildOf(pod))
		}
		return all
	}
	// expectRolledBack also shows that Argo is at rest, and that a new pod does not get the build that the tag names.
	expectRolledBack := func(build string) {
		GinkgoHelper()
		a.watch.WaitForState("app", v1alpha1.StateRolledBack)
		Eventually(a.field("rollout/app", ".status.phase")).Should(Equal("Healthy"))
		a.kubectl("scale", "rollout/app", "--replicas=3")
		Eventually(builds).Should(HaveExactElements(build, build, build))
		a.expect(build, v1alpha1.StateRolledBack)
	}

	It("delivers a canary through an analysis that takes longer than rollback.timeout", func() {
		createAnalysedCanary()
		a.follow("rollback: {timeout: 40s}")
		a.push("B")
		Eventually(a.watch.Target).WithArguments("app").Should(HaveField("Message", ContainSubstring("waiting for a step of Argo Rollouts")))
		Eventually(builds).Should(ConsistOf("A", "B"))
		a.expect("B", v1alpha1.StateCurrent)
		Expect(a.field("analysisruns", ".items[*].status.phase")()).To(Equal("Successful"))
		Expect(a.field("rollout/app", ".spec.template.spec.containers[0].image")()).To(Equal(a.image))
		Expect(EventsOf(a.namespace, "app")).NotTo(ContainElement(HavePrefix(v1alpha1.ReasonRolloutFailed)))
	})

	It("takes a canary back when its analysis fails", func() {
		createAnalysedCanary()
		a.follow("")
		healthy.Store(false)
		a.push("B")
		expectRolledBack("A")
		Expect(a.field("analysisruns", ".items[*].status.phase")()).To(Equal("Failed"))
	})

	It("takes a canary back when a person aborts it, and delivers the next push", func() {
		createRollout(manualCanary, "template: "+a.template())
		a.follow("")
		a.push("B")
		a.watch.WaitForState("app", v1alpha1.StatePaused)
		patchStatus(`{"abort": true}`)
		expectRolledBack("A")
		a.push("C")
		promote()
		a.expect("C", v1alpha1.StateCurrent)
	})

	It("skips the steps on the way back from a build that fails after its promotion", func() {
		createRollout(manualCanary, "template: "+a.template())
		a.follow("")
		Registry.Push(a.image, App{Build: "B", Script: "trap exit TERM; while wget -qO- " + healthURL + " | grep -q true; do sleep 1; done; exit 1"})
		promote()
		a.expect("B", v1alpha1.StateCurrent)
		healthy.Store(false)
		expectRolledBack("A")
	})

	It("gives an Experiment's baseline the running build, and its canary the new one", func() {
		createRollout("{canary: {steps: [{experiment: {templates: [{name: baseline, specRef: stable}, {name: new, specRef: canary}]}}]}}", "template: "+a.template())
		a.follow("")
		a.push("B")
		Eventually(func() map[string]string {
			found := map[string]string{}
			for _, pod := range Pods(a.namespace, "app") {
				if parts := strings.Split(pod.GenerateName, "-"); len(parts) > 3 {
					found[parts[len(parts)-2]] = BuildOf(pod)
				}
			}
			return found
		}).Should(Equal(map[string]string{"baseline": "A", "new": "B"}))
	})

	It("waits for the promotion of a blue-green Rollout, and keeps a bad build from its active Service", func() {
		Apply(a.namespace, `
apiVersion: v1
kind: Service
metadata: {name: active}
spec: {selector: {app: app}, ports: [{port: 80}]}`)
		createRollout("{blueGreen: {activeService: active, autoPromotionEnabled: false, scaleDownDelaySeconds: 1}}", "template: "+a.template())
		a.follow("")
		active := a.field("service/active", ".spec.selector.rollouts-pod-template-hash")
		first := active()
		a.push("B")
		a.watch.WaitForState("app", v1alpha1.StatePaused)
		Expect(builds()).To(ConsistOf("A", "A", "B", "B"))
		Expect(active()).To(Equal(first))
		promote()
		a.expect("B", v1alpha1.StateCurrent)
		second := active()
		Expect(second).NotTo(Equal(first))

		Registry.Push(a.image, badApp)
		Eventually(func() v1alpha1.State {
			Expect(active()).To(Equal(second))
			return a.watch.State("app")
		}).Should(Equal(v1alpha1.StateRolledBack))
		expectRolledBack("B")
	})

	It("delivers and rolls back through the Deployment that a workloadRef names", func() {
		Apply(a.namespace, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: source}
spec: {replicas: 0, selector: {matchLabels: {app: app}}, template: `+a.template()+`}`)
		createRollout("{canary: {steps: [{setWeight: 50}, {pause: {duration: 2s}}]}}", "workloadRef: {apiVersion: apps/v1, kind: Deployment, name: source}")
		a.follow("")
		digest := a.push("B")
		a.expect("B", v1alpha1.StateCurrent)
		Expect(a.field("deployment/source", ".spec.template.metadata.annotations")()).To(ContainSubstring(digest))
		Registry.Push(a.image, badApp)
		expectRolledBack("B")
	})
})
