package plan

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// CapStatus says whether a policy may taint another node. Each field is the message for a cap that is exceeded, or empty.
// The messages hold no running count, so that one more node does not change every other node's outcome.
type CapStatus struct {
	MaxTainted, MaxNoExecute string
}

func (s CapStatus) blockerFor(effect corev1.TaintEffect) *blocker {
	switch {
	case s.MaxNoExecute != "" && effect == corev1.TaintEffectNoExecute:
		return &blocker{state: v1alpha1.StateLimited, reason: v1alpha1.ReasonMaxNoExecuteNodes, message: s.MaxNoExecute}
	case s.MaxTainted != "":
		return &blocker{state: v1alpha1.StateLimited, reason: v1alpha1.ReasonMaxTaintedNodes, message: s.MaxTainted}
	}
	return nil
}

// HasCaps tells whether maxTaintedNodes or maxNoExecuteNodes applies to the policy.
func (p *Policy) HasCaps() bool {
	return p.rules != nil && (p.rules.maxTainted != nil || hasNoExecute(p.rules.taints))
}

// NodeCounts holds the number of nodes in each class. Most nodes share a few classes, so it stays small in a large cluster.
type NodeCounts map[NodeClass]int

// CapStatus checks the caps of one policy, which must have some. The nodes must have been classified with the same policies.
func (c NodeCounts) CapStatus(policies []*Policy, uid types.UID) CapStatus {
	i := IndexOf(policies, uid)
	status := CapStatus{MaxTainted: c.checkMaxTainted(policies[i].rules, i)}
	if hasNoExecute(policies[i].rules.taints) {
		status.MaxNoExecute = c.checkMaxNoExecute(policies, i)
	}
	return status
}

func (c NodeCounts) count(matches func(NodeClass) bool) (nodes int) {
	for class, n := range c {
		if matches(class) {
			nodes += n
		}
	}
	return nodes
}

// countFlagged counts the nodes that have any of the flags for the policy at index i.
func (c NodeCounts) countFlagged(i int, flags byte) int {
	return c.count(func(class NodeClass) bool { return class[i]&flags != 0 })
}

func (c NodeCounts) checkMaxTainted(rules *Rules, i int) string {
	if rules.maxTainted == nil {
		return ""
	}
	limit := scale(*rules.maxTainted, c.countFlagged(i, flagSelected))
	if c.countFlagged(i, flagWantsOrOwns) <= limit {
		return ""
	}
	return fmt.Sprintf("More nodes call for the taints than the %d that maxTaintedNodes (%s) allows, so no further node gets them: "+
		"look for a common cause, or raise the cap", limit, rules.maxTainted)
}

func (c NodeCounts) noExecuteLimit(rules *Rules) int {
	return scale(rules.maxNoExecute, c.count(func(NodeClass) bool { return true }))
}

// checkMaxNoExecute counts every node that has a NoExecute taint of any policy, or is about to get one. A policy over its
// own cap adds no taints and uses none of the other policies' cap, so one mistaken selector does not stop the others.
func (c NodeCounts) checkMaxNoExecute(policies []*Policy, i int) string {
	adding := []int{i}
	var others []string
	for j, other := range policies {
		if j == i || !other.HasCaps() {
			continue
		}
		wanted := c.countFlagged(j, flagWantsNoExecute)
		adds := other.acts && wanted > 0 && wanted <= c.noExecuteLimit(other.rules) && c.checkMaxTainted(other.rules, j) == ""
		if adds {
			adding = append(adding, j)
		}
		if adds || c.countFlagged(j, flagOwnsNoExecute) > 0 {
			others = append(others, other.Entry.Key.String())
		}
	}
	limit := c.noExecuteLimit(policies[i].rules)
	total := c.count(func(class NodeClass) bool {
		return class[len(policies)] != 0 || slices.ContainsFunc(adding, func(j int) bool { return class[j]&flagWantsNoExecute != 0 })
	})
	if total <= limit {
		return ""
	}
	together := ""
	if c.countFlagged(i, flagWantsNoExecute|flagOwnsNoExecute) <= limit {
		together = ", counting those of " + listPolicies(others)
	}
	return fmt.Sprintf("More nodes call for a NoExecute taint than the %d that maxNoExecuteNodes (%s) allows%s, so no further node gets one: "+
		"check the selector, or raise the cap", limit, &policies[i].rules.maxNoExecute, together)
}

func listPolicies(names []string) string {
	const maxListed = 3
	switch {
	case len(names) == 0:
		return "other policies"
	case len(names) > maxListed:
		return strings.Join(names[:maxListed], ", ") + " and other policies"
	}
	return strings.Join(names, ", ")
}

// scale turns a cap that Compile has accepted into a number of nodes.
func scale(limit intstr.IntOrString, total int) int {
	nodes, _ := intstr.GetScaledValueFromIntOrPercent(&limit, total, true)
	return nodes
}
