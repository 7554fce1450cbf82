package main

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const unseenEvents = "Events"

type eventReport struct {
	Time    metav1.Time `json:"time"`
	Reason  string      `json:"reason"`
	Message string      `json:"message"`
}

// events lists the operator's Events, oldest first.
func (s *session) events(ctx context.Context, namespace string, fields map[string]string) ([]corev1.Event, error) {
	selector := client.MatchingFields{"source": kube.FieldManager}
	maps.Copy(selector, fields)
	var list corev1.EventList
	err := s.reader.List(ctx, &list, client.InNamespace(cmp.Or(namespace, metav1.NamespaceDefault)), selector)
	// The operator's Event names contain the time in nanoseconds, while their timestamps have only seconds.
	slices.SortFunc(list.Items, func(a, b corev1.Event) int { return cmp.Compare(a.Name, b.Name) })
	return list.Items, err
}

func (s *session) eventsOn(ctx context.Context, ref kube.Ref) ([]corev1.Event, error) {
	return s.events(ctx, ref.Namespace, map[string]string{"involvedObject.kind": ref.Kind, "involvedObject.name": ref.Name})
}

func eventReports(events []corev1.Event) []eventReport {
	reports := []eventReport{}
	for _, e := range events {
		reports = append(reports, eventReport{Time: e.LastTimestamp, Reason: e.Reason, Message: e.Message})
	}
	return reports
}

func (s *session) eventTable(events []eventReport) {
	switch {
	case slices.Contains(s.unseen, unseenEvents):
		s.printLine("Its recent events are unknown, as you may not read Events.")
	case len(events) == 0:
		s.printLine("No recent events. A cluster usually keeps them for an hour.")
	}
	rows := [][]string{{"WHEN", "ACTION", "MESSAGE"}}
	for _, e := range events {
		rows = append(rows, []string{text.Time(e.Time.Time), e.Reason, e.Message})
	}
	s.table(rows)
}
