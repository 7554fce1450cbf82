package notify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const (
	// pollInterval is how often a sender looks into the caches. After a failure the wait doubles, up to longestRetry.
	pollInterval = time.Second
	longestRetry = time.Minute
	// longestRetryAfter limits how long a receiver can ask to be left alone.
	longestRetryAfter = 15 * time.Minute
	// maxAge is how long a notification is tried for.
	maxAge = 24 * time.Hour
)

var notificationsTotal = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "shipkeeper_notifications_total", Help: "Tries to send a notification. The result is sent, failed or expired.",
}, []string{"format", "result"})

// sender tells one receiver of one policy.
type sender struct {
	notifier *Notifier
	policy   Policy
	receiver v1alpha1.Receiver
	source   Source
	stop     context.CancelFunc
	// status is nil until the receiver has been looked at. It has no reason while all is well.
	status atomic.Pointer[policy.Finding]

	// sent holds the ids of the items that the receiver has taken, until their histories say so too.
	sent map[string]bool
	// firing holds the alerts that an Alertmanager was last sent, at refreshedAt.
	firing      map[alertLabels]alert
	refreshedAt time.Time
}

func startSender(ctx context.Context, n *Notifier, p Policy, receiver v1alpha1.Receiver, source Source) *sender {
	s := &sender{notifier: n, policy: p, receiver: receiver, source: source, sent: map[string]bool{}, firing: map[alertLabels]alert{}}
	ctx, s.stop = context.WithCancel(log.IntoContext(ctx, log.FromContext(ctx).WithValues("kind", p.Kind, "policy", p.Key.String())))
	// A rate misses the first increase of a series that does not start at zero.
	for _, result := range []string{"sent", "failed", "expired"} {
		notificationsTotal.WithLabelValues(string(receiver.Format), result)
	}
	go s.run(ctx)
	return s
}

func (s *sender) run(ctx context.Context) {
	for failures := int32(0); ctx.Err() == nil; {
		wait := pollInterval
		if err := s.sendAll(ctx); err == nil {
			failures = 0
		} else {
			wait = deadline.Doubled(wait, failures, longestRetry)
			failures++
			if answer, ok := errors.AsType[*answerError](err); ok {
				wait = max(wait, answer.retryAfter)
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

// sendAll sends what is due. With nothing to send it makes no request, once the receiver's Secret has been found valid.
func (s *sender) sendAll(ctx context.Context) error {
	// The policy's own conditions say so if the caches cannot be read.
	histories, err := s.source.Histories(ctx, s.policy)
	if err != nil {
		return err
	}
	items, now := itemsOf(s.policy, histories), s.notifier.clock.Now()
	unsent, err := s.unsent(ctx, items, now)
	if err != nil {
		return err
	}
	var due []message
	var alerts *alertUpdate
	if s.receiver.Format != v1alpha1.FormatAlertmanager {
		due = gather(unsent, items, now)
	} else if alerts = s.planAlerts(ctx, items, now); len(unsent) > 0 {
		// Alertmanager groups alerts itself.
		due = []message{unsent}
	}
	idle, status := len(due) == 0 && alerts == nil, s.status.Load()
	if idle && status != nil && status.Reason != v1alpha1.ReasonInvalidReceiver {
		return nil
	}
	to, err := s.readEndpoint(ctx)
	if err != nil {
		return s.report(ctx, v1alpha1.ReasonInvalidReceiver, err)
	}
	return s.report(ctx, v1alpha1.ReasonDeliveryFailed, s.send(ctx, to, due, alerts))
}

// unsent returns the items to send. It first marks those that have been sent already, or are too old.
func (s *sender) unsent(ctx context.Context, items []item, now time.Time) ([]item, error) {
	var unsent, sent, expired []item
	stillMarked := map[string]bool{}
	for _, i := range items {
		switch {
		case !slices.Contains(i.Unsent, s.receiver.SecretName):
		case s.sent[i.id()]:
			sent, stillMarked[i.id()] = append(sent, i), true
		case now.Sub(i.at()) > maxAge:
			expired = append(expired, i)
		default:
			unsent = append(unsent, i)
		}
	}
	maps.DeleteFunc(s.sent, func(id string, _ bool) bool { return !stillMarked[id] })
	if err := s.mark(ctx, expired, func(entry *v1alpha1.HistoryEntry) { entry.Unsent = s.without(entry.Unsent) }); err != nil {
		return nil, err
	}
	if len(expired) > 0 {
		notificationsTotal.WithLabelValues(string(s.receiver.Format), "expired").Add(float64(len(expired)))
		log.FromContext(ctx).Info("Gave up on notifications that could not be sent for a day", "receiver", s.receiver.SecretName, "count", len(expired))
	}
	s.markSent(ctx, sent)
	return unsent, nil
}

func (s *sender) readEndpoint(ctx context.Context) (Endpoint, error) {
	to, err := ReadEndpoint(ctx, s.notifier.secrets, client.ObjectKey{Namespace: s.policy.Key.Namespace, Name: s.receiver.SecretName})
	if err == nil && !s.policy.Admin && !to.isAmong(s.notifier.allowed) {
		err = errors.New("the host of its url is not in the operator's --allowed-notification-hosts: ask an administrator to add it")
	}
	return to, err
}

// send keeps the messages in order, unless the receiver objects to one of them.
func (s *sender) send(ctx context.Context, to Endpoint, due []message, alerts *alertUpdate) (failure error) {
	if alerts != nil {
		if err := s.updateAlerts(ctx, to, alerts); err != nil {
			return err
		}
	}
	for _, m := range due {
		if err := s.post(ctx, to, m); err != nil {
			notificationsTotal.WithLabelValues(string(s.receiver.Format), "failed").Inc()
			if answer, ok := errors.AsType[*answerError](err); !ok || !answer.refusesBody() {
				return err
			}
			failure = err
			continue
		}
		notificationsTotal.WithLabelValues(string(s.receiver.Format), "sent").Inc()
		for _, i := range m {
			s.sent[i.id()] = true
		}
		s.markSent(ctx, m)
	}
	return failure
}

func (s *sender) post(ctx context.Context, to Endpoint, m message) error {
	switch s.receiver.Format {
	case v1alpha1.FormatSlack:
		return postJSON(ctx, s.notifier.http, to, "application/json; charset=utf-8", slackMessage(s.policy, m))
	case v1alpha1.FormatCloudEvents:
		return postJSON(ctx, s.notifier.http, to, cloudEventType, newCloudEvent(s.policy, m))
	case v1alpha1.FormatAlertmanager:
		alerts := make([]alert, len(m))
		for n, i := range m {
			alerts[n] = newAlert(s.policy, i, s.notifier.clock.Now())
		}
		return s.postAlerts(ctx, to, alerts)
	}
	return fmt.Errorf("this release does not know the format %q", s.receiver.Format)
}

// markSent only logs a failure. The items stay in sent, so they are marked again in the next round, and not sent again.
func (s *sender) markSent(ctx context.Context, items []item) {
	err := s.mark(ctx, items, func(entry *v1alpha1.HistoryEntry) {
		entry.Unsent = s.without(entry.Unsent)
		if s.receiver.Format == v1alpha1.FormatAlertmanager && entry.Warning {
			entry.Firing = append(s.without(entry.Firing), s.receiver.SecretName)
		}
	})
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).V(1).Info("Could not mark a notification as sent", "cause", err.Error())
	}
}

// mark changes the stored entry of each item, unless that has had another result since.
func (s *sender) mark(ctx context.Context, items []item, change func(*v1alpha1.HistoryEntry)) error {
	var errs []error
	for _, i := range items {
		errs = append(errs, i.history.Edit(ctx, func(entries v1alpha1.History) v1alpha1.History {
			entries = entries.DeepCopy()
			for n := range entries {
				if entry := &entries[n]; entry.Time.Equal(&i.Time) && history.ResultTime(entry).Equal(i.at()) {
					change(entry)
				}
			}
			return entries
		}))
	}
	return errors.Join(errs...)
}

func (s *sender) without(receivers []string) []string {
	return filter.Keep(receivers, func(name string) bool { return name != s.receiver.SecretName })
}

// report sets the receiver's status, and returns err. With no error, all is well.
func (s *sender) report(ctx context.Context, reason string, err error) error {
	if ctx.Err() != nil {
		return err
	}
	status := &policy.Finding{Condition: v1alpha1.ConditionNotificationsDelivered}
	if err != nil {
		status.Reason, status.Message = reason, fmt.Sprintf("Receiver %s is not being told, as %s", s.receiver.SecretName, err)
	}
	if before := s.status.Swap(status); before == nil || *before != *status {
		if err != nil {
			log.FromContext(ctx).Info("A receiver cannot be notified, and will be tried again", "receiver", s.receiver.SecretName, "cause", err.Error())
		}
		s.source.Changed(s.policy)
	}
	return err
}
