package kubeclient

import (
	"maps"
	"reflect"
	"slices"
	"weak"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// rememberedOwners is enough for the workloads of the largest cluster. With more, pods only share less memory.
const rememberedOwners = 20000

// packed is an object in a smaller form than its Go type, for a cache to hold.
type packed[T any] interface {
	client.Object
	unpack() T
}

// packedPod holds the fields that kube.TrimPod keeps. It is smaller than an empty corev1.Pod.
type packedPod struct {
	metav1.ObjectMeta
	// spec has no node name, so that siblings can share it.
	spec     *corev1.PodSpec
	nodeName string

	phase                  corev1.PodPhase
	reason                 string
	startTime              *metav1.Time
	conditions             []corev1.PodCondition
	initStatuses, statuses []corev1.ContainerStatus
}

func (*packedPod) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

func (p *packedPod) DeepCopyObject() runtime.Object { return packPod(p.unpack().DeepCopy()) }

func packPod(trimmed *corev1.Pod) *packedPod {
	spec, status := trimmed.Spec, &trimmed.Status
	spec.NodeName = ""
	return &packedPod{
		ObjectMeta: trimmed.ObjectMeta, spec: &spec, nodeName: trimmed.Spec.NodeName,
		phase: status.Phase, reason: status.Reason, startTime: status.StartTime, conditions: status.Conditions,
		initStatuses: status.InitContainerStatuses, statuses: status.ContainerStatuses,
	}
}

func (p *packedPod) unpack() *corev1.Pod {
	pod := &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: p.ObjectMeta, Spec: *p.spec,
		Status: corev1.PodStatus{
			Phase: p.phase, Reason: p.reason, StartTime: p.startTime, Conditions: p.conditions,
			InitContainerStatuses: p.initStatuses, ContainerStatuses: p.statuses,
		},
	}
	pod.Spec.NodeName = p.nodeName
	return pod
}

// podPacker lets the pods of one controller share the memory of the fields in which they are equal.
type podPacker struct {
	// latest holds a weak pointer to each controller's last pod, so that a deleted pod can be freed.
	latest *lru.Cache
}

func newPodPacker() podPacker {
	return podPacker{latest: lru.New(rememberedOwners)}
}

func (k podPacker) pack(trimmed *corev1.Pod) packed[*corev1.Pod] {
	pod := packPod(trimmed)
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		if sibling := k.last(owner.UID); sibling != nil {
			pod.share(sibling)
		}
		k.latest.Add(owner.UID, weak.Make(pod))
	}
	return pod
}

func (k podPacker) last(owner types.UID) *packedPod {
	if found, known := k.latest.Get(owner); known {
		return found.(weak.Pointer[packedPod]).Value()
	}
	return nil
}

func (p *packedPod) share(sibling *packedPod) {
	shareValue(&p.Namespace, sibling.Namespace)
	shareValue(&p.phase, sibling.phase)
	if maps.Equal(p.Labels, sibling.Labels) {
		p.Labels = sibling.Labels
	}
	if maps.Equal(p.Annotations, sibling.Annotations) {
		p.Annotations = sibling.Annotations
	}
	if reflect.DeepEqual(p.OwnerReferences, sibling.OwnerReferences) {
		// The slice is clipped, so that an append for one pod cannot change another.
		p.OwnerReferences = slices.Clip(sibling.OwnerReferences)
	}
	if reflect.DeepEqual(p.spec, sibling.spec) {
		p.spec = sibling.spec
	}
	for i := range min(len(p.statuses), len(sibling.statuses)) {
		shareValue(&p.statuses[i].ImageID, sibling.statuses[i].ImageID)
	}
}

func shareValue[S ~string](own *S, other S) {
	if *own == other {
		*own = other
	}
}
