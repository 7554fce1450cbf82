package workloadclient

import (
	"maps"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Interest says how much of a pod's status a kind reads. A change to any other part does not queue the workload.
type Interest int

const (
	// PodHealth is the whole status that the cache keeps.
	PodHealth Interest = iota
	// PodPhase leaves out readiness and the state of containers, except that one was OOM-killed.
	PodPhase
)

func (i Interest) ignores(before, after client.Object) bool {
	was, isPod := before.(*corev1.Pod)
	if !isPod {
		return false
	}
	is := after.(*corev1.Pod)
	if was.Status.Phase != is.Status.Phase || i == PodHealth && !reflect.DeepEqual(&was.Status, &is.Status) {
		return false
	}
	if i == PodPhase && !maps.EqualFunc(workload.OOMKills(was), workload.OOMKills(is), time.Time.Equal) {
		return false
	}
	meta := was.ObjectMeta
	meta.ResourceVersion = is.ResourceVersion
	return reflect.DeepEqual(&meta, &is.ObjectMeta) && reflect.DeepEqual(&was.Spec, &is.Spec)
}
