package image

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// apply is a server-side apply of the manifest of a Deployment from deploy.
func (f *fixture) apply(name, image string, flags ...string) {
	GinkgoHelper()
	template := templateOf(name, image)
	manifest, err := json.Marshal(&appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name},
		Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	})
	Expect(err).NotTo(HaveOccurred())
	output, err := f.Kubectl(string(manifest), append([]string{"apply", "--server-side", "--validate=false", "--filename=-"}, flags...)...)
	Expect(err).NotTo(HaveOccurred(), output)
}

func neighbourSpecs(f *fixture) {
	It("leaves the image field to a server-side apply under writeTo: Template, and keeps the build", func() {
		app, _ := f.deploy("app", f.push("app", "A"))
		f.apply("app", f.image("app"), "--field-manager=helm")
		second := f.push("app", "B")
		watch := f.watch("follow", func(spec *v1alpha1.ImageWatchSpec) { spec.WriteTo = v1alpha1.WriteToTemplate })
		f.start()
		f.delivered(app, second, "2")
		Expect(app.Spec.Template.Spec.Containers[0].Image).To(Equal(second))
		f.await(watch, "app", v1alpha1.StateUpdating)

		f.apply("app", f.image("app"), "--field-manager=helm")
		f.Check(watch)
		f.Reload(app)
		Expect(app.Spec.Template.Spec.Containers[0].Image).To(Equal(f.image("app")))
		Expect(f.admitted(f.createReplicaSet(app, deploymentKind, app.Spec.Template, "3"))).To(Equal(second))
	})

	It("keeps an undo through a sync that removes kubectl's fields, as Flux's does", func(ctx context.Context) {
		app, _ := f.deploy("app", f.push("app", "A"))
		f.apply("app", f.image("app"), "--field-manager=kustomize-controller")
		second := f.push("app", "B")
		watch := f.watch("follow")
		operator := f.start()
		f.delivered(app, second, "2")
		undone := app.Spec.Template.DeepCopy()
		f.rolledOut(app)
		third := f.push("app", "C")
		f.Check(watch)
		f.delivered(app, third, "3")

		app.Spec.Template = *undone
		Expect(f.Client.Update(ctx, app, client.FieldOwner("kubectl-rollout"))).To(Succeed())
		f.await(watch, "app", v1alpha1.StateReverted)
		operator.Stop()
		operator = f.start()
		f.Check(watch)
		Expect(operator.Writes()).NotTo(ContainElement(HaveSuffix("/deployments/app")))

		// Flux hands the fields of kubectl's managers to the applying one, whose apply then removes them.
		f.Change(app, func() {
			i := slices.IndexFunc(app.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return strings.HasPrefix(entry.Manager, "kubectl") })
			app.ManagedFields[i].Manager, app.ManagedFields[i].Operation = "flux", metav1.ManagedFieldsOperationApply
		})
		f.apply("app", f.image("app"), "--field-manager=flux", "--force-conflicts")
		f.Reload(app)
		Expect(app.Spec.Template).To(Equal(*undone))
	})

	It("starts a CronJob's pods on the delivered build after an apply has removed its template's metadata", func(ctx context.Context) {
		template := templateOf("cron", f.image("app"))
		template.Labels, template.Spec.RestartPolicy = nil, corev1.RestartPolicyNever
		cron := &batchv1.CronJob{
			ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "cron"},
			Spec:       batchv1.CronJobSpec{Schedule: "@daily", JobTemplate: batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{Template: template}}},
		}
		f.Create(cron)
		build, watch := f.push("app", "A"), f.watch("follow")
		f.start()
		f.await(watch, "cron", v1alpha1.StateCurrent)

		f.Change(cron, func() { cron.Spec.JobTemplate.Spec.Template.ObjectMeta = metav1.ObjectMeta{} })
		job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "next"}, Spec: cron.Spec.JobTemplate.Spec}
		job.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(cron, batchv1.SchemeGroupVersion.WithKind("CronJob"))}
		f.Create(job)
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "next"}, Spec: template.Spec}
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
		Expect(f.Client.Create(ctx, pod, client.DryRunAll)).To(Succeed())
		Expect(pod.Spec.Containers[0].Image).To(Equal(build))
	})

	It("pins a copy that an earlier webhook has put in the image's place, and nothing else", func(ctx context.Context) {
		app, old := f.deploy("app", f.push("app", "A"))
		first, second := f.push("app", "A"), f.push("app", "B")
		f.watch("follow")
		f.start()
		set := f.delivered(app, second, "2")
		admitted := func(set *appsv1.ReplicaSet, image string) string {
			pod := podOf(set)
			pod.Spec.Containers[0].Image = image
			Expect(f.Client.Create(ctx, pod, client.DryRunAll)).To(Succeed())
			return pod.Spec.Containers[0].Image
		}
		pin := "@" + digestOf(second)
		for rewritten, want := range map[string]string{
			"mirror.example/cache/app:dev":               "mirror.example/cache/app:dev" + pin,
			"mirror.example/renamed:dev":                 "mirror.example/renamed:dev" + pin,
			"mirror.example/all:app-dev":                 "mirror.example/all:app-dev" + pin,
			"mirror.example/app@" + digestFor("another"): "mirror.example/app:dev" + pin,
			f.image("app") + "@" + digestFor("another"):  second,
			"mirror.example/proxy:1.2":                   "mirror.example/proxy:1.2",
			"mirror.example/proxy@" + digestFor("proxy"): "mirror.example/proxy@" + digestFor("proxy"),
		} {
			Expect(admitted(set, rewritten)).To(Equal(want))
			Expect(admitted(set, want)).To(Equal(want))
		}
		Expect(admitted(old, "mirror.example/renamed:dev")).To(Equal("mirror.example/renamed:dev@" + digestOf(first)))

		By("taking the author's change of repository for no mirror")
		moved := app.Spec.Template.DeepCopy()
		moved.Spec.Containers[0].Image = "other.example/app:dev"
		Expect(f.admitted(f.createReplicaSet(app, deploymentKind, *moved, "3"))).To(Equal("other.example/app:dev"))
	})

	It("says why it leaves alone a replaced image, Istio's placeholder and a DeploymentConfig", func() {
		first := f.push("app", "A")
		_, set := f.deploy("replaced", first)
		Expect(f.Client.DeleteAllOf(context.Background(), &corev1.Pod{}, client.InNamespace(f.namespace), client.GracePeriodSeconds(0))).To(Succeed())
		set.Spec.Template.Spec.Containers[0].Image = "other.example/proxy:1.2"
		f.run(set, "other.example/proxy@"+digestFor("proxy"))
		f.deploy("gateway", "auto@"+digestFor("proxy"))
		f.deploy("meshed", first, "auto@"+digestFor("proxy"))
		f.Create(&corev1.Pod{Spec: templateOf("legacy", f.image("app")).Spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: f.namespace, Name: "legacy-1-abcde", Annotations: map[string]string{kube.DeploymentConfigAnnotation: "legacy"},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ReplicationController", Name: "legacy-1", UID: "legacy", Controller: new(true)}},
		}})
		watch := f.watch("follow")
		f.start()
		Expect(f.await(watch, "replaced", v1alpha1.StateUnsupported)).To(ContainSubstring(`the image "other.example/proxy:1.2" in place of`))
		Expect(f.await(watch, "gateway", v1alpha1.StateUnsupported)).To(ContainSubstring("Istio"))
		Expect(f.await(watch, "legacy-1", v1alpha1.StateUnsupported)).To(ContainSubstring(`DeploymentConfig "legacy"`))
		f.await(watch, "meshed", v1alpha1.StateCurrent)
	})
}
