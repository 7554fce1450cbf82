// Package inspect reads the evidence about a failing pod that the caches do not hold: its whole spec, its Events, its log, and
// the objects that it needs. It also finds the failures on a node. It writes nothing, and makes no request for a healthy pod.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

// Only a pod's Events show a failed mount, or that a probe got a container killed.
// +kubebuilder:rbac:groups="",resources=events,verbs=list

const (
	// readTimeout limits each inspection, so that missing evidence delays no action for long.
	readTimeout = 5 * time.Second
	// rememberedPods is how many pods' details are kept for reuse.
	rememberedPods = 512
	maxEvents      = 100
)

// Inspector reads evidence. A process has one.
type Inspector struct {
	cluster   *kubeclient.Cluster
	workloads *workloadclient.Reader
	records   *record.Store
	clock     clock.PassiveClock

	// details holds a *rememberedDetails for each UID.
	details *lru.Cache
	usage   usageCache
}

type rememberedDetails struct {
	diagnosis.Details
	expires time.Time
}

// New returns an Inspector. It starts no cache.
func New(cluster *kubeclient.Cluster, workloads *workloadclient.Reader, records *record.Store, clock clock.PassiveClock) *Inspector {
	cluster.Pods.AddIndex(failingOnIndex, indexFailingPod)
	records.Cache.AddIndex(failingOnIndex, indexBadNodes)
	return &Inspector{cluster: cluster, workloads: workloads, records: records, clock: clock, details: lru.New(rememberedPods)}
}

// Details returns the details of a cached pod, and may reuse an earlier answer. The longer the pod has existed, the longer
// an answer is reused, so a pod that fails for days costs a few requests every five minutes.
func (i *Inspector) Details(ctx context.Context, w *workload.Workload, pod *corev1.Pod) diagnosis.Details {
	if found, known := i.details.Get(pod.UID); known {
		if remembered := found.(*rememberedDetails); i.clock.Now().Before(remembered.expires) {
			return i.withNode(ctx, remembered.Details, w, pod)
		}
	}
	return i.FreshDetails(ctx, w, pod)
}

// FreshDetails is Details with no reuse, for a decision that is made only once.
func (i *Inspector) FreshDetails(ctx context.Context, w *workload.Workload, pod *corev1.Pod) diagnosis.Details {
	readCtx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var details diagnosis.Details
	var podErr, eventsErr, configErr error
	details.Events, eventsErr = i.events(readCtx, pod)
	if details.Pod, podErr = i.wholePod(readCtx, pod); details.Pod != nil {
		details.Missing, details.Writes, configErr = i.readConfig(readCtx, details.Pod)
	}
	details.Err = cmp.Or(podErr, eventsErr, configErr)

	now := i.clock.Now()
	ttl := diagnosis.RecheckAfter(now.Sub(pod.CreationTimestamp.Time)) - time.Second
	if details.Err != nil {
		ttl = min(ttl, 15*time.Second)
	}
	i.details.Add(pod.UID, &rememberedDetails{Details: details, expires: now.Add(ttl)})
	return i.withNode(ctx, details, w, pod)
}

// withNode adds what the caches know about the pod's node. An install that may not read nodes knows nothing.
func (i *Inspector) withNode(ctx context.Context, details diagnosis.Details, w *workload.Workload, pod *corev1.Pod) diagnosis.Details {
	if pod.Spec.NodeName == "" {
		return details
	}
	if node, err := i.cluster.Nodes.Get(ctx, "", pod.Spec.NodeName); err == nil {
		details.Node = node
	}
	// A workload is reconciled only while the caches that this reads are readable.
	failures, _ := i.FailuresOn(ctx, pod.Spec.NodeName)
	recent := diagnosis.FailedSince(failures.List, i.clock.Now().Add(-diagnosis.RecentNodeFailure))
	// Other namespaces do not count, so that one tenant cannot change another's diagnosis.
	details.OthersOnNode = len(filter.Keep(recent, func(ref kube.Ref) bool { return ref != w.Ref && ref.Namespace == w.Namespace }))
	return details
}

// wholePod returns nil if the pod is gone.
func (i *Inspector) wholePod(ctx context.Context, cached *corev1.Pod) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	if err := i.cluster.Client.Get(ctx, client.ObjectKeyFromObject(cached), pod); err != nil || pod.UID != cached.UID {
		return nil, describeFailure("pod "+cached.Name, err)
	}
	pod.ManagedFields = nil
	return pod, nil
}

// Events returns the Events about a workload, or none if they cannot be read.
func (i *Inspector) Events(ctx context.Context, w *workload.Workload) []diagnosis.Event {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	events, _ := i.events(ctx, w.Object)
	return events
}

// events returns the Events about an object, the oldest first.
func (i *Inspector) events(ctx context.Context, object kube.Object) ([]diagnosis.Event, error) {
	var list corev1.EventList
	err := i.cluster.Client.List(ctx, &list, client.InNamespace(object.GetNamespace()), client.Limit(maxEvents),
		client.MatchingFields{"involvedObject.uid": string(object.GetUID())})
	events := make([]diagnosis.Event, len(list.Items))
	for n, e := range list.Items {
		events[n] = diagnosis.Event{
			Reason: e.Reason, Message: e.Message, FieldPath: e.InvolvedObject.FieldPath, Time: deadline.Latest(e.LastTimestamp.Time, e.EventTime.Time),
		}
	}
	slices.SortStableFunc(events, func(a, b diagnosis.Event) int { return a.Time.Compare(b.Time) })
	return events, describeFailure("the Events of "+object.GetName(), err)
}

// describeFailure returns nil for an object that is gone, and for one that this install is not meant to read.
func describeFailure(what string, err error) error {
	if err == nil || apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return nil
	}
	return fmt.Errorf("reading %s: %w", what, err)
}
