package taint

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/taint/plan"
)

// The invariants read only the policies' specs and the nodes, so that they share no mistake with the plan.

// valueIn returns the value of the taint with the same key and effect as like, or nil.
func valueIn(taints []v1alpha1.Taint, like corev1.Taint) *string {
	for _, taint := range taints {
		if string(taint.Key) == like.Key && taint.Effect == like.Effect {
			return &taint.Value
		}
	}
	return nil
}

func valueOn(node *corev1.Node, like corev1.Taint) *string {
	for _, taint := range node.Spec.Taints {
		if taint.MatchTaint(&like) {
			return &taint.Value
		}
	}
	return nil
}

func hasTaint(node *corev1.Node, taint corev1.Taint) bool {
	return ptr.Equal(valueOn(node, taint), &taint.Value)
}

func isClaimed(record plan.Record, taint corev1.Taint) bool {
	return slices.ContainsFunc(record, func(claim plan.Claim) bool { return valueIn(claim.Taints, taint) != nil })
}

func claimedTaints(claim plan.Claim) (taints []corev1.Taint) {
	for _, taint := range claim.Taints {
		taints = append(taints, corev1.Taint{Key: string(taint.Key), Value: taint.Value, Effect: taint.Effect})
	}
	return taints
}

func acts(p *plan.Policy) bool {
	return p.Entry.Stall == nil && !p.Entry.Policy.Spec.Suspend && p.Entry.Policy.Spec.Mode != v1alpha1.ModePreview
}

func isStartup(p *plan.Policy) bool {
	return p.Entry.Policy.Spec.Lifecycle == v1alpha1.LifecycleStartup
}

func mayAdopt(p *plan.Policy, node *corev1.Node, taint corev1.Taint) bool {
	spec := p.Entry.Policy.Spec
	return acts(p) && (isStartup(p) || spec.ExistingTaints == v1alpha1.ExistingTaintsAdopt) &&
		p.Entry.Rules.Select(node).Selected && valueIn(spec.Taints, taint) != nil
}

// checkWrite compares a node before and after a write.
func (s *simulation) checkWrite(in plan.Input, after *corev1.Node) {
	record := s.recordOn(after)
	for _, taint := range in.Node.Spec.Taints {
		switch kept := hasTaint(after, taint); {
		case isClaimed(in.Record, taint) && !kept:
			s.checked["removed"]++
		case isClaimed(in.Record, taint), kept && !isClaimed(record, taint):
		case slices.ContainsFunc(in.Policies, func(p *plan.Policy) bool { return mayAdopt(p, in.Node, taint) }):
			s.checked["adopted"]++
		default:
			s.t.Fatalf("%s: someone else's %s was changed or claimed", after.Name, taint.ToString())
		}
	}
	for _, taint := range after.Spec.Taints {
		owns := func(p *plan.Policy) bool {
			return acts(p) && ptr.Equal(valueIn(record.ClaimOf(p.UID).Taints, taint), &taint.Value)
		}
		if !hasTaint(in.Node, taint) && !slices.ContainsFunc(in.Policies, owns) {
			s.t.Fatalf("%s: no acting policy owns the new %s", after.Name, taint.ToString())
		}
	}
	for _, claim := range in.Record {
		s.checkReleasedTaints(in, claim, after)
	}
	for _, p := range in.Policies {
		for _, taint := range claimedTaints(record.ClaimOf(p.UID)) {
			if !ptr.Equal(valueIn(in.Record.ClaimOf(p.UID).Taints, taint), &taint.Value) && !hasTaint(in.Node, taint) {
				s.checkAddedTaint(in, p, taint, after)
			}
		}
	}
}

// checkReleasedTaints checks the taints of a claim that no policy claims after the write.
func (s *simulation) checkReleasedTaints(in plan.Input, claim plan.Claim, after *corev1.Node) {
	for _, taint := range claimedTaints(claim) {
		if isClaimed(s.recordOn(after), taint) || !hasTaint(in.Node, taint) {
			continue
		}
		if i := plan.IndexOf(in.Policies, claim.UID); i >= 0 && !acts(in.Policies[i]) {
			s.t.Fatalf("%s: %s is not acting, and lost %s", after.Name, claim.Name, taint.ToString())
		}
		keep := slices.ContainsFunc(in.Record, func(c plan.Claim) bool {
			return s.deleted[c.UID] == v1alpha1.DeletionPolicyKeep && valueIn(c.Taints, taint) != nil
		})
		if !keep && valueOn(after, taint) != nil {
			s.t.Fatalf("%s: %s is left with no owner", after.Name, taint.ToString())
		}
	}
}

// checkAddedTaint counts the nodes as they will be if every pending write succeeds.
func (s *simulation) checkAddedTaint(in plan.Input, p *plan.Policy, taint corev1.Taint, after *corev1.Node) {
	name, spec := p.Entry.Key.Name, p.Entry.Policy.Spec
	if isStartup(p) && valueOn(in.Node, taint) == nil && s.passedGates.Has([2]string{string(p.UID), after.Name}) {
		s.t.Fatalf("%s: the Startup policy %s tainted it again", after.Name, name)
	}
	nodes := map[string]*corev1.Node{}
	for name, node := range s.nodes {
		if write, pending := s.writes[name]; pending && write.in.Node == node {
			node = write.after
		}
		nodes[name] = node
	}
	nodes[after.Name] = after
	var selected, tainted, noExecute int
	for _, node := range nodes {
		record := s.recordOn(node)
		if p.Entry.Rules.Select(node).Selected {
			selected++
		}
		if len(record.ClaimOf(p.UID).Taints) > 0 {
			tainted++
		}
		if slices.ContainsFunc(record, claimsNoExecute) {
			noExecute++
		}
	}
	if limit := spec.MaxTaintedNodes; limit != nil {
		if s.checked["added under maxTaintedNodes"]++; tainted > s.scale(*limit, selected) {
			s.t.Fatalf("%s: %s taints %d of %d nodes, over its cap of %s", after.Name, name, tainted, selected, limit)
		}
	}
	if limit := ptr.Deref(spec.MaxNoExecuteNodes, intstr.FromString("20%")); taint.Effect == corev1.TaintEffectNoExecute {
		if s.checked["added NoExecute"]++; noExecute > s.scale(limit, len(nodes)) {
			s.t.Fatalf("%s: %s makes it %d of %d nodes with NoExecute, over its cap of %s", after.Name, name, noExecute, len(nodes), &limit)
		}
	}
}

func claimsNoExecute(claim plan.Claim) bool {
	return slices.ContainsFunc(claim.Taints, func(taint v1alpha1.Taint) bool { return taint.Effect == corev1.TaintEffectNoExecute })
}

func (s *simulation) scale(limit intstr.IntOrString, total int) int {
	nodes, err := intstr.GetScaledValueFromIntOrPercent(&limit, total, true)
	if err != nil {
		s.t.Fatal(err)
	}
	return nodes
}

// notePassedGates finds the Startup policies that removed their taints because their condition had ended.
func (s *simulation) notePassedGates(write pendingWrite) {
	status := corev1.ConditionUnknown
	for _, condition := range write.after.Status.Conditions {
		status = condition.Status
	}
	for _, p := range write.in.Policies {
		if !acts(p) || !isStartup(p) || len(write.in.Record.ClaimOf(p.UID).Taints) == 0 || len(s.recordOn(write.after).ClaimOf(p.UID).Taints) > 0 {
			continue
		}
		if trigger := p.Entry.Policy.Spec.When[0]; trigger.For == "" && !slices.Contains(trigger.Condition.Statuses, status) {
			s.checked["passed a gate"]++
			s.passedGates.Insert([2]string{string(p.UID), write.after.Name})
		}
	}
}
