package e2e_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("ImageWatch rollback", Label("image"), func() {
	var namespace, ref string
	BeforeEach(func() {
		namespace = NewNamespace()
		ref = imagePushed(namespace, "app:dev")
	})

	It("takes a crashing image back while the old pods serve, and delivers the next good one", func() {
		app := Create(imagePullAlways(imageProbed(Deployment(namespace, "app", ref, 2))))
		WaitForRollout(namespace, "app")
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		serving := imagePodUIDs(namespace, "app")

		bad := Registry.Push(ref, imageBadApp)
		Expect(watch.WaitForState("app", v1alpha1.StateRolledBack)).To(imageMentions(v1alpha1.StateRolledBack, bad))
		Expect(imagePodUIDs(namespace, "app")).To(Equal(serving))
		for _, pod := range Pods(namespace, "app") {
			Expect(pod.Status.ContainerStatuses).To(HaveEach(And(HaveField("Ready", true), HaveField("RestartCount", BeZero()))))
		}
		Expect(watch.Condition(v1alpha1.ConditionDegraded).Status).To(Equal(metav1.ConditionTrue))
		Expect(watch.Condition(v1alpha1.ConditionReady).Status).To(Equal(metav1.ConditionTrue))
		imageExpectNoRollout(watch, app)

		By("adding a pod while the tag still names the bad image")
		imageScale(app, 3)
		WaitForBuild(namespace, "app", "A")
		imageScale(app, 1)

		Registry.Push(ref, App{Build: "C"})
		WaitForBuild(namespace, "app", "C")
	})

	It("replaces the pod on which a StatefulSet is stuck, and no other", func() {
		db := Create(imageStatefulSet(imageProbed(Deployment(namespace, "db", ref, 2))))
		WaitForRollout(namespace, "statefulset/db")
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "db", "A")
		first := imagePodUIDs(namespace, "db")[0]

		Registry.Push(ref, imageBadApp)
		watch.WaitForState("db", v1alpha1.StateRolledBack)
		WaitForBuild(namespace, "db", "A")
		Expect(imagePodUIDs(namespace, "db")).To(HaveExactElements(first, Not(BeEmpty())))
		Eventually(EventsOf).WithArguments(namespace, "db").Should(ContainElement(And(HavePrefix("PodReplaced: "), ContainSubstring("db-1"))))
		imageExpectNoRollout(watch, db)

		Registry.Push(ref, App{Build: "C"})
		WaitForBuild(namespace, "db", "C")
	})

	It("lets a bad push reach no more than maxConcurrent of ten workloads", func() {
		// They have no probe, so a bad pod may be ready for a moment.
		var all []client.Object
		for i := range 10 {
			all = append(all, Create(Deployment(namespace, fmt.Sprintf("app-%d", i), ref, 1)))
		}
		for _, app := range all {
			WaitForBuild(namespace, app.GetName(), "A")
		}
		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) { spec.MaxConcurrent = 2 })
		Eventually(watch.Status).Should(HaveField("Counts", HaveKeyWithValue(v1alpha1.StateCurrent, int32(10))))

		Registry.Push(ref, imageBadApp)
		Eventually(watch.Status).Should(HaveField("Targets", And(
			ContainElement(HaveField("State", v1alpha1.StateRolledBack)),
			HaveEach(Or(HaveField("State", v1alpha1.StateRolledBack), HaveField("Message", ContainSubstring("is blocked")))),
		)))
		imageExpectNoRollout(watch, all...)
		reached := 0
		for _, app := range all {
			if app.GetGeneration() > 1 {
				reached++
			}
			WaitForBuild(namespace, app.GetName(), "A")
		}
		Expect(reached).To(BeElementOf(1, 2))
	})

	It("takes back an image that crashes only after it has been ready", func() {
		app := Deployment(namespace, "app", ref, 1)
		spec := &app.Spec.Template.Spec
		spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "pod", MountPath: "/pod"}}
		spec.Volumes = []corev1.Volume{{Name: "pod", VolumeSource: corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{
			Items: []corev1.DownwardAPIVolumeFile{{Path: "break", FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['break']"}}},
		}}}}
		Create(app)
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		// It runs until its pod is told to break.
		Registry.Push(ref, App{Build: "B", Script: "until [ -s /pod/break ]; do sleep 1; done; exit 1"})
		imageWaitForCurrent(watch, "app", "B")

		Kubectl("annotate", "pods", "--namespace", namespace, "--all", "break=now")
		watch.WaitForState("app", v1alpha1.StateRolledBack)
		WaitForBuild(namespace, "app", "A")
	})

	It("lets kubectl rollout undo return to the earlier image under Always, until the tag moves", func() {
		app := Create(imagePullAlways(Deployment(namespace, "app", ref, 1)))
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		Registry.Push(ref, App{Build: "B"})
		imageWaitForCurrent(watch, "app", "B")

		Kubectl("rollout", "undo", "--namespace", namespace, "deployment/app")
		WaitForBuild(namespace, "app", "A")
		watch.WaitForState("app", v1alpha1.StateReverted)
		imageExpectNoRollout(watch, app)
		Expect(app.Spec.Template.Annotations).To(BeEmpty())
		Expect(watch.State("app")).To(Equal(v1alpha1.StateReverted))

		Registry.Push(ref, App{Build: "C"})
		WaitForBuild(namespace, "app", "C")
	})
})

var _ = acrossRestarts.Add("ImageWatch writes nothing, tries no bad image again, and replaces a pod that started while the operator was down",
	Label("image"), func(operator *Restarts) {
		namespace := NewNamespace()
		deploy := func(name string) (*appsv1.Deployment, string) {
			ref := imagePushed(namespace, name+":dev")
			return Create(imagePullAlways(imageProbed(Deployment(namespace, name, ref, 1)))), ref
		}
		current, _ := deploy("current")
		delivered, deliveredRef := deploy("delivered")
		failed, failedRef := deploy("failed")
		watch := imageWatch(namespace)
		for _, name := range []string{"current", "delivered", "failed"} {
			WaitForRollout(namespace, name)
		}
		imageWaitForCurrent(watch, "failed", "A")
		Registry.Push(deliveredRef, App{Build: "B"})
		Registry.Push(failedRef, imageBadApp)
		watch.WaitForState("failed", v1alpha1.StateRolledBack)
		imageWaitForCurrent(watch, "delivered", "B")
		versions := func() string {
			return Kubectl("get", "deployments,workloadrecords", "--namespace", namespace, "--output=jsonpath={.items[*].metadata.generation}")
		}
		watch.Check()
		before := versions()

		By("handing over to a new leader")
		leader := Operator.Leader()
		operator.Restart()
		Expect(Operator.Leader()).NotTo(Equal(leader))
		imageExpectNoRollout(watch, current, delivered, failed)
		Expect(versions()).To(Equal(before))

		By("adding a pod with no operator there to keep it off the bad image")
		operator.WhileStopped(func() {
			imageScale(failed, 2)
			Eventually(func() []string {
				pods := Pods(namespace, "failed")
				return []string{BuildOf(pods[0]), BuildOf(pods[1])}
			}).Should(ConsistOf("A", "bad"))
		})
		Eventually(EventsOf).WithArguments(namespace, "failed").Should(ContainElement(ContainSubstring("missed admission")))
		WaitForRollout(namespace, "failed")
		WaitForBuild(namespace, "failed", "A")
		watch.WaitForState("failed", v1alpha1.StateRolledBack)
		Expect(imageRevisions(namespace, "failed")).To(Equal(2))
		Expect([]int64{Reload(current).Generation, Reload(delivered).Generation}).To(Equal([]int64{1, 2}))
	})
