package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	taintplan "shipkeeper.dev/shipkeeper/controllers/taint/plan"
)

const unseenNodes = "nodes"

// leftoverTaints describes what Shipkeeper left on one node.
type leftoverTaints struct {
	Node string `json:"node"`
	// Taints lists the taints to remove. If it is empty, only the annotation that records ownership is removed.
	Taints   []string `json:"taints"`
	Policies []string `json:"policies"`

	claims sets.Set[types.UID]
}

// findLeftoverTaints skips the taints of an operator that is still running, because it would add them again.
func (s *session) findLeftoverTaints(ctx context.Context, installs []install) (found []leftoverTaints, unreadable []error, err error) {
	kept := sets.New[string]()
	for _, i := range installs {
		if i.running && len(i.AdminNamespaces) > 0 {
			kept.Insert(i.AdminNamespaces...)
			s.printNote("Deployment %s is still installed, so the taints of policies in %s stay.", i.name, strings.Join(i.AdminNamespaces, ", "))
		}
	}
	var nodes corev1.NodeList
	if err := s.tolerateForbidden(s.reader.List(ctx, &nodes), unseenNodes); err != nil {
		return nil, nil, err
	}
	found = []leftoverTaints{}
	for _, node := range nodes.Items {
		l := leftoverTaints{Node: node.Name, Taints: []string{}, claims: sets.New[types.UID]()}
		lifted, err := taintplan.Release(&node, func(claim taintplan.Claim) bool {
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

func (s *session) leftoverTable(found []leftoverTaints) {
	rows := [][]string{{"NODE", "TAINTS TO LIFT", "POLICIES"}}
	for _, l := range found {
		rows = append(rows, []string{l.Node, cmp.Or(strings.Join(l.Taints, ","), "<none>"), strings.Join(l.Policies, ",")})
	}
	s.table(rows)
}

// removeTaints releases only the claims that were listed for the user to confirm.
func (s *session) removeTaints(ctx context.Context, found []leftoverTaints) error {
	writer, err := s.newWriter()
	if err != nil {
		return err
	}
	var failures []error
	for _, l := range found {
		ctx, cancel := context.WithTimeout(ctx, s.timeout)
		err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			node := &corev1.Node{}
			if err := s.reader.Get(ctx, client.ObjectKey{Name: l.Node}, node); err != nil {
				return err
			}
			return writer.Edit(ctx, node, func() error {
				_, err := taintplan.Release(node, func(claim taintplan.Claim) bool { return l.claims.Has(claim.UID) })
				return err
			})
		})
		if cancel(); client.IgnoreNotFound(err) != nil {
			failures = append(failures, fmt.Errorf("lifting taints from node %s: %w", l.Node, err))
		}
	}
	s.printNote("Cleaned %d of %d nodes.", len(found)-len(failures), len(found))
	return errors.Join(failures...)
}
