package faults_test

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// No spec here lets an ImageWatch act, so this image is never looked up.
const followedImage = "registry.invalid/app:dev"

var goodBuild = followedImage + "@sha256:" + strings.Repeat("a", 64)

func misspelt() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: "in", Values: []string{"api"}}}}
}

func only(namespace string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
}

func newAPI(namespace string) *appsv1.Deployment {
	labels := map[string]string{"app": "api"}
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "api"}, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: followedImage}}},
		},
	}}
}

func newTemplateDefaults(namespace, name string) *v1alpha1.ResourceDefaultPolicy {
	return &v1alpha1.ResourceDefaultPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: v1alpha1.ResourceDefaultPolicySpec{
		WriteTo: v1alpha1.WriteToTemplate, Containers: []v1alpha1.ContainerDefaults{{Requests: &v1alpha1.Resources{CPU: "10m"}}},
	}}
}

func awaitStall(p v1alpha1.Policy, reason, message string) {
	GinkgoHelper()
	Eventually(server.Condition).WithArguments(p, v1alpha1.ConditionStalled).
		Should(And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(message))))
}

var _ = Describe("A policy whose selection cannot be evaluated", func() {
	var (
		way       *link
		namespace string
		api       *appsv1.Deployment
		set       *appsv1.ReplicaSet
		stored    *v1alpha1.WorkloadRecord

		watch    *v1alpha1.ImageWatch
		cure     *v1alpha1.CrashLoopPolicy
		defaults *v1alpha1.ResourceDefaultPolicy
	)
	all := func() []v1alpha1.WorkloadPolicy { return []v1alpha1.WorkloadPolicy{watch, cure, defaults} }
	start := func() { server.StartOperator(allKinds, way.install) }
	// admitted returns the image that a new pod of the workload gets.
	admitted := func(annotations map[string]string) string {
		pod := &corev1.Pod{ObjectMeta: *set.Spec.Template.ObjectMeta.DeepCopy(), Spec: *set.Spec.Template.Spec.DeepCopy()}
		pod.Namespace, pod.Name, pod.Annotations = namespace, "api-1-a", annotations
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
		Expect(server.Client.Create(context.Background(), pod, client.DryRunAll)).To(Succeed())
		return pod.Spec.Containers[0].Image
	}
	unchanged := func() {
		GinkgoHelper()
		Consistently(func(g Gomega) {
			now := &v1alpha1.WorkloadRecord{}
			g.Expect(server.Client.Get(context.Background(), client.ObjectKeyFromObject(stored), now)).To(Succeed())
			g.Expect(now.Spec).To(Equal(stored.Spec))
			server.Reload(api)
			g.Expect(api.Generation).To(BeEquivalentTo(1))
		}).Should(Succeed())
	}
	// prepare stores a rollback to a revision without a pin, an attempt, and a count of patches.
	prepare := func(home string, change func(*v1alpha1.WorkloadScope)) {
		named := metav1.ObjectMeta{Namespace: home, Name: namespace}
		watch = &v1alpha1.ImageWatch{ObjectMeta: named, Spec: v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"*"}}}}}
		cure, defaults = &v1alpha1.CrashLoopPolicy{ObjectMeta: named}, newTemplateDefaults(home, namespace)
		for _, p := range all() {
			p.CommonSpec().Priority = 1
			change(p.Scope())
			server.Create(p)
		}
		now := metav1.NewTime(time.Now())
		stored = &v1alpha1.WorkloadRecord{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: record.Name("Deployment", api.Name, api.UID), OwnerReferences: set.OwnerReferences},
			Spec: v1alpha1.WorkloadRecordSpec{
				Format: v1alpha1.RecordFormat,
				Images: &v1alpha1.ImageRecord{Images: []v1alpha1.FollowedImage{{
					Image: followedImage, Target: followedImage + "@sha256:" + strings.Repeat("b", 64), Good: goodBuild,
					Hold:      &v1alpha1.ImageHold{State: v1alpha1.StateRolledBack, Since: now},
					Revisions: []v1alpha1.KnownBuild{{Revision: "1", Build: goodBuild, Since: now}},
				}}},
				CrashLoop: &v1alpha1.CrashLoopRecord{FailedAttempts: 2, Attempt: &v1alpha1.Attempt{
					Policy: home + "/" + namespace, Phase: v1alpha1.PhaseReplacing, PodUID: "1", Vacancy: &v1alpha1.Vacancy{Since: now, Newest: now},
				}},
				Resources: &v1alpha1.ResourceRecord{Patches: 2, PatchedAt: now, Fingerprint: "1", Written: new(true)},
			},
		}
		server.Create(stored)
	}
	misspellPods := func(s *v1alpha1.WorkloadScope) { s.Workloads = &v1alpha1.WorkloadSelector{PodSelector: misspelt()} }
	selectNamespace := func(s *v1alpha1.WorkloadScope) { s.NamespaceSelector = only(namespace) }

	BeforeEach(func() {
		way, namespace = &link{}, server.NewNamespace()
		api = newAPI(namespace)
		server.Create(api)
		set = &appsv1.ReplicaSet{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, Name: "api-1",
				OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(api, appsv1.SchemeGroupVersion.WithKind("Deployment"))},
			},
			Spec: appsv1.ReplicaSetSpec{Selector: api.Spec.Selector, Template: *api.Spec.Template.DeepCopy()},
		}
		set.Spec.Template.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = "1"
		server.Create(set)
	})

	DescribeTable("is Stalled, and keeps its records and pins", func(arrange func(), reason, message string) {
		arrange()
		start()
		for _, p := range all() {
			awaitStall(p, reason, message)
		}
		unchanged()
		Expect(admitted(nil)).To(Equal(goodBuild))
	},
		Entry("for an invalid podSelector", func() { prepare(namespace, misspellPods) }, v1alpha1.ReasonInvalidSpec, "podSelector"),
		Entry("for an invalid namespaceSelector", func() {
			prepare(apiserver.Namespace, func(s *v1alpha1.WorkloadScope) { s.NamespaceSelector = misspelt() })
		}, v1alpha1.ReasonInvalidSpec, "namespaceSelector"),
		Entry("for a namespaceSelector that is not allowed there", func() { prepare(namespace, selectNamespace) }, v1alpha1.ReasonNotAdminNamespace, "move"),
		Entry("when namespaces cannot be read", func() {
			server.Withhold("namespaces")
			prepare(apiserver.Namespace, selectNamespace)
		}, v1alpha1.ReasonMissingPermission, `"namespaces"`),
	)

	It("still pins on a replica that has never been allowed to read the policies", func() {
		server.Withhold("imagewatches")
		prepare(namespace, misspellPods)
		start()
		Expect(admitted(nil)).To(Equal(goodBuild))
		unchanged()
	})

	DescribeTable("is Stalled when a permission is withdrawn, and pins from what it last read", func(resource string) {
		prepare(namespace, misspellPods)
		// The valid policy reports the permission. It has no image to follow.
		bystander := watch.DeepCopy()
		bystander.ObjectMeta = metav1.ObjectMeta{Namespace: server.NewNamespace(), Name: "follow"}
		bystander.Spec.Workloads = nil
		server.Create(bystander)
		start()
		awaitMatched(bystander, 0)

		restore := server.Withhold(resource)
		// The API server checks a watch only as it begins.
		way.set(nil)
		awaitStall(bystander, v1alpha1.ReasonMissingPermission, `"`+resource+`"`)
		Expect(admitted(nil)).To(Equal(goodBuild))
		restore()
		awaitMatched(bystander, 0)
		unchanged()
	},
		Entry("on records", "workloadrecords"),
		Entry("on policies", "imagewatches"),
		Entry("on ReplicaSets", "replicasets"),
	)

	It("keeps its records, and applies a template's pin, if records could never be read", func() {
		server.Withhold("workloadrecords")
		prepare(namespace, misspellPods)
		start()
		awaitStall(watch, v1alpha1.ReasonInvalidSpec, "podSelector")
		pin, err := json.Marshal(map[string]string{followedImage: goodBuild})
		Expect(err).NotTo(HaveOccurred())
		Expect(admitted(map[string]string{v1alpha1.ImagesAnnotation: string(pin)})).To(Equal(goodBuild))
		unchanged()
	})

	DescribeTable("holds a weaker policy back until it is known not to select the workload", func(arrange func(*v1alpha1.ResourceDefaultPolicy) (mend func())) {
		strong, weak := newTemplateDefaults(apiserver.Namespace, namespace+"-strong"), newTemplateDefaults(apiserver.Namespace, namespace)
		strong.Spec.Priority, weak.Spec.NamespaceSelector = 1, only(namespace)
		mend := arrange(strong)
		server.Create(strong, weak)
		start()
		Eventually(server.Target).WithArguments(weak, "api").Should(HaveField("State", v1alpha1.StateSuperseded))
		server.Reload(api)
		Expect(api.Generation).To(BeEquivalentTo(1))
		mend()
		Eventually(func() int64 { server.Reload(api); return api.Generation }).Should(BeEquivalentTo(2))
	},
		Entry("by a correction", func(p *v1alpha1.ResourceDefaultPolicy) func() {
			p.Spec.NamespaceSelector = misspelt()
			return func() { server.Change(p, func() { p.Spec.NamespaceSelector = only("elsewhere") }) }
		}),
		Entry("by its deletion", func(p *v1alpha1.ResourceDefaultPolicy) func() {
			p.Spec.NamespaceSelector = misspelt()
			return func() { Expect(server.Client.Delete(context.Background(), p)).To(Succeed()) }
		}),
	)

	It("leaves a workload to the weaker policy that is at work on it", func() {
		prepare(namespace, misspellPods)
		weak := newCrashLoopPolicy(namespace)
		server.Change(stored, func() { stored.Spec.CrashLoop.Attempt.Policy = namespace + "/" + weak.Name })
		server.Create(weak)
		start()
		Eventually(server.Target).WithArguments(weak, "api").Should(HaveField("State", v1alpha1.StateRemediating))
	})
})
