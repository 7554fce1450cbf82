package plan

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// PolicyEntry is a policy with its Rules, which are nil if the spec is invalid.
type PolicyEntry = policy.Entry[*v1alpha1.TaintPolicy, *Rules]

// Rules is the parsed form of a policy's spec.
type Rules struct {
	names        v1alpha1.Patterns
	selector     labels.Selector
	taints       []v1alpha1.Taint
	triggers     []trigger
	startup      bool
	adopts       bool
	maxNoExecute intstr.IntOrString
	maxTainted   *intstr.IntOrString
}

// Compile parses a policy. It repeats the CRD's validation, because a stored object may be older than a rule.
func Compile(p *v1alpha1.TaintPolicy) (*Rules, error) {
	spec := &p.Spec
	r := &Rules{
		names: spec.Nodes.Names, selector: labels.Everything(), taints: joinKeyPrefixes(spec.Taints),
		startup:      spec.Lifecycle == v1alpha1.LifecycleStartup,
		maxNoExecute: ptr.Deref(spec.MaxNoExecuteNodes, intstr.FromString("20%")), maxTainted: spec.MaxTaintedNodes,
	}
	r.adopts = r.startup || spec.ExistingTaints == v1alpha1.ExistingTaintsAdopt
	var err error
	switch {
	case spec.Nodes.Selector != nil:
		if r.selector, err = metav1.LabelSelectorAsSelector(spec.Nodes.Selector); err != nil {
			return nil, fmt.Errorf("spec.nodes.selector: %w", err)
		}
	case len(r.names) == 0:
		return nil, errors.New("spec.nodes: give names or a selector; for all nodes, write selector: {}")
	}
	if err := validateTaints(r.taints); err != nil {
		return nil, fmt.Errorf("spec.taints: %w", err)
	}
	if r.triggers, err = compileTriggers(spec.When); err != nil {
		return nil, err
	}
	switch {
	case r.startup && len(r.triggers) == 0:
		return nil, errors.New("spec.when: lifecycle Startup needs a when list that says how long the gate holds")
	case !validCap(r.maxNoExecute):
		return nil, errors.New("spec.maxNoExecuteNodes: write a number of nodes such as 3, or a share such as 20%")
	case r.maxTainted != nil && !validCap(*r.maxTainted):
		return nil, errors.New("spec.maxTaintedNodes: write a number of nodes such as 3, or a share such as 50%")
	}
	return r, nil
}

func compileTriggers(when []v1alpha1.Trigger) ([]trigger, error) {
	triggers := make([]trigger, len(when))
	for i, given := range when {
		if (given.Condition == nil) == (given.DaemonSetNotReady == nil) {
			return nil, fmt.Errorf("spec.when[%d]: give either condition or daemonSetNotReady", i)
		}
		delay, err := given.For.Parse(0)
		if err != nil {
			return nil, fmt.Errorf("spec.when[%d].for: %w", i, err)
		}
		triggers[i] = trigger{condition: given.Condition, delay: delay}
		if set := given.DaemonSetNotReady; set != nil {
			triggers[i].daemonSet = types.NamespacedName{Namespace: set.Namespace, Name: set.Name}
		}
	}
	return triggers, nil
}

func validCap(limit intstr.IntOrString) bool {
	nodes, err := intstr.GetScaledValueFromIntOrPercent(&limit, 100, true)
	return err == nil && nodes >= 0
}

// Select tells whether the policy selects a node, and if not, why. Nil Rules select no node.
func (r *Rules) Select(node *corev1.Node) policy.Selection {
	switch {
	case r == nil:
		return policy.Selection{Why: "the policy is invalid"}
	case !policy.Allows(r.names, node.Name):
		return policy.Selection{Why: "its name is not in nodes.names"}
	case !r.selector.Matches(labels.Set(node.Labels)):
		return policy.Selection{Why: "its labels do not match nodes.selector"}
	case policy.Ignores(node, v1alpha1.KindTaintPolicy):
		return policy.Selection{OptedOut: true, Why: "it has " + v1alpha1.IgnoreKey}
	}
	return policy.Selection{Selected: true}
}

func (r *Rules) selects(node *corev1.Node) bool { return r.Select(node).Selected }

// DaemonSets lists the DaemonSets that the policy waits for.
func (r *Rules) DaemonSets() (sets []types.NamespacedName) {
	if r == nil {
		return nil
	}
	for _, t := range r.triggers {
		if t.condition == nil && !slices.Contains(sets, t.daemonSet) {
			sets = append(sets, t.daemonSet)
		}
	}
	return sets
}
