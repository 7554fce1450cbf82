package resources

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

const (
	samplerWorkers = 4
	readTimeout    = 10 * time.Second
	// firstReadDelay lets one request serve the workloads of a namespace that are found at about the same time.
	firstReadDelay = 300 * time.Millisecond
	// intervalJitter spreads the namespaces' requests over time.
	intervalJitter = 0.1
)

// sampler reads the metrics API, with one request for each namespace in which a workload needs it. It runs only on the leader.
// It queues a workload only if a reading may change its plan, so most readings cause no reconciliation.
type sampler struct {
	env      *engine.Env
	interval time.Duration
	enqueue  func(kube.Ref)
	// due holds the namespaces to read.
	due workqueue.TypedDelayingInterface[string]

	mutex      sync.Mutex
	namespaces map[string]map[kube.Ref]*sampledWorkload
	// answers holds each namespace's one answer, in the plugin.
	answers map[string]plan.Answer
}

type sampledWorkload struct {
	uid      types.UID
	sampling plan.Sampling
	readings plan.Readings
}

func newSampler(env *engine.Env, interval time.Duration, enqueue func(kube.Ref)) *sampler {
	s := &sampler{env: env, interval: interval, enqueue: enqueue, namespaces: map[string]map[kube.Ref]*sampledWorkload{}, answers: map[string]plan.Answer{}}
	if !env.Scope.ReadOnly {
		s.due = workqueue.NewTypedDelayingQueue[string]()
	}
	return s
}

// track sets what to read for a workload, and returns what has been read. Only in the plugin does it wait for an answer.
func (s *sampler) track(ctx context.Context, w *workload.Workload, sampling plan.Sampling) plan.Readings {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.env.Scope.ReadOnly {
		return s.readOnce(ctx, w.Namespace, sampling)
	}
	next := &sampledWorkload{uid: w.Object.GetUID(), sampling: sampling}
	if before := s.namespaces[w.Namespace][w.Ref]; before != nil && before.uid == next.uid {
		next.readings = before.readings
	}
	if next.readings = next.readings.For(sampling); len(sampling.Pods) == 0 && next.readings.Empty() {
		s.remove(w.Ref)
		return next.readings
	}
	if s.namespaces[w.Namespace] == nil {
		s.namespaces[w.Namespace] = map[kube.Ref]*sampledWorkload{}
	}
	s.namespaces[w.Namespace][w.Ref] = next
	if next.readings.Awaits(sampling) {
		s.due.AddAfter(w.Namespace, firstReadDelay)
	}
	return next.readings
}

func (s *sampler) readOnce(ctx context.Context, namespace string, sampling plan.Sampling) (readings plan.Readings) {
	if _, read := s.answers[namespace]; !read && len(sampling.Pods) > 0 {
		s.answers[namespace] = s.read(ctx, namespace)
	}
	readings, _ = readings.For(sampling).Add(sampling, s.answers[namespace])
	return readings
}

func (s *sampler) forget(_ context.Context, ref kube.Ref) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.remove(ref)
	return nil
}

func (s *sampler) remove(ref kube.Ref) {
	if delete(s.namespaces[ref.Namespace], ref); len(s.namespaces[ref.Namespace]) == 0 {
		delete(s.namespaces, ref.Namespace)
	}
}

// Start implements manager.Runnable.
func (s *sampler) Start(ctx context.Context) error {
	var workers sync.WaitGroup
	for range samplerWorkers {
		workers.Go(func() {
			for namespace, closed := s.due.Get(); !closed; namespace, closed = s.due.Get() {
				if s.needs(namespace) {
					s.add(namespace, s.read(ctx, namespace))
					s.due.AddAfter(namespace, wait.Jitter(s.interval, intervalJitter))
				}
				s.due.Done(namespace)
			}
		})
	}
	<-ctx.Done()
	s.due.ShutDown()
	workers.Wait()
	return nil
}

func (s *sampler) needs(namespace string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, w := range s.namespaces[namespace] {
		if len(w.sampling.Pods) > 0 {
			return true
		}
	}
	return false
}

func (s *sampler) add(namespace string, answer plan.Answer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for ref, w := range s.namespaces[namespace] {
		var replan bool
		if w.readings, replan = w.readings.Add(w.sampling, answer); replan {
			s.enqueue(ref)
		}
	}
}

func (s *sampler) read(ctx context.Context, namespace string) plan.Answer {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	pods, err := s.env.Cluster.ReadUsage(ctx, namespace)
	answer := plan.Answer{Pods: pods, At: s.env.Clock.Now(), Interval: s.interval}
	if err != nil {
		log.FromContext(ctx).V(1).Info("Could not read the metrics API", "namespace", namespace, "cause", err.Error())
		answer.Failure = DescribeMetricsError(err)
	}
	return answer
}

// DescribeMetricsError gives the reason and the message for a failed read of the metrics API.
func DescribeMetricsError(err error) policy.Finding {
	switch {
	case apierrors.IsNotFound(err):
		return policy.Finding{Reason: v1alpha1.ReasonNoMetricsAPI, Message: "The cluster has no metrics API: install metrics-server"}
	case apierrors.IsForbidden(err):
		return policy.Finding{Reason: v1alpha1.ReasonMissingPermission, Message: "The metrics API may not be read: " + err.Error()}
	case errors.Is(err, context.DeadlineExceeded):
		return policy.Finding{Reason: v1alpha1.ReasonMetricsAPIFailed, Message: "The metrics API did not answer in time: check metrics-server"}
	}
	return policy.Finding{Reason: v1alpha1.ReasonMetricsAPIFailed, Message: "The metrics API failed (" + err.Error() + "): check metrics-server"}
}
