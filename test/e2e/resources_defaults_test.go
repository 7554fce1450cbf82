package e2e_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// resourcesPolicy applies a policy with further lines in its spec, and waits until it is evaluated.
func resourcesPolicy(namespace, lines string) PolicyRef {
	GinkgoHelper()
	Apply(namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ResourceDefaultPolicy
metadata: {name: defaults}
spec:
  containers: [{requests: {cpu: 1m, memory: 4Mi}, limits: {memory: 64Mi}}]
  `+lines)
	policy := Policy(v1alpha1.KindResourceDefaultPolicy, namespace, "defaults")
	policy.WaitForReady()
	return policy
}

func resourcesOf(spec corev1.PodSpec) string {
	r := spec.Containers[0].Resources
	return r.Requests.Cpu().String() + " " + r.Requests.Memory().String() + " " + r.Limits.Memory().String()
}

const (
	resourcesDefaulted = "1m 4Mi 64Mi"
	resourcesUnset     = "0 0 0"
)

// resourcesExpectRunning waits until a workload's pods are ready with the given values, and returns one.
func resourcesExpectRunning(namespace, name, values string) (pod corev1.Pod) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		pods := Pods(namespace, name)
		g.Expect(pods).NotTo(BeEmpty(), "the pods of %s", name)
		for _, pod = range pods {
			g.Expect(resourcesOf(pod.Spec)).To(Equal(values), "the values of pod %s", pod.Name)
			g.Expect(PodReady(pod)).To(BeTrueBecause("pod %s should be ready", pod.Name))
		}
	}).Should(Succeed())
	return pod
}

// probePod returns a pod with no controller as the API server would store it, and creates none.
func probePod(g Gomega, namespace string) *corev1.Pod {
	probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "probe"}, Spec: PodTemplate("probe", Registry.Ref("probe")).Spec}
	g.Expect(K8s.Create(context.Background(), probe, client.DryRunAll)).To(Succeed())
	return probe
}

var _ = Describe("ResourceDefaultPolicy", Label("resources"), func() {
	var ns, image string
	BeforeEach(func() {
		ns = NewNamespace()
		image = Registry.Ref(ns, "app:1")
		Registry.Push(image, App{Build: "1"})
	})
	replicaSets := func(ctx SpecContext) int {
		var list appsv1.ReplicaSetList
		Expect(K8s.List(ctx, &list, client.InNamespace(ns))).To(Succeed())
		return len(list.Items)
	}

	It("defaults the pods of every kind of owner, with one ReplicaSet and no drift", func(ctx SpecContext) {
		policy := resourcesPolicy(ns, "")
		meta := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: ns, Name: name} }
		selector := func(name string) *metav1.LabelSelector {
			return &metav1.LabelSelector{MatchLabels: PodTemplate(name, image).Labels}
		}
		job := func(name string) batchv1.JobSpec {
			template := PodTemplate(name, image)
			template.Spec.RestartPolicy = corev1.RestartPolicyNever
			return batchv1.JobSpec{Template: template}
		}
		onOneNode, bare := PodTemplate("daemonset", image), PodTemplate("bare", image)
		onOneNode.Spec.NodeSelector = map[string]string{corev1.LabelHostname: Nodes[0]}
		bare.Namespace, bare.Name = ns, "bare"
		workloads := []client.Object{
			Create(Deployment(ns, "deployment", image, 1)),
			Create(&appsv1.StatefulSet{ObjectMeta: meta("statefulset"), Spec: appsv1.StatefulSetSpec{
				Selector: selector("statefulset"), Template: PodTemplate("statefulset", image),
			}}),
			Create(&appsv1.DaemonSet{ObjectMeta: meta("daemonset"), Spec: appsv1.DaemonSetSpec{Selector: selector("daemonset"), Template: onOneNode}}),
			Create(&batchv1.Job{ObjectMeta: meta("job"), Spec: job("job")}),
			Create(&batchv1.CronJob{ObjectMeta: meta("cronjob"), Spec: batchv1.CronJobSpec{
				Schedule: "@yearly", Suspend: new(true), JobTemplate: batchv1.JobTemplateSpec{Spec: job("cronjob")},
			}}),
			Create(&corev1.Pod{ObjectMeta: bare.ObjectMeta, Spec: bare.Spec}),
			// Shipkeeper does not know this kind, and has no right to read it.
			Create(&corev1.ReplicationController{ObjectMeta: meta("unknown"), Spec: corev1.ReplicationControllerSpec{Template: new(PodTemplate("unknown", image))}}),
		}
		Kubectl("create", "job", "cronjob-now", "--from=cronjob/cronjob", "--namespace", ns)

		for _, workload := range workloads {
			pod := resourcesExpectRunning(ns, workload.GetName(), resourcesDefaulted)
			Expect(pod.Annotations[v1alpha1.DefaultedAnnotation]).To(MatchJSON(
				`[{"container": "app", "policy": "` + ns + `/defaults", "requests": {"cpu": "1m", "memory": "4Mi"}, "limits": {"memory": "64Mi"}}]`))
			policy.WaitForState(workload.GetName(), v1alpha1.StateDefaulted)
			Expect(Reload(workload).GetGeneration()).To(BeEquivalentTo(1), "the spec of %s has drifted", workload.GetName())
		}
		Expect(policy.Status().Matched).To(BeEquivalentTo(len(workloads)))
		Expect(replicaSets(ctx)).To(Equal(1))
	})

	It("previews, and then writes templates one rollout at a time", func(ctx SpecContext) {
		names := []string{"a", "b"}
		for _, name := range names {
			Create(Deployment(ns, name, image, 1))
			WaitForRollout(ns, name)
		}
		// While this quota exists, no rollout can finish.
		quota := Create(&corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "no-surge"},
			Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("2")}},
		})
		Eventually(func() corev1.ResourceList { return Reload(quota).Status.Used }).Should(HaveKey(corev1.ResourcePods))

		policy := resourcesPolicy(ns, "writeTo: Template\n  maxConcurrent: 1\n  mode: Preview")
		Expect(policy.Condition(v1alpha1.ConditionReady).Message).To(Equal("2 matched: 2 WouldChange; would add requests of cpu=2m memory=8Mi"))

		resourcesPolicy(ns, "writeTo: Template\n  maxConcurrent: 1")
		oneAtATime := HaveField("Counts", map[v1alpha1.State]int32{v1alpha1.StateAwaitingRestart: 1, v1alpha1.StateQueued: 1})
		Eventually(policy.Status).Should(oneAtATime)
		Consistently(policy.Status, 2*time.Second).Should(oneAtATime)
		Expect(replicaSets(ctx)).To(BeNumerically("<=", 3))

		Expect(K8s.Delete(ctx, quota)).To(Succeed())
		for _, name := range names {
			policy.WaitForState(name, v1alpha1.StateDefaulted)
			resourcesExpectRunning(ns, name, resourcesDefaulted)
		}
		Expect(replicaSets(ctx)).To(Equal(4))
	})
})

var _ = acrossRestarts.Add("ResourceDefaultPolicy lets pods start while the operator is down, and reports them once it is back",
	Label("resources"), func(operator *Restarts) {
		ns := NewNamespace()
		image, policy := imagePushed(ns, "app:v1"), resourcesPolicy(ns, "")
		var missed corev1.Pod
		operator.WhileStopped(func() {
			// A pod from the policy's first seconds does not count as having missed admission.
			time.Sleep(time.Until(policy.Get().GetCreationTimestamp().Add(diagnosis.AdmissionLag + 2*time.Second)))
			Create(Deployment(ns, "api", image, 1))
			missed = resourcesExpectRunning(ns, "api", resourcesUnset)
		})
		policy.WaitForState("api", v1alpha1.StateAwaitingRestart)
		Expect(policy.WaitForCondition(v1alpha1.ConditionAdmissionReady, metav1.ConditionFalse).Message).To(ContainSubstring(missed.Name))

		By("waiting until the API server reaches the webhook again")
		Eventually(func(g Gomega) { g.Expect(resourcesOf(probePod(g, ns).Spec)).To(Equal(resourcesDefaulted)) }).Should(Succeed())
		Kubectl("rollout", "restart", "deployment/api", "--namespace", ns)
		policy.WaitForState("api", v1alpha1.StateDefaulted)
		policy.WaitForCondition(v1alpha1.ConditionAdmissionReady, metav1.ConditionTrue)
	})
