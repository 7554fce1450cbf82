package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("ImageWatch delivery", Label("image"), func() {
	var namespace string
	BeforeEach(func() { namespace = NewNamespace() })

	It("updates a workload that was stale before the policy, in one rollout that a re-apply leaves alone", func() {
		ref := imagePushed(namespace, "stale:dev")
		stale := Deployment(namespace, "stale", ref, 2)
		stale.TypeMeta = metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}
		encoded, err := json.Marshal(stale)
		Expect(err).NotTo(HaveOccurred())
		manifest := filepath.Join(GinkgoT().TempDir(), "stale.json")
		Expect(os.WriteFile(manifest, encoded, 0o600)).To(Succeed())
		Kubectl("apply", "--server-side", "--filename", manifest)
		current := Create(Deployment(namespace, "current", imagePushed(namespace, "current:dev"), 1))
		WaitForBuild(namespace, "stale", "A")
		WaitForRollout(namespace, "stale")
		WaitForBuild(namespace, "current", "A")
		digest := Registry.Push(ref, App{Build: "B"})

		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "stale", "B")
		Expect(imageRevisions(namespace, "stale")).To(Equal(2))
		Expect(Reload(stale).Spec.Template.Spec.Containers[0].Image).To(Equal(ref))
		Expect(stale.Spec.Template.Annotations).To(And(
			HaveKeyWithValue(v1alpha1.ImagesAnnotation, MatchJSON(`{"`+ref+`": "`+ref+"@"+digest+`"}`)), HaveKey(v1alpha1.DefaultRestartAnnotation)))
		for _, name := range []string{"stale", watch.Name} {
			Eventually(EventsOf).WithArguments(namespace, name).Should(ContainElements(HavePrefix("Delivering: "), HavePrefix("Delivered: ")))
		}
		Expect(watch.State("current")).To(Equal(v1alpha1.StateCurrent))
		Expect(Reload(current).Generation).To(BeEquivalentTo(1))
		watch.WaitForCondition(v1alpha1.ConditionUpToDate, metav1.ConditionTrue)

		By("comparing and applying the original manifest")
		Expect(Kubectl("diff", "--server-side", "--filename", manifest)).To(BeEmpty())
		Expect(Kubectl("diff", "--filename", manifest)).To(BeEmpty())
		Kubectl("apply", "--server-side", "--filename", manifest)
		imageExpectNoRollout(watch, stale, current)
		Expect(stale.Generation).To(BeEquivalentTo(2))
	})

	It("restarts nothing for a push to another platform, and once for a push to its own", func() {
		ref := Registry.Ref(namespace, "app:dev")
		push := func(ours, theirs string) {
			Registry.PushIndex(ref, App{Build: ours, Arch: runtime.GOARCH}, App{Build: theirs, Arch: "s390x"})
		}
		push("A", "1")
		app := Create(Deployment(namespace, "app", ref, 1))
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "app", "A")

		push("A", "2")
		imageExpectNoRollout(watch, app)
		Expect(app.Generation).To(BeEquivalentTo(1))
		Expect(watch.State("app")).To(Equal(v1alpha1.StateCurrent))

		push("B", "2")
		imageWaitForCurrent(watch, "app", "B")

		By("pushing for the other platform again, now that the pods are pinned")
		push("B", "3")
		imageExpectNoRollout(watch, app)
		Expect(app.Generation).To(BeEquivalentTo(2))
		Expect(watch.State("app")).To(Equal(v1alpha1.StateCurrent))
	})

	It("gives one rollout to a container, an init container and a sidecar whose images move together", func() {
		setUp, sidecar := Registry.Ref(namespace, "set-up:dev"), imagePushed(namespace, "sidecar:dev")
		Registry.Push(setUp, App{Build: "A", Script: "true"})
		app := Deployment(namespace, "app", imagePushed(namespace, "app:dev"), 1)
		spec := &app.Spec.Template.Spec
		spec.InitContainers = []corev1.Container{spec.Containers[0], spec.Containers[0]}
		spec.InitContainers[0].Name, spec.InitContainers[0].Image = "set-up", setUp
		spec.InitContainers[1].Name, spec.InitContainers[1].Image = "sidecar", sidecar
		spec.InitContainers[1].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		Create(app)
		// The longer interval gives the three pushes ten seconds.
		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) { spec.Interval = "10s" })
		imageWaitForCurrent(watch, "app", "A")

		Registry.Push(setUp, App{Build: "B", Script: "true"})
		Registry.Push(sidecar, App{Build: "B"})
		Registry.Push(Registry.Ref(namespace, "app:dev"), App{Build: "B"})
		WaitForBuild(namespace, "app", "B")
		pod := Pods(namespace, "app")[0]
		Expect([]string{BuildOfContainer(pod, "set-up"), BuildOfContainer(pod, "sidecar")}).To(HaveEach("B"))
		imageExpectNoRollout(watch, app)
		Expect(imageRevisions(namespace, "app")).To(Equal(2))
	})

	It("follows two tags of one repository apart, and one of them from A to B and back", func() {
		moving := imagePushed(namespace, "app:dev")
		dev := Create(Deployment(namespace, "dev", moving, 1))
		stable := Create(Deployment(namespace, "stable", imagePushed(namespace, "app:stable"), 1))
		watch := imageWatch(namespace)
		imageWaitForCurrent(watch, "dev", "A")
		imageWaitForCurrent(watch, "stable", "A")

		Registry.Push(moving, App{Build: "B"})
		WaitForBuild(namespace, "dev", "B")
		Registry.Push(moving, App{Build: "A"})
		imageWaitForCurrent(watch, "dev", "A")

		imageExpectNoRollout(watch, dev, stable)
		Expect(dev.Generation).To(BeEquivalentTo(3))
		Expect(stable.Generation).To(BeEquivalentTo(1))
	})

	It("writes the highest version of the same flavour into a DaemonSet and a CronJob, under writeTo: Template", func() {
		ref := imagePushed(namespace, "app:v7.4.1-alpine")
		like := Deployment(namespace, "daemon", ref, 1)
		like.Spec.Template.Spec.NodeSelector = map[string]string{corev1.LabelHostname: Nodes[0]}
		daemon := Create(&appsv1.DaemonSet{ObjectMeta: like.ObjectMeta, Spec: appsv1.DaemonSetSpec{Selector: like.Spec.Selector, Template: like.Spec.Template}})
		template := PodTemplate("cron", ref)
		template.Spec.RestartPolicy = corev1.RestartPolicyNever
		Create(&batchv1.CronJob{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "cron"},
			Spec:       batchv1.CronJobSpec{Schedule: "0 0 29 2 *", JobTemplate: batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{Template: template}}},
		})
		WaitForBuild(namespace, "daemon", "A")
		for _, tag := range []string{"v7.4.3", "7.4.3-alpine", "v7.4.3-rc1-alpine", "v7.5.0-alpine"} {
			Registry.Push(Registry.Ref(namespace, "app:"+tag), App{Build: tag})
		}
		next := Registry.Ref(namespace, "app:v7.4.2-alpine")
		digest := Registry.Push(next, App{Build: "B"})

		watch := imageWatch(namespace, func(spec *v1alpha1.ImageWatchSpec) {
			spec.Images, spec.WriteTo = []v1alpha1.ImageRule{{Semver: "~7.4"}}, v1alpha1.WriteToTemplate
		})
		watch.WaitForState("cron", v1alpha1.StateCurrent)
		Kubectl("create", "job", "next", "--namespace", namespace, "--from=cronjob/cron")
		WaitForBuild(namespace, "cron", "B")
		imageWaitForCurrent(watch, "daemon", "B")
		Expect(Reload(daemon).Spec.Template.Spec.Containers[0].Image).To(Equal(next + "@" + digest))
		Expect(daemon.Spec.Template.Annotations).NotTo(HaveKey(v1alpha1.ImagesAnnotation))
		Expect(daemon.Generation).To(BeEquivalentTo(2))
	})
})
