package notify

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const (
	alertsPath = "/api/v2/alerts"
	// Alertmanager keeps alerts only in memory, so those that fire are sent again every refreshInterval. One that is not, because
	// the operator or the policy is gone, ends after warningLifetime.
	refreshInterval = time.Minute
	warningLifetime = time.Hour
	// infoLifetime is how long a success fires. It is longer than Alertmanager's usual group_wait and group_interval.
	infoLifetime = 10 * time.Minute
)

type alert struct {
	Labels      alertLabels      `json:"labels"`
	Annotations alertAnnotations `json:"annotations"`
	StartsAt    time.Time        `json:"startsAt"`
	EndsAt      time.Time        `json:"endsAt"`
}

// alertLabels identify an alert. They have the names of the metrics' labels.
type alertLabels struct {
	Name            string `json:"alertname"`
	Severity        string `json:"severity"`
	Kind            string `json:"kind"`
	PolicyNamespace string `json:"policy_namespace"`
	Policy          string `json:"policy"`
	TargetKind      string `json:"target_kind"`
	Namespace       string `json:"namespace,omitempty"`
	Target          string `json:"target"`
	Cause           string `json:"cause,omitempty"`
}

type alertAnnotations struct {
	Summary     string `json:"summary"`
	Description string `json:"description"`
	Command     string `json:"command"`
}

func newAlert(p Policy, i item, now time.Time) alert {
	target, lifetime := i.target(), infoLifetime
	if i.Warning {
		lifetime = warningLifetime
	}
	// Alertmanager's templates pass annotations on to chats as they are.
	quote := func(line string) string { return groupMention.ReplaceAllString(markupBreaker.Replace(line), "(at)$1") }
	return alert{
		Labels: alertLabels{
			Name: "Shipkeeper" + quote(text.Name(i.Action)), Severity: strings.ToLower(string(i.severity())),
			Kind: p.Kind, PolicyNamespace: p.Key.Namespace, Policy: p.Key.Name, Cause: quote(text.Name(string(i.Cause))),
			TargetKind: quote(text.Name(target.Kind)), Namespace: target.Namespace, Target: quote(text.Name(target.Name)),
		},
		Annotations: alertAnnotations{
			Summary: quote(text.Name(target.String()) + ": " + i.headline()), Description: quote(i.description()), Command: i.command(),
		},
		StartsAt: deadline.Earliest(i.at(), now), EndsAt: now.Add(lifetime),
	}
}

var markupBreaker = strings.NewReplacer("<", "(", ">", ")", "](", "] (")

func (s *sender) postAlerts(ctx context.Context, to Endpoint, alerts []alert) error {
	if !strings.HasSuffix(strings.TrimSuffix(to.url.Path, "/"), alertsPath) {
		to.url = to.url.JoinPath(alertsPath)
	}
	return postJSON(ctx, s.notifier.http, to, "application/json", alerts)
}

// alertUpdate is what an Alertmanager is to be told about the alerts that it already has.
type alertUpdate struct {
	firing map[alertLabels]alert
	ended  []alert
	// resolved holds the entries whose alerts are to be marked as ended.
	resolved []item
}

// planAlerts returns nil if there is nothing to tell. An alert ends when its target is well again, or its history is gone.
func (s *sender) planAlerts(ctx context.Context, items []item, now time.Time) *alertUpdate {
	update := &alertUpdate{firing: map[alertLabels]alert{}}
	ended := maps.Clone(s.firing)
	for _, i := range items {
		if !slices.Contains(i.Firing, s.receiver.SecretName) {
			continue
		}
		if a := newAlert(s.policy, i, now); s.source.Resolved(ctx, s.policy, i.target()) {
			ended[a.Labels], update.resolved = a, append(update.resolved, i)
		} else {
			update.firing[a.Labels] = a
		}
	}
	for labels, a := range ended {
		if _, firing := update.firing[labels]; !firing {
			a.EndsAt = deadline.Latest(now, a.StartsAt)
			update.ended = append(update.ended, a)
		}
	}
	if len(update.ended) == 0 && (len(update.firing) == 0 || maps.EqualFunc(update.firing, s.firing, sameAlert) && now.Sub(s.refreshedAt) < refreshInterval) {
		return nil
	}
	return update
}

func sameAlert(a, b alert) bool { return a.Annotations == b.Annotations }

func (s *sender) updateAlerts(ctx context.Context, to Endpoint, update *alertUpdate) error {
	if err := s.postAlerts(ctx, to, slices.AppendSeq(update.ended, maps.Values(update.firing))); err != nil {
		return err
	}
	s.firing, s.refreshedAt = update.firing, s.notifier.clock.Now()
	return s.mark(ctx, update.resolved, func(entry *v1alpha1.HistoryEntry) { entry.Firing = s.without(entry.Firing) })
}
