package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	taintplan "shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

type whyReport struct {
	// Target is the node or workload. For a pod that is gone, it is the pod.
	Target string `json:"target"`
	// Facts are read from the node or pod itself.
	Facts    []string        `json:"facts,omitempty"`
	Policies []verdictReport `json:"policies"`
	// Actions is the stored history, and History lists the recent Events.
	Actions []actionReport `json:"actions"`
	History []eventReport  `json:"history"`
	// Evidence holds what failing pods left behind before they were removed.
	Evidence []evidenceReport `json:"evidence,omitempty"`
	Unseen   []string         `json:"unseen,omitempty"`
}

func (s *session) whyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "why KIND/NAME",
		Short:             "Show which policies apply to a node, workload or pod, and what they did",
		Example:           "  kubectl shipkeeper why node/gpu-1\n  kubectl shipkeeper why deploy/api -n shop",
		Args:              oneObject,
		ValidArgsFunction: s.completeObjects(targetPrefixes),
		RunE:              s.connected(s.why),
	}
	s.bindRegistryFlags(command)
	return command
}

func (s *session) why(ctx context.Context, args []string) error {
	ref, err := s.resolve(args)
	if err != nil {
		return err
	}
	if ref.Group == v1alpha1.GroupVersion.Group {
		return errors.New("why takes a node, a workload or a pod: for a policy, use status or kubectl describe")
	}
	info, err := s.resolveTarget(ctx, ref)
	if apierrors.IsNotFound(err) && ref.GroupKind() == workload.Pod {
		return s.whyDeletedPod(ctx, ref, err)
	}
	if err != nil {
		return err
	}
	report := whyReport{Target: info.target.String(), Facts: slices.Concat(podFacts(info.pod), nodeFacts(info.node))}
	if report.Policies, err = s.verdicts(ctx, info); err != nil {
		return err
	}
	if info.lease != "" {
		outage, err := s.leaseOutage(ctx, info.lease)
		if err := s.tolerateForbidden(err, "the operator's lease"); err != nil {
			return err
		}
		if outage != "" {
			report.Facts = append(report.Facts, outage)
		}
	}
	if info.node != nil {
		var suspicion []string
		suspicion, err = s.suspicion(ctx, info)
		report.Facts = append(report.Facts, suspicion...)
	} else {
		report.Evidence, _, err = s.savedEvidence(ctx, info.target.Namespace, func(owner kube.Ref, _ string) bool { return owner == info.target })
	}
	if err != nil {
		return err
	}
	actions, err := s.actionsOn(ctx, info)
	if err != nil {
		return err
	}
	events, err := s.eventsOn(ctx, info.target)
	if err := s.tolerateForbidden(err, unseenEvents); err != nil {
		return err
	}
	report.Actions, report.History, report.Unseen = inOrder(actions), eventReports(events), s.unseen
	return printReport(s, report, func() { s.printWhy(report) })
}

// whyDeletedPod prints the Events and the evidence about a pod that no longer exists. They are recorded on its workload.
func (s *session) whyDeletedPod(ctx context.Context, pod kube.Ref, notFound error) error {
	events, err := s.events(ctx, pod.Namespace, nil)
	events = filter.Keep(events, func(e corev1.Event) bool { return isAboutPod(e, pod) })
	evidence, involved, evidenceErr := s.savedEvidence(ctx, pod.Namespace, func(_ kube.Ref, name string) bool { return name == pod.Name })
	if len(events)+len(evidence) == 0 || evidenceErr != nil {
		return errors.Join(notFound, s.tolerateForbidden(err, unseenEvents), evidenceErr)
	}
	if len(events) > 0 {
		involved.Kind, involved.Name = events[0].InvolvedObject.Kind, events[0].InvolvedObject.Name
	}
	report := whyReport{
		Target: pod.String(), Facts: []string{fmt.Sprintf("It is gone. For the present, ask about %s/%s.", strings.ToLower(involved.Kind), involved.Name)},
		Policies: []verdictReport{}, Actions: inOrder(nil), History: eventReports(events), Evidence: evidence,
	}
	return printReport(s, report, func() { s.printWhy(report) })
}

// isAboutPod ignores the Events on policies, because each is a copy of an Event on a target.
func isAboutPod(e corev1.Event, pod kube.Ref) bool {
	switch {
	case e.InvolvedObject.APIVersion == v1alpha1.GroupVersion.String():
		return false
	case e.InvolvedObject.Kind == pod.Kind && e.InvolvedObject.Name == pod.Name:
		return true
	case isOldEvent(e):
		return oldEventNamesPod(e, pod.Name)
	}
	return e.Related != nil && e.Related.Kind == pod.Kind && e.Related.Name == pod.Name
}

func podFacts(pod *corev1.Pod) (facts []string) {
	if pod == nil {
		return nil
	}
	for _, c := range diagnosis.Statuses(pod) {
		if last := c.LastTerminationState.Terminated; last != nil {
			facts = append(facts, fmt.Sprintf("Pod %s: container %s has restart count %d, and last ended with exit code %d (%s)",
				pod.Name, c.Name, c.RestartCount, last.ExitCode, last.Reason))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(pod.Annotations)) {
		if strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") {
			facts = append(facts, fmt.Sprintf("Pod %s has %s: %s", pod.Name, key, pod.Annotations[key]))
		}
	}
	return facts
}

func nodeFacts(node *corev1.Node) (facts []string) {
	if node == nil {
		return nil
	}
	record, err := taintplan.ReadRecord(node)
	if err != nil {
		return []string{"Who owns its taints is unknown: " + err.Error()}
	}
	for _, t := range node.Spec.Taints {
		facts = append(facts, fmt.Sprintf("Taint %s: %s", t.ToString(), cmp.Or(ownersOf(record, t), "not Shipkeeper's")))
	}
	return facts
}

func ownersOf(record taintplan.Record, t corev1.Taint) string {
	var owners []string
	for _, claim := range record {
		if slices.ContainsFunc(claim.Taints, func(held v1alpha1.Taint) bool { return string(held.Key) == t.Key && held.Effect == t.Effect }) {
			owners = append(owners, v1alpha1.KindTaintPolicy+" "+claim.Policy().String())
		}
	}
	return strings.Join(owners, ", ")
}

func (s *session) printWhy(report whyReport) {
	s.printLine("%s", report.Target)
	for _, fact := range report.Facts {
		s.printLine("%s", fact)
	}
	rows := [][]string{{"POLICY", "VERDICT", "STATE", "SINCE", "MESSAGE"}}
	for _, r := range report.Policies {
		since := "-"
		if r.Since != nil {
			since = ago(r.Since.Time)
		}
		rows = append(rows, []string{r.String(), string(r.Verdict), cmp.Or(string(r.State), "-"), since, withCause(r.Cause, r.Message)})
	}
	s.printLine("")
	if s.table(rows); len(rows) > 1 {
		s.printLine("")
	} else if len(report.Actions)+len(report.History)+len(report.Evidence) == 0 {
		s.printLine("No policy that you can see reaches it.")
	}
	if s.actionTable(report.Actions, false); len(report.Actions) > 0 {
		s.printLine("")
	}
	s.eventTable(report.History)
	s.printEvidence(report.Evidence)
}
