package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/controllers/taint"
)

// leftover is what Shipkeeper left on one node.
type leftover struct {
	Node string `json:"node"`
	// Taints are those to lift. With none, only the annotation that records ownership goes.
	Taints   []string `json:"taints"`
	Policies []string `json:"policies"`

	claims sets.Set[types.UID]
}

type cleanupReport struct {
	Nodes     []leftover         `json:"nodes"`
	Workloads []unpinnedWorkload `json:"workloads,omitempty"`
	Unseen    []string           `json:"unseen,omitempty"`
}

func (s *session) cleanupCommand() *cobra.Command {
	var yes, dryRun bool
	command := &cobra.Command{
		Use:   "cleanup",
		Short: "List the taints that an uninstall left and the workloads that lost their ImageWatch, and mend them on confirmation",
		Args:  cobra.NoArgs,
		RunE: s.connected(func(ctx context.Context, _ []string) error {
			installs, err := s.installs(ctx)
			operatorGone := err == nil && !slices.ContainsFunc(installs, func(i install) bool { return i.running })
			if err := s.overlook(err, "Deployments in all namespaces, to see whether an operator still runs"); err != nil {
				return err
			}
			nodes, unreadableNodes, err := s.leftovers(ctx, installs)
			if err != nil {
				return err
			}
			workloads, unreadableWorkloads, err := s.unpinnedWorkloads(ctx, operatorGone)
			if err != nil {
				return err
			}
			if err := show(s, cleanupReport{Nodes: nodes, Workloads: workloads, Unseen: s.unseen}, func() {
				s.leftoverTable(nodes)
				s.unpinnedTable(workloads)
			}); err != nil {
				return err
			}
			failures, replies := slices.Concat(unreadableNodes, unreadableWorkloads), bufio.NewReader(s.In)
			// The person may take longer than --timeout to decide.
			ctx = context.WithoutCancel(ctx)
			switch {
			case len(nodes) == 0 && !slices.Contains(s.unseen, "nodes"):
				s.note("There is nothing to lift.")
			case len(nodes) == 0 || dryRun:
			case yes || s.confirm(replies, "Lift these taints?"):
				failures = append(failures, s.lift(ctx, nodes))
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

// leftovers passes over the taints of an operator that still runs, which would put them back.
func (s *session) leftovers(ctx context.Context, installs []install) (found []leftover, unreadable []error, err error) {
	kept := sets.New[string]()
	for _, i := range installs {
		if i.running && len(i.AdminNamespaces) > 0 {
			kept.Insert(i.AdminNamespaces...)
			s.note("Deployment %s is still installed, so the taints of policies in %s stay.", i.name, strings.Join(i.AdminNamespaces, ", "))
		}
	}
	var nodes corev1.NodeList
	if err := s.overlook(s.client.List(ctx, &nodes), "nodes"); err != nil {
		return nil, nil, err
	}
	found = []leftover{}
	for _, node := range nodes.Items {
		l := leftover{Node: node.Name, Taints: []string{}, claims: sets.New[types.UID]()}
		lifted, err := taint.Release(&node, func(claim taint.Claim) bool {
			if kept.Has(claim.Namespace) || s.adminNamespaces != nil && !slices.Contains(s.adminNamespaces, claim.Namespace) {
				return false
			}
			l.Policies = append(l.Policies, claim.Policy().String())
			l.claims.Insert(claim.UID)
			return true
		})
		if err != nil {
			unreadable = append(unreadable, fmt.Errorf("node %s is left as it is, for you to untaint: %w", node.Name, err))
		}
		for _, t := range lifted {
			l.Taints = append(l.Taints, t.ToString())
		}
		if len(l.Policies) > 0 {
			found = append(found, l)
		}
	}
	return found, unreadable, nil
}

func (s *session) leftoverTable(found []leftover) {
	rows := [][]string{{"NODE", "TAINTS TO LIFT", "POLICIES"}}
	for _, l := range found {
		rows = append(rows, []string{l.Node, cmp.Or(strings.Join(l.Taints, ","), "<none>"), strings.Join(l.Policies, ",")})
	}
	s.table(rows)
}

func (s *session) confirm(replies *bufio.Reader, question string) bool {
	fmt.Fprint(s.ErrOut, question+" [y/N] ")
	reply, _ := replies.ReadString('\n') // No reply is a no.
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply)))
}

// lift releases only the claims that were listed.
func (s *session) lift(ctx context.Context, found []leftover) error {
	var failures []error
	for _, l := range found {
		ctx, cancel := context.WithTimeout(ctx, s.timeout)
		_, err := taint.Lift(ctx, s.client, l.Node, func(claim taint.Claim) bool { return l.claims.Has(claim.UID) })
		if cancel(); client.IgnoreNotFound(err) != nil {
			failures = append(failures, err)
		}
	}
	s.note("Cleaned %d of %d nodes.", len(found)-len(failures), len(found))
	return errors.Join(failures...)
}
