package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// The methods in this file stand in for the Deployment controller and the kubelets. Pods always pull, unless admission says otherwise.

func (s *simulator) revision() string { return kube.HashTemplate(&s.deployment.Spec.Template) }

func (s *simulator) view() *workload.Workload {
	if s.isCronJob {
		cronJob := &batchv1.CronJob{TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "CronJob"}, ObjectMeta: s.deployment.ObjectMeta}
		cronJob.Spec.JobTemplate.Spec.Template = s.deployment.Spec.Template
		w := workload.New(cronJob)
		w.TemplateHash, w.Pods, w.Jobs = s.revision(), s.pods, s.jobs
		return w
	}
	w := workload.New(s.deployment)
	w.TemplateHash, w.SettingsHash, w.Pods = s.revision(), kube.HashSettings(s.deployment.Spec.Template.Spec), s.pods
	for i := range s.templates {
		w.ReplicaSets = append(w.ReplicaSets, &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{
			Labels:      map[string]string{appsv1.DefaultDeploymentUniqueLabelKey: kube.HashTemplate(&s.templates[i])},
			Annotations: map[string]string{"deployment.kubernetes.io/revision": strconv.Itoa(i + 1)},
		}})
	}
	return w
}

func (s *simulator) change(edit func(*appsv1.DeploymentSpec)) {
	edit(&s.deployment.Spec)
	s.deployment.Generation++
}

func (s *simulator) scale(replicas int32) {
	s.change(func(spec *appsv1.DeploymentSpec) { spec.Replicas = &replicas })
}

// undo is kubectl rollout undo.
func (s *simulator) undo() {
	s.change(func(spec *appsv1.DeploymentSpec) { spec.Template = *s.templates[max(0, len(s.templates)-2)].DeepCopy() })
}

// restart is kubectl rollout restart.
func (s *simulator) restart() {
	s.change(func(spec *appsv1.DeploymentSpec) { annotate(&spec.Template, restartedAtAnnotation, text.Time(s.now)) })
}

// applyEmptyAnnotations is kubectl apply of a manifest whose template has an empty annotations key.
func (s *simulator) applyEmptyAnnotations() {
	s.change(func(spec *appsv1.DeploymentSpec) {
		spec.Template.Annotations = nil
		for i := range spec.Template.Spec.Containers {
			container := &spec.Template.Spec.Containers[i]
			container.Image = repository + ":" + container.Name
		}
	})
}

// runDeploymentController adds a new pod whenever the last is ready, and removes an old one for each that is.
func (s *simulator) runDeploymentController() {
	d, revision := s.deployment, s.revision()
	if s.controllerDown {
		return
	}
	d.Status.ObservedGeneration = d.Generation
	if d.Spec.Paused {
		return
	}
	s.templates = slices.DeleteFunc(s.templates, func(t corev1.PodTemplateSpec) bool { return kube.HashTemplate(&t) == revision })
	s.templates = append(s.templates, *d.Spec.Template.DeepCopy())

	wanted := int(*d.Spec.Replicas)
	current := filter.Keep(s.pods, func(pod *corev1.Pod) bool { return revisionOf(pod.Labels) == revision })
	old := filter.Keep(s.pods, func(pod *corev1.Pod) bool { return revisionOf(pod.Labels) != revision && workload.Ready(pod) })
	if len(current) < wanted && !s.quotaFull && (len(old) == 0 || filter.All(current, workload.Ready)) {
		current = append(current, s.newPod(revision))
	}
	current = current[:min(len(current), wanted)]
	for _, pod := range current {
		s.runContainers(pod)
	}
	ready := len(filter.Keep(current, workload.Ready))
	s.pods = slices.Concat(old[:min(len(old), wanted-ready)], current)
	d.Status.Replicas, d.Status.UpdatedReplicas = int32(len(s.pods)), int32(len(current))
	d.Status.AvailableReplicas = int32(len(filter.Keep(s.pods, workload.Ready)))
}

func (s *simulator) newPod(revision string) *corev1.Pod {
	s.made++
	template := s.deployment.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name, pod.CreationTimestamp, pod.Spec.NodeName = fmt.Sprintf("app-%d", s.made), metav1.NewTime(s.now), "node"
	pod.UID = types.UID(pod.Name)
	metav1.SetMetaDataLabel(&pod.ObjectMeta, appsv1.DefaultDeploymentUniqueLabelKey, revision)
	if s.watch != nil && !s.webhookDown && !s.noWebhook {
		s.g.Expect(Admit(pod, s.view(), Policies{s.entry()}, s.record)).To(Succeed())
	}
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{Name: container.Name})
	}
	return pod
}

func (s *simulator) runContainers(pod *corev1.Pod) {
	if s.keepFromStarting(pod) {
		return
	}
	for i, container := range pod.Spec.Containers {
		status := &pod.Status.ContainerStatuses[i]
		if status.ImageID == "" {
			digest := digestOf(container.Image)
			if digest == "" {
				digest = digestFor(s.tags[tagOf(container.Image)])
			}
			copied := container.ImagePullPolicy == corev1.PullIfNotPresent && s.nodeCopies[digest]
			if !s.has(digest) && !copied || s.builds[digest] == "unpullable" {
				status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}
				continue
			}
			status.ImageID, s.nodeCopies[digest] = repository+"@"+digest, true
			status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(s.now)}}
		}
		build := s.builds[digestOf(status.ImageID)]
		crashes := strings.HasPrefix(build, "bad") || build == s.brokenBuild || s.allCrash || s.obstructs(pod)
		hangs := build == "hangs" || build == s.hungBuild && pod.CreationTimestamp.After(s.hungSince)
		if status.Ready = !crashes && !hangs; crashes {
			status.RestartCount++
			status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
				ExitCode: 7, Reason: "Error", StartedAt: metav1.NewTime(s.now), FinishedAt: metav1.NewTime(s.now),
			}
		}
	}
	ready := filter.All(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool { return status.Ready })
	if ready != workload.Ready(pod) {
		state := map[bool]corev1.ConditionStatus{true: corev1.ConditionTrue, false: corev1.ConditionFalse}[ready]
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: state, LastTransitionTime: metav1.NewTime(s.now)}}
	}
}

// running names the builds of each pod, such as "A" or "A+B".
func (s *simulator) running() []string {
	var all []string
	for _, pod := range s.pods {
		var builds []string
		for _, status := range pod.Status.ContainerStatuses {
			builds = append(builds, s.builds[digestOf(status.ImageID)])
		}
		all = append(all, strings.Join(builds, "+"))
	}
	return all
}
