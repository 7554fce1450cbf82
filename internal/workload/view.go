package workload

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/internal/kube"
)

// New returns the view of an object whose kind is set, with no pods yet.
func New(object kube.Object) *Workload {
	w := &Workload{
		Ref:          kube.RefOf(object),
		Object:       object,
		TemplateHash: kube.TemplateHash(object),
		SettingsHash: kube.SettingsHash(object),
		Terminating:  object.GetDeletionTimestamp() != nil,
		Replicas:     1,
		Observed:     true,
		RolledOut:    true,
	}
	switch o := object.(type) {
	case *appsv1.Deployment:
		w.viewDeployment(o)
	case *appsv1.StatefulSet:
		w.viewStatefulSet(o)
	case *appsv1.DaemonSet:
		w.viewDaemonSet(o)
	case *unstructured.Unstructured:
		w.viewRollout(o)
	case *appsv1.ReplicaSet:
		w.Template, w.Replicas = &o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *batchv1.CronJob:
		job := &o.Spec.JobTemplate.Spec
		w.Template, w.Replicas, w.Paused = &job.Template, ptr.Deref(job.Parallelism, 1), ptr.Deref(o.Spec.Suspend, false)
	case *batchv1.Job:
		w.Template, w.Replicas, w.Paused = &o.Spec.Template, ptr.Deref(o.Spec.Parallelism, 1), ptr.Deref(o.Spec.Suspend, false)
	case *corev1.Pod:
		w.Pods = []*corev1.Pod{o}
	}
	return w
}

func (w *Workload) viewDeployment(d *appsv1.Deployment) {
	w.setUnprobed(kube.Unprobed(d), int64(d.Spec.MinReadySeconds))
	w.Template, w.Replicas, w.Paused = &d.Spec.Template, ptr.Deref(d.Spec.Replicas, 1), d.Spec.Paused
	w.Observed = d.Status.ObservedGeneration >= d.Generation
	w.RolledOut = w.Observed && d.Status.UpdatedReplicas == w.Replicas && d.Status.Replicas == w.Replicas &&
		d.Status.AvailableReplicas == w.Replicas
}

func (w *Workload) viewStatefulSet(s *appsv1.StatefulSet) {
	w.setUnprobed(kube.Unprobed(s), int64(s.Spec.MinReadySeconds))
	w.Template, w.Replicas = &s.Spec.Template, ptr.Deref(s.Spec.Replicas, 1)
	w.OnDelete = s.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	var partition int32
	if rolling := s.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		partition = ptr.Deref(rolling.Partition, 0)
	}
	w.Observed = s.Status.ObservedGeneration >= s.Generation
	w.RolledOut = w.Observed && s.Status.UpdatedReplicas >= w.Replicas-partition && s.Status.AvailableReplicas >= w.Replicas
}

func (w *Workload) viewDaemonSet(d *appsv1.DaemonSet) {
	w.setUnprobed(kube.Unprobed(d), int64(d.Spec.MinReadySeconds))
	w.Template, w.Replicas = &d.Spec.Template, d.Status.DesiredNumberScheduled
	w.OnDelete = d.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
	w.Observed = d.Status.ObservedGeneration >= d.Generation
	w.RolledOut = w.Observed && d.Status.UpdatedNumberScheduled >= w.Replicas && d.Status.NumberAvailable >= w.Replicas
}

func (w *Workload) setUnprobed(containers []string, minReadySeconds int64) {
	if minReadySeconds == 0 {
		w.Unprobed = containers
	}
}
