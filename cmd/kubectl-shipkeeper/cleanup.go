package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

type cleanupReport struct {
	Nodes     []leftoverTaints   `json:"nodes"`
	Workloads []unpinnedWorkload `json:"workloads,omitempty"`
	Unseen    []string           `json:"unseen,omitempty"`
}

func (s *session) cleanupCommand() *cobra.Command {
	var yes, dryRun bool
	command := &cobra.Command{
		Use:   "cleanup",
		Short: "List the taints that an uninstall left and the workloads that lost their ImageWatch, and fix them once you confirm",
		Args:  cobra.NoArgs,
		RunE: s.connected(func(ctx context.Context, _ []string) error {
			installs, err := s.listInstalls(ctx)
			operatorGone := err == nil && !slices.ContainsFunc(installs, func(i install) bool { return i.running })
			if err := s.tolerateForbidden(err, "Deployments in all namespaces, to see whether an operator still runs"); err != nil {
				return err
			}
			nodes, unreadableNodes, err := s.findLeftoverTaints(ctx, installs)
			if err != nil {
				return err
			}
			workloads, unreadableWorkloads, err := s.unpinnedWorkloads(ctx, operatorGone)
			if err != nil {
				return err
			}
			if err := printReport(s, cleanupReport{Nodes: nodes, Workloads: workloads, Unseen: s.unseen}, func() {
				s.leftoverTable(nodes)
				s.unpinnedTable(workloads)
			}); err != nil {
				return err
			}
			failures, replies := slices.Concat(unreadableNodes, unreadableWorkloads), bufio.NewReader(s.In)
			// The user may take longer than --timeout to answer.
			ctx = context.WithoutCancel(ctx)
			switch {
			case len(nodes) == 0 && !slices.Contains(s.unseen, unseenNodes):
				s.printNote("There is nothing to lift.")
			case len(nodes) == 0 || dryRun:
			case yes || s.confirm(replies, "Lift these taints?"):
				failures = append(failures, s.removeTaints(ctx, nodes))
			default:
				failures = append(failures, errors.New("nothing was lifted: answer y, or use --yes"))
			}
			switch {
			case len(workloads) == 0 || dryRun:
			case yes || s.confirm(replies, "Write these builds into the workloads' templates, which restarts their pods?"):
				failures = append(failures, s.writeBuilds(ctx, workloads))
			default:
				failures = append(failures, errors.New("no build was written: answer y, or use --yes"))
			}
			return errors.Join(failures...)
		}),
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "Lift and write without asking")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "Only list")
	return command
}

func (s *session) confirm(replies *bufio.Reader, question string) bool {
	fmt.Fprint(s.ErrOut, question+" [y/N] ")
	reply, _ := replies.ReadString('\n') // An error leaves the reply empty, which means no.
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply)))
}
