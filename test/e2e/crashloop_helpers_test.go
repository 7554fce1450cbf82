package e2e_test

import (
	"context"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// crashloopStalePassword keeps the first PASSWORD that its pod saw, so only a new pod gets a corrected one.
const crashloopStalePassword = `[ -f /state/password ] || echo "$PASSWORD" > /state/password
[ "$(cat /state/password)" = right ] || exit 7
` + IdleScript

// crashloopFixture is a namespace with a shell image, and the history of its pods.
type crashloopFixture struct {
	namespace, image, digest string

	mutex   sync.Mutex
	history []*corev1.Pod
}

func newCrashloopFixture() *crashloopFixture {
	GinkgoHelper()
	s := &crashloopFixture{namespace: NewNamespace()}
	s.image = Registry.Ref(s.namespace, "app:1")
	s.digest = Registry.Push(s.image, App{Build: "1"})

	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	pods := Clientset.CoreV1().Pods(s.namespace)
	list, err := pods.List(ctx, metav1.ListOptions{})
	Expect(err).NotTo(HaveOccurred())
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.ResourceVersion, &cache.ListWatch{WatchFuncWithContext: pods.Watch})
	Expect(err).NotTo(HaveOccurred())
	go func() {
		for change := range watcher.ResultChan() {
			if pod, ok := change.Object.(*corev1.Pod); ok {
				s.mutex.Lock()
				s.history = append(s.history, pod)
				s.mutex.Unlock()
			}
		}
	}()
	return s
}

// versions lists every version of every pod, in the API server's order.
func (s *crashloopFixture) versions() []*corev1.Pod {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.history)
}

// allPodsOf lists all pods that a workload has had, the oldest first, each as it last was before its removal.
func (s *crashloopFixture) allPodsOf(name string) []*corev1.Pod {
	var pods []*corev1.Pod
	for _, version := range s.versions() {
		if version.Labels["app"] != name || version.DeletionTimestamp != nil {
			continue
		}
		if i := slices.IndexFunc(pods, func(pod *corev1.Pod) bool { return pod.UID == version.UID }); i >= 0 {
			pods[i] = version
		} else {
			pods = append(pods, version)
		}
	}
	return pods
}

func (s *crashloopFixture) countPodsOf(name string) int { return len(s.allPodsOf(name)) }

// template runs a script with a scratch directory, and with the ConfigMap and Secret "settings" as its environment.
func (s *crashloopFixture) template(name, script string) corev1.PodTemplateSpec {
	template := PodTemplate(name, s.image)
	template.Spec.Volumes = []corev1.Volume{{Name: "state", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	settings := corev1.LocalObjectReference{Name: "settings"}
	app := &template.Spec.Containers[0]
	app.Command = []string{"/bin/sh", "-c", script}
	app.VolumeMounts = []corev1.VolumeMount{{Name: "state", MountPath: "/state"}}
	app.Env = []corev1.EnvVar{{Name: "NODE", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"}}}}
	app.EnvFrom = []corev1.EnvFromSource{
		{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: settings, Optional: new(true)}},
		{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: settings, Optional: new(true)}},
	}
	return template
}

func (s *crashloopFixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}

func (s *crashloopFixture) deploy(name, script string, edits ...func(*corev1.PodSpec)) *appsv1.Deployment {
	GinkgoHelper()
	deployment := Deployment(s.namespace, name, s.image, 1)
	deployment.Spec.Template = s.template(name, script)
	for _, edit := range edits {
		edit(&deployment.Spec.Template.Spec)
	}
	return Create(deployment)
}

func (s *crashloopFixture) policy(spec v1alpha1.CrashLoopPolicySpec) *v1alpha1.CrashLoopPolicy {
	GinkgoHelper()
	return Create(&v1alpha1.CrashLoopPolicy{ObjectMeta: s.meta("recover"), Spec: spec})
}

func (s *crashloopFixture) status() PolicyRef {
	return Policy(v1alpha1.KindCrashLoopPolicy, s.namespace, "recover")
}

// correctPassword helps new pods of crashloopStalePassword, and no old one.
func (s *crashloopFixture) correctPassword() {
	GinkgoHelper()
	Create(&corev1.ConfigMap{ObjectMeta: s.meta("settings"), Data: map[string]string{"PASSWORD": "right"}})
}

// awaitRestarts waits until the first container of a workload's only pod has restarted so often.
func (s *crashloopFixture) awaitRestarts(name string, restarts int32) (pod corev1.Pod) {
	GinkgoHelper()
	Eventually(func() int32 {
		pods := Pods(s.namespace, name)
		if len(pods) != 1 {
			return -1
		}
		pod = pods[0]
		return crashloopRestarts(&pod, "app")
	}).Should(BeNumerically(">=", restarts), "restarts of %s", name)
	return pod
}

// awaitRecovery waits until a workload's only pod is a new one that is ready and has never crashed.
func (s *crashloopFixture) awaitRecovery(name string, crashed corev1.Pod) (pod corev1.Pod) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		pods := Pods(s.namespace, name)
		g.Expect(pods).To(HaveLen(1))
		pod = pods[0]
		g.Expect(pod.UID).NotTo(Equal(crashed.UID))
		g.Expect(PodReady(pod)).To(BeTrueBecause("pod %s should be ready", pod.Name))
		g.Expect(crashloopRestarts(&pod, "app")).To(BeZero())
	}).Should(Succeed())
	return pod
}

// events lists the Events that the policy has put on a workload.
func (s *crashloopFixture) events(name string) []string {
	GinkgoHelper()
	return slices.DeleteFunc(EventsOf(s.namespace, name), func(line string) bool { return !strings.Contains(line, ": CrashLoopPolicy ") })
}

func (s *crashloopFixture) awaitEvent(name, pattern string) {
	GinkgoHelper()
	Eventually(s.events).WithArguments(name).Should(ContainElement(MatchRegexp(pattern)))
}

func crashloopRestarts(pod *corev1.Pod, container string) int32 {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.Name == container {
			return status.RestartCount
		}
	}
	return 0
}

// crashloopNeverReady keeps a container from being ready between its crashes.
func crashloopNeverReady(spec *corev1.PodSpec) {
	spec.Containers[0].ReadinessProbe = &corev1.Probe{
		InitialDelaySeconds: 3600,
		ProbeHandler:        corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"false"}}},
	}
}

func crashloopSelector(name string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}
}
