package image

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clocks "k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

// fixture is one namespace of an API server that has no controllers, so the specs write pods and status themselves.
type fixture struct {
	*apiserver.Server
	registry  *registrytest.Server
	namespace string
}

var deploymentKind = appsv1.SchemeGroupVersion.WithKind("Deployment")

// withRollouts installs a stand-in for Argo's CRD that takes any content.
func withRollouts(env *envtest.Environment) {
	env.CRDs = append(env.CRDs, &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: "rollouts." + kube.RolloutKind.Group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: kube.RolloutKind.Group, Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kube.RolloutKind.Kind, Plural: "rollouts"},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: kube.RolloutKind.Version, Served: true, Storage: true,
				Schema:       &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
				Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
			}},
		},
	})
}

func (f *fixture) checker(env *engine.Env) *registry.Checker {
	GinkgoHelper()
	checker, err := registry.New(registrytest.Options(f.registry), env.Cluster.Client, apiserver.Namespace)
	Expect(err).NotTo(HaveOccurred())
	return checker
}

// start also shows the operator that its webhook is reached.
func (f *fixture) start(changes ...func(*apiserver.Settings)) *apiserver.Operator {
	GinkgoHelper()
	operator := f.startBeforeAdmission(clocks.RealClock{}, changes...)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "first"}, Spec: templateOf("first", "unwatched").Spec}
	Expect(f.Client.Create(context.Background(), pod, client.DryRunAll)).To(Succeed())
	return operator
}

func (f *fixture) startBeforeAdmission(now clocks.PassiveClock, changes ...func(*apiserver.Settings)) *apiserver.Operator {
	GinkgoHelper()
	changes = append(changes, func(s *apiserver.Settings) { s.Watched, s.Clock = []string{f.namespace}, now })
	return f.StartOperator(func(env *engine.Env) error {
		checker := f.checker(env)
		if _, err := Setup(env, checker); err != nil {
			return err
		}
		return env.Manager.Add(checker)
	}, changes...)
}

func (f *fixture) image(name string) string { return f.registry.Host() + "/" + name + ":dev" }

// push returns the build as a pin names it.
func (f *fixture) push(name, build string) string {
	return f.image(name) + "@" + f.registry.Push(name, "dev", build)
}

// watch checks only when told to.
func (f *fixture) watch(name string, changes ...func(*v1alpha1.ImageWatchSpec)) *v1alpha1.ImageWatch {
	GinkgoHelper()
	watch := &v1alpha1.ImageWatch{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name},
		Spec:       v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"*"}}}, Interval: "1h"},
	}
	for _, change := range changes {
		change(&watch.Spec)
	}
	f.Create(watch)
	return watch
}

func templateOf(name string, images ...string) corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": name}}}
	for i, image := range images {
		template.Spec.Containers = append(template.Spec.Containers, corev1.Container{Name: string(rune('a' + i)), Image: image})
	}
	return template
}

// deploy makes a Deployment with one ready pod on the given builds, and returns it with its ReplicaSet.
func (f *fixture) deploy(name string, builds ...string) (*appsv1.Deployment, *appsv1.ReplicaSet) {
	GinkgoHelper()
	var images []string
	for _, build := range builds {
		images = append(images, withoutDigest(build))
	}
	template := templateOf(name, images...)
	deployment := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name},
		Spec:       appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	}
	f.Create(deployment)
	set := f.createReplicaSet(deployment, deploymentKind, template, "1")
	f.run(set, builds...)
	f.rolledOut(deployment)
	return deployment, set
}

func (f *fixture) rolledOut(deployment *appsv1.Deployment) {
	GinkgoHelper()
	f.ChangeStatus(deployment, func() {
		deployment.Status = appsv1.DeploymentStatus{ObservedGeneration: deployment.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
	})
}

// createReplicaSet makes the ReplicaSet of a numbered revision.
func (f *fixture) createReplicaSet(owner client.Object, gvk schema.GroupVersionKind, template corev1.PodTemplateSpec, number string) *appsv1.ReplicaSet {
	GinkgoHelper()
	apiVersion, kind := gvk.ToAPIVersionAndKind()
	template = *template.DeepCopy()
	label, annotation := appsv1.DefaultDeploymentUniqueLabelKey, "deployment.kubernetes.io/revision"
	if kind == kube.RolloutKind.Kind {
		label, annotation = "rollouts-pod-template-hash", "rollout.argoproj.io/revision"
	}
	template.Labels[label] = "r" + number
	set := &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: f.namespace, Name: owner.GetName() + "-r" + number, Labels: template.Labels, Annotations: map[string]string{annotation: number},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true)}},
		},
		Spec: appsv1.ReplicaSetSpec{Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	}
	f.Create(set)
	return set
}

func podOf(set *appsv1.ReplicaSet) *corev1.Pod {
	template := set.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.GenerateName, pod.Spec.NodeName = set.Namespace, set.Name+"-", "node"
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
	return pod
}

// run adds a ready pod whose containers report the given builds.
func (f *fixture) run(set *appsv1.ReplicaSet, builds ...string) *corev1.Pod {
	GinkgoHelper()
	pod := podOf(set)
	f.Create(pod)
	started := metav1.NewTime(time.Now().Add(-time.Hour))
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	for i, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Ready: true, ImageID: builds[i], State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}},
		})
	}
	Expect(f.Client.Status().Update(context.Background(), pod)).To(Succeed())
	return pod
}

func (f *fixture) crash(pod *corev1.Pod) {
	GinkgoHelper()
	pod.Status.Conditions[0].Status = corev1.ConditionFalse
	pod.Status.ContainerStatuses[0].Ready, pod.Status.ContainerStatuses[0].RestartCount = false, 3
	Expect(f.Client.Status().Update(context.Background(), pod)).To(Succeed())
}

// delivered waits until a Deployment's template names a build, and returns the ReplicaSet that it makes for that.
func (f *fixture) delivered(deployment *appsv1.Deployment, build, revision string) *appsv1.ReplicaSet {
	GinkgoHelper()
	Eventually(func() string {
		f.Reload(deployment)
		return deployment.Spec.Template.Labels[pinLabel(withoutDigest(build))]
	}).Should(Equal(pinLabelValue(build)))
	return f.createReplicaSet(deployment, deploymentKind, deployment.Spec.Template, revision)
}

// admitted is the image that a ReplicaSet's next pod would get.
func (f *fixture) admitted(set *appsv1.ReplicaSet) string {
	GinkgoHelper()
	pod := podOf(set)
	Expect(f.Client.Create(context.Background(), pod, client.DryRunAll)).To(Succeed())
	return pod.Spec.Containers[0].Image
}

func (f *fixture) records() []v1alpha1.WorkloadRecord {
	GinkgoHelper()
	var list v1alpha1.WorkloadRecordList
	Expect(f.Client.List(context.Background(), &list, client.InNamespace(f.namespace))).To(Succeed())
	return list.Items
}

// await waits for a target's state, and returns its message.
func (f *fixture) await(watch *v1alpha1.ImageWatch, name string, state v1alpha1.State) (message string) {
	GinkgoHelper()
	Eventually(func() v1alpha1.TargetStatus {
		target := f.Target(watch, name)
		message = target.Message
		return target
	}).Should(HaveField("State", state))
	return message
}
