package engine

import (
	"context"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	firstRetry = 200 * time.Millisecond
	lastRetry  = time.Minute
)

// addController returns the queue of a new controller. describe gives an item's namespace and its name for the log.
func addController[K comparable](
	mgr manager.Manager, name string, workers int, work func(context.Context, K) (reconcile.Result, error), describe func(K) (string, string),
) (workqueue.TypedRateLimitingInterface[K], error) {
	order := &fairQueue[K]{items: map[string][]K{}, namespaceOf: func(item K) string {
		namespace, _ := describe(item)
		return namespace
	}}
	queue := workqueue.NewTypedRateLimitingQueueWithConfig(
		workqueue.NewTypedItemExponentialFailureRateLimiter[K](firstRetry, lastRetry),
		workqueue.TypedRateLimitingQueueConfig[K]{
			DelayingQueue: workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[K]{
				Name:  name,
				Queue: workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[K]{Name: name, Queue: order}),
			}),
		})
	logger := mgr.GetLogger().WithValues("controller", name)
	_, key, _ := strings.Cut(name, "-")
	_, err := controller.NewTyped(name, mgr, controller.TypedOptions[K]{
		Reconciler:              reconcile.TypedFunc[K](work),
		MaxConcurrentReconciles: workers,
		NewQueue: func(string, workqueue.TypedRateLimiter[K]) workqueue.TypedRateLimitingInterface[K] {
			return queue
		},
		LogConstructor: func(item *K) logr.Logger {
			if item == nil {
				return logger
			}
			_, text := describe(*item)
			return logger.WithValues(key, text)
		},
	})
	return queue, err
}

// fairQueue serves namespaces in turn, so that one tenant's backlog delays no other. The work queue locks it.
type fairQueue[K comparable] struct {
	namespaceOf func(K) string
	items       map[string][]K
	order       []string
	length      int
}

func (*fairQueue[K]) Touch(K) {}

func (q *fairQueue[K]) Len() int { return q.length }

func (q *fairQueue[K]) Push(item K) {
	namespace := q.namespaceOf(item)
	if len(q.items[namespace]) == 0 {
		q.order = append(q.order, namespace)
	}
	q.items[namespace] = append(q.items[namespace], item)
	q.length++
}

func (q *fairQueue[K]) Pop() K {
	namespace := q.order[0]
	items := q.items[namespace]
	q.order = q.order[1:]
	q.length--
	if len(items) == 1 {
		delete(q.items, namespace)
	} else {
		q.items[namespace], q.order = items[1:], append(q.order, namespace)
	}
	return items[0]
}
