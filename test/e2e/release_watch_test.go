package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("ImageWatch takes back", Label("image", "releases"), func() {
	var namespace, ref string
	BeforeEach(func() {
		namespace = NewNamespace()
		ref = Registry.Ref(namespace, "app:dev")
	})

	It("an image that hangs after a minute", SpecPriority(3), func() {
		const serve = "httpd -f -p 8080 -h /tmp & "
		Registry.Push(ref, App{Build: "A", Script: serve + IdleScript})
		app := Deployment(namespace, "app", ref, 1)
		app.Spec.Template.Spec.Containers[0].ReadinessProbe = &corev1.Probe{
			ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(8080)}}, PeriodSeconds: 1, TimeoutSeconds: 10,
		}
		Create(app)
		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) { spec.Rollback = v1alpha1.Rollback{Timeout: "50s", WatchFor: "1h"} })
		imageWaitForCurrent(watch, "app", "A")
		Expect(watch.Condition(v1alpha1.ConditionReadinessProbed).Status).To(Equal(metav1.ConditionTrue))

		Registry.Push(ref, App{Build: "hangs", Script: serve + "sleep 60; kill $!; " + IdleScript})
		imageWaitForCurrent(watch, "app", "hangs")
		Expect(watch.WaitForState("app", v1alpha1.StateRolledBack)).To(And(
			HaveField("Cause", v1alpha1.CauseFailingProbe), HaveField("Message", ContainSubstring("most pods stayed unready"))))
		WaitForBuild(namespace, "app", "A")
	})

	It("a CronJob's image if its first Job fails after one had succeeded", func() {
		Registry.Push(ref, App{Build: "A", Script: "true"})
		template := PodTemplate("app", ref)
		template.Spec.RestartPolicy, template.Spec.Containers[0].ImagePullPolicy = corev1.RestartPolicyNever, corev1.PullAlways
		Create(&batchv1.CronJob{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "app"},
			Spec: batchv1.CronJobSpec{
				Schedule:    "0 0 29 2 *",
				JobTemplate: batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: template}},
			},
		})
		runJob := func(name, condition string) string {
			GinkgoHelper()
			Kubectl("create", "job", name, "--from=cronjob/app", "--namespace", namespace)
			Kubectl("wait", "job/"+name, "--for=condition="+condition, "--namespace", namespace, "--timeout", Patience.String())
			return Kubectl("logs", "job/"+name, "--namespace", namespace)
		}
		Expect(runJob("first", "Complete")).To(Equal("build=A"))
		// A CronJob's delivery waits for its first Job, however short watchFor is.
		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) { spec.Rollback.WatchFor = "1s" })
		watch.WaitForState("app", v1alpha1.StateCurrent)

		awaitMessage(watch, v1alpha1.StateCurrent, "Its next Job runs", short(Registry.Push(ref, imageBadApp)))
		Expect(runJob("second", "Failed")).To(Equal("build=bad"))
		Expect(watch.WaitForState("app", v1alpha1.StateRolledBack)).To(And(
			HaveField("Cause", v1alpha1.CauseCrashing), HaveField("Message", ContainSubstring("its first Job, second, failed"))))
		Expect(runJob("third", "Complete")).To(Equal("build=A"))
	})

	It("the image of a workload with no probe at its first repeated crash, and warns of that beforehand", func() {
		Registry.Push(ref, App{Build: "A"})
		Create(Deployment(namespace, "app", ref, 1))
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")
		awaitMessage(watch, v1alpha1.StateCurrent, "no readiness probe and no minReadySeconds")
		Expect(watch.Condition(v1alpha1.ConditionReadinessProbed).Reason).To(Equal(v1alpha1.ReasonNoReadinessProbe))

		Registry.Push(ref, App{Build: "bad", Script: "sleep 2; " + CrashScript})
		var restarts int32
		Eventually(func() v1alpha1.State {
			for _, pod := range Pods(namespace, "app") {
				restarts = max(restarts, crashloopRestarts(&pod, "app"))
			}
			return watch.State("app")
		}).Should(Equal(v1alpha1.StateRolledBack))
		// The kubelet may have started it once more before the rollback took effect. With a probe, it would have had three restarts.
		Expect(restarts).To(BeNumerically("<=", 2))
		WaitForBuild(namespace, "app", "A")
	})
})
