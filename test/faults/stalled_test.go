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

func invalidSelector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: "in", Values: []string{"api"}}}}
}

func selectOnly(namespace string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
}

func newDeployment(namespace string) *appsv1.Deployment {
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
		connection *faultyConnection
		namespace  string
		api        *appsv1.Deployment
		set        *appsv1.ReplicaSet
		stored     *v1alpha1.WorkloadRecord

		watch      *v1alpha1.ImageWatch
		crashLoops *v1alpha1.CrashLoopPolicy
		defaults   *v1alpha1.ResourceDefaultPolicy
	)
	all := func() []v1alpha1.WorkloadPolicy { return []v1alpha1.WorkloadPolicy{watch, crashLoops, defaults} }
	start := func() { server.StartOperator(allKinds, connection.install) }
	// admittedImage returns the image that a new pod of the workload gets.
	admittedImage := func(annotations map[string]string) string {
		pod := &corev1.Pod{ObjectMeta: *set.Spec.Template.ObjectMeta.DeepCopy(), Spec: *set.Spec.Template.Spec.DeepCopy()}
		pod.Namespace, pod.Name, pod.Annotations = namespace, "api-1-a", annotations
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
		Expect(server.Client.Create(context.Background(), pod, client.DryRunAll)).To(Succeed())
		return pod.Spec.Containers[0].Image
	}
	expectUnchanged := func() {
		GinkgoHelper()
		Consistently(func(g Gomega) {
			now := &v1alpha1.WorkloadRecord{}
			g.Expect(server.Client.Get(context.Background(), client.ObjectKeyFromObject(stored), now)).To(Succeed())
			g.Expect(now.Spec).To(Equal(stored.Spec))
			server.Reload(api)
			g.Expect(api.Generation).To(BeEquivalentTo(1))
		}).Should(Succeed())
	}
	// prepare creates a policy of each workload kind, and a record with a section for each: a rollback to a revision without a
	// pin, a crash-loop attempt, and a count of template patches.
	prepare := func(policyNamespace string, change func(*v1alpha1.WorkloadScope)) {
		named := metav1.ObjectMeta{Namespace: policyNamespace, Name: namespace}
		watch = &v1alpha1.ImageWatch{ObjectMeta: named, Spec: v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"*"}}}}}
		crashLoops, defaults = &v1alpha1.CrashLoopPolicy{ObjectMeta: named}, newTemplateDefaults(policyNamespace, namespace)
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
					Policy: policyNamespace + "/" + namespace, Phase: v1alpha1.PhaseReplacing, PodUID: "1", Vacancy: &v1alpha1.Vacancy{Since: now, Newest: now},
				}},
				Resources: &v1alpha1.ResourceRecord{Patches: 2, PatchedAt: now, Fingerprint: "1", Written: new(true)},
			},
		}
		server.Create(stored)
	}
	breakPodSelector := func(s *v1alpha1.WorkloadScope) {
		s.Workloads = &v1alpha1.WorkloadSelector{PodSelector: invalidSelector()}
	}
	selectNamespace := func(s *v1alpha1.WorkloadScope) { s.NamespaceSelector = selectOnly(namespace) }

	BeforeEach(func() {
		connection, namespace = &faultyConnection{}, server.NewNamespace()
		api = newDeployment(namespace)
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
		expectUnchanged()
		Expect(admittedImage(nil)).To(Equal(goodBuild))
	},
		Entry("for an invalid podSelector", func() { prepare(namespace, breakPodSelector) }, v1alpha1.ReasonInvalidSpec, "podSelector"),
		Entry("for an invalid namespaceSelector", func() {
			prepare(apiserver.Namespace, func(s *v1alpha1.WorkloadScope) { s.NamespaceSelector = invalidSelector() })
		}, v1alpha1.ReasonInvalidSpec, "namespaceSelector"),
		Entry("for a namespaceSelector that is not allowed there", func() { prepare(namespace, selectNamespace) }, v1alpha1.ReasonNotAdminNamespace, "move"),
		Entry("when namespaces cannot be read", func() {
			server.Withhold("namespaces")
			prepare(apiserver.Namespace, selectNamespace)
		}, v1alpha1.ReasonMissingPermission, `"namespaces"`),
	)

	It("still pins on a replica that has never been allowed to read the policies", func() {
		server.Withhold("imagewatches")
		prepare(namespace, breakPodSelector)
		start()
		Expect(admittedImage(nil)).To(Equal(goodBuild))
		expectUnchanged()
	})

	DescribeTable("is Stalled when a permission is withdrawn, and pins from what it last read", func(resource string) {
		prepare(namespace, breakPodSelector)
		// Only a valid policy reports the missing permission. This one is in a namespace with no workloads.
		validWatch := watch.DeepCopy()
		validWatch.ObjectMeta = metav1.ObjectMeta{Namespace: server.NewNamespace(), Name: "follow"}
		validWatch.Spec.Workloads = nil
		server.Create(validWatch)
		start()
		awaitMatched(validWatch, 0)

		restore := server.Withhold(resource)
		// The API server authorizes a watch only when it starts, so the open watches are closed.
		connection.set(nil)
		awaitStall(validWatch, v1alpha1.ReasonMissingPermission, `"`+resource+`"`)
		Expect(admittedImage(nil)).To(Equal(goodBuild))
		restore()
		awaitMatched(validWatch, 0)
		expectUnchanged()
	},
		Entry("on records", "workloadrecords"),
		Entry("on policies", "imagewatches"),
		Entry("on ReplicaSets", "replicasets"),
	)

	It("keeps its records, and applies a template's pin, if records could never be read", func() {
		server.Withhold("workloadrecords")
		prepare(namespace, breakPodSelector)
		start()
		awaitStall(watch, v1alpha1.ReasonInvalidSpec, "podSelector")
		pin, err := json.Marshal(map[string]string{followedImage: goodBuild})
		Expect(err).NotTo(HaveOccurred())
		Expect(admittedImage(map[string]string{v1alpha1.ImagesAnnotation: string(pin)})).To(Equal(goodBuild))
		expectUnchanged()
	})

	DescribeTable("supersedes a weaker policy until it is known not to select the workload", func(arrange func(*v1alpha1.ResourceDefaultPolicy) (fix func())) {
		strong, weak := newTemplateDefaults(apiserver.Namespace, namespace+"-strong"), newTemplateDefaults(apiserver.Namespace, namespace)
		strong.Spec.Priority, weak.Spec.NamespaceSelector = 1, selectOnly(namespace)
		fix := arrange(strong)
		server.Create(strong, weak)
		start()
		Eventually(server.Target).WithArguments(weak, "api").Should(HaveField("State", v1alpha1.StateSuperseded))
		server.Reload(api)
		Expect(api.Generation).To(BeEquivalentTo(1))
		fix()
		Eventually(func() int64 { server.Reload(api); return api.Generation }).Should(BeEquivalentTo(2))
	},
		Entry("by a correction", func(p *v1alpha1.ResourceDefaultPolicy) func() {
			p.Spec.NamespaceSelector = invalidSelector()
			return func() { server.Change(p, func() { p.Spec.NamespaceSelector = selectOnly("elsewhere") }) }
		}),
		Entry("by its deletion", func(p *v1alpha1.ResourceDefaultPolicy) func() {
			p.Spec.NamespaceSelector = invalidSelector()
			return func() { Expect(server.Client.Delete(context.Background(), p)).To(Succeed()) }
		}),
	)

	It("leaves a workload to the weaker policy that is already remediating it", func() {
		prepare(namespace, breakPodSelector)
		weak := newCrashLoopPolicy(namespace)
		server.Change(stored, func() { stored.Spec.CrashLoop.Attempt.Policy = namespace + "/" + weak.Name })
		server.Create(weak)
		start()
		Eventually(server.Target).WithArguments(weak, "api").Should(HaveField("State", v1alpha1.StateRemediating))
	})
})
