package kubeclient

import (
	"slices"
	"time"
	"unique"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// recentlyDecoded is how many objects of a kind stay decoded. One event or one plan reads the same few several times.
const recentlyDecoded = 32

// packed is how a cache holds a pod or a workload. Their Go types take several times the memory of their protobuf, mostly for
// empty fields and small maps.
type packed struct {
	namespace     unique.Handle[string]
	name, version string
	uid           types.UID
	// node and times are taken out of a pod, so that the rest is the same for all healthy pods of a controller.
	node  unique.Handle[string]
	times []int64
	// rest is the protobuf of all other fields. Equal ones are held once.
	rest unique.Handle[string]
}

// GetObjectMeta gives an informer what it needs to file the object.
func (p *packed) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: p.namespace.Value(), Name: p.name, UID: p.uid, ResourceVersion: p.version}
}

func (*packed) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject copies nothing, because a packed object is never changed.
func (p *packed) DeepCopyObject() runtime.Object { return p }

// equals ignores the resource version.
func (p *packed) equals(other *packed) bool {
	return p.rest == other.rest && p.uid == other.uid && p.node == other.node && slices.Equal(p.times, other.times)
}

// packer converts between a trimmed object and its packed form. It changes no argument.
type packer[T client.Object] struct {
	pack   func(T) *packed
	unpack func(*packed) T
}

type protobufObject[O any] interface {
	*O
	client.Object
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

type protobufPacker[O any, T protobufObject[O]] struct {
	kind schema.GroupVersionKind
	// decoded holds objects by their rest, and unpacked holds them by their packed form.
	decoded, unpacked *lru.Cache
}

func newPacker[O any, T protobufObject[O]](kind schema.GroupVersionKind) *packer[T] {
	k := protobufPacker[O, T]{kind: kind, decoded: lru.New(recentlyDecoded), unpacked: lru.New(recentlyDecoded)}
	return &packer[T]{pack: k.pack, unpack: k.unpack}
}

// newPackedStore is NewStore for a built-in kind of which a cluster has many objects.
func newPackedStore[O any, T protobufObject[O]](cluster *Cluster, trim func(T)) *Store[T] {
	s := NewStore(cluster, T(new(O)), trim)
	s.packer = newPacker[O, T](s.kind)
	return s
}

func (protobufPacker[O, T]) pack(object T) *packed {
	p := &packed{namespace: unique.Make(object.GetNamespace()), name: object.GetName(), version: object.GetResourceVersion(), uid: object.GetUID()}
	rest := T(new(*object))
	setIdentity(rest, "", "", "")
	if pod, isPod := client.Object(rest).(*corev1.Pod); isPod {
		p.node, pod.Spec.NodeName = unique.Make(pod.Spec.NodeName), ""
		times := detachTimes(pod)
		p.times = make([]int64, len(times))
		for i, t := range times {
			p.times[i], *t = t.Unix(), metav1.Time{}
		}
	}
	encoded, err := rest.Marshal()
	utilruntime.Must(err) // The generated code fails for no value.
	p.rest = unique.Make(string(encoded))
	return p
}

func (k protobufPacker[O, T]) unpack(p *packed) T {
	if found, known := k.unpacked.Get(p); known {
		return found.(T)
	}
	object := T(new(*k.decode(p.rest)))
	setIdentity(object, p.name, p.uid, p.version)
	if pod, isPod := client.Object(object).(*corev1.Pod); isPod {
		pod.Spec.NodeName = p.node.Value()
		for i, t := range detachTimes(pod) {
			if stored := time.Unix(p.times[i], 0); !stored.IsZero() {
				t.Time = stored
			}
		}
	}
	k.unpacked.Add(p, object)
	return object
}

func (k protobufPacker[O, T]) decode(rest unique.Handle[string]) T {
	if found, known := k.decoded.Get(rest); known {
		return found.(T)
	}
	object := T(new(O))
	utilruntime.Must(object.Unmarshal([]byte(rest.Value()))) // pack has encoded it.
	object.GetObjectKind().SetGroupVersionKind(k.kind)
	k.decoded.Add(rest, object)
	return object
}

func setIdentity(object metav1.Object, name string, uid types.UID, version string) {
	object.SetName(name)
	object.SetUID(uid)
	object.SetResourceVersion(version)
}

// detachTimes gives a pod a status of its own, and returns the times in which siblings differ, always in the same order.
func detachTimes(pod *corev1.Pod) []*metav1.Time {
	status := &pod.Status
	*status = *status.DeepCopy()
	times := append(make([]*metav1.Time, 0, 8), &pod.CreationTimestamp)
	if status.StartTime != nil {
		times = append(times, status.StartTime)
	}
	for i := range status.Conditions {
		times = append(times, &status.Conditions[i].LastTransitionTime)
	}
	for _, statuses := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses} {
		for i := range statuses {
			for _, state := range []corev1.ContainerState{statuses[i].State, statuses[i].LastTerminationState} {
				if state.Running != nil {
					times = append(times, &state.Running.StartedAt)
				}
				if state.Terminated != nil {
					times = append(times, &state.Terminated.StartedAt, &state.Terminated.FinishedAt)
				}
			}
		}
	}
	return times
}
