package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// actionReport is one entry of one target's history.
type actionReport struct {
	Target targetID `json:"target"`
	v1alpha1.HistoryEntry
}

type targetID struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (id targetID) String() string {
	return kube.Ref{Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}.String()
}

type historyReport struct {
	Actions []actionReport `json:"actions"`
	Unseen  []string       `json:"unseen,omitempty"`
}

func (s *session) historyCommand() *cobra.Command {
	var all bool
	var since time.Duration
	command := &cobra.Command{
		Use:     "history [KIND/NAME]",
		Short:   "List what was done to workloads and nodes, why, and what came of it",
		Example: "  kubectl shipkeeper history -A --since 12h\n  kubectl shipkeeper history deploy/api -n shop",
		Args: func(command *cobra.Command, args []string) error {
			if since < 0 {
				return errors.New("--since: write a positive duration, such as 12h")
			}
			return oneObjectOrAll(command, args, all)
		},
		ValidArgsFunction: s.completeObjects(targetPrefixes),
		RunE: s.connected(func(ctx context.Context, args []string) error {
			if all {
				s.namespace = metav1.NamespaceAll
			}
			return s.history(ctx, args, since)
		}),
	}
	command.Flags().BoolVarP(&all, "all-namespaces", "A", false, "List the workloads of all namespaces, and the nodes")
	command.Flags().DurationVar(&since, "since", 0, "Leave out the actions that ended longer ago. Default: list all that are stored")
	return command
}

func (s *session) history(ctx context.Context, args []string, since time.Duration) error {
	actions, err := s.findActions(ctx, args)
	if err != nil {
		return err
	}
	actions = inOrder(filter.Keep(actions, func(a actionReport) bool {
		return since == 0 || a.Result == v1alpha1.ResultInProgress || time.Since(history.ResultTime(&a.HistoryEntry)) <= since
	}))
	switch err := printReport(s, historyReport{Actions: actions, Unseen: s.unseen}, func() { s.actionTable(actions, len(args) == 0) }); {
	case err != nil:
		return err
	case len(s.unseen) > 0:
		return errors.New("not every history could be read")
	case len(actions) == 0:
		s.printNote("No actions are stored.")
	}
	return nil
}

func (s *session) findActions(ctx context.Context, args []string) ([]actionReport, error) {
	if len(args) > 0 {
		ref, err := s.resolve(args)
		if err != nil {
			return nil, err
		}
		if ref.Group == v1alpha1.GroupVersion.Group {
			return nil, errors.New("history takes a node, a workload or a pod: for all that a policy did, leave the name out")
		}
		info, err := s.resolveTarget(ctx, ref)
		if err != nil {
			return nil, err
		}
		// What was needed to evaluate policies does not matter here.
		s.unseen = nil
		return s.actionsOn(ctx, info)
	}
	records, err := s.readableRecords(ctx, s.namespace)
	actions := recordedActions(records, func(kube.Ref) bool { return true })
	if err != nil || s.namespace != metav1.NamespaceAll {
		return actions, err
	}
	nodes := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NodeList"}}
	err = s.tolerateForbidden(s.reader.List(ctx, nodes), "the nodes")
	for i := range nodes.Items {
		actions = append(actions, s.nodeActions(&nodes.Items[i])...)
	}
	return actions, err
}

// actionsOn returns the history of one node or workload.
func (s *session) actionsOn(ctx context.Context, info *targetInfo) ([]actionReport, error) {
	if info.node != nil {
		return s.nodeActions(info.node), nil
	}
	records, err := s.readableRecords(ctx, info.target.Namespace)
	return recordedActions(records, func(owner kube.Ref) bool { return owner == info.target }), err
}

func recordedActions(records []v1alpha1.WorkloadRecord, wanted func(kube.Ref) bool) (actions []actionReport) {
	for i := range records {
		if owner, owned := record.WorkloadOf(&records[i]); owned && wanted(owner) {
			actions = append(actions, actionReports(owner, ptr.Deref(records[i].Spec.History, nil))...)
		}
	}
	return actions
}

func (s *session) nodeActions(node metav1.Object) []actionReport {
	entries, err := history.OfNode(node)
	if err != nil {
		s.unseen = append(s.unseen, "the history of node "+node.GetName())
		s.printNote("%s.", text.Capitalize(err.Error()))
	}
	return actionReports(kube.NodeRef(node.GetName()), entries)
}

func actionReports(target kube.Ref, entries v1alpha1.History) (actions []actionReport) {
	for _, entry := range entries {
		actions = append(actions, actionReport{targetID{target.Kind, target.Namespace, target.Name}, entry})
	}
	return actions
}

// inOrder sorts by time. It never returns nil, which JSON would print as null.
func inOrder(actions []actionReport) []actionReport {
	sorted := append([]actionReport{}, actions...)
	slices.SortStableFunc(sorted, func(a, b actionReport) int { return a.Time.Compare(b.Time.Time) })
	return sorted
}

// actionTable gives each of an action's messages a line.
func (s *session) actionTable(actions []actionReport, withTarget bool) {
	rows := [][]string{{"WHEN", "TARGET", "POLICY", "ACTION", "CAUSE", "RESULT", "MESSAGE"}}
	for _, a := range actions {
		row := []string{text.Time(a.Time.Time), a.Target.String(), a.Kind + " " + a.Policy, a.Action, cmp.Or(string(a.Cause), "-"), string(a.Result), ""}
		for i := range max(len(a.Messages), 1) {
			if i < len(a.Messages) {
				row[len(row)-1] = a.Messages[i]
			}
			rows, row = append(rows, row), make([]string, len(row))
		}
	}
	for i := range rows {
		if !withTarget {
			rows[i] = slices.Delete(rows[i], 1, 2)
		}
	}
	s.table(rows)
}
