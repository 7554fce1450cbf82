package image

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocks "k8s.io/utils/clock"
	testingclock "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

var _ = Describe("the controller, against an API server", Ordered, ContinueOnFailure, func() {
	f := &fixture{}
	BeforeAll(func() { f.Server = apiserver.Start(withRollouts) })
	BeforeEach(func() {
		f.namespace, f.registry = f.NewNamespace(), registrytest.New()
		DeferCleanup(f.registry.Close)
	})

	It("admits pods from memory, writes nothing after a restart, and lets go with the policy", func(ctx context.Context) {
		first := f.push("app", "A")
		_, set := f.deploy("app", first)
		watch := f.watch("follow")
		operator := f.start()
		f.await(watch, "app", v1alpha1.StateCurrent)
		f.Check(watch)
		operator.Stop()

		asked := len(f.registry.Requests())
		var requests atomic.Int32
		operator = f.start(func(s *apiserver.Settings) {
			s.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
				return apiserver.RoundTripFunc(func(request *http.Request) (*http.Response, error) {
					requests.Add(1)
					return next.RoundTrip(request)
				})
			})
		})
		Expect(f.Check(watch).Counts).To(HaveKey(v1alpha1.StateCurrent))
		Expect(len(f.registry.Requests())).To(BeNumerically(">", asked))
		Expect(operator.Writes()).To(HaveEach(HaveSuffix("/imagewatches/follow/status")), "only the answer to the check is written")

		// A watch may be renewed at any time, but not once for each pod.
		Eventually(func() int32 {
			before := requests.Load()
			for range 5 {
				Expect(f.admitted(set)).To(Equal(first))
			}
			return requests.Load() - before
		}).Should(BeZero())

		Expect(f.Client.Delete(ctx, watch)).To(Succeed())
		Eventually(f.records).Should(BeEmpty())
		Expect(f.admitted(set)).To(Equal(f.image("app")))
	})

	It("checks at once for someone's new template, and names who takes the pin away", func() {
		app, _ := f.deploy("app", f.push("app", "A"))
		watch := f.watch("follow", func(spec *v1alpha1.ImageWatchSpec) { spec.RestartAnnotation = "example.com/rolled" })
		f.start()
		f.await(watch, "app", v1alpha1.StateCurrent)

		second := f.push("app", "B")
		f.Change(app, func() { app.Spec.Template.Labels["changed"] = "yes" })
		f.rolledOut(app)
		f.await(watch, "app", v1alpha1.StateUpdating)
		f.Reload(app)
		Expect(app.Spec.Template.Annotations).To(And(HaveLen(2), HaveKey("example.com/rolled"), HaveKeyWithValue(v1alpha1.ImagesAnnotation, pinOf(f.image("app"), second))))

		app.Spec.Template.Annotations = map[string]string{"synced": "yes"}
		delete(app.Spec.Template.Labels, pinLabel(f.image("app")))
		Expect(f.Client.Update(context.Background(), app, client.FieldOwner("gitops"))).To(Succeed())
		f.rolledOut(app)
		Expect(f.await(watch, "app", v1alpha1.StateReverted)).To(HavePrefix(`"gitops" took`))
	})

	It("names the build in the change cause, unless the workload's author has written one", func() {
		const changeCause = "kubernetes.io/change-cause"
		first := f.push("app", "A")
		plain, _ := f.deploy("plain", first)
		authored, _ := f.deploy("authored", first)
		f.Change(authored, func() { metav1.SetMetaDataAnnotation(&authored.ObjectMeta, changeCause, "release 7") })
		f.rolledOut(authored)
		second := f.push("app", "B")
		watch := f.watch("follow")
		f.start()
		for app, want := range map[*appsv1.Deployment]string{plain: "Shipkeeper delivered " + second, authored: "release 7"} {
			f.await(watch, app.Name, v1alpha1.StateUpdating)
			f.Reload(app)
			Expect(app.Annotations).To(HaveKeyWithValue(changeCause, want))
		}
	})

	It("starts no pod until its webhook has been reached", func() {
		_, set := f.deploy("app", f.push("app", "A"))
		f.push("app", "B")
		watch := f.watch("follow")
		f.startBeforeAdmission(testingclock.NewFakePassiveClock(time.Now()))
		Eventually(f.Target).WithArguments(watch, "app").Should(HaveField("Message", ContainSubstring("waits for its webhook")))

		f.admitted(set)
		f.Check(watch)
		f.await(watch, "app", v1alpha1.StateUpdating)
	})

	It("keeps to maxConcurrent across a restart", func() {
		first := f.push("app", "A")
		apps := map[string]*appsv1.Deployment{}
		for _, name := range []string{"a", "b"} {
			apps[name], _ = f.deploy(name, first)
		}
		f.push("app", "B")
		watch := f.watch("follow", func(spec *v1alpha1.ImageWatchSpec) { spec.MaxConcurrent = 1 })
		operator := f.start()
		oneEach := HaveField("Counts", Equal(map[v1alpha1.State]int32{v1alpha1.StateUpdating: 1, v1alpha1.StateWaiting: 1}))
		Eventually(f.Status).WithArguments(watch).Should(oneEach)
		operator.Stop()
		f.start()
		Expect(f.Check(watch)).To(oneEach)

		rolling, waiting := "a", "b"
		if f.Target(watch, "a").State == v1alpha1.StateWaiting {
			rolling, waiting = waiting, rolling
		}
		f.Change(apps[rolling], func() { apps[rolling].Labels = map[string]string{v1alpha1.IgnoreKey: "true"} })
		f.await(watch, waiting, v1alpha1.StateUpdating)
	})

	It("reports a damaged pin or record, and does not act on it", func() {
		first := f.push("app", "A")
		badPin, _ := f.deploy("bad-pin", first)
		f.Change(badPin, func() { metav1.SetMetaDataAnnotation(&badPin.Spec.Template.ObjectMeta, v1alpha1.ImagesAnnotation, "{") })
		badRecord, set := f.deploy("bad-record", first)
		watch := f.watch("follow")
		f.start()
		f.await(watch, "bad-record", v1alpha1.StateCurrent)
		saved := &f.records()[0]
		f.Change(saved, func() { saved.Spec.Images.Images[0].Revisions[0].Build = f.push("other", "A") })

		Expect(f.await(watch, "bad-record", v1alpha1.StateFailed)).To(ContainSubstring(saved.Name + " is damaged"))
		Expect(f.await(watch, "bad-pin", v1alpha1.StateFailed)).To(ContainSubstring(v1alpha1.ImagesAnnotation + " is damaged"))
		Expect(f.admitted(set)).To(Equal(f.image("app")))
		f.push("app", "B")
		f.Check(watch)
		f.Reload(badPin)
		f.Reload(badRecord)
		Expect([]int64{badPin.Generation, badRecord.Generation}).To(Equal([]int64{2, 1}))
	})

	It("decides precedence for each container, and says what it cannot follow", func() {
		app, _ := f.deploy("app", f.push("web", "A"), f.push("worker", "A"))
		authored, _ := f.deploy("authored", f.push("web", "A"))
		f.Change(authored, func() { authored.Spec.Template.Spec.Containers[0].Image = f.push("web", "A") })
		f.Create(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "bare"}, Spec: templateOf("bare", f.image("web")).Spec})
		local, _ := f.deploy("local", f.push("web", "A"))
		f.Change(local, func() { local.Spec.Template.Spec.Containers[0].ImagePullPolicy = corev1.PullNever })
		f.push("web", "B")
		worker := f.push("worker", "B")
		ranking := func(priority int32, repository string, change func(*v1alpha1.ImageWatchSpec)) *v1alpha1.ImageWatch {
			return f.watch(fmt.Sprint("priority-", priority), change, func(spec *v1alpha1.ImageWatchSpec) {
				spec.Priority, spec.Images[0].Repository = priority, repository
			})
		}
		preview := ranking(3, "*/worker", func(spec *v1alpha1.ImageWatchSpec) { spec.Mode = v1alpha1.ModePreview })
		suspended := ranking(2, "*/web", func(spec *v1alpha1.ImageWatchSpec) { spec.Suspend = true })
		acting := ranking(1, "*", func(*v1alpha1.ImageWatchSpec) {})
		f.start()

		f.await(acting, "app", v1alpha1.StateUpdating)
		f.Reload(app)
		Expect(app.Spec.Template.Annotations).To(HaveKeyWithValue(v1alpha1.ImagesAnnotation, pinOf(f.image("worker"), worker)))
		Expect(f.await(acting, "authored", v1alpha1.StateSuperseded)).To(ContainSubstring(suspended.Name))
		f.await(suspended, "app", v1alpha1.StateWouldChange)
		f.await(suspended, "authored", v1alpha1.StatePinned)
		f.await(suspended, "bare", v1alpha1.StateUnsupported)
		f.await(suspended, "local", v1alpha1.StateUnsupported)
		Expect(f.Check(preview).Matched).To(BeEquivalentTo(1))
	})

	Describe("beside Argo Rollouts", func() { argoSpecs(f) })
	Describe("beside other tools", func() { neighbourSpecs(f) })
	Describe("once no policy follows an image", func() { unfollowedSpecs(f) })

	It("reports a tag that a semver rule cannot order", func() {
		f.deploy("unordered", f.push("app", "A"))
		f.deploy("mixed", f.push("app", "A"), f.push("followed", "A"))
		f.deploy("unrelated", f.push("other", "A"))
		watch := f.watch("follow", func(spec *v1alpha1.ImageWatchSpec) {
			spec.Images = []v1alpha1.ImageRule{{Repository: "*/app", Semver: "^1"}, {Repository: "*/followed"}}
		})
		f.start()
		reported := HavePrefix(f.image("app") + " is not followed, as its tag is not a version")
		Expect(f.await(watch, "unordered", v1alpha1.StateUnsupported)).To(reported)
		Expect(f.await(watch, "mixed", v1alpha1.StateCurrent)).To(reported)
		Expect(f.Check(watch).Matched).To(BeEquivalentTo(2))
	})

	It("gives the slot of a paused rollout to the next, and judges it again without one", func() {
		first := f.push("app", "A")
		paused, _ := f.deploy("paused", first)
		second := f.push("app", "B")
		watch := f.watch("follow", func(spec *v1alpha1.ImageWatchSpec) { spec.MaxConcurrent, spec.Rollback.Timeout = 1, "2s" })
		f.start()
		f.await(watch, "paused", v1alpha1.StateUpdating)
		f.deploy("next", first)
		Eventually(f.Target).WithArguments(watch, "next").Should(HaveField("Message", ContainSubstring("maxConcurrent is 1")))

		f.Change(paused, func() { paused.Spec.Paused = true })
		f.await(watch, "next", v1alpha1.StateUpdating)

		f.Change(paused, func() { paused.Spec.Paused = false })
		f.crash(f.run(f.createReplicaSet(paused, deploymentKind, paused.Spec.Template, "2"), second))
		f.rolledOut(paused)
		Eventually(f.Events).WithArguments(paused).Should(ContainElement(ContainSubstring("kept crashing")))
	})

	It("says what it would do, and writes nothing, under a read-only scope", func(ctx context.Context) {
		app, _ := f.deploy("app", f.push("app", "A"))
		f.push("app", "B")
		f.watch("follow")
		cluster, err := kubeclient.NewCluster(ctx, f.Config, []string{f.namespace})
		Expect(err).NotTo(HaveOccurred())
		env := engine.NewEnv(cluster, &policy.Scope{ReadOnly: true}, clocks.RealClock{})
		checker := f.checker(env)
		go func() { _ = checker.Start(ctx) }()
		evaluator, err := Setup(env, checker)
		Expect(err).NotTo(HaveOccurred())

		Eventually(evaluator.DryRun).WithArguments(ctx, types.NamespacedName{Namespace: f.namespace, Name: "follow"}).
			Should(And(HaveField("Pending", false), HaveField("Targets", HaveExactElements(HaveField("State", v1alpha1.StateWouldChange)))))
		f.Reload(app)
		Expect(app.Generation).To(BeEquivalentTo(1))
		Expect(f.records()).To(BeEmpty())
	})

	It("stalls on what the schema cannot check", func() {
		watch := f.watch("follow", func(spec *v1alpha1.ImageWatchSpec) {
			spec.Windows = []v1alpha1.Window{{Schedule: "nightly", Duration: "1h"}}
		})
		f.deploy("app", f.push("app", "A"))
		f.start()
		Eventually(f.Condition).WithArguments(watch, v1alpha1.ConditionStalled).
			Should(And(HaveField("Reason", v1alpha1.ReasonInvalidSpec), HaveField("Message", ContainSubstring("five fields"))))
	})

	DescribeTable("refuses at apply, with what to write,", func(spec, message string) {
		output, err := f.Kubectl(`{"apiVersion": "shipkeeper.dev/v1alpha1", "kind": "ImageWatch", "metadata": {"name": "bad"}, "spec": `+spec+`}`,
			"create", "--validate=false", "--namespace", f.namespace, "--filename=-")
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring(message))
	},
		Entry("an interval in days", `{"images": [{}], "interval": "1d"}`, "24h for a day"),
		Entry("a short interval", `{"images": [{}], "interval": "1s"}`, "write 5s or more"),
		Entry("no rule", `{"images": []}`, "list at least one rule"),
		Entry("tags and semver in one rule", `{"images": [{"tags": ["a"], "semver": "1"}]}`, "write two rules"),
		Entry("an empty list of windows", `{"images": [{}], "windows": []}`, "always or never"),
	)
})
