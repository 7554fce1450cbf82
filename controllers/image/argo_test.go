package image

import (
	"context"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// argoRollout stands in for Argo's controller for one Rollout.
type argoRollout struct {
	*fixture
	*unstructured.Unstructured
	// source holds the template, if the Rollout has a workloadRef.
	source *appsv1.Deployment
}

func (f *fixture) argoRollout(spec string) *argoRollout {
	GinkgoHelper()
	r := &argoRollout{fixture: f, Unstructured: &unstructured.Unstructured{}}
	Expect(yaml.Unmarshal([]byte("{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: app, namespace: "+f.namespace+"}, spec: {"+spec+"}}"), r.Unstructured)).To(Succeed())
	f.Create(r.Unstructured)
	return r
}

func (r *argoRollout) report(status string) {
	GinkgoHelper()
	r.ChangeStatus(r.Unstructured, func() {
		observed := `, observedGeneration: "` + strconv.FormatInt(r.GetGeneration(), 10) + `"`
		if r.source != nil {
			r.Reload(r.source)
			observed += `, workloadObservedGeneration: "` + strconv.FormatInt(r.source.Generation, 10) + `"`
		}
		var fields map[string]any
		Expect(yaml.Unmarshal([]byte("{"+status+observed+"}"), &fields)).To(Succeed())
		r.Object["status"] = fields
	})
}

func (r *argoRollout) template() (template corev1.PodTemplateSpec) {
	GinkgoHelper()
	if r.source != nil {
		r.Reload(r.source)
		return r.source.Spec.Template
	}
	r.Reload(r.Unstructured)
	stored, _, _ := unstructured.NestedMap(r.Object, "spec", "template")
	encoded, err := yaml.Marshal(stored)
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.Unmarshal(encoded, &template)).To(Succeed())
	return template
}

func (r *argoRollout) newRevision(number string) *appsv1.ReplicaSet {
	GinkgoHelper()
	return r.createReplicaSet(r.Unstructured, kube.RolloutKind, r.template(), number)
}

func (r *argoRollout) promoted() bool {
	r.Reload(r.Unstructured)
	promoted, _, _ := unstructured.NestedBool(r.Object, "status", "promoteFull")
	return promoted
}

func argoSpecs(f *fixture) {
	const midway = "currentPodHash: r2, stableRS: r1, "
	var first, second string
	var watch *v1alpha1.ImageWatch
	var stable *appsv1.ReplicaSet
	var canary *corev1.Pod
	withTemplate := func(strategy string) *argoRollout {
		return f.argoRollout("template: {metadata: {labels: {app: app}}, spec: {containers: [{name: a, image: '" + f.image("app") + "'}]}}, strategy: {" + strategy + "}")
	}
	// deliver takes a Rollout as far as its first canary pod.
	deliver := func(r *argoRollout, timeout v1alpha1.Duration) {
		GinkgoHelper()
		first, stable = f.push("app", "A"), r.newRevision("1")
		f.run(stable, first)
		r.report("phase: Healthy, currentPodHash: r1, stableRS: r1")
		second = f.push("app", "B")
		watch = f.watch("follow", func(spec *v1alpha1.ImageWatchSpec) { spec.Rollback.Timeout = timeout })
		f.start()
		f.await(watch, "app", v1alpha1.StateUpdating)
		Eventually(r.template).Should(HaveField("Annotations", HaveKey(v1alpha1.ImagesAnnotation)))
		canary = f.run(r.newRevision("2"), second)
		Expect(canary.Spec.Containers[0].Image).To(Equal(second))
		Expect(f.admitted(stable)).To(Equal(first))
	}
	abort := func(ctx context.Context, r *argoRollout) {
		GinkgoHelper()
		r.report(midway + "phase: Degraded, abort: true")
		Eventually(r.template).Should(HaveField("Annotations", BeEmpty()))
		Expect(f.Client.Delete(ctx, canary, client.GracePeriodSeconds(0))).To(Succeed())
		r.report("phase: Healthy, currentPodHash: r1, stableRS: r1")
		Expect(f.await(watch, "app", v1alpha1.StateRolledBack)).To(ContainSubstring("aborted"))
		Expect(r.promoted()).To(BeFalse())
	}

	DescribeTable("stops the clock, and rolls back on an abort,", func(ctx context.Context, strategy, status string, state v1alpha1.State, keepsSlot bool) {
		r := withTemplate(strategy)
		deliver(r, "1s")
		r.report(midway + status)
		stopped := HaveExactElements(HaveField("Spec.Images", And(
			HaveField("JudgingUntil", BeNil()), HaveField("Rollout.Stalled", false), HaveField("Rollout.SlotReleased", !keepsSlot))))
		Eventually(f.records).Should(stopped)
		Consistently(f.records, "2500ms").Should(stopped)
		f.await(watch, "app", state)
		abort(ctx, r)
	},
		Entry("at a pause that a person ends", "canary: {steps: [{pause: {}}]}", "phase: Paused, currentStepIndex: 0", v1alpha1.StatePaused, false),
		Entry("at a timed pause", "canary: {steps: [{pause: {duration: 1h}}]}", "phase: Paused, currentStepIndex: 0", v1alpha1.StatePaused, true),
		Entry("at an analysis", "canary: {steps: [{setWeight: 5}, {analysis: {}}]}", "phase: Progressing, currentStepIndex: 1", v1alpha1.StateUpdating, true),
		Entry("at an experiment", "canary: {steps: [{experiment: {}}]}", "phase: Progressing, currentStepIndex: 0", v1alpha1.StateUpdating, true),
		Entry("at a blue-green analysis", "blueGreen: {}", "phase: Progressing, blueGreen: {postPromotionAnalysisRunStatus: {status: Running}}", v1alpha1.StateUpdating, true),
	)

	It("has Argo skip its steps on the way back from a finished delivery", func() {
		r := withTemplate("canary: {steps: [{pause: {}}]}")
		deliver(r, "10m")
		r.report("phase: Healthy, currentPodHash: r2, stableRS: r2, currentStepIndex: 1")
		Eventually(f.Events).WithArguments(r.Unstructured).WithTimeout(30 * time.Second).Should(ContainElement(ContainSubstring("The pods are ready")))

		f.crash(canary)
		Eventually(r.template).Should(HaveField("Annotations", BeEmpty()))
		f.Check(watch)
		Expect(r.promoted()).To(BeFalse(), "Argo clears the field when it sees a new template")
		r.report("phase: Paused, currentPodHash: r1, stableRS: r2, currentStepIndex: 0")
		Eventually(r.promoted).Should(BeTrue())
	})

	It("pins the pods of an Experiment to the canary's and the stable build", func() {
		r := withTemplate("canary: {steps: [{experiment: {}}]}")
		baseline := r.template()
		deliver(r, "10m")
		f.Change(watch, func() { watch.Spec.Workloads = &v1alpha1.WorkloadSelector{Kinds: v1alpha1.Kinds{"Rollout"}} })
		r.report(midway + "phase: Progressing, currentStepIndex: 0")
		experiment := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "app-r2-2-0", UID: "experiment"}}
		kind := kube.RolloutKind.GroupVersion().WithKind("Experiment")
		Eventually(f.admitted).WithArguments(f.createReplicaSet(experiment, kind, r.template(), "canary")).Should(Equal(second))
		Expect(f.admitted(f.createReplicaSet(experiment, kind, baseline, "baseline"))).To(Equal(first))
	})

	It("delivers through a workloadRef, and takes the image back there", func(ctx context.Context) {
		template := templateOf("source", f.image("app"))
		r := f.argoRollout("workloadRef: {apiVersion: apps/v1, kind: Deployment, name: source}")
		r.source = &appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "source"},
			Spec:       appsv1.DeploymentSpec{Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
		}
		f.Create(r.source)
		deliver(r, "10m")
		Expect(f.await(watch, "source", v1alpha1.StateUnsupported)).To(ContainSubstring("template of Rollout app"))
		abort(ctx, r)
		Expect(r.GetGeneration()).To(BeEquivalentTo(1))
	})
}
