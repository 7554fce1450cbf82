package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const (
	// Events trickle out, so that they leave the API server to the actions that they report.
	eventsPerSecond = 25
	eventBurst      = 50
	// eventWriteTime keeps one Event that the API server is slow to take from holding up the rest.
	eventWriteTime = 5 * time.Second
	eventFlushTime = 2 * time.Second
)

// Event is something that a policy did, or failed to do.
type Event struct {
	// Reason is one of a fixed set of words, as it is also a metric's label.
	Reason  string
	Message string
	Warning bool
}

// Announce reports an action in the log, in the metrics, and as an Event on the policy and on the target.
// entry is nil if the policy is gone. It does not block.
func (e *Engine[P, R, T]) Announce(ctx context.Context, entry *policy.Entry[P, R], target client.Object, event Event) {
	if e.env.Events == nil {
		return
	}
	countAction(e.kind, event)
	onPolicy, onTarget := event, event
	logger := log.FromContext(ctx)
	if entry != nil {
		ref := kube.NewRef(target.GetObjectKind().GroupVersionKind().GroupKind(), target.GetNamespace(), target.GetName())
		onPolicy.Message, onTarget.Message = fmt.Sprintf("%s: %s", ref, event.Message), fmt.Sprintf("%s: %s", entry, event.Message)
		e.env.Events.send(target.GetNamespace(), entry.Policy, onPolicy, nil)
		logger = logger.WithValues("policy", entry.Key.String())
	}
	e.env.Events.send(target.GetNamespace(), target, onTarget, nil)
	logger.Info(printable(event.Message, maxMessage), "action", event.Reason)
}

// +kubebuilder:rbac:groups="",resources=events,verbs=create

// Events writes Events in the background. client-go's recorders would drop or merge all but the first few
// on a policy, and with them the history of what it did.
type Events struct {
	client client.Client
	queue  *eventQueue
	added  chan struct{}
}

// NewEvents returns Events that are written once Start runs.
func NewEvents(c client.Client) *Events {
	return &Events{client: c, queue: newEventQueue(eventBacklog), added: make(chan struct{}, 1)}
}

// send queues an Event in the turn of its target's namespace, also if it goes on a policy elsewhere.
func (e *Events) send(namespace string, about client.Object, event Event, annotations map[string]string) {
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
			APIVersion: apiVersion, Kind: printable(kind, maxName), UID: about.GetUID(),
			Namespace: about.GetNamespace(), Name: printable(about.GetName(), maxName),
		},
		Type: severity, Reason: event.Reason, Message: printable(event.Message, maxMessage),
		Source: corev1.EventSource{Component: kube.FieldManager}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	if e.queue.push(namespace, queued) {
		eventsDropped.Inc()
	}
	select {
	case e.added <- struct{}{}:
	default:
	}
}

// Start implements manager.Runnable.
func (e *Events) Start(ctx context.Context) error {
	writing, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(eventFlushTime, stop) })
	pace := flowcontrol.NewTokenBucketRateLimiter(eventsPerSecond, eventBurst)
	for writing.Err() == nil {
		switch event, next := e.queue.pop(time.Now()); {
		case event != nil:
			_ = pace.Wait(ctx) // It fails on shutdown, when there is no time to pace.
			e.write(writing, event)
		case !next.IsZero():
			time.Sleep(time.Until(next))
		case ctx.Err() != nil:
			return nil
		default:
			select {
			case <-e.added:
			case <-ctx.Done():
			}
		}
	}
	return nil
}

func (e *Events) write(ctx context.Context, event *corev1.Event) {
	ctx, cancel := context.WithTimeout(ctx, eventWriteTime)
	defer cancel()
	passing := func(err error) bool {
		return !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) && ctx.Err() == nil
	}
	err := retry.OnError(retry.DefaultBackoff, passing, func() error { return client.IgnoreAlreadyExists(e.client.Create(ctx, event)) })
	if err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		eventsDropped.Inc()
		log.FromContext(ctx).V(1).Info("An Event was lost", "cause", err.Error())
	}
}
