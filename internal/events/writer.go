// Package events writes Kubernetes Events in the background. It only creates Events.
package events

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	// Events are written slowly, so that they do not compete with the actions for the API server.
	eventsPerSecond = 25
	eventBurst      = 50
	// writeTimeout keeps one Event that the API server is slow to take from holding up the rest.
	writeTimeout = 5 * time.Second
	flushTimeout = 2 * time.Second
)

var eventsDropped = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "shipkeeper_events_dropped_total", Help: "Events that could not be written.",
})

// +kubebuilder:rbac:groups="",resources=events,verbs=create

// Writer writes Events in the background. client-go's recorders cannot replace it, because they lose Events. By default they
// merge or drop all but the first few on a policy. With that turned off, one queue of 1,000 remains for all namespaces,
// which drops what does not fit: of the 2,000 Events that tainting 1,000 nodes causes in two seconds, it lost a third, and
// with them half of another namespace's.
type Writer struct {
	client client.Client
	queue  *eventQueue
	added  chan struct{}
}

// NewWriter returns a Writer that begins to write once Start runs.
func NewWriter(c client.Client) *Writer {
	return &Writer{client: c, queue: newEventQueue(backlog), added: make(chan struct{}, 1)}
}

// Add queues an Event about an object. namespace is the target's, even for an Event on a policy elsewhere, and decides which
// queue the Event waits in.
func (w *Writer) Add(namespace string, about client.Object, event action.Event, annotations map[string]string) {
	apiVersion, kind := about.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	now, severity := metav1.Now(), corev1.EventTypeNormal
	if event.Warning {
		severity = corev1.EventTypeWarning
	}
	queued := &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: cmp.Or(about.GetNamespace(), metav1.NamespaceDefault),
			// Names sort by time, and a write that is tried again cannot make a second Event.
			Name:        fmt.Sprintf("%s.%x.%s", kube.FieldManager, now.UnixNano(), rand.String(5)),
			Annotations: annotations,
		},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: apiVersion, Kind: text.Name(kind), UID: about.GetUID(),
			Namespace: about.GetNamespace(), Name: text.Name(about.GetName()),
		},
		Type: severity, Reason: event.Reason, Message: text.Message(event.Message),
		Source: corev1.EventSource{Component: kube.FieldManager}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
		ReportingController: kube.FieldManager,
	}
	if event.Pod != "" {
		queued.Related = &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: text.Name(event.Pod)}
	}
	if w.queue.push(namespace, queued) {
		eventsDropped.Inc()
	}
	select {
	case w.added <- struct{}{}:
	default:
	}
}

// Start implements manager.Runnable.
func (w *Writer) Start(ctx context.Context) error {
	writing, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(flushTimeout, stop) })
	pace := flowcontrol.NewTokenBucketRateLimiter(eventsPerSecond, eventBurst)
	for writing.Err() == nil {
		switch event, next := w.queue.pop(time.Now()); {
		case event != nil:
			_ = pace.Wait(ctx) // It fails on shutdown, when there is no time to pace.
			w.write(writing, event)
		case !next.IsZero():
			time.Sleep(time.Until(next))
		case ctx.Err() != nil:
			return nil
		default:
			select {
			case <-w.added:
			case <-ctx.Done():
			}
		}
	}
	return nil
}

func (w *Writer) write(ctx context.Context, event *corev1.Event) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	retriable := func(err error) bool {
		return !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) && ctx.Err() == nil
	}
	err := retry.OnError(retry.DefaultBackoff, retriable, func() error { return client.IgnoreAlreadyExists(w.client.Create(ctx, event)) })
	if err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		eventsDropped.Inc()
		log.FromContext(ctx).V(1).Info("An Event was lost", "cause", err.Error())
	}
}
